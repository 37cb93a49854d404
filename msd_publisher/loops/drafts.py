"""A draft is the copy of a state that a rule changes and gives back. These are the edits that rules share."""

from typing import Any, cast

from msd_publisher.loops import facts
from msd_publisher.loops.model import Setback, State
from msd_publisher.loops.refusals import refusal


def draft_of(state: State) -> State:
    """A finished loop refuses."""
    if state["status"] == "aborted":
        raise refusal("status", "the loop is aborted, so it takes no changes", "reopen LOOP")
    if state["status"] == "shipped":
        raise refusal("status", "the loop is shipped, so it takes no changes", "init SLUG --goal GOAL")
    return copy_of(state)


def copy_of(state: State) -> State:
    return cast(State, _copy(state))


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_copy(inner) for inner in value]
    return value


def clear_verdict(draft: State) -> None:
    verification = draft.get("verification", {})
    if verification.get("status") or verification.get("signoff"):
        verification.update({"status": None, "gaps": []})
        verification.pop("signoff", None)


def stopping_reasons(draft: State) -> dict[str, str | None]:
    return cast(dict[str, str | None], draft.setdefault("stopping_reason", {}))


def note_setback(draft: State, *, to: str, reason: str, now: str) -> None:
    setback: Setback = {"at": now, "from": draft["phase"], "to": to, "reason": reason}
    if gaps := facts.gaps(draft):
        setback["gaps"] = list(gaps)
    draft.setdefault("setbacks", []).append(setback)
