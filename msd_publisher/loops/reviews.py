"""Recording a review of the plan."""

import re

from msd_publisher.loops.drafts import draft_of
from msd_publisher.loops.model import Review, State
from msd_publisher.loops.refusals import refusal


def no_review() -> Review:
    return Review(current_high=None, prev_high=None, cycles=0, stall_reentries=0)


def record_review(state: State, text: str) -> State:
    """The count is copied from the review's last line. It is never counted from the review."""
    draft = draft_of(state)
    high = _stated_count(text)
    review = draft.setdefault("review", {})
    previous = review.get("current_high")
    has_stalled = previous is not None and high > 0 and high >= previous
    review["current_high"] = high
    review["prev_high"] = previous
    review["cycles"] = review.get("cycles", 0) + 1
    review["stall_reentries"] = review.get("stall_reentries", 0) + int(has_stalled)
    return draft


def _stated_count(text: str) -> int:
    lines = text.strip().splitlines() or [""]
    found = re.fullmatch(r"current_high=([0-9]{1,9})", lines[-1].strip())
    if not found:
        raise refusal("review.current_high", "the review's last line must be current_high=N", "review LOOP < REVIEW")
    return int(found[1])
