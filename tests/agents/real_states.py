"""What we show of each real agent, scene by scene, in its own terminal: `make agents`. It needs tmux too.

Where nothing tells us, an agent's `lags` has what we show instead of the truth. The manual has the same table.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

import psutil
import pytest

from msd_publisher.sessions import listing
from tests.agents.real_agents import HARNESS, OUR_WORDS, USER_FOLDERS
from tests.support import SCRIPTS, make_project, run, runtime, script, wait_for, write
from tests.tmux import attached

PATIENCE = 120
CANARY = "private"
RIGHT_WITHIN = 2.0  # seconds
STEADY = 1.5  # seconds for which a state must hold: what we assert is often that no event comes
# It runs until the test lets it end.
HOLD = 'touch "$1.runs"; while [ ! -e "$1.may-end" ] && [ -d .planning ]; do sleep 0.1; done'


@dataclass(frozen=True)
class Interface:
    ready: str  # on the screen once it takes a prompt
    dialog: str
    clear: str = "/clear"
    leave: str = "/exit"
    escapes: int = 1  # to interrupt a turn
    lags: dict = field(default_factory=dict)


_OPENCODE = Interface(
    ready="Ask anything", dialog="Permission required", clear="/new", escapes=2, lags={"cleared": "stopped/done"}
)
INTERFACES = {
    "claude": Interface(ready="for shortcuts", dialog="Do you want to proceed"),
    "codex": Interface(ready="Ask Codex", dialog="Would you like to run", lags={"cleared": "stopped/done"}),
    "opencode": _OPENCODE,
    "opencode2": _OPENCODE,
    "gemini": Interface(ready="Type your message", dialog="Allow execution", leave="/quit"),
    "qwen": Interface(ready="Type your message", dialog="Allow execution", leave="/quit"),
    "copilot": Interface(ready="commands", dialog="Do you want to run", escapes=2),
}


class Terminal:
    """A wired project, and one agent at a time in it."""

    def __init__(self, folder, agent, level="global"):
        self.agent, self.interface = agent, INTERFACES[agent]
        self.home, self.socket = folder / "home", folder / "tty"
        self.project = make_project(folder / "ferry", repository=True)
        script(folder / "bin/hold", HOLD)
        self.environment = {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}", "HOME": str(self.home)}
        self.environment |= {"XDG_STATE_HOME": str(self.home / ".local/state")}
        agent = agent.removesuffix("2")
        (self.home / USER_FOLDERS[agent]).mkdir(parents=True)
        if agent == "opencode":
            write(self.home / USER_FOLDERS[agent] / "opencode.json", json.dumps({"permission": {"bash": "ask"}}))
        flags = ["--global"] if level == "global" else ["--agent", agent]
        run("msd-hooks", "install", *flags, cwd=self.project, env=self.environment)

    @contextmanager
    def running(self, *steps):
        flags, rest = [step for step in steps if step[0] == "-"], [step for step in steps if step[0] != "-"]
        command = [
            sys.executable,
            HARNESS,
            self.agent,
            "--home",
            self.home,
            "--tty",
            self.socket,
            *flags,
            self.project,
            *rest,
        ]
        environment = os.environ | {"PATH": self.environment["PATH"]}
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as self.harness:
            try:
                if "--daemon" in steps and self.agent == "codex":  # No flag may tell it to trust the hooks.
                    self.sees("Trust all", timeout=600)
                    self.press("Down")
                    self.press("Enter")
                self.sees(self.interface.ready, timeout=600)  # The first run installs the agents.
                yield
            finally:
                print(self.screen().strip())
                started = self.processes()
                self.harness.terminate()
                self.kill(started)

    def kill(self, processes):
        for process in list(processes):
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL)

    def tmux(self, *words):
        return run("tmux", "-S", self.socket, *words, check=False).stdout

    def processes(self):
        """The terminal's process and all below it."""
        with suppress(ValueError, psutil.Error):
            top = psutil.Process(int(self.tmux("display-message", "-p", "-t%0", "#{pane_pid}")))
            return [top, *top.children(recursive=True)]
        return []

    def screen(self):
        return self.tmux("capture-pane", "-p", "-t%0")

    def sees(self, text, timeout=PATIENCE):
        wait_for(lambda: text in self.screen() or time.sleep(0.2), timeout)

    def press(self, key, times=1):
        time.sleep(0.7)  # An agent takes keys that come at once for a paste, and ignores them in a new dialog.
        for _ in range(times):
            time.sleep(0.3)
            self.tmux("send-keys", "-t%0", key)

    def enter(self, text):
        time.sleep(1)
        self.tmux("send-keys", "-t%0", "-l", text)
        self.sees(text)
        self.press("Enter")

    def prompt(self, name):
        """Begin a turn in which the model is held."""
        self.enter(f"{CANARY} {name}")
        self.runs(name)
        self.shows("prompted", "working")

    def runs(self, name):
        wait_for((self.project / f"{name}.runs").exists, PATIENCE)

    def let_end(self, name):
        (self.project / f"{name}.may-end").touch()

    def states(self):
        with mock.patch.dict(os.environ, self.environment):
            sessions = listing.sessions()
        return ["died" if each.has_died else "/".join(filter(None, (each.state, each.reason))) for each in sessions]

    def shows(self, scene, truth):
        """`truth` is a state with its reason, such as `asking/question`."""
        state = self.interface.lags.get(scene, truth)
        expected = [state] if state else []
        with suppress(AssertionError):
            wait_for(lambda: self.states() == expected or time.sleep(0.05), RIGHT_WITHIN)
        assert self.states() == expected, scene
        time.sleep(STEADY)
        told = json.loads(run("msd-state", "--json", self.project, env=self.environment).stdout)
        listed = ["/".join(filter(None, (each["state"], each["reason"]))) for each in told["agents"]]
        assert listed == [each for each in expected if each != "died"], scene
        raises_alarm = any(need["kind"] == "agent" for need in told["attention"])
        assert raises_alarm == (state not in (None, "working")), scene

    def stored(self):
        folders = (runtime(self.project), self.home / ".local/state/msd-publisher", self.project / ".planning")
        return b"".join(file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file())


