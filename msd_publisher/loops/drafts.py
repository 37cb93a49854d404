"""A draft is the copy of a state that a rule changes and gives back. These are the steps that rules share."""

from collections.abc import Collection
from copy import deepcopy

from msd_publisher.loops.model import State
from msd_publisher.loops.refusals import refusal


def draft_of(state: State) -> State:
    """A finished loop refuses."""
    if state["status"] == "aborted":
        raise refusal("status", "the loop is aborted, so it takes no changes", "reopen LOOP")
    if state["status"] == "shipped":
        raise refusal("status", "the loop is shipped, so it takes no changes", "init SLUG --goal GOAL")
    return deepcopy(state)


def clear_verdict(draft: State) -> None:
    verification = draft.get("verification", {})
    if verification.get("status") or verification.get("signoff"):
        verification.update({"status": None, "gaps": []})
        verification.pop("signoff", None)


def unused_id(letter: str, taken: Collection[str], *, start: int = 1) -> str:
    number = start
    while f"{letter}{number}" in taken:
        number += 1
    return f"{letter}{number}"
