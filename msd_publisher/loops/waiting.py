"""The loops of a project that wait for a person. Nothing here locks or writes."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from msd_publisher.errors import Error
from msd_publisher.loops import facts, stops
from msd_publisher.loops.model import State, Task
from msd_publisher.loops.places import AnyPath, Places
from msd_publisher.loops.reading import loop_from

_LONGEST_QUOTE = 200


class Disk(Protocol):
    """The caller's way of reading, so that it can follow whatever was read."""

    def names(self, folder: str) -> list[str]: ...

    def read(self, path: str) -> bytes | None: ...


class Wait(NamedTuple):
    slug: str
    message: str
    file: str  # absolute


def folders(project: AnyPath) -> list[str]:
    """Where the project's loops are or may appear."""
    return [str(folder) for folder in Places(project).folders()]


def in_project(project: AnyPath, disk: Disk) -> list[Wait]:
    places = Places(project)
    waits = []
    for path in map(str, places.files(disk.names)):
        try:
            loop = loop_from(disk.read(path), path)
        except Error:  # Other tools keep files of the same name here. `msd-loop list` reports them.
            continue
        reasons = "; ".join(_reasons(loop.state))
        if reasons and places.owns(loop):
            slug = loop.state["slug"]
            waits.append(Wait(slug=slug, message=f"Loop {slug}: {reasons}", file=path))
    return waits


def _reasons(state: State) -> Iterator[str]:
    if state["status"] != "active":
        return
    for task in facts.unfinished_tasks(state):
        if facts.status_of(task) == "blocked":
            yield _blocked(task)
    if facts.lacks_a_signature(state):
        yield "the work needs your check and sign-off"
    if stops.gaps_keep_coming(state):
        yield f"verification has found gaps {stops.times_gaps_found(state)} times"
    if stops.fixes_keep_failing(state):
        yield f"{state['fix_attempts']} fixes have failed"


def _blocked(task: Task) -> str:
    reason = f"task {task['id']} is blocked"
    if stops.times_blocked(task) > 1:
        reason += " again"
    if text := task.get("result_text"):
        reason += f" ({str(text)[:_LONGEST_QUOTE]})"
    return reason
