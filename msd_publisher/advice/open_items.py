"""What is still open and raises no alarm: what one looks through before closing a milestone.

Closing a milestone settles its phases' reports. Nothing that `attention` has is listed here too.
"""

from collections.abc import Iterator

from msd_publisher.advice import steps
from msd_publisher.advice.attention import about_reports, gaps_command
from msd_publisher.advice.debug_sessions import open_sessions
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.items import item
from msd_publisher.advice.model import Attention
from msd_publisher.advice.open_work import open_work
from msd_publisher.advice.phase_work import PhaseWork
from msd_publisher.advice.worklist import Worklist
from msd_publisher.plan.detail.phase_references import PhaseNumbers
from msd_publisher.plan.folders.file_names import plan_id
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import PhaseRow, Source
from msd_publisher.plan.text.ids import phase_key

# One plan without a summary is mostly a slip of bookkeeping.
_FEWEST_DROPPED_PLANS = 2


def open_items(facts: Facts, worklist: Worklist, attention: tuple[Attention, ...], *, planning: str) -> list[Attention]:
    phases = _of_open_milestones(facts, worklist)
    reports = [found for work in phases if work is not worklist.at_hand for found in _reports(work)]
    reports += _deferred_verifications(facts, phases, known=[*attention, *reports])
    alarms = {found.file for found in attention}
    sessions = (session.as_item("debug") for session in open_sessions(facts.files))
    numbers = PhaseNumbers(facts.plan.phases, facts.id_style)
    outside = (*sessions, *open_work(facts.files, numbers, planning=planning))
    return [
        *sorted(reports, key=lambda found: found.kind != "gaps"),
        *_left_behind(worklist, phases),
        *(found for found in outside if found.file not in alarms),
    ]


def _of_open_milestones(facts: Facts, worklist: Worklist) -> list[PhaseWork]:
    if steps.is_milestone_closed(facts, worklist):
        return []
    if worklist.at_hand is None:  # The roadmap may call it shipped, but it is still to be closed.
        return worklist.phases
    running = worklist.at_hand.milestone
    return [
        work for work in worklist.phases if work.milestone == running or not facts.milestones.is_over(work.milestone)
    ]


def _reports(work: PhaseWork) -> list[Attention]:
    """One item for its gaps and one for its checks, whatever its summaries say."""
    return about_reports(work, "gaps_found") + about_reports(work, "human_check")


def _deferred_verifications(facts: Facts, phases: list[PhaseWork], *, known: list[Attention]) -> list[Attention]:
    by_key = {phase_key(work.number): work for work in phases}
    items = {(found.kind, found.phase): found for found in known}
    added = []
    for row in facts.plan.position.deferred_verification:
        work = by_key.get(phase_key(row.phase))
        if work is None or _is_dealt_with(work):
            continue
        found = _about_row(work, row)
        if items.setdefault((found.kind, found.phase), found) is found:
            added.append(found)
    return added


def _is_dealt_with(work: PhaseWork) -> bool:
    """GSD leaves the row. The phase has since passed a UAT or a second look, or its reports are settled."""
    outcomes = work.folder.outcomes if work.folder else []
    if work.open_outcomes():
        return False
    return any(each.stage != "verified" or each.file.kind == "uat" or each.report.is_second_look() for each in outcomes)


def _about_row(work: PhaseWork, row: PhaseRow) -> Attention:
    if "gap" in row.state.lower():
        message = f"An unattended run put off the gaps of phase {work.number_and_name()}"
        return item("gaps", work.number, message, row.source, gaps_command(work))
    message = f"An unattended run put off your check of phase {work.number_and_name()}"
    return item("human-check", work.number, message, row.source, f"verify-work {work.number}")


def _left_behind(worklist: Worklist, phases: list[PhaseWork]) -> Iterator[Attention]:
    unfinished, finished = set(worklist.left_behind), set(worklist.finished)
    for work in phases:
        if work in unfinished and not _is_listed_for_its_report(work):
            yield _about_unfinished(work)
        elif work in finished and work.folder and len(work.folder.waiting_plans) >= _FEWEST_DROPPED_PLANS:
            yield _about_dropped_plans(work, work.folder)


def _is_listed_for_its_report(work: PhaseWork) -> bool:
    """Or its owner has acknowledged that report."""
    return work.stage() in ("gaps_found", "human_check")


def _about_unfinished(work: PhaseWork) -> Attention:
    choice = steps.for_phase(work)
    name = f' from "{work.phase.name}"' if work.phase and work.phase.name else ""
    message = f"Work has moved on{name}, but {choice.because}"
    source, *_ = work.in_roadmap() + work.in_folder()
    return item("left-behind", work.number, message, source, choice.command(work.number))


def _about_dropped_plans(work: PhaseWork, folder: PhaseFolder) -> Attention:
    first, *more = folder.waiting_plans
    plans = f"plan {plan_id(first, folder.number)} and {len(more)} more"
    message = f"Phase {work.number_and_name()} is closed, but {plans} never ran"
    return item("left-behind", work.number, message, Source(first.path), f"execute-phase {work.number}")
