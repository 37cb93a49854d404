"""An answer as an overview, step by step: where it is, what its row in a table shows, the rest, and the detail."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from msd_publisher.advice.model import Attention
from msd_publisher.answer import listing
from msd_publisher.answer.build import Answer
from msd_publisher.answer.model import ActiveLoop, Fault, Overview, PhaseDetail, StateFile
from msd_publisher.errors import Error
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.loops import waiting
from msd_publisher.plan.model import Finding, MilestoneTitle
from msd_publisher.plan.text.moments import read_moment
from msd_publisher.system import clock
from msd_publisher.workspace import branch, last_change, memory, runtime, tracked
from msd_publisher.workspace.project import Project


def located(project: Project, root: Path, usual: set[Path], ledger: Ledger) -> Overview:
    """Only what is known before the plan is read. `usual` is from `roots.meant_without_a_choice`."""
    sub_project, workstream = project.names_of(root)
    repository = project.repository
    return Overview(
        path=str(project.folder),
        root=str(root),
        sub_project=sub_project,
        workstream=workstream,
        repository=str(repository.main_work_tree()) if repository else None,
        work_tree=str(repository.top) if repository else None,
        branch=branch.current(project, ledger),
        is_usual_root=root in usual,
    )


def of_failure(project: Project, root: Path, error: Error, usual: set[Path], ledger: Ledger) -> Overview:
    return replace(located(project, root, usual, ledger), error=_fault(error))


def row_of(answer: Answer, usual: set[Path], ledger: Ledger) -> Overview:
    """It adds to the answer's ledger what it reads of the plan, and to `ledger` all else."""
    project, advice = answer.sources.context.project, answer.advice
    needs = [*advice.attention, *_waiting_loops(project, ledger)]
    return replace(
        located(project, answer.sources.root, usual, ledger),
        error=_fault_in(answer),
        step=advice.step,
        attention=tuple(needs),
        waiting_since=_latest(item.since or advice.last_activity for item in needs),
        open_items=answer.open_items(),
        milestone=answer.content["milestone"],
        current_milestone=answer.milestone,
        milestone_progress=advice.progress,
        last_activity=advice.last_activity,
        next=answer.next,
        is_spelling_set=bool(answer.sources.context.settings.command_prefix),
        checkpoint=advice.checkpoint,
    )


def with_last_change(plan: Overview, project: Project) -> Overview:
    """For a list, which folds idle plans. Git is asked only about one that has a need, and looks idle."""
    if not plan.attention or not listing.is_idle(plan, time.time()):
        return plan
    return replace(plan, last_change=clock.timestamp(last_change.of(project, Path(plan.root))))


def with_the_rest(overview: Overview, answer: Answer, ledger: Ledger) -> Overview:
    """This reads every phase's folder, and may ask git."""
    sources = answer.sources
    loops = waiting.active_in_project(sources.context.project.folder, ledger)
    return replace(
        overview,
        concerns=answer.advice.concerns,
        milestones=tuple(MilestoneTitle(known.version, known.name) for known in sources.facts.plan.milestones),
        phases=tuple(_kept_phases(answer) if "phases" in answer.kept else _phases(answer)),
        loops=tuple(ActiveLoop(**waiting.summary(loop)) for loop in loops),
        diagnostics=(*answer.all_findings(), *_damaged_loops(sources.context.project, ledger)),
        file=_state_file(answer, ledger),
    )


def _waiting_loops(project: Project, ledger: Ledger) -> Iterator[Attention]:
    for wait in waiting.in_project(project.folder, ledger):
        yield Attention(
            kind="loop",
            phase=None,
            message=wait.message,
            file=wait.file,
            line=None,
            command=wait.command,
            since=wait.since,
        )


def _damaged_loops(project: Project, ledger: Ledger) -> Iterator[Finding]:
    """Such a loop may wait for the user, and we cannot tell."""
    for file, error in waiting.damaged_in_project(project.folder, ledger).items():
        yield Finding(
            code="damaged-loop",
            message=str(error).rstrip("."),
            file=str(file),
            line=None,
            assumed="that loop is left out",
            fix=error.remedy,
        )


def _latest(times: Iterable[str | None]) -> str | None:
    moments = [moment for time in times if (moment := read_moment(time or ""))]
    return max(moments).iso() if moments else None


def _fault(error: Error) -> Fault:
    return Fault(message=str(error), remedy=error.remedy)


def _fault_in(answer: Answer) -> Fault | None:
    """Why the answer may be out of date: a document cannot be read, or is in the middle of a merge."""
    for failure in answer.failures():
        return _fault(failure)
    for finding in answer.findings:
        if finding.code == "conflict-markers":
            return Fault(message=f"{finding.file}: {finding.message}.", remedy=finding.fix)
    return None


def _phases(answer: Answer) -> Iterator[PhaseDetail]:
    counted = answer.advice.done_by_phase
    for index, (phase, progress) in enumerate(zip(answer.phases, answer.phase_progress(), strict=True)):
        yield PhaseDetail(
            number=phase.number,
            name=phase.name,
            status=phase.status,
            deferred=phase.deferred,
            milestone=phase.milestone,
            plans_done=progress.plans_done,
            plans_total=progress.plans_total,
            at_hand=index == answer.advice.at_hand,
            stage=progress.stage,
            counts_as_done=counted.get(index),
        )


def _kept_phases(answer: Answer) -> Iterator[PhaseDetail]:
    """The roadmap cannot be read, so `state.json` is all that we know."""
    for phase in answer.content["phases"]:
        yield PhaseDetail(
            number=phase["number"],
            name=phase["name"],
            status=phase["status"],
            deferred=phase.get("deferred", False),
            milestone=phase.get("milestone"),
        )


def _state_file(answer: Answer, ledger: Ledger) -> StateFile:
    context, stored = answer.sources.context, answer.sources.stored
    project = context.project
    ledger.follow(project.runtime / runtime.FAILURE)
    if project.repository:
        ledger.follow(project.repository.index)
    return StateFile(
        path=str(stored.path),
        fresh=not answer.is_stale(),
        stale_because=stored.stale_because(answer.content),
        remedy=stored.how_to_refresh(context) if answer.is_stale() else None,
        tracked=bool(tracked.is_tracked(context, stored.path)),
        last_failure=memory.last_failure(project),
    )
