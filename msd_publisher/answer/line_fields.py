"""The fields of `msd-state line` for a planning root. A publish saves them for the fast path."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import get_args

from msd_publisher.advice.model import Attention, AttentionKind
from msd_publisher.answer.build import Answer, build
from msd_publisher.errors import Error
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.freshness.record import Fields
from msd_publisher.loops import waiting
from msd_publisher.plan.model import Phase
from msd_publisher.quick import line
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project


def of(answer: Answer, usual: set[Path], *, waiting_loops: int) -> Fields:
    advice, context, root = answer.advice, answer.sources.context, answer.sources.root
    phases = answer.content["phases"]
    complete = sum(phase["status"] == "complete" for phase in phases)
    recommended = answer.content["next"] or {}
    under_way = _phase_under_way(answer)
    return {
        "step": advice.step.command if advice.step else "",
        "stage": advice.stage or "",
        "needs": _needs(advice.attention, waiting_loops),
        "phase": under_way.number if under_way else "",
        "name": (under_way and under_way.name) or "",
        "milestone": answer.content["milestone"] or "",
        "version": (answer.milestone and answer.milestone.version) or "",
        **_counts("milestone_", advice.progress.done, advice.progress.total),
        **_counts("", complete, len(phases)),
        "next": recommended.get("command", ""),
        "label": recommended.get("label", ""),
        "reason": recommended.get("reason", ""),
        # for `line.with_sessions`
        "root": root.relative_to(context.project.planning).as_posix(),
        "is_usual_root": "yes" * (root in usual),
        "is_spelling_set": "yes" * bool(context.settings.command_prefix),
    }


def of_several(project: Project, several: Sequence[Path], *, waiting_loops: int) -> Fields:
    """Where no workstream is chosen there is no step, but a need in any of them is still a need."""
    attention: list[Attention] = []
    for root in several:
        with suppress(Error):  # A broken one does not take the line from the others.
            attention += build(Context(project), root).advice.attention
    nothing = dict.fromkeys(line.TEXTS, "") | dict.fromkeys(line.NUMBERS, "0")
    return nothing | {
        "needs": _needs(attention, waiting_loops),
        "workstreams": ", ".join(root.name for root in several),
    }


def count_waiting_loops(project: Project, ledger: Ledger) -> int:
    ledger.variable("MSD_LOOP_DIR")
    return len(waiting.in_project(project.folder, ledger))


def _needs(attention: Sequence[Attention], waiting_loops: int) -> str:
    """Their kinds, the most pressing first."""
    kinds = [item.kind for item in attention] + ["loop"] * waiting_loops
    return " ".join(sorted(kinds, key=get_args(AttentionKind).index))


def _phase_under_way(answer: Answer) -> Phase | None:
    """The phase at hand, once work on it has begun."""
    if answer.advice.at_hand is None:
        return None
    phase = answer.phases[answer.advice.at_hand]
    if phase.status == "pending" and answer.advice.stage in (None, "not_started"):
        return None
    return phase


def _counts(prefix: str, done: int, total: int) -> Fields:
    percent = 100 * done // max(total, 1)
    return {f"{prefix}done": str(done), f"{prefix}total": str(total), f"{prefix}percent": str(percent)}
