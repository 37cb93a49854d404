"""What we show of each real agent, scene by scene, in its own terminal: `make agents`. It needs tmux too.

Where an agent fires no event, its `lags` has what we show instead of the truth. The manual has the same table.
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

import psutil
import pytest

from msd_publisher.sessions import agents
from tests.agents.real_agents import HARNESS, OUR_WORDS, USER_FOLDERS
from tests.support import make_project, run, runtime, script, wait_for, write

PATIENCE = 120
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


INTERFACES = {
    "claude": Interface(ready="for shortcuts", dialog="Do you want to proceed"),
    "codex": Interface(
        ready="Ask Codex",
        dialog="Would you like to run",
        lags={"approved": "asking", "cleared": "stopped"},
    ),
    "opencode": Interface(
        ready="Ask anything", dialog="Permission required", clear="/new", escapes=2, lags={"cleared": "stopped"}
    ),
    "gemini": Interface(
        ready="Type your message",
        dialog="Allow execution",
        leave="/quit",
        lags={"approved": "asking", "denied": "asking", "interrupted": "working"},
    ),
    "qwen": Interface(ready="Type your message", dialog="Allow execution", leave="/quit"),
    "copilot": Interface(
        ready="commands",
        dialog="Do you want to run",
        lags={"approved": "asking", "denied": "asking", "interrupted": "working"},
    ),
}


class Terminal:
    """A wired project, and one agent at a time in it."""

    def __init__(self, folder, agent, level="global"):
        self.agent, self.interface = agent, INTERFACES[agent]
        self.home, self.socket = folder / "home", folder / "tty"
        self.project = make_project(folder / "ferry", repository=True)
        script(folder / "bin/hold", HOLD)
        self.environment = {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}", "HOME": str(self.home)}
        (self.home / USER_FOLDERS[agent]).mkdir(parents=True)
        if agent == "opencode":
            write(self.home / USER_FOLDERS[agent] / "opencode.json", json.dumps({"permission": {"bash": "ask"}}))
        flags = ["--global"] if level == "global" else ["--agent", agent]
        run("msd-hooks", "install", *flags, cwd=self.project, env=self.environment)

    @contextmanager
    def running(self, *steps):
        command = [sys.executable, HARNESS, self.agent, "--home", self.home, "--tty", self.socket, self.project, *steps]
        environment = os.environ | {"PATH": self.environment["PATH"]}
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as self.harness:
            try:
                self.sees(self.interface.ready, timeout=600)  # The first run installs the agents.
                yield
            finally:
                print(self.screen().strip())
                started = self.processes()
                self.harness.terminate()
                for process in started:
                    with suppress(psutil.Error):
                        process.kill()

    def tmux(self, *words):
        return run("tmux", "-S", self.socket, *words, check=False).stdout

    def processes(self):
        """The terminal's process and all below it."""
        with suppress(ValueError, psutil.Error):
            top = psutil.Process(int(self.tmux("display-message", "-p", "#{pane_pid}")))
            return [top, *top.children(recursive=True)]
        return []

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def sees(self, text, timeout=PATIENCE):
        wait_for(lambda: text in self.screen() or time.sleep(0.2), timeout)

    def press(self, key, times=1):
        for _ in range(times):
            time.sleep(1)  # An agent takes keys that come at once for a paste, and ignores them in a new dialog.
            self.tmux("send-keys", key)

    def enter(self, text):
        time.sleep(1)
        self.tmux("send-keys", "-l", text)
        self.sees(text)
        self.press("Enter")

    def prompt(self, name):
        """Begin a turn in which the model is held."""
        self.enter(f"private {name}")
        self.runs(name)
        self.shows("prompted", "working")

    def runs(self, name):
        wait_for((self.project / f"{name}.runs").exists, PATIENCE)

    def let_end(self, name):
        (self.project / f"{name}.may-end").touch()

    def states(self):
        return [(session.agent, session.state) for session in agents.open_sessions(runtime(self.project))]

    def shows(self, scene, truth):
        state = self.interface.lags.get(scene, truth)
        expected = [(self.agent, state)] if state else []
        with suppress(AssertionError):
            wait_for(lambda: self.states() == expected or time.sleep(0.05), 20)
        time.sleep(STEADY)
        told = json.loads(run("msd-state", "--json", self.project).stdout)
        assert [(session["agent"], session["state"]) for session in told["agents"]] == expected, scene
        raises_alarm = any(need["kind"] == "agent" for need in told["attention"])
        assert raises_alarm == (state in ("asking", "stopped")), scene

    def stored(self):
        return b"".join(file.read_bytes() for file in runtime(self.project).rglob("*") if file.is_file())


