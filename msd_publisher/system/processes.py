"""Other processes: whether one runs, and what commands are at work.

The marker imports this. It reads `/proc` where there is one, and loads psutil only elsewhere.
"""

from __future__ import annotations

import os
import sys
import time

from msd_publisher.system.paths import is_inside

PROC = "/proc"


class Process:
    """One look at a process that has not ended."""

    def __init__(self, *, pid: int, name: str, parent: int, suspended: bool, birth: str) -> None:
        self.pid = pid
        self.name = name
        self.parent = parent
        self.suspended = suspended
        self.birth = birth  # With the pid, it tells this process from any other.


class Command:
    def __init__(self, *, words: list[str], folder: str, age: float) -> None:
        self.words = words
        self.folder = folder
        self.age = age  # seconds

    @property
    def program(self) -> str:
        return _program_in(self.words[0])


def has_proc() -> bool:
    return sys.platform != "win32" and os.path.isdir(f"{PROC}/self/fd")


def look_up(pid: int) -> Process | None:
    if pid <= 0:
        return None
    return _in_proc(pid) if has_proc() else _in_psutil(pid)


def _in_proc(pid: int) -> Process | None:
    try:
        with open(f"{PROC}/{pid}/stat", "rb", buffering=0) as file:
            head, _, tail = os.fsdecode(file.read()).rpartition(") ")
        fields = tail.split()
        state, parent, birth = fields[0], int(fields[1]), fields[19]
    except (OSError, ValueError, IndexError):
        return None
    if state in "ZX":
        return None
    return Process(pid=pid, name=head.partition("(")[2], parent=parent, suspended=state in "Tt", birth=birth)


def _in_psutil(pid: int) -> Process | None:
    import psutil

    try:
        found = psutil.Process(pid)
        status, parent, birth = found.status(), found.ppid(), str(found.create_time())
    except (psutil.Error, OSError, OverflowError):
        return None
    if status == psutil.STATUS_ZOMBIE:
        return None
    is_suspended = status == psutil.STATUS_STOPPED
    return Process(pid=pid, name=_name_in_psutil(pid), parent=parent, suspended=is_suspended, birth=birth)


def _name_in_psutil(pid: int) -> str:
    """As it was started; empty for another user's process."""
    import psutil

    try:
        return _program_in(psutil.Process(pid).cmdline()[0])
    except (psutil.Error, OSError, IndexError):
        return ""


def _program_in(first_word: str) -> str:
    return os.path.basename(first_word).lower().removesuffix(".exe")


def is_running(pid: int) -> bool:
    return look_up(pid) is not None


def suspend_self() -> None:
    """As Ctrl-Z does. Windows has no such thing."""
    if sys.platform != "win32":
        import signal

        os.kill(os.getpid(), signal.SIGSTOP)


def outermost_git(pid: int) -> int | None:
    """Of a process and its ancestors, the outermost that is git."""
    found, seen = None, set()
    while pid > 1 and pid not in seen and (process := look_up(pid)):
        seen.add(pid)
        if process.name == "git":
            found = pid
        pid = process.parent
    return found


def commands(names: tuple[str, ...], *, inside: str | None = None) -> list[Command]:
    """What is running under a name that starts like one of these, our own children aside.

    `inside` leaves only those that work in a folder. With `/proc`, the others are not even read.
    """
    if has_proc():
        pids, describe = [pid for pid in pids_in_proc() if _may_work_inside(pid, inside)], _command_in_proc
        found = map(_in_proc, pids)
    else:
        import psutil

        # On Windows each process's parent and status cost a listing of them all, so the name goes first.
        pids = [pid for pid in psutil.pids() if _name_in_psutil(pid).startswith(names)]
        found, describe = map(_in_psutil, pids), _command_in_psutil
    others = (process for process in found if process and process.parent != os.getpid())
    named = (describe(process) for process in others if process.name.lower().startswith(names))
    return [command for command in named if command and (inside is None or is_inside(command.folder, inside))]


def pids_in_proc() -> list[int]:
    return [int(name) for name in os.listdir(PROC) if name.isdecimal()]


def _may_work_inside(pid: int, folder: str | None) -> bool:
    if folder is None:
        return True
    try:
        current = os.readlink(f"{PROC}/{pid}/cwd")
    except OSError:
        return False
    return current.startswith(folder)  # A quick first sieve.


def _command_in_proc(process: Process) -> Command | None:
    if sys.platform != "linux":
        return _command_in_psutil(process)
    try:
        folder = os.readlink(f"{PROC}/{process.pid}/cwd")
        with open(f"{PROC}/{process.pid}/cmdline", "rb") as file:
            words = os.fsdecode(file.read()).removesuffix("\0").split("\0")
    except OSError:
        return None
    # Births count from the boot, so a wall clock that was set since does not matter.
    age = time.clock_gettime(time.CLOCK_BOOTTIME) - int(process.birth) / os.sysconf("SC_CLK_TCK")
    return Command(words=words if words[0] else [process.name], folder=folder, age=age)


def _command_in_psutil(process: Process) -> Command | None:
    import psutil

    try:
        found = psutil.Process(process.pid)
        words = found.cmdline() or [process.name]
        return Command(words=words, folder=found.cwd(), age=abs(time.time() - found.create_time()))
    except (psutil.Error, OSError):
        return None
