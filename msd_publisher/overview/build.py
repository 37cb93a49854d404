"""One planning root's overview, step by step: where it is, what its row in a table shows, the rest, and the detail."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from msd_publisher.advice.model import Verdict
from msd_publisher.errors import Error
from msd_publisher.loops import waiting
from msd_publisher.overview import needs
from msd_publisher.overview.model import (
    ActiveLoop,
    Alternative,
    Concern,
    Count,
    DiagnosticDetail,
    Fault,
    KnownMilestone,
    Overview,
    PhaseDetail,
    Recommendation,
    SavedFault,
    StatedPosition,
    StateFile,
)
from msd_publisher.plan.model import Field, Finding, Position
from msd_publisher.publisher import tracking
from msd_publisher.quick.ledger import Ledger
from msd_publisher.snapshot.build import Built
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.detail import plans_at_hand, read_detail
from msd_publisher.workspace import branch, memory, runtime
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.repository import Repository


def located(project: Project, root: Path, ledger: Ledger) -> Overview:
    """Only what is known before the plan is read."""
    sub_project, workstream = project.names_of(root)
    repository = project.repository
    return Overview(
        project=str(project.folder),
        path=str(project.folder),
        root=str(root),
        sub_project=sub_project,
        workstream=workstream,
        repository=str(_main_work_tree(repository)) if repository else None,
        work_tree=str(repository.top) if repository else None,
        branch=branch.current(project, ledger),
    )


def with_failure(overview: Overview, project: Project, error: Error, ledger: Ledger) -> Overview:
    """An agent may wait in a project whose plan cannot be read."""
    agents = needs.agents_in(project, ledger)
    return replace(overview, error=_fault(error), attention=needs.of_agents(agents, None), agents=agents)


def with_row(overview: Overview, project: Project, built: Built, ledger: Ledger) -> Overview:
    headline = needs.headline(project, built, ledger)
    advice, title = built.advice, built.milestone
    return replace(
        overview,
        error=_fault_in(built),
        step=headline.step,
        attention=headline.attention,
        waiting_since=headline.waiting_since,
        open_items=headline.open_items,
        agents=headline.agents,
        milestone=str(title) if title else None,
        current_milestone=KnownMilestone(version=title.version, name=title.name) if title else None,
        milestone_progress=Count(done=advice.progress.done, total=advice.progress.total),
        last_activity=advice.last_activity,
    )


def with_the_rest(overview: Overview, context: Context, built: Built, ledger: Ledger) -> Overview:
    """This reads every phase's folder, and may ask git."""
    plan = built.plan
    phases = tuple(_kept_phases(built) if "phases" in built.kept else _phases(built))
    return replace(
        overview,
        concerns=tuple(Concern(message=each.message, file=each.file, line=each.line) for each in built.advice.concerns),
        milestones=tuple(KnownMilestone(version=known.version, name=known.name) for known in plan.milestones),
        progress=Count(done=sum(phase.status == "complete" for phase in phases), total=len(phases)),
        phases=phases,
        position=_position(plan.position),
        blockers=tuple(blocker.value for blocker in plan.position.blockers),
        loops=tuple(_loops(context.project, ledger)),
        next=_published_recommendation(built),
        diagnostics=tuple(map(_diagnostic, built.all_findings())),
        file=_state_file(context, built, ledger),
    )


def with_plans_at_hand(overview: Overview, built: Built) -> Overview:
    phases = (replace(phase, plans=plans_at_hand(built)) if phase.at_hand else phase for phase in overview.phases)
    return replace(overview, phases=tuple(phases))


def with_detail(overview: Overview, built: Built) -> Overview:
    detail = read_detail(built)
    phases = overview.phases
    if "phases" not in built.kept:
        phases = tuple(
            replace(
                phase,
                goal=more.goal,
                depends_on=more.depends_on,
                folder=more.folder,
                documents=more.documents,
                plans=more.plans,
            )
            for phase, more in zip(phases, detail.phases, strict=True)
        )
    diagnostics = dict.fromkeys(map(_diagnostic, (*built.all_findings(), *detail.findings)))
    return replace(
        overview,
        phases=phases,
        other_folders=detail.other_folders,
        requirements=detail.requirements,
        diagnostics=tuple(diagnostics),
    )


