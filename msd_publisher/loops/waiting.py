"""A project's loops as the views need them: the active ones, and those that wait for a person.

Nothing here locks or writes. Once the project is known, all that an answer depends on is in the caller's ledger.
"""

import shlex
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

from msd_publisher.errors import Error, FileError
from msd_publisher.loops import queries, stops
from msd_publisher.loops.model import Loop, State, Task
from msd_publisher.loops.places import SUFFIX, Places, name_of
from msd_publisher.loops.reading import loop_from
from msd_publisher.loops.resume import next_item
from msd_publisher.system.files import AnyPath

_LONGEST_QUOTE = 200


class Ledger(Protocol):
    """The caller's way of reading, so that it can tell later whether anything has changed."""

    def names(self, folder: Path, ending: str) -> list[str]: ...
    def read(self, path: Path) -> bytes | None: ...
    def follow(self, path: Path) -> None: ...
    def variable(self, name: str) -> str: ...


class Wait(Struct, frozen=True):
    """Each worktree of a repository gets an equal one, since they share their loops."""

    message: str
    file: str  # absolute
    command: str
    since: str | None  # the loop's last change, like 2026-01-02T03:04:05Z


def in_project(project: AnyPath, ledger: Ledger) -> list[Wait]:
    """The loops that wait for a person."""
    places = Places(project)
    files = _files(places, ledger)
    waits = []
    for loop in _active(files, places, ledger):
        if reasons := "; ".join(_reasons(loop.state)):
            message = f"Loop {loop.state['slug']}: {reasons}"
            command = _command_to_show(Path(loop.path), files)
            waits.append(Wait(message=message, file=loop.path, command=command, since=_last_change(loop.state)))
    return waits


def active_in_project(project: AnyPath, ledger: Ledger) -> list[Loop]:
    """Callers share these loops, and must not change them."""
    places = Places(project)
    return _active(_files(places, ledger), places, ledger)


def damaged_in_project(project: AnyPath, ledger: Ledger) -> dict[Path, Error]:
    """The files that do not open as loops. One in the shared folder may be any project's."""
    readings = {file: _loop_at(file, ledger) for file in _files(Places(project), ledger)}
    return {file: reading for file, reading in readings.items() if isinstance(reading, Error)}


def summary(loop: Loop) -> dict[str, Any]:
    fields = {key: loop.state.get(key) for key in ("slug", "skill", "status", "phase", "tier", "goal", "updated_at")}
    return fields | {"next": next_item(loop.state), "path": loop.path, "version": loop.version}


def _files(places: Places, ledger: Ledger) -> list[Path]:
    for name in places.variables():
        ledger.variable(name)
    for pointer in places.pointers():
        ledger.follow(pointer)
    return places.files(lambda folder: ledger.names(folder, SUFFIX))


def _active(files: list[Path], places: Places, ledger: Ledger) -> list[Loop]:
    loops = [loop for file in files if isinstance(loop := _loop_at(file, ledger), Loop)]
    return [loop for loop in loops if loop.state["status"] == "active" and places.owns(loop)]


def _loop_at(file: Path, ledger: Ledger) -> Loop | Error | None:
    """None when it has just gone."""
    try:
        data = ledger.read(file)
    except FileError as error:
        return error
    return None if data is None else _shared_loop(data, file)


@lru_cache(maxsize=1024)
def _shared_loop(data: bytes, file: Path) -> Loop | Error:
    """Every project reads all of the shared folder, so each file is parsed once."""
    try:
        return loop_from(data, file)
    except Error as error:
        return error


def _command_to_show(file: Path, files: list[Path]) -> str:
    name = name_of(file)
    is_ambiguous = sum(other.name == file.name for other in files) > 1
    if is_ambiguous or name.startswith("-"):
        name = str(file)
    return f"msd-loop show {shlex.quote(name)}"


def _last_change(state: State) -> str | None:
    """Other writers stamp the time in their own ways, or not at all."""
    try:
        moment = datetime.fromisoformat(state.get("updated_at", ""))
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    except (ValueError, OverflowError):
        return None


def _reasons(state: State) -> Iterator[str]:
    if state["phase"] == "gate":
        yield "the plan needs your approval"
    for task in queries.unfinished_tasks(state):
        if queries.status_of(task) == "blocked":
            yield _blocked(task)
    if queries.lacks_a_signature(state):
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
