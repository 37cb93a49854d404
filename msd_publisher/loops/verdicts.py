"""The verification's verdict, and the user's signature under it."""

from typing import get_args

from msd_publisher.loops import facts, stops
from msd_publisher.loops.drafts import clear_verdict, draft_of
from msd_publisher.loops.model import Signoff, State, Verdict
from msd_publisher.loops.refusals import commands_onward, refusal, require_one_of, require_text


def draft_in_verify(state: State) -> State:
    draft = draft_of(state)
    if draft["phase"] != "verify":
        raise refusal("phase", f"the loop is in {draft['phase']}, not in verify", *commands_onward(draft))
    return draft


def record_verdict(state: State, verdict: Verdict, gaps: tuple[str, ...] = ()) -> State:
    draft = draft_in_verify(state)
    require_one_of("verification.status", verdict, get_args(Verdict), "verify LOOP VERDICT")
    if verdict == "passed" and gaps:
        raise refusal("verification.gaps", "a pass has no gaps", "verify LOOP gaps_found --gap TEXT")
    clear_verdict(draft)
    verification = draft.setdefault("verification", {})
    verification.update({"status": verdict, "gaps": list(gaps)})
    if verdict == "gaps_found":
        verification["times_gaps_found"] = stops.times_gaps_found(state) + 1
    return draft


def sign_off(state: State, by: str, note: str | None = None, *, now: str) -> State:
    """Record a claim that the user has checked the work. It cannot prove who made the claim."""
    draft = draft_in_verify(state)
    command = "verify LOOP human_needed --signoff NAME"
    if facts.verdict(draft) != "human_needed":
        raise refusal("verification.status", "only a human_needed verdict is signed", command)
    require_text("verification.signoff.by", by, command)
    draft["verification"]["signoff"] = Signoff(by=by, at=now, note=note)
    return draft
