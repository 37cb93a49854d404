"""What makes a state invalid, and what only makes it odd. The model's annotations are the only schema."""

import json
from collections.abc import Callable, Iterator
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Required, Union, get_args, get_origin, is_typeddict

from msd_publisher.loops.model import PHASES, Problem, State

# Adds to the list what is wrong with a value at a path. A path is joined only when something is.
Check = Callable[[Any, tuple[str | int, ...], list[Problem]], None]

_WORDS: dict[object, str] = {str: "text", int: "a whole number from 0", bool: "true or false", NoneType: "null"}


def fields_of(kind: Any) -> dict[str, Any]:
    """The fields of a type of the model, or of the first of its alternatives that has any."""
    record = next(filter(is_typeddict, alternatives(kind)), None)
    hints = record.__annotations__ if record else {}
    return {name: get_args(hint)[0] if get_origin(hint) is Required else hint for name, hint in hints.items()}


def alternatives(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return ", ".join(map(json.dumps, get_args(kind)))
    return _WORDS.get(kind) or ("a list" if get_origin(kind) is list else "an object")


def _name(path: tuple[str | int, ...]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")


@cache
def _check_for(kind: Any) -> Check:
    options = alternatives(kind)
    if object in options:
        return lambda value, path, found: None
    literals = {(type(word), word) for option in options if get_origin(option) is Literal for word in get_args(option)}
    types = {dict if is_typeddict(option) else get_origin(option) or option for option in options}
    members = {name: _check_for(hint) for name, hint in fields_of(kind).items()}
    required = [name for option in options if is_typeddict(option) for name in sorted(option.__required_keys__)]
    item = next((_check_for(get_args(option)[0]) for option in options if get_origin(option) is list), None)

    def check(value: Any, path: tuple[str | int, ...], found: list[Problem]) -> None:
        actual = type(value)
        if actual not in types or (actual is int and value < 0):
            if actual in (dict, list) or (actual, value) not in literals:
                shown = json.dumps(value, default=str)[:60]
                found.append(Problem(_name(path), f"is {shown}, but must be {' or '.join(map(_describe, options))}"))
        elif actual is dict:
            found += [Problem(_name((*path, name)), "is missing") for name in required if name not in value]
            for name, inner in value.items():
                if name in members:
                    members[name](inner, (*path, name), found)
        elif item and actual is list:
            for index, inner in enumerate(value):
                item(inner, (*path, index), found)

    return check


def shape_errors(value: object) -> list[Problem]:
    found: list[Problem] = []
    _check_for(State)(value, (), found)
    if not found and isinstance(value, dict):
        for name in ("evidence", "tasks", "hypotheses"):
            seen = set()
            for index, item in enumerate(value.get(name, ())):
                if item["id"] in seen:
                    found.append(Problem(f"{name}[{index}].id", f'repeats the id "{item["id"]}"'))
                seen.add(item["id"])
    return found


def errors(state: State) -> list[Problem]:
    """Why this is not a valid version 2 state; nothing when it is."""
    found = shape_errors(state)
    if not found and state["status"] == "shipped" and not is_verified(state):
        message = 'is "shipped", but verification has neither passed nor been signed off as human_needed'
        found.append(Problem("status", message))
    return found


def is_verified(state: State) -> bool:
    verification = state.get("verification", {})
    signoff = verification.get("signoff")
    signed = bool(signoff and signoff["by"].strip())
    return verification.get("status") == "passed" or (verification.get("status") == "human_needed" and signed)


def warnings(state: State) -> Iterator[Problem]:
    """Oddities across the fields of a valid state. Real files have them, so they are no errors."""
    phase, status = state["phase"], state["status"]
    at = PHASES.index(phase)
    for index, task in enumerate(state.get("tasks", ())):
        progress = task.get("status", "pending")
        if progress != "pending" and at < PHASES.index("execute") and state.get("iteration", 1) <= 1:
            yield Problem(f"tasks[{index}].status", f"is {progress}, though the loop has not passed the gate")
        elif progress == "done" and task.get("result") not in ("DONE", "DONE_WITH_CONCERNS"):
            yield Problem(f"tasks[{index}].result", "does not say DONE, though the task is done")
        elif progress != "done" and status == "shipped":
            yield Problem(f"tasks[{index}].status", f"is {progress}, though the loop has shipped")
    for later in PHASES[at:-1]:
        if state.get("stopping_reason", {}).get(later):
            yield Problem(f"stopping_reason.{later}", "is given, though that phase has not ended")
    if (status == "shipped") != (phase == "done") and status != "aborted":
        yield Problem("phase", f"is {phase}, though the loop is {status}")
    if state.get("verification", {}).get("status") and at < PHASES.index("verify"):
        yield Problem("verification.status", "is set, though the loop has not reached verify")
