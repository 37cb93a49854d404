"""Putting a snapshot in place, and taking it back if the plan turns out to be on its way out."""

import os
import time
from contextlib import suppress

from msd_publisher.errors import FileError, InUseError
from msd_publisher.publisher import activity
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built
from msd_publisher.system import files, writes
from msd_publisher.workspace.project import Project

_SECOND_THOUGHTS = 0.03  # seconds


def write(project: Project, built: Built) -> str | None:
    """Write the snapshot. Gives the name of the backup, if there was a stranger's file to keep."""
    path, backup = built.stored.path, None
    try:
        readers_of_the_folder = os.stat(os.path.dirname(path)).st_mode & 0o044
        if built.stored.foreign or built.stored.error:
            backup = writes.unused_name(path + ".bak")
            os.rename(path, backup)
    except OSError as error:
        raise files.failure("write", path, error) from error
    try:
        _replace(project, path, contract.encode(built.content), mode=0o600 | readers_of_the_folder)
    except FileError:
        if backup:
            with suppress(OSError):
                os.rename(backup, path)
        raise
    return backup


def _replace(project: Project, path: str, data: bytes, *, mode: int) -> None:
    """A temporary file that git can see breaks `git add -A`, so it is in the runtime folder where that can be."""
    try:
        writes.atomic(path, data, mode=mode, via=project.temporary)
    except InUseError:
        raise
    except FileError:  # That folder is on another disk, or closed to us.
        writes.atomic(path, data, mode=mode)


def take_back_if_plan_goes(project: Project, created: list[Built]) -> bool:
    """A remover that listed the folder an instant before we wrote knows nothing of our file, and would fail on it.

    One that starts with the git folder would likewise fail on the records that we are about to save there.
    """
    if not created or not (_is_soon_lost(created) or activity.removal_under_way(project)):
        return False
    for built in created:
        writes.remove(built.stored.path)
    return True


def _is_soon_lost(created: list[Built]) -> bool:
    deadline = time.monotonic() + _SECOND_THOUGHTS
    while time.monotonic() < deadline:
        if any(built.ledger.has_lost_something() for built in created):
            return True
        time.sleep(0.001)
    return False
