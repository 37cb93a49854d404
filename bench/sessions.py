"""Many sessions of agents in real tmux: going to one, being told of one, the board, and what they cost while idle."""

import json
import os
import statistics
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import cycle

import psutil

from bench.measure import PYTHON, milliseconds_since, race
from bench.support import RunError, publish_at_rest, run, staying, wait_for, watching, write
from bench.watcher import cpu_seconds

_AGENTS = ("claude", "codex", "gemini", "copilot")
_TURN = [
    *[{"type": "message", "text": "x" * 900}] * 50,
    {"timestamp": "2026-01-01T00:00:00Z", "type": "event_msg", "payload": {"type": "task_complete"}},
]
_HOLD = 3000  # milliseconds for which a need must last before it is told


class _Screen:
    """A terminal, and all that was drawn on it."""

    def __init__(self):
        self.ours, self.theirs = os.openpty()
        self.drawn = bytearray()
        threading.Thread(target=self._drain, daemon=True).start()

    def _drain(self):
        with suppress(OSError):
            while chunk := os.read(self.ours, 65536):
                self.drawn += chunk

    def running(self, *command):
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "160", "LINES": "50"}
        return staying(*command, stdin=self.theirs, stdout=self.theirs, env=environment)


@contextmanager
def _tmux():
    """A server with a client on it. Commands that we start take it for theirs."""
    socket = os.path.abspath(os.path.expanduser("~/tmux"))
    command = ["tmux", "-u", "-f", os.devnull, "-S", socket]
    with ExitStack() as stack:
        stack.enter_context(staying(*command, "-D", stdout=subprocess.DEVNULL))
        wait_for(partial(os.path.exists, socket))
        run(*command, "new-session", "-d", "cat", "-")
        stack.enter_context(_Screen().running(*command, "attach"))
        wait_for(lambda: run(*command, "list-clients").stdout)
        os.environ["TMUX"] = f"{socket},0,0"
        yield lambda *words: run(*command, *words).stdout.strip()


def _open_session(tmux, project, agent):
    """A process in a pane stands in for the agent, with a long log. Gives a function that fires one of its hooks."""
    pane, pid = tmux("new-window", "-d", "-P", "-F", "#{pane_id} #{pane_pid}", "cat", "-").split()
    log = write(project.parent / f"{project.name}.jsonl", "".join(json.dumps(line) + "\n" for line in _TURN) * 20)
    payload = json.dumps({"session_id": pane[1:], "cwd": str(project), "transcript_path": str(log)}).encode()

    def fire(meaning):
        command = ["msd-publish", "--marker", "-C", ".", "--agent", agent, meaning, pid]
        subprocess.run(command, input=payload, cwd=project, env=os.environ | {"TMUX_PANE": pane}, check=True)

    for meaning in ("prompted", "working", "working"):
        fire(meaning)
    return fire


def _projects_with_sessions(bench, tmux, sessions):
    projects = [bench.project(f"work/{number}") for number in range(bench.size(200, sessions))]
    publish_at_rest(*projects)
    return [_open_session(tmux, project, agent) for project, agent in zip(projects[:sessions], cycle(_AGENTS))]


def going(bench):
    """200 projects, and 20 sessions of four agents, of which half ask. Each jump switches the client."""
    with _tmux() as tmux:
        for fire in _projects_with_sessions(bench, tmux, bench.size(20, 4))[::2]:
            fire("question")
        if "waiting" not in run("msd-state", "line", "--all").stdout:
            raise RunError("line --all does not show the sessions")
        runners = {"line --all": ["msd-state", "line", "--all"], "jump": ["msd-state", "jump"], "python": PYTHON}
        times = race(bench.size(40), runners)
        for name, target in (("line --all", 3), ("jump", 5)):
            bench.ratio(f"`msd-state {name}`", times[name], "an empty Python", times["python"], at_most=target)
        _key_on_the_board(bench)


def _key_on_the_board(bench):
    screen = _Screen()

    def press(key):
        screen.drawn.clear()
        start = time.perf_counter()
        os.write(screen.ours, key)
        wait_for(lambda: b"q quits" in screen.drawn, every=0.0003)
        return milliseconds_since(start)

    with screen.running("msd-state", "projects", "--follow", bench.folder / "work"):
        wait_for(lambda: b"q quits" in screen.drawn)
        taken = race(bench.size(30), {"key": partial(press, b"j")})["key"]
    bench.figure("a key, to the board's cursor", f"{taken:.1f} ms", met=taken <= 50, target="≤ 50 ms")


def telling(bench):
    """200 projects and 20 sessions. From the start of an agent's hook until `notify_command` has its line."""
    told = bench.folder / "told"
    os.environ["MSD_NOTIFY_COMMAND"] = f"tee {told}"
    with _tmux() as tmux:
        sessions = _projects_with_sessions(bench, tmux, bench.size(20, 2))
        work = bench.folder / "work"
        with watching(bench.folder / "output", "--notify", "--under", work, projects=bench.size(200, 2)):
            late = statistics.median(_until_told(fire, told) - _HOLD for fire in sessions[:5])
    bench.figure("a notification, after its 3 s", f"{late:.0f} ms", met=0 <= late <= 500, target="≤ 500 ms")


def _until_told(fire, told):
    told.unlink(missing_ok=True)
    start = time.perf_counter()
    fire("done")
    wait_for(told.exists, every=0.002)
    return milliseconds_since(start)


def idle(bench):
    """200 projects and ten sessions, of which half have stopped. CPU over half a minute, with each tmux call."""
    seconds, work = bench.size(30), bench.folder / "work"
    with _tmux() as tmux:
        for fire in _projects_with_sessions(bench, tmux, bench.size(10, 2))[::2]:
            fire("done")
        screen = _Screen()
        with (
            watching(bench.folder / "output", "--notify", "--under", work, projects=bench.size(200, 2)) as watcher,
            screen.running("msd-state", "projects", "--follow", work) as board,
        ):
            wait_for(lambda: b"q quits" in screen.drawn)
            time.sleep(bench.size(10))
            processes = {"the watcher": watcher, "the board": psutil.Process(board.pid)}
            before = {name: cpu_seconds(process) for name, process in processes.items()}
            time.sleep(seconds)
            for name, process in processes.items():
                share = (cpu_seconds(process) - before[name]) / seconds
                bench.figure(
                    f"{name}, idle with ten sessions", f"{share:.2%} of a core", met=share < 0.01, target="< 1%"
                )
