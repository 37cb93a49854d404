"""The process that runs a coding agent's session. No agent says a word when it is killed, so we look.

Linux has /proc, which is much quicker than loading psutil.
"""

import os
import sys
import time
from contextlib import suppress
from types import SimpleNamespace

from msd_publisher.system import files

_PROC = "/proc"
_HAS_PROC = sys.platform == "linux" and os.path.isdir(f"{_PROC}/self")
_PSEUDO_TERMINALS = 136  # their major device number
_BETWEEN_AGENT_AND_US = ("powershell", "pwsh", "cmd", "bash", "sh", "msd-publish", "python")


class Process(SimpleNamespace):
    pid: int
    birth: str  # With the pid, it tells this process from any other, whatever happens to the clock.
    order: float  # of its birth among those of other processes
    born_at: float  # seconds since the epoch
    tty: str


def look_up(pid: int) -> Process | None:
    """None when it has ended, or is not known."""
    if pid <= 0:
        return None
    return _in_proc(pid) if _HAS_PROC else _in_psutil(pid)


def commands_of(pid: int) -> list[Process]:
    """The children that lead a process group, as an agent's commands do. Windows has no such groups."""
    if sys.platform == "win32":
        return []
    commands = []
    for child in _children_in_proc(pid) if _HAS_PROC else _children_in_psutil(pid):
        with suppress(OSError):
            if os.getpgid(child) == child and (process := look_up(child)):
                commands.append(process)
    return commands


def above_our_shell() -> int:
    """The agent whose hook started us, where that hook waits for us, as on Windows. 0 if it is gone."""
    import psutil

    with suppress(psutil.Error):
        for ancestor in psutil.Process().parents():
            program = os.path.basename("".join(ancestor.cmdline()[:1]))  # Wine does not tell its name.
            if program.lower().removesuffix(".exe") not in _BETWEEN_AGENT_AND_US:
                return ancestor.pid
    return 0


def arguments_of(pid: int) -> list[str]:
    with suppress(OSError):
        if _HAS_PROC:
            with open(f"{_PROC}/{pid}/cmdline", "rb") as file:
                return os.fsdecode(file.read()).split("\0")
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(pid).cmdline()
    return []


def client_in(folder: str, program: str) -> tuple[int, dict[str, str]] | None:
    """The terminal program in which the user has just prompted an agent's daemon, with its environment."""
    import psutil

    clients = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.name().startswith(program) and (tty := _terminal_of(process)) and process.cwd() == folder:
                last_input = os.stat(tty).st_atime
                clients.append((last_input, process.pid, process.environ()))
    latest = [client for client in clients if client[0] == max(clients)[0]]
    return latest[0][1:] if len(latest) == 1 else None


def _in_proc(pid: int) -> Process | None:
    try:
        with open(f"{_PROC}/{pid}/stat", "rb", buffering=0) as file:
            after_name = file.read().rpartition(b") ")[2].decode().split()
        state, device, ticks = after_name[0], int(after_name[4]), int(after_name[19])
    except (OSError, IndexError):
        return None
    if state in "ZX" or sys.platform != "linux":
        return None
    age = time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")
    kind = "pts/" if os.major(device) == _PSEUDO_TERMINALS else "tty"
    tty = f"/dev/{kind}{os.minor(device)}" if device else ""
    return Process(pid=pid, birth=str(ticks), order=ticks, born_at=time.time() - age, tty=tty)


def _in_psutil(pid: int) -> Process | None:
    """On macOS, psutil shifts `create_time` when the clock is set. A process's hash rests on the time as it was."""
    import psutil

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return None
        tty = _terminal_of(process)
        born_at = process.create_time()
        return Process(pid=pid, birth=str(hash(process)), order=born_at, born_at=born_at, tty=tty)
    except (psutil.Error, OSError, OverflowError, ValueError):
        return None


def _terminal_of(process: object) -> str:
    """Of one of psutil's processes. On Windows they have none."""
    terminal = getattr(process, "terminal", None)
    return (terminal and terminal()) or ""


def _children_in_proc(pid: int) -> list[int]:
    pids: list[int] = []
    for thread in files.names_in(f"{_PROC}/{pid}/task"):
        with suppress(OSError), open(f"{_PROC}/{pid}/task/{thread}/children", "rb", buffering=0) as file:
            pids += map(int, file.read().split())
    return pids


def _children_in_psutil(pid: int) -> list[int]:
    import psutil

    with suppress(psutil.Error):
        return [child.pid for child in psutil.Process(pid).children()]
    return []
