"""A built snapshot to its digest, key by key. It reads nothing."""

from msd_publisher.advice.course import listed
from msd_publisher.advice.model import Step, Verdict
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built
from msd_publisher.snapshot.digest import Digest, Json, of_error
from msd_publisher.snapshot.staleness import stale_because

_UNKNOWN_OF_A_PHASE = {
    "deferred": False,
    "milestone": None,
    "plans_done": None,
    "plans_total": None,
    "current": False,
    "at_hand": False,
    "stage": None,
}


def digest(built: Built) -> Digest:
    folders = {} if "phases" in built.kept else built.facts.folders
    return Digest(
        headline=headline(built), details=_details(built), folders=folders, stale_because=stale_because(built)
    )


def headline(built: Built) -> Json:
    advice = built.advice
    return {
        "error": _fault(built),
        "step": of_step(advice.step),
        "attention": [item._asdict() for item in advice.attention],
        "milestone": built.content["milestone"],
        "milestone_progress": advice.progress._asdict(),
        "last_activity": advice.last_activity,
    }


def of_step(step: Step) -> Json:
    return {"action": step.action, "phase": step.phase, "command": step.command, "why": step.why}


def of_verdict(verdict: Verdict) -> Json:
    recommended, *others = (action._asdict() for action in verdict.actions)
    return {"situation": verdict.situation, **recommended, "reason": verdict.reason, "alternatives": others}


def _details(built: Built) -> Json:
    phases = _phases(built)
    return {
        "concerns": [concern._asdict() for concern in built.advice.concerns],
        "milestones": [{"version": known.version, "name": known.name} for known in built.plan.milestones],
        "progress": {"done": sum(phase["status"] == "complete" for phase in phases), "total": len(phases)},
        "phases": phases,
        "position": _position(built),
        "blockers": [blocker.value for blocker in built.plan.position.blockers],
        "next": of_verdict(built.verdict) | (built.content["next"] or {}),
        "diagnostics": [finding._asdict() for finding in built.findings],
    }


def _fault(built: Built) -> Json | None:
    """Why the answer may be out of date: a document cannot be read, or is in the middle of a merge."""
    if built.failures:
        return of_error(built.failures[0])
    for finding in built.findings:
        if finding.code == "conflict-markers":
            return {"message": f"{finding.file}: {finding.message}.", "remedy": finding.fix}
    return None


def _phases(built: Built) -> list[Json]:
    if "phases" in built.kept:
        return [_UNKNOWN_OF_A_PHASE | phase for phase in built.content["phases"]]
    return [
        contract.phase_entry(phase)
        | {
            "plans_done": phase.plans_done,
            "plans_total": phase.plans_total,
            "current": index == built.plan.current,
            "at_hand": index == built.advice.at_hand,
            "stage": None if leg.folder else leg.stage(),
        }
        for index, (phase, leg) in enumerate(zip(built.plan.phases, listed(built.facts), strict=True))
    ]


def _position(built: Built) -> Json:
    position = built.plan.position
    fields = {
        "phase": position.current_phase,
        "plan": position.current_plan,
        "status": position.status,
        "paused_at": position.paused_at,
        "last_activity": position.last_activity,
    }
    return {key: field and field.value for key, field in fields.items()}
