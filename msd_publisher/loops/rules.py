"""A loop's moves, as pure functions: each gives a new state, or raises LoopError and changes nothing.

`now` is a UTC timestamp. Two things hold whatever the order of moves: `execute` is reached only
through the gate, and a verdict covers only the work that came before it.
"""

import re
from collections.abc import Mapping
from typing import get_args

from msd_publisher.loops.checks import fields_of, is_verified
from msd_publisher.loops.model import (
    PHASES,
    ImpactClosure,
    LoopError,
    Phase,
    Result,
    Review,
    Setback,
    Skill,
    State,
    Task,
    Tier,
    Verdict,
    copied,
)

_SKIPPABLE = ("clarify", "research")
_NO_REVIEW: Review = {"current_high": None, "prev_high": None, "cycles": 0, "stall_reentries": 0}


def refusal(field: str, message: str, *command: str) -> LoopError:
    """`command` is what would be right, less `msd-loop`; LOOP stands for the loop."""
    return LoopError(f"{field}: {message}.", "Try: " + ", then ".join(f"msd-loop {words}" for words in command), field)


def editable(state: State) -> State:
    """A copy to change. A finished loop refuses."""
    if state["status"] != "active":
        right = "reopen LOOP" if state["status"] == "aborted" else "init NEW-SLUG --goal GOAL"
        raise refusal("status", f"the loop is {state['status']}, so it takes no changes", right)
    return copied(state)


def one_of(field: str, value: str, choices: tuple[str, ...], command: str) -> None:
    if value not in choices:
        raise refusal(field, f'"{value}" is none of {", ".join(choices)}', command)


def given(field: str, text: str | None, command: str) -> str:
    if not text or not text.strip():
        raise refusal(field, "it must not be empty", command)
    return text


def clear_verdict(state: State) -> None:
    verification = state.get("verification", {})
    if verification.get("status") or verification.get("signoff"):
        verification.update({"status": None, "gaps": []})
        verification.pop("signoff", None)


def new(slug: str, goal: str, *, now: str, tier: Tier = "standard", skill: Skill = "loop-plan") -> State:
    right = "init kebab-case-slug --goal GOAL"
    if len(slug) > 40 or not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", slug):
        raise refusal("slug", f'"{slug}" is not kebab-case of at most 40 characters', right)
    one_of("tier", tier, get_args(Tier), right + " --tier standard")
    one_of("skill", skill, get_args(Skill), right + " --skill loop-plan")
    state: State = {
        "schema_version": 2,
        "skill": skill,
        "slug": slug,
        "status": "active",
        "phase": "seed",
        "iteration": 1,
        "tier": tier,
        "goal": given("goal", goal, right),
        "must_haves": {"truths": [], "artifacts": [], "key_links": []},
        "impact_closure": dict.fromkeys(fields_of(ImpactClosure), False),  # type: ignore[typeddict-item]
        "evidence": [],
        "open_questions": [],
        "budget": {"explorers_used": 0, "rounds_used": 0, "research_calls_used": 0},
        "stopping_reason": {},
        "review": _NO_REVIEW.copy(),
        "tasks": [],
        "verification": {"status": None, "gaps": []},
        "created_at": now,
        "updated_at": now,
    }
    if skill == "loop-debug":
        state.update({"bug_signature": None, "hypotheses": [], "red_evidence": None, "fix_attempts": 0})
    return state


def move(state: State, phase: Phase, reason: str, *, now: str) -> State:
    """Go forward, saying why the present phase has ended; or back, saying why."""
    state = editable(state)
    here = PHASES.index(state["phase"])
    onward = "ship LOOP" if here >= PHASES.index("verify") else f"phase LOOP {PHASES[here + 1]} --reason REASON"
    one_of("phase", phase, PHASES, onward)
    given("stopping_reason", reason, f"phase LOOP {phase} --reason REASON")
    there = PHASES.index(phase)
    if there == here:
        raise refusal("phase", f"the loop is already in {phase}", onward)
    if there < here:
        return _move_back(state, phase, reason, now)
    if phase == "done":
        raise refusal("phase", "only shipping leads to done", onward)
    skipped = PHASES[here + 1 : there]
    if needed := [name for name in skipped if name not in _SKIPPABLE]:
        raise refusal("phase", f"{needed[0]} cannot be skipped", f"phase LOOP {needed[0]} --reason REASON")
    if "clarify" in PHASES[here:there] and not state.get("must_haves", {}).get("truths"):
        raise refusal("must_haves.truths", "going past clarify needs at least one truth", "add LOOP truths TEXT")
    _set_reasons(state, {state["phase"]: reason} | dict.fromkeys(skipped, f"skipped: {reason}"))
    clear_verdict(state)
    state["phase"] = phase
    return state


