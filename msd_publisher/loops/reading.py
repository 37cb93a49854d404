"""A file's bytes as a loop, or an error that says why they are none."""

from pathlib import Path
from typing import Any, cast

from msd_publisher.loops import checks, codec, version_1
from msd_publisher.loops.model import DEBUG_PHASES, Loop, LoopError, State
from msd_publisher.loops.places import name_of
from msd_publisher.loops.tasks import split_result
from msd_publisher.system.text import decode_whole

_MEND = "The file was left as it is. Correct it by hand, or restore it from a backup."
_DOS_END_OF_FILE = "\x1a"


def loop_from(data: bytes | None, path: Path) -> Loop:
    try:
        document = _document(decode_whole(data or b"", path))
        if version_1.is_version_1(document):
            version = 1
            state = version_1.upgraded(document, name_of(path))
        else:
            version = 2
            state = _valid_state(document)
    except LoopError as error:
        remedy = error.remedy or _MEND
        raise LoopError(f"{path}: {error}.", remedy, field=error.field, problems=error.problems) from None
    return Loop(path=str(path), state=state, version=version, warnings=checks.warnings(state))


def _document(text: str) -> dict[str, Any]:
    text = text.rstrip(_DOS_END_OF_FILE)
    if not text.strip():
        raise LoopError("it is empty")
    document = codec.parse(text)
    if not isinstance(document, dict):
        raise _foreign()
    return document


def _foreign() -> LoopError:
    message = 'it is not a loop\'s state (it has no "schema_version")'
    return LoopError(message, "It is another tool's file.", field="schema_version")


def _valid_state(document: dict[str, Any]) -> State:
    _require_known_version(document)
    state = cast(State, document)
    if not checks.errors(state):  # A valid file is not respelled: another tool's 2.0 stays 2.0.
        return state
    _respell(document)
    state = cast(State, codec.whole_numbers(document))
    if problems := checks.errors(state):
        first, *others = problems
        message = f"{first.field} {first.message}"
        if others:
            message += f" (and {len(others)} more)"
        raise LoopError(message, field=first.field, problems=tuple(problems))
    return state


def _require_known_version(document: dict[str, Any]) -> None:
    if "schema_version" not in document:
        raise _foreign()
    version = document["schema_version"]
    if type(version) is int and version > 2:
        message = f"schema_version {version} is newer than the 2 that we know"
        raise LoopError(message, "Upgrade msd-publisher.", field="schema_version")


def _respell(document: dict[str, Any]) -> None:
    """Put our words for a controller's own, in place. Nothing has been checked yet: a value may have any type."""
    phase = document.get("phase")
    if isinstance(phase, str) and document.get("skill") != "loop-plan":
        document["phase"] = DEBUG_PHASES.get(phase, phase)
    tasks = document.get("tasks")
    if isinstance(tasks, list):
        for task in tasks:
            _respell_result(task)


def _respell_result(task: object) -> None:
    if not isinstance(task, dict) or not isinstance(task.get("result"), str):
        return
    if report := split_result(task["result"]):
        task["result"] = report.result
        if report.text:
            task["result_text"] = report.text