@pytest.fixture
def folder():
    """Its path is short enough for a socket, and has none of our words."""
    with tempfile.TemporaryDirectory(prefix="stage-", ignore_cleanup_errors=True) as made:
        yield Path(made).resolve()


@pytest.mark.parametrize(
    ("agent", "hides_pane"),
    [*((agent, False) for agent in INTERFACES), ("codex", True), ("gemini", True)],
    ids=[*INTERFACES, "codex-without-title", "gemini-without-title"],
)
def test_each_scene_of_a_session(folder, agent, hides_pane):
    terminal = Terminal(folder, agent)
    interface = terminal.interface
    steps = [
        *("hold:one", f"sh:hold command {CANARY}", f"ask:Which {CANARY}?", "hold:answer", "end"),
        "sh:touch refused",
        *("hold:three", "end"),
        *("hold:four", "end"),
        *("hold:five", "end"),
        *("hold:six", "fail:400"),
    ]
    with terminal.running(*["--no-pane"] * hides_pane, *steps):
        terminal.shows("started", None)
        terminal.prompt("one")
        terminal.let_end("one")

        terminal.sees(interface.dialog)
        terminal.shows("dialog", "asking/permission")
        terminal.press("Enter")
        terminal.runs("command")
        terminal.shows("approved", "working")
        terminal.let_end("command")

        terminal.sees("Green")
        terminal.shows("question", "asking/question")
        terminal.press("Enter")
        terminal.runs("answer")
        terminal.shows("answered", "working")
        terminal.let_end("answer")
        terminal.shows("turn ended", "stopped/done")

        terminal.enter(f"{CANARY} two")
        terminal.sees(interface.dialog)
        terminal.shows("dialog", "asking/permission")
        terminal.press("Escape")
        terminal.shows("denied", "stopped/interrupted")

        terminal.prompt("three")
        terminal.press("Escape", interface.escapes)
        terminal.shows("interrupted", "stopped/interrupted")
        terminal.let_end("three")

        terminal.prompt("four")
        terminal.let_end("four")
        terminal.shows("turn ended", "stopped/done")
        terminal.enter(interface.clear)
        terminal.shows("cleared", None)

        terminal.prompt("five")
        terminal.let_end("five")
        terminal.shows("turn ended", "stopped/done")

        terminal.prompt("six")
        terminal.let_end("six")
        terminal.shows("model failed", "stopped/failed")

        assert CANARY.encode() not in terminal.stored()
        terminal.enter(interface.leave)
        terminal.harness.wait(PATIENCE)
        terminal.shows("left", None)
    assert not (terminal.project / "refused").exists()
    assert OUR_WORDS.findall((terminal.home / "requests.json").read_text().replace("msd-agents", "")) == []


