"""Leaving a marker, for Python callers and for systems without sh."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.freshness.claims import DIRTY, is_switched_off
from msd_publisher.marker import liveness
from msd_publisher.system import files, paths, processes, writes
from msd_publisher.system.files import AnyPath
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import repository, runtime

# -E and -P keep the user's PYTHONPATH and a repository's files out, so we say where this package is.
_START = "import sys; sys.path.append(sys.argv.pop(1)); from msd_publisher.cli.entry import publish; publish()"
_PUBLISHER = (sys.executable, "-E", "-P", "-c", _START, str(paths.PACKAGE.parent))


def mark(dir: str | os.PathLike[str] = ".", boundary: str = "mark") -> bool:
    """Leave a marker and return at once. False, and no exception, when none could be left."""
    return leave(dir, boundary)


def leave(place: AnyPath, boundary: str, wait_for: int = 0) -> bool:
    """`mark`, with a process that may still change the plan."""
    if is_switched_off():
        return False
    try:
        project = projects.find_for_marker(place)
        runtime.prepare(project)
        _append(project.runtime, wait_for, boundary)
        if not liveness.watcher_of(project.runtime):
            _summon(project.runtime, "--serve", str(project.folder))
    except (Error, OSError, ValueError):
        return False
    return True


def leave_for_subfolders(place: AnyPath, boundary: str, wait_for: int = 0) -> None:
    """One marker for all the plans in subfolders of a work tree."""
    with suppress(Error, OSError, ValueError):
        around = repository.find(projects.real_folder(place))
        if around and runtime.lists_subfolders(around) and not is_switched_off():
            folder = runtime.prepare_for_subfolders(around)
            _append(folder, wait_for, boundary)
            _summon(folder, "--serve-subfolders", str(around.top))


def _append(folder: Path, wait_for: int, boundary: str) -> None:
    awaited = processes.look_up(wait_for)
    name = f"{awaited.pid}@{processes.birth_of(awaited)}" if awaited else "0"
    line = f"{name} {' '.join(boundary.split())}\n".encode(errors="replace")
    path = folder / DIRTY
    writes.make_plain(path)
    with suppress(OSError):  # On a full disk, the publisher is the one to say so.
        for _ in range(2):  # A claim between the open and the write would miss the process to wait for.
            with open(files.open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "wb", 0) as file:
                file.write(line)
                if not awaited or files.is_open_as(file.fileno(), path):
                    return


def _summon(folder: Path, *arguments: str) -> None:
    """See that a publisher is alive. Others may rely on our bid, so we look once more after losing it."""
    while not liveness.publisher_of(folder):
        bid = liveness.Presence(folder, liveness.BID)
        try:
            if not bid.is_outbid():
                bid.hold.pass_on([*_PUBLISHER, *arguments])
                return
        finally:
            bid.hold.close()


def hook_process() -> int:
    """In a git hook or under pre-commit, the process that may still change the plan; else 0."""
    if os.environ.get("PRE_COMMIT"):
        return processes.outermost_git(os.getppid()) or os.getppid()
    if os.environ.get("GIT_EXEC_PATH"):
        return processes.outermost_git(os.getppid()) or 0
    return 0