def _recommendation(verdict: Verdict) -> Recommendation:
    first, *others = verdict.actions
    return Recommendation(
        situation=verdict.situation,
        command=first.command,
        label=first.label,
        reason=verdict.reason,
        alternatives=tuple(Alternative(command=other.command, label=other.label) for other in others),
    )


def _main_work_tree(repository: Repository) -> Path:
    """A bare repository has none, and stands for itself."""
    if repository.folder == repository.common:
        return repository.top
    if repository.common.name == ".git":
        return repository.common.parent
    return repository.common


def _fault(error: Error) -> Fault:
    return Fault(message=str(error), remedy=error.remedy)


def _fault_in(built: Built) -> Fault | None:
    """Why the answer may be out of date: a document cannot be read, or is in the middle of a merge."""
    if built.failures:
        return _fault(built.failures[0])
    for finding in built.findings:
        if finding.code == "conflict-markers":
            return Fault(message=f"{finding.file}: {finding.message}.", remedy=finding.fix)
    return None


def _phases(built: Built) -> Iterator[PhaseDetail]:
    for index, (phase, progress) in enumerate(zip(built.plan.phases, built.phase_progress(), strict=True)):
        yield PhaseDetail(
            number=phase.number,
            name=phase.name,
            status=phase.status,
            deferred=phase.deferred,
            milestone=phase.milestone,
            plans_done=progress.plans_done,
            plans_total=progress.plans_total,
            current=index == built.plan.current,
            at_hand=index == built.advice.at_hand,
            stage=progress.stage,
        )


def _kept_phases(built: Built) -> Iterator[PhaseDetail]:
    """The roadmap cannot be read, so `state.json` is all that we know."""
    for phase in built.content["phases"]:
        yield PhaseDetail(
            number=phase["number"],
            name=phase["name"],
            status=phase["status"],
            deferred=phase.get("deferred", False),
            milestone=phase.get("milestone"),
        )


def _position(position: Position) -> StatedPosition:
    return StatedPosition(
        phase=_value(position.current_phase),
        plan=_value(position.current_plan),
        status=_value(position.status),
        paused_at=_value(position.paused_at),
        last_activity=_value(position.last_activity),
    )


def _value(field: Field | None) -> str | None:
    return field.value if field else None


def _loops(project: Project, ledger: Ledger) -> Iterator[ActiveLoop]:
    for loop in waiting.active_in_project(project.folder, ledger):
        yield ActiveLoop(**waiting.summary(loop))


def _published_recommendation(built: Built) -> Recommendation:
    """Where a document cannot be read, `state.json` keeps its last `next`, and we say the same."""
    advised = _recommendation(built.verdict)
    if published := built.content["next"]:
        return replace(advised, command=published["command"], label=published["label"], reason=published["reason"])
    return advised


def _diagnostic(found: Finding) -> DiagnosticDetail:
    return DiagnosticDetail(
        code=found.code, file=found.file, line=found.line, message=found.message, assumed=found.assumed, fix=found.fix
    )


def _state_file(context: Context, built: Built, ledger: Ledger) -> StateFile:
    project = context.project
    ledger.follow(project.runtime / runtime.FAILURE)
    if project.repository:
        ledger.follow(project.repository.index)
    failure = memory.last_failure(project)
    return StateFile(
        path=str(built.stored.path),
        fresh=not built.is_stale(),
        stale_because=built.stored.stale_because(built.content),
        remedy=tracking.how_to_refresh(context, built.stored) if built.is_stale() else None,
        tracked=bool(tracking.is_tracked(context, built.stored.path)),
        last_failure=SavedFault(**asdict(failure)) if failure else None,
    )
