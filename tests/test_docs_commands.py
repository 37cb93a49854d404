"""The manual's `sh` blocks, which show no output. Each line runs as typed, in a home with a few projects."""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from msd_publisher import inspect
from msd_publisher.watcher import notifications
from msd_publisher.workspace import settings
from tests import needs
from tests.agent_events import tell
from tests.support import CHECKOUT, commit, git, run, script, settle, wait_for, write
from tests.test_docs import PAGES, blocks
from tests.tmux import attached, server

pytestmark = needs.sh

# These install or test the package itself. CI, the packaging tests and the benchmark run them.
RUN_ELSEWHERE = ("python3 -m venv", "pipx install", "make ")
STAYS = re.compile(r"^msd-watch|--follow")
LINES = sorted(
    {
        line.partition("  #")[0].strip()
        for page in PAGES
        for line in "".join(blocks(page, "sh")).splitlines()
        if not line.startswith(RUN_ELSEWHERE)
    }
)


@pytest.fixture
def home(tmp_path, monkeypatch, systemctl):
    """The service manager, the notifier, the agent and GSD are stand-ins that note their calls."""
    for name in ("code/tide-table", "one", "two"):
        shutil.copytree(CHECKOUT / "examples/tide-table", tmp_path / name, ignore=shutil.ignore_patterns("state.json"))
    project = tmp_path / "code/tide-table"
    git(project, "init", "-q")
    commit(project)
    git(tmp_path, "init", "-q", "--bare", "remote")
    git(project, "remote", "add", "origin", tmp_path / "remote")
    for name in ("launchctl", "notify-send", "qwen", "gsd-tools"):
        script(tmp_path / "bin" / name, f'echo {name} "$@" >>{tmp_path}/output')
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(project)
    return tmp_path


@pytest.mark.parametrize("line", LINES)
def test_a_command_of_the_manual_works(line, home):
    for needed, words in {"jq": ("jq",), "git-lfs": ("git lfs",)}.items():
        if any(word in line for word in words) and not shutil.which(needed):
            pytest.skip(f"needs {needed}")
    if STAYS.search(line):
        tells_of_a_blocker(line, home)
    else:
        assert "Traceback" not in run("sh", "-c", line).stderr
    settle(home)


def tells_of_a_blocker(line, home):
    """A command that stays is given one blocker after another, until it prints one."""
    output = write(home / "output", "")
    with output.open("a") as file:
        command = subprocess.Popen(["sh", "-c", line], stdout=file, start_new_session=True)
    states = {path: path.read_text(encoding="utf-8") for path in home.glob("**/.planning/STATE.md")}
    tries = iter(range(10**6))

    def has_told():
        count = next(tries)
        if count % 100 == 0:
            for path, text in states.items():
                write(path, f"{text}\n## Blockers\n\n- Gateway {count} is down\n")
        return "Gateway" in output.read_text(encoding="utf-8")

    try:
        wait_for(has_told)
    finally:
        os.killpg(command.pid, signal.SIGKILL)
        command.wait()


@needs.terminals
def test_the_tmux_recipe_shows_the_whole_line(home, tmp_path_factory):
    """A status line is drawn only for a client, so one tmux is the terminal of another."""
    needs.program("tmux")
    write(home / ".tmux.conf", blocks(CHECKOUT / "docs/prompt.md", "tmux")[0])
    sockets = tmp_path_factory.mktemp("tmux")
    outer, inner = (["tmux", "-u", "-S", str(sockets / name)] for name in "ab")
    project = (home / "code/tide-table").rename(home / "it's #1")
    os.chdir(project)
    line = run("msd-state", "line").stdout.strip()
    assert len(line) > 40
    run(*outer, "-f", os.devnull, "new-session", "-d", "-x", "100", "env", "-u", "TMUX", *inner, "new-session", "sh")
    try:
        wait_for(lambda: line in run(*outer, "capture-pane", "-p").stdout)
    finally:
        for tmux in (inner, outer):
            run(*tmux, "kill-server", check=False)


def test_the_status_line_recipe_shows_our_line_below_gsds(home):
    needs.program("node")
    write(
        home / ".claude/hooks/gsd-statusline.js",
        "process.stdout.write(JSON.parse(require('fs').readFileSync(0)).model)",
    )
    page = CHECKOUT / "docs/prompt.md"
    write(home / ".claude/status-line.sh", blocks(page, "bash")[0])
    command = json.loads("{" + blocks(page, "json")[0] + "}")["statusLine"]["command"]
    session = json.dumps({"model": "GSD's own", "cwd": os.getcwd()})
    shown = run("sh", "-c", command, input=session, cwd=home).stdout
    assert shown == "GSD's own\n" + run("msd-state", "line").stdout


@needs.terminals
def test_the_recipe_for_agents_shows_one_that_waits_and_its_keys_go_there(home):
    project = home / "code/tide-table"
    with server() as tmux, attached(tmux.socket) as client:
        tmux("source-file", write(home / ".tmux.conf", blocks(CHECKOUT / "docs/notify.md", "tmux")[0]))
        first, second = tmux.new_pane(), tmux.new_pane()
        tell(project, "codex", "permission", **first)
        wait_for(lambda: "! tide-table: codex asking" in client.drawn())
        client.type("\x02g")
        wait_for(lambda: client.pane() == first["pane"])

        tell(project, "claude", "question", session="s2", ago=60, **second)
        client.type("\x02G")
        wait_for(lambda: "q quits" in client.drawn())
        client.type("\r")
        wait_for(lambda: client.pane() == second["pane"])
        wait_for(lambda: client.type("x") or "x" in tmux.screen(second["pane"]))  # The popup has closed.


def test_the_recipe_for_a_phone_posts_the_need(home):
    for name in ("jq", "curl"):
        needs.program(name)
    posted = []

    class Phone(BaseHTTPRequestHandler):
        def do_POST(self):
            posted.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(200)
            self.end_headers()

    state = home / "code/tide-table/.planning/STATE.md"
    write(state, state.read_text(encoding="utf-8") + "\n## Blockers\n\n- @/etc/passwd $(touch ran)\n")
    with HTTPServer(("127.0.0.1", 0), Phone) as phone:
        threading.Thread(target=phone.handle_request, daemon=True).start()
        recipe = blocks(CHECKOUT / "docs/notify.md", "json")[0]
        write(
            settings.user_file(),
            recipe.replace("https://ntfy.sh", f"--noproxy '*' http://127.0.0.1:{phone.server_port}"),
        )
        plan = inspect(home / "code/tide-table")
        notifications.send([notifications.Notice(plan, plan.attention[0])])
    assert posted[0].startswith("tide-table: @/etc/passwd $(touch ran)")
