"""Moving from one phase to another."""

from msd_publisher.loops import facts, stops
from msd_publisher.loops.drafts import clear_verdict, draft_of, note_setback, stopping_reasons
from msd_publisher.loops.model import DEBUG_PHASES, PHASES, DebugPhase, Phase, State
from msd_publisher.loops.refusals import (
    ADD_A_TRUTH,
    commands_onward,
    commands_to_move,
    refusal,
    require_one_of,
    require_text,
)
from msd_publisher.loops.reviews import no_review

_SKIPPABLE = ("clarify", "research")


def move(state: State, phase: Phase | DebugPhase, reason: str, *, now: str) -> State:
    """Go forward, saying why the present phase has ended; or back, saying why."""
    draft = draft_of(state)
    target = _phase_named(draft, phase)
    if target == draft["phase"]:
        if phase in DEBUG_PHASES:  # A controller announces these phases, even the one that it starts in.
            return draft
        raise refusal("phase", f"the loop is already in {phase}", *commands_onward(draft))
    if facts.is_before(target, draft["phase"]):
        _go_back(draft, target, reason, now)
    else:
        _go_forward(draft, target, reason)
    clear_verdict(draft)
    draft["phase"] = target
    return draft


def _phase_named(state: State, name: str) -> Phase:
    names: dict[str, Phase] = {phase: phase for phase in PHASES}
    if facts.may_debug(state):
        names |= DEBUG_PHASES
    require_one_of("phase", name, list(names), *commands_onward(state))
    return names[name]


def _go_forward(draft: State, target: Phase, reason: str) -> None:
    if target == "done":
        raise refusal("phase", "only shipping leads to done", *commands_onward(draft))
    ended, *skipped = facts.phases_between(draft["phase"], target)
    for phase in skipped:
        if phase not in _SKIPPABLE:
            raise refusal("phase", f"{phase} cannot be skipped", *commands_to_move(draft, phase))
    if facts.lacks_a_truth_for(draft, target):
        raise refusal("must_haves.truths", "going past clarify needs at least one truth", ADD_A_TRUTH)
    require_text("stopping_reason", reason, *commands_to_move(draft, target))
    reasons = stopping_reasons(draft)
    reasons[ended] = reason
    for phase in skipped:
        reasons[phase] = f"skipped: {reason}"


def _go_back(draft: State, target: Phase, reason: str, now: str) -> None:
    if not _may_go_back(draft, target):
        message = f"there is no way back from {draft['phase']} to {target}"
        if target == "gate":
            raise refusal("phase", message, *commands_to_move(draft, "plan"))
        raise refusal("phase", message, *commands_onward(draft))
    require_text("stopping_reason", reason, *commands_to_move(draft, target))
    note_setback(draft, to=target, reason=reason, now=now)
    stops.note_resumed(draft)
    _forget_reasons(draft, since=target)
    if _plans_again(draft, target):
        draft["iteration"] = draft.get("iteration", 1) + 1
        draft.setdefault("review", {}).update(no_review())


def _may_go_back(state: State, target: Phase) -> bool:
    looks_at_the_bug_again = state.get("skill") == "loop-debug" and target in DEBUG_PHASES.values()
    return target == "execute" or _plans_again(state, target) or looks_at_the_bug_again


def _plans_again(state: State, target: Phase) -> bool:
    has_a_plan = not facts.is_before(state["phase"], "plan")
    return has_a_plan and facts.is_before(target, "gate")


def _forget_reasons(draft: State, *, since: Phase) -> None:
    phases = PHASES[PHASES.index(since) :]
    debug_names = [name for name, phase in DEBUG_PHASES.items() if phase in phases]
    for name in (*phases, *debug_names):
        stopping_reasons(draft).pop(name, None)