def _move_back(state: State, phase: Phase, reason: str, now: str) -> State:
    here, there = PHASES.index(state["phase"]), PHASES.index(phase)
    replans = here >= PHASES.index("plan") and there < PHASES.index("gate")
    if not replans and phase != "execute":
        right = "plan" if here > PHASES.index("plan") else PHASES[here + 1]
        raise refusal(
            "phase", f"there is no way back from {state['phase']} to {phase}", f"phase LOOP {right} --reason REASON"
        )
    _note_setback(state, phase, reason, now)
    _set_reasons(state, dict.fromkeys(PHASES[there:]))
    clear_verdict(state)
    if replans:
        state["iteration"] = state.get("iteration", 1) + 1
        state.setdefault("review", {}).update(_NO_REVIEW)
    state["phase"] = phase
    return state


def _set_reasons(state: State, reasons: Mapping[Phase, str | None]) -> None:
    stored: dict[str, str | None] = state.setdefault("stopping_reason", {})  # type: ignore[assignment]
    for phase, reason in reasons.items():
        if reason is None:
            stored.pop(phase, None)
        else:
            stored[phase] = reason


def _note_setback(state: State, to: str, reason: str, now: str) -> None:
    setback: Setback = {"at": now, "from": state["phase"], "to": to, "reason": reason}
    if gaps := state.get("verification", {}).get("gaps"):
        setback["gaps"] = list(gaps)
    state.setdefault("setbacks", []).append(setback)


def add_task(state: State, id: str) -> State:
    state = editable(state)
    tasks = state.setdefault("tasks", [])
    if any(task["id"] == id for task in tasks):
        raise refusal("tasks", f'there is already a task "{id}"', "task add LOOP ANOTHER-ID")
    given("tasks[].id", id, "task add LOOP ID")
    tasks.append({"id": id, "status": "pending", "attempt": 0, "checkpoint": None, "result": None})
    clear_verdict(state)
    return state


def _task(state: State, id: str) -> tuple[State, Task, str]:
    """A copy without a verdict, since any work on a task outdates it; the task in it; and its field."""
    state = editable(state)
    for index, task in enumerate(state.get("tasks", [])):
        if task["id"] == id:
            clear_verdict(state)
            return state, task, f"tasks[{index}]"
    raise refusal("tasks", f'there is no task "{id}"', "task add LOOP ID")


def start_task(state: State, id: str, *, now: str) -> State:
    state, task, _ = _task(state, id)
    task.update({"status": "running", "attempt": task.get("attempt", 0) + 1, "checkpoint": now, "result": None})
    return state


def record_result(state: State, id: str, result: Result) -> State:
    state, task, field = _task(state, id)
    one_of(f"{field}.result", result, get_args(Result), "task result LOOP ID DONE")
    if task.get("status") != "running":
        raise refusal(
            f"{field}.status", f"task {id} is {task.get('status', 'pending')}, not running", "task start LOOP ID"
        )
    task.update({"status": "blocked" if result == "BLOCKED" else "running", "result": result})
    return state


def finish_task(state: State, id: str) -> State:
    changed, task, field = _task(state, id)
    if task.get("status") == "done":
        return copied(state)
    if task.get("result") not in ("DONE", "DONE_WITH_CONCERNS"):
        steps = ("task start LOOP ID",) * (task.get("status") != "running") + ("task result LOOP ID DONE",)
        raise refusal(f"{field}.result", f"task {id} needs the result DONE or DONE_WITH_CONCERNS", *steps)
    task["status"] = "done"
    return changed


def record_review(state: State, text: str) -> State:
    """The count is copied from the review's last line. It is never counted from the review."""
    state = editable(state)
    found = re.fullmatch(r"current_high=([0-9]{1,9})", (text.strip().splitlines() or [""])[-1].strip())
    if not found:
        raise refusal("review.current_high", "the review's last line must be current_high=N", "review LOOP < REVIEW")
    review, high = state.setdefault("review", {}), int(found[1])
    previous = review.get("current_high")
    stalled = previous is not None and high > 0 and high >= previous
    review.update({"current_high": high, "prev_high": previous, "cycles": review.get("cycles", 0) + 1})
    review["stall_reentries"] = review.get("stall_reentries", 0) + stalled
    return state


