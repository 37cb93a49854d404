"""One planning root's overview, key by key."""

import os
from typing import get_args

from msd_publisher.advice.model import Attention, AttentionKind, Step, Verdict
from msd_publisher.errors import Error
from msd_publisher.loops import waiting
from msd_publisher.overview import Facts
from msd_publisher.publisher import tracking
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.staleness import stale_because
from msd_publisher.workspace import branch, memory, runtime
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project

KINDS = get_args(AttentionKind)  # most pressing first
_UNKNOWN_OF_A_PHASE = {
    "deferred": False,
    "milestone": None,
    "plans_done": None,
    "plans_total": None,
    "current": False,
    "at_hand": False,
    "stage": None,
}


def blank(project: Project, root: str, ledger: Ledger) -> Facts:
    """Every key, with only what is known before the plan is read."""
    sub_project, workstream = _names_of(project, root)
    return {
        "project": project.folder,
        "path": project.folder,
        "root": root,
        "sub_project": sub_project,
        "workstream": workstream,
        "branch": branch.current(project, ledger),
        "error": None,
        "step": None,
        "attention": [],
        "concerns": [],
        "milestone": None,
        "milestone_progress": {"done": 0, "total": 0},
        "last_activity": None,
        "milestones": [],
        "progress": {"done": 0, "total": 0},
        "phases": [],
        "position": dict.fromkeys(("phase", "plan", "status", "paused_at", "last_activity")),
        "blockers": [],
        "loops": [],
        "next": None,
        "diagnostics": [],
        "file": None,
        "workstreams": [],
    }


def headline(project: Project, built: Built, ledger: Ledger) -> Facts:
    """What a row of `projects` shows. It needs neither git nor the folders of finished phases."""
    advice = built.advice
    attention = sorted([*advice.attention, *_waiting_loops(project, ledger)], key=lambda item: KINDS.index(item.kind))
    return {
        "error": _fault(built),
        "step": of_step(advice.step),
        "attention": [item._asdict() for item in attention],
        "milestone": built.content["milestone"],
        "milestone_progress": advice.progress._asdict(),
        "last_activity": advice.last_activity,
    }


def details(context: Context, built: Built, ledger: Ledger) -> Facts:
    phases = _phases(built)
    return {
        "concerns": [concern._asdict() for concern in built.advice.concerns],
        "milestones": [{"version": known.version, "name": known.name} for known in built.plan.milestones],
        "progress": {"done": sum(phase["status"] == "complete" for phase in phases), "total": len(phases)},
        "phases": phases,
        "position": _position(built),
        "blockers": [blocker.value for blocker in built.plan.position.blockers],
        "loops": [waiting.summary(loop) for loop in waiting.active_in_project(context.project.folder, ledger)],
        "next": of_verdict(built.verdict) | (built.content["next"] or {}),
        "diagnostics": [finding._asdict() for finding in built.findings],
        "file": _file(context, built, ledger),
    }


def of_step(step: Step) -> Facts:
    return {"action": step.action, "phase": step.phase, "command": step.command, "why": step.why}


def of_verdict(verdict: Verdict) -> Facts:
    recommended, *others = (action._asdict() for action in verdict.actions)
    return {"situation": verdict.situation, **recommended, "reason": verdict.reason, "alternatives": others}


def of_error(error: Error) -> Facts:
    return {"message": str(error), "remedy": error.remedy}


def _names_of(project: Project, root: str) -> tuple[str | None, str | None]:
    """The sub-project and the workstream that a root belongs to."""
    match os.path.relpath(root, project.planning).split(os.sep):
        case [sub_project, "workstreams", workstream]:
            return sub_project, workstream
        case ["workstreams", workstream]:
            return None, workstream
        case [sub_project] if sub_project != os.curdir:
            return sub_project, None
    return None, None


def _fault(built: Built) -> Facts | None:
    """Why the answer may be out of date: a document cannot be read, or is in the middle of a merge."""
    if built.failures:
        return of_error(built.failures[0])
    for finding in built.findings:
        if finding.code == "conflict-markers":
            return {"message": f"{finding.file}: {finding.message}.", "remedy": finding.fix}
    return None


def _waiting_loops(project: Project, ledger: Ledger) -> list[Attention]:
    return [
        Attention(kind="loop", phase=None, message=wait.message, file=wait.file, line=None)
        for wait in waiting.in_project(project.folder, ledger)
    ]


def _phases(built: Built) -> list[Facts]:
    if "phases" in built.kept:
        return [_UNKNOWN_OF_A_PHASE | phase for phase in built.content["phases"]]
    return [
        contract.phase_entry(phase)
        | {
            "plans_done": phase.plans_done,
            "plans_total": phase.plans_total,
            "current": index == built.plan.current,
            "at_hand": index == built.advice.at_hand,
            "stage": stage,
        }
        for index, (phase, stage) in enumerate(zip(built.plan.phases, built.stages(), strict=True))
    ]


def _position(built: Built) -> Facts:
    position = built.plan.position
    fields = {
        "phase": position.current_phase,
        "plan": position.current_plan,
        "status": position.status,
        "paused_at": position.paused_at,
        "last_activity": position.last_activity,
    }
    return {key: field and field.value for key, field in fields.items()}


def _file(context: Context, built: Built, ledger: Ledger) -> Facts:
    ledger.follow(context.project.runtime_file(runtime.FAILURE))
    if repository := context.project.repository:
        ledger.follow(repository.index)
    return {
        "path": built.stored.path,
        "fresh": not built.is_stale(),
        "stale_because": stale_because(built),
        "tracked": bool(tracking.is_tracked(context, built.stored.path)),
        "last_failure": memory.last_failure(context.project),
    }
