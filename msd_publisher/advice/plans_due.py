"""What `execute-phase` would meet in a phase: a plan that is stuck, a checkpoint, or only the plans for gaps."""

from msgspec import Struct

from msd_publisher.advice.model import Checkpoint
from msd_publisher.advice.phase_work import PhaseWork
from msd_publisher.plan.folders.file_names import PhaseFile, plan_id
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import Source


class StoppedPlan(Struct, frozen=True):
    """A plan whose summary says that it could not go on."""

    plan: str
    status: str  # blocked or halted
    source: Source
    stops_the_phase: bool  # Executing it again can do nothing.


def stopped_plans(work: PhaseWork | None) -> list[StoppedPlan]:
    """Each blocked plan; and each halted one, if no other plan is able to run."""
    folder = work.folder if work else None
    if folder is None:
        return []
    found = [_stopped_plan(folder, summary, "blocked") for summary in folder.summaries_that_say("blocked")]
    halted = folder.summaries_that_say("halted")
    if halted and not folder.runnable_plans():
        found += [_stopped_plan(folder, summary, "halted") for summary in halted]
    return found


def has_only_gap_plans_left(work: PhaseWork) -> bool:
    folder = work.folder
    if folder is None or not folder.waiting_plans:
        return False
    return all(folder.report(plan).closes_gaps() for plan in folder.waiting_plans)


def checkpoints(work: PhaseWork) -> list[Checkpoint]:
    """The plans still to run that will stop for a person, in their order."""
    return _checkpoints(work.folder, _in_order(work.folder)) if work.folder else []


def checkpoint_at_hand(work: PhaseWork) -> Checkpoint | None:
    """One that is running, or next to run. A wave's plans run side by side, and plans without one in turn."""
    folder = work.folder
    if folder is None or not (plans := _in_order(folder)):
        return None
    wave = folder.report(plans[0]).wave()
    due = plans[:1] if wave is None else [plan for plan in plans if folder.report(plan).wave() == wave]
    return next(iter(_checkpoints(folder, due)), None)


def _in_order(folder: PhaseFolder) -> list[PhaseFile]:
    return sorted(folder.runnable_plans(), key=lambda plan: folder.report(plan).wave() or 1)


def _checkpoints(folder: PhaseFolder, plans: list[PhaseFile]) -> list[Checkpoint]:
    stopping = [plan for plan in plans if folder.report(plan).stops_for_a_person()]
    return [Checkpoint(plan=plan_id(plan, folder.number), file=plan.path) for plan in stopping]


def _stopped_plan(folder: PhaseFolder, summary: PhaseFile, status: str) -> StoppedPlan:
    plan = next((plan for plan in folder.plans if folder.summary_of(plan) is summary), summary)
    return StoppedPlan(
        plan=plan_id(plan, folder.number),
        status=status,
        source=Source(summary.path, folder.report(summary).line),
        stops_the_phase=status == "blocked" or bool(folder.waiting_plans),
    )
