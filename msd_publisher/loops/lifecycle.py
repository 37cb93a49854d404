"""A loop's way from its seed to its end: the moves, the plan's review, the verdict and the endings."""

import re
from copy import deepcopy
from typing import cast, get_args

from msd_publisher.loops import queries, stops, version_1
from msd_publisher.loops.drafts import clear_verdict, draft_of
from msd_publisher.loops.model import (
    DEBUG_PHASES,
    PHASES,
    Budget,
    DebugPhase,
    ImpactClosure,
    MustHaves,
    Phase,
    Review,
    Setback,
    Signoff,
    Skill,
    State,
    Tier,
    Verdict,
    Verification,
)
from msd_publisher.loops.refusals import (
    ADD_A_TRUTH,
    commands_onward,
    commands_to_move,
    refusal,
    require_one_of,
    require_text,
)

_LONGEST_SLUG = 40
_SKIPPABLE = ("clarify", "research")


def new(slug: str, goal: str, *, now: str, tier: Tier, skill: Skill) -> State:
    if len(slug) > _LONGEST_SLUG or not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", slug):
        message = f'"{slug}" is not kebab-case (like csv-export) of at most {_LONGEST_SLUG} characters'
        raise refusal("slug", message, "init SLUG --goal GOAL")
    command = f"init {slug} --goal GOAL"
    require_one_of("tier", tier, get_args(Tier), f"{command} --tier standard")
    require_one_of("skill", skill, get_args(Skill), f"{command} --skill loop-plan")
    require_text("goal", goal, command)
    state = State(
        schema_version=2,
        skill=skill,
        slug=slug,
        status="active",
        phase="seed",
        iteration=1,
        tier=tier,
        goal=goal,
        must_haves=MustHaves(truths=[], artifacts=[], key_links=[]),
        impact_closure=cast(ImpactClosure, dict.fromkeys(ImpactClosure.__annotations__, False)),
        evidence=[],
        open_questions=[],
        budget=Budget(explorers_used=0, rounds_used=0, research_calls_used=0),
        stopping_reason={},
        review=_no_review(),
        tasks=[],
        verification=Verification(status=None, gaps=[]),
        created_at=now,
        updated_at=now,
    )
    if skill == "loop-debug":
        state.update({"bug_signature": None, "hypotheses": [], "red_evidence": None, "fix_attempts": 0})
    return state


def move(state: State, phase: Phase | DebugPhase, reason: str, *, now: str) -> State:
    """Go forward, saying why the present phase has ended; or back, saying why.

    Only clarify and research may be skipped. A move back to before the gate starts a new iteration, with no review.
    A debug loop may call seed and explore `reproduce` and `investigate`, and may always go back to them.
    """
    draft = draft_of(state)
    target = _phase_named(draft, phase)
    if target == draft["phase"]:
        if phase in DEBUG_PHASES:  # A controller announces these phases, even the one that it starts in.
            return draft
        raise refusal("phase", f"the loop is already in {phase}", *commands_onward(draft))
    if queries.is_before(target, draft["phase"]):
        _go_back(draft, target, reason, now)
    else:
        _go_forward(draft, target, reason)
    clear_verdict(draft)
    draft["phase"] = target
    return draft


def _phase_named(state: State, name: str) -> Phase:
    names: dict[str, Phase] = {phase: phase for phase in PHASES}
    if queries.may_debug(state):
        names |= DEBUG_PHASES
    require_one_of("phase", name, list(names), *commands_onward(state))
    return names[name]


def _go_forward(draft: State, target: Phase, reason: str) -> None:
    if target == "done":
        raise refusal("phase", "only shipping leads to done", *commands_onward(draft))
    ended, *skipped = queries.phases_between(draft["phase"], target)
    for phase in skipped:
        if phase not in _SKIPPABLE:
            raise refusal("phase", f"{phase} cannot be skipped", *commands_to_move(draft, phase))
    if queries.lacks_a_truth_for(draft, target):
        raise refusal("must_haves.truths", "going past clarify needs at least one truth", ADD_A_TRUTH)
    require_text("stopping_reason", reason, *commands_to_move(draft, target))
    reasons = _stopping_reasons(draft)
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
    _note_setback(draft, to=target, reason=reason, now=now)
    stops.note_resumed(draft)
    _forget_reasons(draft, since=target)
    if _plans_again(draft, target):
        draft["iteration"] = draft.get("iteration", 1) + 1
        draft.setdefault("review", {}).update(_no_review())


