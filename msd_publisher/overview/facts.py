"""One planning root's overview: its digest, and what git and the loops add to that."""

import os
from typing import get_args

from msd_publisher.advice.model import Attention, AttentionKind
from msd_publisher.loops import waiting
from msd_publisher.publisher import tracking
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.digest import Digest, Json
from msd_publisher.workspace import branch, memory, runtime
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import SNAPSHOT, Project

KINDS = get_args(AttentionKind)  # most pressing first


def blank(project: Project, root: str, ledger: Ledger) -> Json:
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


def headline(project: Project, of_plan: Json, ledger: Ledger) -> Json:
    """A digest's headline, with the loops that wait for a person."""
    attention = [*of_plan["attention"], *_waiting_loops(project, ledger)]
    return of_plan | {"attention": sorted(attention, key=lambda item: KINDS.index(item["kind"]))}


def details(context: Context, root: str, digest: Digest, ledger: Ledger) -> Json:
    return digest.details | {
        "phases": digest.phases(),
        "loops": [waiting.summary(loop) for loop in waiting.active_in_project(context.project.folder, ledger)],
        "file": _file(context, os.path.join(root, SNAPSHOT), digest.stale_because, ledger),
    }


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


def _waiting_loops(project: Project, ledger: Ledger) -> list[Json]:
    return [
        Attention(kind="loop", phase=None, message=wait.message, file=wait.file, line=None)._asdict()
        for wait in waiting.in_project(project.folder, ledger)
    ]


def _file(context: Context, path: str, stale_because: str | None, ledger: Ledger) -> Json:
    ledger.follow(context.project.runtime_file(runtime.FAILURE))
    if repository := context.project.repository:
        ledger.follow(repository.index)
    return {
        "path": path,
        "fresh": stale_because is None,
        "stale_because": stale_because,
        "tracked": bool(tracking.is_tracked(context, path)),
        "last_failure": memory.last_failure(context.project),
    }
