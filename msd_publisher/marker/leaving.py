"""Leaving a marker, for Python callers and for systems without sh. Standard library only."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from msd_publisher.errors import Error
from msd_publisher.marker import liveness
from msd_publisher.system import files, processes
from msd_publisher.system.paths import AnyPath
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import Project

DIRTY = "dirty"
# -E and -P keep the user's PYTHONPATH and a repository's files out, so we say where this package is.
_SERVE = "import sys; sys.path.append(sys.argv.pop(1)); from msd_publisher.cli.publish import script; script()"
_PACKAGES = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def mark(dir: str | os.PathLike[str] = ".", boundary: str = "mark") -> bool:
    """Leave a marker and return at once. False, and no exception, when none could be left."""
    return leave(dir, boundary)


def is_switched_off() -> bool:
    return os.environ.get("MSD_SKIP", "") not in ("", "0")


def leave(place: AnyPath, boundary: str, wait_for: int = 0) -> bool:
    """`mark`, with a process that may still change the plan."""
    if is_switched_off():
        return False
    try:
        project = projects.find_for_marker(place)
        runtime.prepare(project)
        with suppress(OSError):  # On a full disk, the publisher is the one to say so.
            _append(project.runtime_file(DIRTY), wait_for, boundary)
        if not liveness.watcher_of(project):
            _summon(project)
    except (Error, OSError, ValueError):
        return False
    return True


def _append(path: str, wait_for: int, boundary: str) -> None:
    awaited = processes.look_up(wait_for)
    name = f"{awaited.pid}@{awaited.birth}" if awaited else "0"
    line = f"{name} {' '.join(boundary.split())}\n".encode(errors="replace")
    runtime.make_plain(path)
    for _ in range(2):  # A claim between the open and the write would miss the process to wait for.
        with open(files.open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "wb", 0) as file:
            file.write(line)
            if not awaited or files.is_open_as(file.fileno(), path):
                return


def _summon(project: Project) -> None:
    """See that a publisher is alive. Others may rely on our bid, so we look once more after losing it."""
    while not liveness.publisher_of(project):
        bid = liveness.Presence(project, liveness.BID)
        try:
            if not bid.is_outbid():
                bid.hold.pass_on([sys.executable, "-E", "-P", "-c", _SERVE, _PACKAGES, "--serve", project.folder])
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
