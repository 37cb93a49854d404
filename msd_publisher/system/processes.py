"""Other processes: whether one runs, and what commands are at work."""

import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from msgspec import Struct
from psutil import Process

_UNSEEN = (psutil.Error, OSError, OverflowError)


class Command(Struct, frozen=True, kw_only=True):
    words: list[str]
    folder: Path
    age: float  # seconds

    @property
    def program(self) -> str:
        return program_named(self.words[0])


def program_named(path: str) -> str:
    return Path(path).name.lower().removesuffix(".exe")


def look_up(pid: int) -> Process | None:
    """None when there is none, or it has ended."""
    with suppress(*_UNSEEN):
        if pid > 0 and not has_ended(process := Process(pid)):
            return process
    return None


def has_ended(process: Process) -> bool:
    """True too when another process has its pid by now."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except _UNSEEN:
        return True


def is_running(pid: int) -> bool:
    return look_up(pid) is not None


def name_of(process: Process) -> str:
    """Empty when it cannot be seen."""
    try:
        if sys.platform == "win32":  # Wine tells a process's command line, and not its name.
            return program_named("".join(process.cmdline()[:1]))
        return program_named(process.name())
    except _UNSEEN:
        return ""


def birth_of(process: Process) -> str:
    """With the pid, it tells a process from any other. On Linux it is in ticks since the boot, as sh reads it."""
    try:
        born_at = process.create_time()
    except _UNSEEN:
        return ""
    if sys.platform != "linux":
        return str(born_at)
    return str(round((born_at - psutil.boot_time()) * os.sysconf("SC_CLK_TCK")))


def suspend_self() -> None:
    """As Ctrl-Z does. Windows has no such thing."""
    if sys.platform != "win32":
        os.kill(os.getpid(), signal.SIGSTOP)


def outermost_git(pid: int) -> int | None:
    """Of a process and its ancestors, the outermost that is git."""
    with suppress(*_UNSEEN):
        process = Process(pid)
        gits = [each.pid for each in (process, *process.parents()) if name_of(each) == "git"]
        return gits[-1] if gits else None
    return None


def commands(names: tuple[str, ...]) -> Iterator[Command]:
    """What is running under a name that starts like one of these, our own children aside."""
    for process in psutil.process_iter():
        with suppress(*_UNSEEN):
            if name_of(process).startswith(names) and process.ppid() != os.getpid():
                yield _command_of(Process(process.pid))  # The listed one may be an earlier owner of that pid.


def _command_of(process: Process) -> Command:
    words = process.cmdline() or [process.name()]
    return Command(words=words, folder=Path(process.cwd()), age=abs(time.time() - process.create_time()))
