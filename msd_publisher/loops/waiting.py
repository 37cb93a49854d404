"""A project's loops as the views need them: the active ones, and those that wait for a person.

Nothing here locks or writes. The status line imports this, so the reader loads only when there is a loop file.
"""

from __future__ import annotations

from msd_publisher.errors import FileError
from msd_publisher.loops.places import Places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from msd_publisher.loops.model import Loop
    from msd_publisher.loops.waits import Wait
    from msd_publisher.system.paths import AnyPath

    class Disk(Protocol):
        """The caller's way of reading, so that it can follow whatever was read."""

        def names(self, folder: str) -> list[str]: ...

        def read(self, path: str) -> bytes | None: ...


def in_project(project: AnyPath, disk: Disk) -> list[Wait]:
    """The loops that wait for a person."""
    active = active_in_project(project, disk)
    if not active:
        return []
    from msd_publisher.loops.waits import wait_of

    return [wait for wait in map(wait_of, active) if wait]


def active_in_project(project: AnyPath, disk: Disk) -> list[Loop]:
    """Callers share these loops, and must not change them."""
    places = Places(project)
    loops = [_loop_at(path, disk) for path in places.files(disk.names)]
    return [loop for loop in loops if loop and loop.state["status"] == "active" and places.owns(loop)]


def summary(loop: Loop) -> dict[str, Any]:
    from msd_publisher.loops.resume import next_item

    fields = {key: loop.state.get(key) for key in ("slug", "skill", "status", "phase", "tier", "goal", "updated_at")}
    return fields | {"next": next_item(loop.state), "path": loop.path, "version": loop.version}


def _loop_at(path: str, disk: Disk) -> Loop | None:
    from msd_publisher.loops.reading import shared_loop_from

    try:
        return shared_loop_from(disk.read(path), path)
    except FileError:
        return None
