"""What Windows does differently: shared files, its shells, its pipes and its consoles."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest
import yaml

import msd_publisher
from msd_publisher.marker import liveness
from msd_publisher.system import detaching, files, programs
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project
from tests import needs
from tests.install.agents.wired import FILES
from tests.support import (
    CAT,
    CHECKOUT,
    commit,
    finish_phase,
    git,
    is_fresh,
    make_project,
    published,
    publishers,
    remove_folder,
    roadmap,
    run,
    runtime,
    settle,
    statuses,
    wait_for,
    write,
)

pytestmark = needs.windows

OLD, NEW = ["complete", "in_progress"], ["complete", "complete"]
COMMANDS = ("msd-hooks", "msd-loop", "msd-mark", "msd-publish", "msd-run", "msd-state", "msd-watch")


def in_cmd(line, **options):
    return subprocess.run(line, shell=True, input="", capture_output=True, encoding="utf-8", check=True, **options)


def in_powershell(line, *, input="", **options):
    """Under Wine it does nothing without a console, and starts a helper of Wine's that would keep a pipe open."""
    shell = shutil.which("powershell") if not needs.WINE else None
    words = [shell or needs.program("pwsh"), "-NoProfile", "-NonInteractive", "-Command", line]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        hidden = subprocess.CREATE_NO_WINDOW
        streams = {"input": input.encode(), "stdout": output, "stderr": output}
        subprocess.run(words, creationflags=hidden, check=True, timeout=120, **streams, **options)
        output.seek(0)
        return subprocess.CompletedProcess(words, 0, stdout=output.read(), stderr="")


@pytest.mark.parametrize("shell", [in_cmd, in_powershell])
def test_every_command_starts_from_each_shell_and_the_marker_publishes(project, shell):
    for name in COMMANDS:
        assert shell(f"{name} --version").stdout == f"{name} {msd_publisher.__version__}\n"
    done = shell('msd-mark "a & b"', cwd=project)
    settle(project)
    assert (done.stdout + done.stderr, statuses(project)) == ("", OLD)
    assert "a & b -> state.json written" in (runtime(project) / "log").read_text(encoding="utf-8")


MARKING = """import sys, msd_publisher
from msd_publisher.system import locks, writes
for count in range(25):
    with locks.locked("edit.lock"):  # Under Wine, two appends at once can overwrite each other.
        writes.append(sys.argv[1], f"| {sys.argv[2]}{count:02}. More | 0/1 | Complete | - |\\n".encode())
    assert msd_publisher.mark()"""


def test_200_markers_from_8_processes_beside_a_reader_end_with_the_last_edit(project):
    msd_publisher.publish(project)
    seen, done = set(), threading.Event()

    def keep_opening():
        while not done.wait(0.001):
            try:
                seen.add((project / ".planning/state.json").read_bytes())
            except PermissionError:  # Windows refuses a plain open for the instant of a rename.
                continue

    reader = threading.Thread(target=keep_opening)
    reader.start()
    try:
        command = [sys.executable, "-c", MARKING, project / ".planning/ROADMAP.md"]
        markers = [subprocess.Popen([*command, str(n)], cwd=project, stderr=subprocess.PIPE) for n in range(1, 9)]
        assert [(each.communicate()[1], each.returncode) for each in markers] == [(b"", 0)] * 8
        settle(project)
    finally:
        done.set()
        reader.join()
    assert len(statuses(project)) == 202
    assert {json.loads(data)["contract"] for data in seen} == {"1.0.0"}
    assert "failed" not in (runtime(project) / "log").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["msd-mark", "msd-publish"])
def test_a_file_that_a_reader_holds_open_is_published_once_it_lets_go(project, command):
    msd_publisher.publish(project)
    finish_phase(project)
    with (project / ".planning/state.json").open("rb"):
        done = run(command, cwd=project, check=False)
        failure = wait_for(lambda: memory.last_failure(Project(project)))
    assert "another program has it open" in failure.message
    assert ("another program has it open" in done.stderr) == (command == "msd-publish")
    settle(project)
    assert (statuses(project), memory.last_failure(Project(project))) == (NEW, None)