def _may_go_back(state: State, target: Phase) -> bool:
    looks_at_the_bug_again = state.get("skill") == "loop-debug" and target in DEBUG_PHASES.values()
    return target == "execute" or _plans_again(state, target) or looks_at_the_bug_again


def _plans_again(state: State, target: Phase) -> bool:
    has_a_plan = not queries.is_before(state["phase"], "plan")
    return has_a_plan and queries.is_before(target, "gate")


def _forget_reasons(draft: State, *, since: Phase) -> None:
    phases = PHASES[PHASES.index(since) :]
    debug_names = [name for name, phase in DEBUG_PHASES.items() if phase in phases]
    for name in (*phases, *debug_names):
        _stopping_reasons(draft).pop(name, None)


def _no_review() -> Review:
    return Review(current_high=None, prev_high=None, cycles=0, stall_reentries=0)


def record_review(state: State, text: str) -> State:
    """The count is copied from the review's last line. It is never counted from the review.

    A count above 0 that has not fallen since the last review is a stall.
    """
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


def _draft_in_verify(state: State) -> State:
    draft = draft_of(state)
    if draft["phase"] != "verify":
        raise refusal("phase", f"the loop is in {draft['phase']}, not in verify", *commands_onward(draft))
    return draft


def record_verdict(state: State, verdict: Verdict, gaps: tuple[str, ...] = ()) -> State:
    """Only in verify. A new verdict clears the last one, with its gaps and its sign-off."""
    draft = _draft_in_verify(state)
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
    draft = _draft_in_verify(state)
    command = "verify LOOP human_needed --signoff NAME"
    if queries.verdict(draft) != "human_needed":
        raise refusal("verification.status", "only a human_needed verdict is signed", command)
    require_text("verification.signoff.by", by, command)
    draft["verification"]["signoff"] = Signoff(by=by, at=now, note=note)
    return draft


def ship(state: State, reason: str | None = None) -> State:
    """Only from verify, with every task done, and a verdict of `passed` or a signed `human_needed`."""
    draft = _draft_in_verify(state)
    for index, task in enumerate(draft.get("tasks", [])):
        if queries.status_of(task) != "done":
            raise refusal(f"tasks[{index}].status", f"task {task['id']} is not done", *commands_onward(draft))
    verdict = queries.verdict(draft) or "not set"
    if not queries.is_verified(draft):
        message = f"it is {verdict}, and shipping needs passed, or human_needed with the user's sign-off"
        raise refusal("verification.status", message, *commands_onward(draft))
    usual_reason = "passed" if verdict == "passed" else "signed off by the user"
    _stopping_reasons(draft)["verify"] = reason or usual_reason
    draft.update({"status": "shipped", "phase": "done"})
    return draft


def abort(state: State, reason: str, *, now: str) -> State:
    """The loop keeps its phase, and takes no change until it is reopened."""
    draft = draft_of(state)
    require_text("abort_reason", reason, "abort LOOP --reason REASON")
    draft.update({"status": "aborted", "abort_reason": reason})
    _note_setback(draft, to="aborted", reason=reason, now=now)
    return draft


def reopen(state: State) -> State:
    """An aborted loop goes on in the phase that it had. A shipped one stays shipped."""
    if state["status"] != "aborted":
        raise refusal("status", f"the loop is {state['status']}, and only an aborted one reopens", "show LOOP")
    draft = deepcopy(state)
    draft.pop("abort_reason", None)
    draft["status"] = "active"
    draft["phase"] = version_1.phase_to_reopen_in(draft)
    return draft


def _stopping_reasons(draft: State) -> dict[str, str | None]:
    return cast(dict[str, str | None], draft.setdefault("stopping_reason", {}))


def _note_setback(draft: State, *, to: str, reason: str, now: str) -> None:
    setback: Setback = {"at": now, "from": draft["phase"], "to": to, "reason": reason}
    if gaps := queries.gaps(draft):
        setback["gaps"] = list(gaps)
    draft.setdefault("setbacks", []).append(setback)
