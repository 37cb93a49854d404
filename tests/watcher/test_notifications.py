"""`msd-watch --notify` with real notifiers. Whatever a plan says stays text in each."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import pytest

from msd_publisher import inspect
from msd_publisher.errors import Error
from msd_publisher.watcher import notifications
from msd_publisher.watcher.notifications import Notice
from msd_publisher.workspace import settings
from tests import needs
from tests.agent_events import tell
from tests.support import CHECKOUT, SCRIPTS, roadmap, run, script, wait_for, write
from tests.tmux import attached
from tests.watcher.test_notifier import block

pytestmark = needs.sh
HOSTILE = "<b>bold</b> & \\n \x1b[31m #(touch ran) #{pid} #[bold] 100%Y $(touch ran) \"' ;"


def hostile_notice(project):
    block(project, "x")
    plan = inspect(project)
    return Notice(plan, replace(plan.attention[0], message=HOSTILE))


def set_notifier(command):
    write(settings.user_file(), json.dumps({"notify_command": command}))


@contextmanager
def notifying(project):
    with subprocess.Popen([SCRIPTS / "msd-watch", "--notify", project], stdout=subprocess.PIPE) as watcher:
        try:
            watcher.stdout.readline()
            yield
        finally:
            watcher.terminate()


def test_an_agent_stops_unseen_and_one_notification_and_one_key_later_the_alarm_is_gone(repository, home, tmux):
    told = home / "told"
    set_notifier(["sh", "-c", 'cat >>"$0"', str(told)])
    pane = tmux.new_pane()
    tmux("bind-key", "-n", "g", "run-shell", "-b", f"{SCRIPTS}/msd-state jump")
    tell(repository, "claude", "prompted", **pane)
    with attached(tmux.socket) as client, notifying(repository):
        tell(repository, "claude", "done", **pane)
        wait_for(lambda: told.exists() and told.read_text())
        client.type("g")
        wait_for(lambda: not inspect(repository).attention)
        assert client.pane() == pane["pane"]
    (item,) = map(json.loads, told.read_text().splitlines())
    assert (item["kind"], item["project"], item["agent"]["pane"]) == ("agent", str(repository), pane["pane"])
    assert (item["path"], item["command"]) == (
        str(repository / ".planning/state.json"),
        inspect(repository).step.command,
    )


def test_the_watcher_marks_a_stop_as_seen_once_the_user_types_in_its_pane(project, tmux):
    shown, hidden = tmux.new_pane(), tmux.new_pane()
    tmux("select-window", "-t", shown["pane"])
    with attached(tmux.socket) as client, notifying(project):
        tell(project, "claude", "done", session="hidden", **hidden)
        tell(project, "claude", "done", session="shown", **shown)
        wait_for(lambda: client.type("x") or len(inspect(project).attention) == 1)
    assert {agent.session: agent.seen for agent in inspect(project).agents} == {"hidden": False, "shown": True}


def test_a_notifier_that_hangs_delays_no_publish_and_its_failure_shows_in_status(project, home):
    hang = (
        'touch "$0/began"; while [ ! -e "$0/may-end" ] && [ -d "$0" ]; do sleep 0.05; done; echo no signal >&2; exit 1'
    )
    set_notifier(["sh", "-c", hang, str(home)])
    with notifying(project):
        block(project, "No quota")
        wait_for((home / "began").exists)
        write(project / ".planning/ROADMAP.md", roadmap("Complete").replace("Step", "Keel"))
        wait_for(lambda: "Keel" in (project / ".planning/state.json").read_text())
        (home / "may-end").touch()
        wait_for(lambda: "sh failed: no signal" in run("msd-hooks", "status", "--global").stdout)


def test_a_project_may_not_choose_the_notifier(project):
    write(project / ".planning/publisher.json", '{"notify_command": "touch ran"}')
    assert "a repository may not choose what we run" in run("msd-state", project).stderr


def test_the_users_command_gets_the_words_as_data(project, home):
    set_notifier(f"sh -c 'cat >{home}/told'")
    notifications.send([hostile_notice(project)] * 4)
    assert [json.loads(line)["message"] for line in (home / "told").read_text().splitlines()] == [HOSTILE] * 4


def test_without_a_desktop_tmux_shows_them_as_text(project, home, tmux, monkeypatch):
    monkeypatch.setenv("PATH", f"{script(home / 'bin/notify-send', 'exit 1').parent}{os.pathsep}{os.environ['PATH']}")
    script(home / "bin/osascript", "exit 1")
    tell(project, "claude", "working", **tmux.new_pane())
    with pytest.raises(Error, match="No tmux client is attached"):
        notifications.send([hostile_notice(project)])
    with attached(tmux.socket) as client:
        notifications.send([hostile_notice(project)])
        wait_for(lambda: "#(touch ran) #{pid} #[bold] 100%Y $(touch ran) \"' ;" in client.drawn())
        assert "\x1b[31m #" not in client.drawn()


@pytest.mark.skipif(sys.platform != "linux", reason="this test needs D-Bus")
def test_a_real_notification_daemon_shows_them_as_text(project, home):
    for name in ("dunst", "dunstctl", "notify-send", "xvfb-run", "dbus-run-session"):
        needs.program(name)
    send = (
        "import sys; import pathlib;"
        "from tests.watcher.test_notifications import hostile_notice, notifications;"
        "notifications.send([hostile_notice(pathlib.Path(sys.argv[1]))])"
    )
    session = """dunstctl count >/dev/null  # The bus starts the daemon, which ends with it.
        "$@"; until [ "$(dunstctl count displayed)" = 1 ]; do sleep 0.05; done
        dunstctl close-all; dunstctl history"""
    said = run(
        "xvfb-run",
        "-a",
        "dbus-run-session",
        "sh",
        "-c",
        session,
        "sh",
        sys.executable,
        "-c",
        send,
        project,
        cwd=CHECKOUT,
    ).stdout
    body = json.loads(said)["data"][0][0]["body"]["data"]
    assert body.startswith("&lt;b&gt;bold&lt;/b&gt; &amp; \\n ")
    assert "\x1b" not in body


@pytest.mark.parametrize(("platform", "program"), [("darwin", "osascript"), ("win32", "powershell")])
def test_on_macos_and_windows_they_are_no_part_of_the_script(project, monkeypatch, platform, program):
    notice, calls = hostile_notice(project), []
    monkeypatch.setattr(notifications, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(notifications.programs, "output", lambda *call: calls.append(call))
    notifications.send([notice])
    ((command, _, environment, _),) = calls
    assert command[0] == program
    assert "touch ran" in (command.pop() if platform == "darwin" else environment["MSD_BODY"])
    assert "touch ran" not in " ".join(command)