def test_a_file_that_we_have_open_can_be_renamed_and_deleted(tmp_path):
    with open(files.open_regular(str(tmp_path / "dirty"), os.O_WRONLY | os.O_CREAT | os.O_APPEND), "wb"):
        (tmp_path / "dirty").rename(tmp_path / "claimed")
        (tmp_path / "claimed").unlink()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("how", "is_named"),
    [("renamed", True), pytest.param("deleted", True, marks=needs.prompt_deletion), ("deleted", False)],
)
def test_a_watched_project_names_its_watcher_and_can_be_taken_away(project, tmp_path, watch, how, is_named):
    watcher = watch(project) if is_named else watch("--under", tmp_path)
    wait_for(watcher.out)
    pid = (runtime(project) / "watcher").read_text().split()[0]
    assert liveness.watcher_of(Project(project).runtime) == int(pid)
    if how == "renamed":
        project.rename(tmp_path / "elsewhere")
    else:
        remove_folder(project)
    assert not project.exists()


def is_renamed(folder, target):
    try:
        return folder.rename(target)
    except PermissionError:
        return False


def test_a_waiting_publisher_keeps_no_file_of_the_project_open(project, tmp_path):
    with subprocess.Popen(["msd-run", *CAT], stdin=subprocess.PIPE, cwd=project):
        wait_for(lambda: published(project))
        assert len(publishers(project)) == 1
        wait_for(lambda: is_renamed(project / ".planning", tmp_path / "elsewhere"))


def test_msd_run_runs_a_batch_file_with_the_preload_and_gives_its_exit_status(project):
    write(project / "tools/agent.cmd", "@echo %NODE_OPTIONS%\r\n@exit /b 7\r\n")
    done = run("msd-run", "tools/agent", cwd=project, check=False)
    assert (done.returncode, "host-preload.cjs" in done.stdout) == (7, True)
    assert run("msd-run", "absent", check=False).returncode == 127


def test_under_msd_run_the_real_host_leaves_the_publish_to_us(repository, host):
    run("msd-run", *host, "phase", "add", "Keel", cwd=repository)
    settle(repository)
    assert is_fresh(repository)
    assert "phase add" in (runtime(repository) / "log").read_text(encoding="utf-8")


def test_a_folders_name_is_never_given_to_cmd_as_a_command(tmp_path):
    tool = write(tmp_path / "tool.cmd", "@echo fine\r\n")
    assert programs.output([str(tool), "my folder"], str(tmp_path), dict(os.environ), 60).strip() == b"fine"
    with pytest.raises(programs.NoAnswerError, match="batch file"):
        programs.output([str(tool), "a&calc"], str(tmp_path), dict(os.environ), 60)


def test_a_git_at_work_in_the_project_is_seen(repository):
    with subprocess.Popen([shutil.which("git"), "cat-file", "--batch"], cwd=repository, stdin=subprocess.PIPE):
        probe = "from msd_publisher.system import processes; print(*(c.words[1] for c in processes.commands(('git',))))"
        assert "cat-file" in run(sys.executable, "-c", probe).stdout


def test_an_agents_state_is_shown_for_as_long_as_the_agent_lives(repository):
    agent = """const {execFileSync} = require("child_process");
    const input = JSON.stringify({session_id: "s1", cwd: process.cwd()});
    execFileSync("msd-publish", ["--marker", "-C", ".", "--agent", "qwen", "asking"], {input});
    require("fs").writeFileSync("seen", execFileSync("msd-state", ["--json"]));"""
    run(needs.program("node"), "-e", agent, cwd=repository)
    seen = json.loads((repository / "seen").read_bytes())
    assert [(session["agent"], session["state"]) for session in seen["agents"]] == [("qwen", "asking")]
    assert msd_publisher.inspect(repository).agents == ()