def _in_verify(state: State) -> State:
    state = editable(state)
    if state["phase"] != "verify":
        onward = "execute" if state["phase"] == "done" else PHASES[PHASES.index(state["phase"]) + 1]
        raise refusal(
            "phase", f"the loop is in {state['phase']}, not in verify", f"phase LOOP {onward} --reason REASON"
        )
    return state


def record_verdict(state: State, verdict: Verdict, gaps: tuple[str, ...] = ()) -> State:
    state = _in_verify(state)
    one_of("verification.status", verdict, get_args(Verdict), "verify LOOP passed")
    if verdict == "passed" and gaps:
        raise refusal("verification.gaps", "a pass has no gaps", "verify LOOP gaps_found --gap TEXT")
    clear_verdict(state)
    state.setdefault("verification", {}).update({"status": verdict, "gaps": list(gaps)})
    return state


def sign_off(state: State, by: str, note: str | None = None, *, now: str) -> State:
    """Record a claim that the user has checked the work. It cannot prove who made the claim."""
    state = _in_verify(state)
    verification = state.setdefault("verification", {})
    if verification.get("status") != "human_needed":
        raise refusal("verification.status", "only a human_needed verdict is signed", "verify LOOP human_needed")
    by = given("verification.signoff.by", by, "verify LOOP --signoff NAME")
    verification["signoff"] = {"by": by, "at": now, "note": note}
    return state


def ship(state: State, reason: str | None = None) -> State:
    state = _in_verify(state)
    for index, task in enumerate(state.get("tasks", [])):
        if task.get("status") != "done":
            raise refusal(
                f"tasks[{index}].status", f"task {task['id']} is not done", "phase LOOP execute --reason REASON"
            )
    verdict = state.get("verification", {}).get("status")
    if not is_verified(state):
        right = {"human_needed": "verify LOOP --signoff NAME", "gaps_found": "phase LOOP execute --reason REASON"}
        message = f"it is {verdict or 'not set'}, and shipping needs passed, or human_needed with the user's sign-off"
        raise refusal("verification.status", message, right.get(verdict or "", "verify LOOP passed"))
    _set_reasons(state, {"verify": reason or ("passed" if verdict == "passed" else "signed off by the user")})
    state.update({"status": "shipped", "phase": "done"})
    return state


def abort(state: State, reason: str, *, now: str) -> State:
    state = editable(state)
    state.update({"status": "aborted", "abort_reason": given("abort_reason", reason, "abort LOOP --reason REASON")})
    _note_setback(state, "aborted", reason, now)
    return state


def reopen(state: State) -> State:
    if state["status"] != "aborted":
        raise refusal("status", f"the loop is {state['status']}, and only an aborted one reopens", "show LOOP")
    state = copied(state)
    state.pop("abort_reason", None)
    # Version 1 did not keep the phase of an aborted loop, so it may never have passed the gate.
    state.update({"status": "active", "phase": "plan" if state["phase"] == "done" else state["phase"]})
    return state


def next_item(state: State) -> str:
    """What to resume from, in words."""
    phase = state["phase"]
    if state["status"] != "active":
        return f"nothing: the loop is {state['status']}"
    task = next((task for task in state.get("tasks", []) if task.get("status") != "done"), None)
    if task and phase in ("execute", "verify"):
        return f"task {task['id']} ({task.get('status', 'pending')}, attempt {task.get('attempt', 0)})"
    closure = state.get("impact_closure", {})
    verdict = state.get("verification", {}).get("status")
    high = state.get("review", {}).get("current_high")
    open_items = {
        "explore": [f"hypothesis {h['id']}" for h in state.get("hypotheses", []) if h.get("status", "open") == "open"]
        + [f"impact_closure.{name}" for name in fields_of(ImpactClosure) if not closure.get(name)],
        "clarify": [f"question: {question}" for question in state.get("open_questions", [])]
        + ["a first truth"] * (not state.get("must_haves", {}).get("truths")),
        "research": [f"evidence {e['id']}" for e in state.get("evidence", []) if e.get("status", "open") == "open"],
        "plan": [] if high == 0 else ["a review" if high is None else f"the review's {high} high finding(s)"],
        "gate": ["the user's approval"],
        "verify": [
            "ship"
            if is_verified(state)
            else {"human_needed": "the user's sign-off", "gaps_found": "the gaps"}.get(verdict or "", "a verdict")
        ],
        "done": ["a move back to execute or plan"],
    }
    return next(iter(open_items.get(phase, ())), None) or f"the move to {PHASES[PHASES.index(phase) + 1]}"
