"""Who is alive. Standard library only, but for psutil where there is no `/proc`.

A publisher or a watcher answers as alive by holding a file open and writing "pid descriptor" into
it. `/proc` then shows whether that process really holds that file, so neither a reused pid nor a
killed publisher can fool a marker. A suspended process does not answer.
"""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.system import files
from msd_publisher.system.paths import is_inside

PROC = "/proc"


def _has_proc() -> bool:
    return os.path.isdir(f"{PROC}/self/fd")


def _facts(pid: int) -> tuple[str, str, int] | None:
    """A process's name, state (`T` suspended, `Z` ended) and parent."""
    if _has_proc():
        try:
            with open(f"{PROC}/{pid}/stat", "rb") as file:
                head, _, tail = os.fsdecode(file.read()).rpartition(") ")
            state, parent = tail.split()[:2]
        except (OSError, ValueError):
            return None
        return head.partition("(")[2], state.upper(), int(parent)
    import psutil

    try:
        process = psutil.Process(pid)
        state = {"stopped": "T", "zombie": "Z"}.get(process.status(), "S")
        return process.name().removesuffix(".exe"), state, process.ppid()
    except (psutil.Error, OSError, OverflowError):
        return None


def is_running(pid: int) -> bool:
    facts = _facts(pid) if pid > 0 else None
    return facts is not None and facts[1] not in "ZX"


def outermost_git(pid: int) -> int | None:
    """Of a process and its ancestors, the outermost that is git."""
    found, seen = None, set()
    while pid > 1 and pid not in seen and (facts := _facts(pid)):
        seen.add(pid)
        found = pid if facts[0] == "git" else found
        pid = facts[2]
    return found


def named_in(path: str) -> tuple[int, int]:
    """The pid and descriptor that a file names; zeros when it names none."""
    try:
        pid, descriptor = (files.read(path, 4096, follow=False) or b"").partition(b"\n")[0].split()
        return int(pid), int(descriptor)
    except (FileError, ValueError):
        return 0, 0


def answering(path: str) -> int | None:
    """The pid of the process that answers as alive through `path`."""
    pid, descriptor = named_in(path)
    facts = _facts(pid) if pid > 0 else None
    if facts is None or facts[1] in "TZX":
        return None
    if _has_proc():
        with suppress(OSError):
            return pid if os.path.samefile(f"{PROC}/{pid}/fd/{descriptor}", path) else None
        return None
    import psutil

    with suppress(psutil.Error, OSError):
        held = any(os.path.samefile(opened.path, path) for opened in psutil.Process(pid).open_files())
        return pid if held else None
    return None


def announce(descriptor: int, pid: int) -> None:
    """Never truncates, so a marker that reads meanwhile sees one name or the other."""
    with suppress(OSError):  # On a full disk we work unannounced, and markers start more publishers.
        os.lseek(descriptor, 0, os.SEEK_SET)
        os.write(descriptor, b"%d %d\n" % (pid, descriptor))


def withdraw(descriptor: int, path: str) -> None:
    """Stop answering. Without `/proc` a closed descriptor does not show, so the name goes too."""
    if named_in(path)[0] == os.getpid():
        announce(descriptor, 0)


def commands_in(folder: str, names: tuple[str, ...], younger_than: float) -> list[list[str]]:
    """The command lines of others' recent processes that work inside `folder`, and whose names start like these."""
    import psutil

    # On Linux, start times count from the boot, so a wall clock that was set since does not matter.
    now = psutil.boot_time() + time.clock_gettime(time.CLOCK_BOOTTIME) if sys.platform == "linux" else time.time()
    found = []
    for pid in psutil.pids():
        facts = _facts(pid)
        if facts and facts[0].lower().startswith(names) and facts[1] != "Z" and facts[2] != os.getpid():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                inside = is_inside(process.cwd(), folder)
                if inside and now - process.create_time() < younger_than:
                    found.append(process.cmdline() or [facts[0]])
    return found
