"""What makes a state invalid, and what only makes it odd."""

from collections.abc import Iterator
from typing import Any

from msd_publisher.loops import queries, stops
from msd_publisher.loops.model import DONE_RESULTS, Problem, State
from msd_publisher.loops.shapes import shape_of

_UNEARNED = Problem("status", 'is "shipped", but verification has neither passed nor been signed off as human_needed')
_UNREPRODUCED = Problem("red_evidence", "is empty, so the bug is not yet reproduced. Record a command that fails")


def shape_errors(value: Any) -> list[Problem]:
    return list(shape_of(State).problems(value)) or list(_repeated_ids(value))


def _repeated_ids(value: Any) -> Iterator[Problem]:
    for name in ("evidence", "tasks", "hypotheses"):
        seen = set()
        for index, item in enumerate(value.get(name, ())):
            if item["id"] in seen:
                yield Problem(f"{name}[{index}].id", f'repeats the id "{item["id"]}"')
            seen.add(item["id"])


def errors(state: State) -> list[Problem]:
    """Why this does not read as a version 2 state; nothing when it does."""
    if found := shape_errors(state):
        return found
    if state["status"] == "shipped" and queries.verdict(state) not in ("passed", "human_needed"):
        return [_UNEARNED]
    return []


def errors_for_writing(state: State) -> list[Problem]:
    """Other writers know no place for a signature, so they may ship without one. We may not."""
    if found := errors(state):
        return found
    if _shipped_unsigned(state):
        return [_UNEARNED]
    return []


def _shipped_unsigned(state: State) -> bool:
    return state["status"] == "shipped" and queries.lacks_a_signature(state)


def warnings(state: State) -> tuple[Problem, ...]:
    """Oddities across the fields of a valid state, which real files have, and the reasons to stop."""
    return (*_odd_tasks(state), *_odd_reasons(state), *_odd_ending(state), *stops.reached(state))


def warnings_for_change(old: State, new: State) -> tuple[Problem, ...]:
    leaves_reproduce = old["phase"] == "seed" and new["phase"] != "seed"
    if leaves_reproduce and queries.lacks_red_evidence(new):
        return (_UNREPRODUCED, *warnings(new))
    return warnings(new)


def _odd_tasks(state: State) -> Iterator[Problem]:
    never_passed_the_gate = queries.is_before(state["phase"], "execute") and state.get("iteration", 1) <= 1
    for index, task in enumerate(state.get("tasks", ())):
        status = queries.status_of(task)
        if status != "pending" and never_passed_the_gate:
            yield Problem(f"tasks[{index}].status", f"is {status}, though the loop has not passed the gate")
        elif status == "done" and task.get("result") not in DONE_RESULTS:
            yield Problem(f"tasks[{index}].result", "does not say DONE, though the task is done")
        elif status != "done" and state["status"] == "shipped":
            yield Problem(f"tasks[{index}].status", f"is {status}, though the loop has shipped")


def _odd_reasons(state: State) -> Iterator[Problem]:
    reasons = state.get("stopping_reason", {})
    for phase in queries.phases_between(state["phase"], "done"):
        if reasons.get(phase):
            yield Problem(f"stopping_reason.{phase}", "is given, though that phase has not ended")


def _odd_ending(state: State) -> Iterator[Problem]:
    phase, status = state["phase"], state["status"]
    shipped_early = status == "shipped" and phase != "done"
    done_but_active = status == "active" and phase == "done"
    if shipped_early or done_but_active:
        yield Problem("phase", f"is {phase}, though the loop is {status}")
    if queries.verdict(state) and queries.is_before(phase, "verify"):
        yield Problem("verification.status", "is set, though the loop has not reached verify")
    if _shipped_unsigned(state):
        yield Problem("verification.signoff", "is missing, though the loop has shipped on human_needed")