@pytest.mark.parametrize(
    ("agent", "flags"),
    [*((agent, []) for agent in INTERFACES), ("codex", ["--daemon"]), ("opencode2", ["--daemon"])],
    ids=[*INTERFACES, "codex-daemon", "opencode2-daemon"],
)
def test_an_agent_that_is_killed_at_a_dialog_has_died(folder, agent, flags):
    terminal = Terminal(folder, agent, level="local")
    with terminal.running(*flags, "sh:touch never"):
        terminal.enter(f"{CANARY} one")
        terminal.sees(terminal.interface.dialog)
        terminal.shows("dialog", "asking/permission")
        (session,) = json.loads(run("msd-state", "--json", terminal.project, env=terminal.environment).stdout)["agents"]
        assert (session["pane"], session["socket"]) == ("%0", str(terminal.socket))
        assert session["tty"] == terminal.tmux("display-message", "-p", "#{pane_tty}").strip()
        terminal.kill(reversed(terminal.processes()))
        terminal.shows("killed", "died")


@pytest.mark.parametrize("agent", INTERFACES)
def test_a_session_works_for_as_long_as_its_subagent(folder, agent):
    """Gemini CLI's lead waits for its subagent. Qwen Code's subagent may open no dialog, so it needs a rule."""
    terminal = Terminal(folder, agent)
    if agent == "qwen":
        file = terminal.home / ".qwen/settings.json"
        allowed = {"permissions": {"allow": ["Agent", "Bash(hold *)"]}}
        write(file, json.dumps(json.loads(file.read_text()) | allowed))
    with terminal.running("sub:hold errand", "end"):
        terminal.enter(f"{CANARY} one")
        if agent != "qwen":
            terminal.sees(terminal.interface.dialog)
            terminal.shows("subagent's dialog", "asking/permission")
            terminal.press("Enter")
        terminal.runs("errand")
        terminal.shows("subagent works", "working")
        terminal.let_end("errand")
        terminal.shows("all ended", "stopped/done")


def test_claude_stops_unseen_and_one_notification_and_one_key_later_the_alarm_is_gone(folder):
    terminal = Terminal(folder, "claude")
    told = folder / "told"
    environment = terminal.environment | {"MSD_NOTIFY_COMMAND": f"sh -c 'cat >>{told}'"}
    with terminal.running("hold:one", "end"), attached(terminal.socket) as client:
        terminal.tmux("new-window")
        terminal.tmux("bind-key", "-n", "F5", "run-shell", "-b", f"HOME={terminal.home} msd-state jump")
        command = [SCRIPTS / "msd-watch", "--notify", terminal.project]
        with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.PIPE) as watcher:
            try:
                watcher.stdout.readline()
                terminal.prompt("one")
                terminal.let_end("one")
                wait_for(lambda: told.exists() and told.read_text())
                client.type("\x1b[15~")
                wait_for(lambda: client.pane() == "%0")
                state = ["msd-state", "--json", terminal.project]
                wait_for(lambda: not json.loads(run(*state, env=terminal.environment).stdout)["attention"])
            finally:
                watcher.terminate()
    assert [json.loads(line)["message"] for line in told.read_text().splitlines()] == ["claude has stopped"]