def test_a_detached_process_has_a_console_of_its_own_without_a_window(tmp_path):
    """With no console at all, each git that it starts would open a window."""
    probe = """import ctypes, sys; from pathlib import Path
kernel = ctypes.WinDLL("kernel32")
Path(sys.argv[1]).write_text(f"{bool(kernel.GetConsoleCP())} {bool(kernel.GetConsoleWindow())}")"""
    seen = write(tmp_path / "seen", "")
    detaching.start([sys.executable, "-c", probe, str(seen)])
    assert wait_for(seen.read_text) == "True False"


@pytest.mark.parametrize("hook", ["msd-mark", "msd-publish"])
def test_both_pre_commit_ids_work(request, source, tmp_path, monkeypatch, hook):
    """The hook is given in place, since cloning it would need git's sh."""
    project = request.getfixturevalue("repository" if hook == "msd-mark" else "tracked")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    defined = {each["id"]: each for each in yaml.safe_load((CHECKOUT / ".pre-commit-hooks.yaml").read_bytes())}
    config = {"repos": [{"repo": "local", "hooks": [defined[hook] | {"additional_dependencies": [str(source)]}]}]}
    write(project / ".pre-commit-config.yaml", yaml.safe_dump(config))
    finish_phase(project)
    git(project, "add", "-A")
    pre_commit = shutil.which("pre-commit")
    others = [folder for folder in os.get_exec_path() if not Path(folder, "msd-mark").exists()]
    monkeypatch.setenv("PATH", os.pathsep.join(others))
    done = run(pre_commit, "run", cwd=project, check=False, timeout=900)
    assert ("Passed" if hook == "msd-mark" else "Stage it") in done.stdout
    settle(project)
    assert statuses(project) == NEW


@pytest.mark.parametrize("is_tracked", [False, True])
@pytest.mark.parametrize("agent", ["claude", "codex", "copilot"])
def test_an_agents_hook_publishes_from_powershell_in_silence(tmp_path, agent, is_tracked):
    git(tmp_path, "init", "-q")
    file = write(tmp_path / FILES[agent], "{}")
    project = make_project(tmp_path / "it’s $a 'b' `c;")
    if is_tracked:
        commit(tmp_path)
    else:
        file.unlink()
    run("msd-hooks", "install", project)
    entry = next(iter(json.loads(file.read_bytes())["hooks"].values()))[0]
    hook = entry.get("hooks", [entry])[0]
    command = hook.get("commandWindows") or hook.get("powershell") or hook["command"]
    finish_phase(project)
    theirs = os.environ | {"PYTHONHOME": str(tmp_path)}
    done = in_powershell(command, cwd=tmp_path, input=json.dumps({"cwd": str(tmp_path)}), env=theirs)
    assert done.stdout + done.stderr == ""
    wait_for(lambda: statuses(project) == NEW)


def test_the_service_starts_now_and_from_its_script_and_goes_again(tmp_path):
    code = tmp_path / "my code & 5%"
    if not needs.WINE:  # Its cmd reads a script in the old code page, whatever chcp says.
        code /= "船"
    project = make_project(code / "ferry")
    try:
        assert "started the watcher" in run("msd-hooks", "install", "--global", "--watch", code).stdout
        wait_for(lambda: published(project))
        (script,) = Path.home().rglob("Startup/*.cmd")
        at_log_on = shutil.copy(script, tmp_path)
        run("msd-hooks", "uninstall", "--global")
        assert (list(Path.home().iterdir()), liveness.watcher_of(Project(project).runtime)) == ([], None)
        script.parent.mkdir(parents=True)
        shutil.copy(at_log_on, script)
        write(project / ".planning/ROADMAP.md", roadmap("Complete", "Complete"))
        subprocess.run([script], check=True, creationflags=subprocess.CREATE_NO_WINDOW)
        wait_for(lambda: statuses(project) == NEW)
    finally:
        run("msd-hooks", "uninstall", "--global")
    assert liveness.watcher_of(Project(project).runtime) is None
