"""A file's bytes as a loop, or an error that says why they are none."""

import os
from functools import lru_cache
from typing import Any, cast

from msd_publisher.errors import Error
from msd_publisher.loops import checks, codec, dialect, version1
from msd_publisher.loops.model import Loop, LoopError, State
from msd_publisher.loops.places import SUFFIX
from msd_publisher.system.text import decode

_MEND = "The file was left as it is. Correct it by hand, or restore it from a backup."
_DOS_END_OF_FILE = "\x1a"


def loop_from(data: bytes | None, path: str) -> Loop:
    try:
        document = _document(decode(data or b"", path))
        if version1.is_version_1(document):
            version = 1
            state = version1.upgraded(document, os.path.basename(path).removesuffix(SUFFIX))
        else:
            version = 2
            state = _valid_state(document)
    except LoopError as error:
        remedy = error.remedy or _MEND
        raise LoopError(f"{path}: {error}.", remedy, field=error.field, problems=error.problems) from None
    return Loop(path=path, state=state, version=version, warnings=checks.warnings(state))


@lru_cache(maxsize=1024)
def shared_loop_from(data: bytes | None, path: str) -> Loop | None:
    """For views, which read the shared folder once for each project. None for a file that is no loop."""
    try:
        return loop_from(data, path)
    except Error:
        return None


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
    if not checks.errors(state):  # Nearly always, and the rest copies the whole loop.
        return state
    dialect.translate(document)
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