@pytest.fixture
def folder():
    """Its path is short enough for a socket, and has none of our words."""
    with tempfile.TemporaryDirectory(prefix="stage-", ignore_cleanup_errors=True) as made:
        yield Path(made).resolve()


@pytest.mark.parametrize("agent", INTERFACES)
def test_each_scene_of_a_session(folder, agent):
    terminal = Terminal(folder, agent)
    interface = terminal.interface
    steps = [
        *("hold:one", "sh:hold command", "ask:Which colour?", "hold:answer", "end"),
        "sh:touch refused",
        *("hold:three", "end"),
        *("hold:four", "end"),
        *("hold:five", "end"),
    ]
    with terminal.running(*steps):
        terminal.shows("started", None)
        terminal.prompt("one")
        terminal.let_end("one")

        terminal.sees(interface.dialog)
        terminal.shows("dialog", "asking")
        terminal.press("Enter")
        terminal.runs("command")
        terminal.shows("approved", "working")
        terminal.let_end("command")

        terminal.sees("Green")
        terminal.shows("question", "asking")
        terminal.press("Enter")
        terminal.runs("answer")
        terminal.shows("answered", "working")
        terminal.let_end("answer")
        terminal.shows("turn ended", "stopped")

        terminal.enter("private two")
        terminal.sees(interface.dialog)
        terminal.shows("dialog", "asking")
        terminal.press("Escape")
        terminal.shows("denied", "stopped")

        terminal.prompt("three")
        terminal.press("Escape", interface.escapes)
        terminal.shows("interrupted", "stopped")
        terminal.let_end("three")

        terminal.prompt("four")
        terminal.let_end("four")
        terminal.shows("turn ended", "stopped")
        terminal.enter(interface.clear)
        terminal.shows("cleared", None)

        terminal.prompt("five")
        terminal.let_end("five")
        terminal.shows("turn ended", "stopped")

        assert b"private" not in terminal.stored()
        terminal.enter(interface.leave)
        terminal.harness.wait(PATIENCE)
        terminal.shows("left", None)
    assert not (terminal.project / "refused").exists()
    assert OUR_WORDS.findall((terminal.home / "requests.json").read_text().replace("msd-agents", "")) == []


@pytest.mark.parametrize("agent", INTERFACES)
def test_an_agent_that_is_killed_at_a_dialog_is_gone(folder, agent):
    terminal = Terminal(folder, agent, level="local")
    with terminal.running("sh:touch never"):
        terminal.enter("private one")
        terminal.sees(terminal.interface.dialog)
        terminal.shows("dialog", "asking")
        for process in terminal.processes():
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL)
        wait_for(lambda: terminal.states() == [], 5)


@pytest.mark.parametrize("has_record", [True, False], ids=["own-record", "hooks-alone"])
def test_claude_works_for_as_long_as_its_subagent(folder, has_record):
    terminal = Terminal(folder, "claude")
    if not has_record:
        write(terminal.home / ".claude/sessions", "A file in the folder's place.")
        terminal.interface = Interface(terminal.interface.ready, terminal.interface.dialog, lags={"approved": "asking"})
    with terminal.running("sub:hold errand", "end"):
        terminal.enter("private one")
        terminal.sees(terminal.interface.dialog)
        terminal.shows("dialog", "asking")
        terminal.press("Enter")
        terminal.runs("errand")
        terminal.shows("approved", "working")
        terminal.let_end("errand")
        terminal.shows("turn ended", "stopped")
