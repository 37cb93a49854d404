"""A loop's beginning and its endings."""

import re
from typing import cast, get_args

from msd_publisher.loops import facts
from msd_publisher.loops.drafts import copy_of, draft_of, note_setback, stopping_reasons
from msd_publisher.loops.model import Budget, ImpactClosure, MustHaves, Skill, State, Tier, Verification
from msd_publisher.loops.refusals import commands_onward, refusal, require_one_of, require_text
from msd_publisher.loops.reviews import no_review
from msd_publisher.loops.verdicts import draft_in_verify

_LONGEST_SLUG = 40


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
        review=no_review(),
        tasks=[],
        verification=Verification(status=None, gaps=[]),
        created_at=now,
        updated_at=now,
    )
    if skill == "loop-debug":
        state.update({"bug_signature": None, "hypotheses": [], "red_evidence": None, "fix_attempts": 0})
    return state


def ship(state: State, reason: str | None = None) -> State:
    draft = draft_in_verify(state)
    for index, task in enumerate(draft.get("tasks", [])):
        if facts.status_of(task) != "done":
            raise refusal(f"tasks[{index}].status", f"task {task['id']} is not done", *commands_onward(draft))
    verdict = facts.verdict(draft) or "not set"
    if not facts.is_verified(draft):
        message = f"it is {verdict}, and shipping needs passed, or human_needed with the user's sign-off"
        raise refusal("verification.status", message, *commands_onward(draft))
    usual_reason = "passed" if verdict == "passed" else "signed off by the user"
    stopping_reasons(draft)["verify"] = reason or usual_reason
    draft.update({"status": "shipped", "phase": "done"})
    return draft


def abort(state: State, reason: str, *, now: str) -> State:
    draft = draft_of(state)
    require_text("abort_reason", reason, "abort LOOP --reason REASON")
    draft.update({"status": "aborted", "abort_reason": reason})
    note_setback(draft, to="aborted", reason=reason, now=now)
    return draft


def reopen(state: State) -> State:
    if state["status"] != "aborted":
        raise refusal("status", f"the loop is {state['status']}, and only an aborted one reopens", "show LOOP")
    draft = copy_of(state)
    draft.pop("abort_reason", None)
    draft["status"] = "active"
    if draft["phase"] == "done":  # Version 1 did not keep an aborted loop's phase. It may never have passed the gate.
        draft["phase"] = "plan"
    return draft
