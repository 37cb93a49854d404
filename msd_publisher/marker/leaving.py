"""The marker, for Python callers and for systems without sh. Standard library only.

The protocol, which `hooks/msd-mark` follows too. Its files are in `.planning/.cache/msd/`.

1. A marker appends "pid boundary" to `dirty`. The pid is of a process that may still change the
   plan, or 0. Only then does it look whether a watcher or a publisher is alive.
2. If none is, it opens `alive`, names itself there and starts a publisher, which inherits the
   descriptor. So markers that come while Python starts start no second one.
3. A publisher renames `dirty` to a claim before it reads the plan, so a later marker brings
   another round. It deletes the claim when it is done; a dead publisher's claim counts as dirty.
4. It waits a second at most for a recorded process, publishes, and publishes again when that ends.
5. It stops answering as alive, then looks for `dirty` once more, then exits. With step 1's order,
   either the marker sees that nobody is alive or the publisher sees the marker.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from msd_publisher import __version__
from msd_publisher.errors import Error
from msd_publisher.system import files, processes
from msd_publisher.workspace import project

DIRTY, ALIVE, WATCHER = "dirty", "alive", "watcher"

HELP = """\
usage: msd-mark [-C DIR] [BOUNDARY]
       msd-mark --agent

Note that the plan may have changed, and return at once. A publisher in the
background then refreshes .planning/state.json. Always silent; always exits 0.

  BOUNDARY   what just happened, for the log (.planning/.cache/msd/log)
  -C DIR     look for the project from DIR, not from the current folder
  --agent    take the project from a coding agent's hook payload on stdin"""


def mark(dir: str | os.PathLike[str] = ".", boundary: str = "mark") -> bool:
    """Leave a marker and return at once. False, and no exception, when none could be left."""
    return leave(dir, boundary)


def leave(place: project.Place, boundary: str, wait_for: int = 0) -> bool:
    """`mark`, with a process that may still change the plan."""
    try:
        found = project.find(place, empty_counts=False)
        found.prepare()
        with suppress(OSError):  # On a full disk, the publisher is the one to say so.
            _append(found.runtime_file(DIRTY), wait_for, boundary)
        if not any(processes.answering(found.runtime_file(name)) for name in (WATCHER, ALIVE)):
            _spawn(found)
    except (Error, OSError, ValueError):
        return False
    return True


def open_alive(found: project.Project) -> int:
    """Answer as the project's publisher until the descriptor is closed."""
    path = found.runtime_file(ALIVE)
    project.make_plain(path)
    descriptor = files.open_regular(path, os.O_RDWR | os.O_CREAT)
    processes.announce(descriptor, os.getpid())
    return descriptor


def _append(path: str, wait_for: int, boundary: str) -> None:
    line = f"{wait_for} {' '.join(boundary.split())}\n".encode(errors="replace")
    project.make_plain(path)
    for _ in range(2):  # A claim between the open and the write would miss the process to wait for.
        with open(files.open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "wb", 0) as file:
            file.write(line)
            if not wait_for or files.is_open_as(file.fileno(), path):
                return


def _spawn(found: project.Project) -> None:
    descriptor = open_alive(found)
    try:
        import subprocess
        import threading

        if processes.answering(found.runtime_file(ALIVE)) not in (None, os.getpid()):
            return
        # -P and the folder keep a repository's own Python files from being imported.
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "msd_publisher.cli.publish", "--serve", found.folder],
            cwd=os.path.abspath(os.sep),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=() if files.WINDOWS else (descriptor,),
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
        processes.announce(descriptor, child.pid)
        threading.Thread(target=child.wait, daemon=True).start()  # A long-lived caller keeps no zombie.
    finally:
        os.close(descriptor)


def _hook_process() -> int:
    """In a git hook or under pre-commit, the process that may still change the plan."""
    under_runner = bool(os.environ.get("PRE_COMMIT"))
    if not under_runner and not os.environ.get("GIT_EXEC_PATH"):
        return 0
    return processes.outermost_git(os.getppid()) or (os.getppid() if under_runner else 0)


def main(arguments: list[str]) -> int:
    place = "."
    if arguments[:1] == ["-C"] and len(arguments) > 1:
        place, arguments = arguments[1], arguments[2:]
    first = arguments[0] if arguments else ""
    if first in ("-h", "--help", "--version"):
        print(f"msd-mark {__version__}" if first == "--version" else HELP)
    elif first == "--agent":
        from msd_publisher.marker import payload

        event, folders = payload.read()
        for folder in folders:  # -C names a plan that is in a subfolder of where the agent works.
            if not leave(os.path.join(folder, place), f"agent {event}"):
                leave(folder, f"agent {event}")
    else:
        leave(place, " ".join(arguments) or "mark", _hook_process())
    return 0
