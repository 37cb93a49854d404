"""What the work waits for now, most pressing first. This list alone raises an alarm.

Owners go back to a check or to gaps in the phase at hand, and hardly ever to those that work has passed.
So the latter are open items. Commands are without their prefix here.
"""

from collections.abc import Iterator, Sequence

from msd_publisher.advice import steps
from msd_publisher.advice.debug_sessions import open_sessions
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.items import item, quote
from msd_publisher.advice.model import Attention, Stage
from msd_publisher.advice.pauses import Pause, stopped_in_a_phase_that_work_has_passed, stopped_in_a_plan_that_has_run
from msd_publisher.advice.phase_work import PhaseWork
from msd_publisher.advice.plans_due import has_only_gap_plans_left, stopped_plans
from msd_publisher.advice.worklist import Worklist
from msd_publisher.plan.folders.outcomes import Audit, CheckOutcome
from msd_publisher.plan.model import Field, Source
from msd_publisher.plan.status_line import fields_that_await_a_person, says_trouble
from msd_publisher.plan.text.ids import phase_key
from msd_publisher.plan.text.markup import starts_with_any
from msd_publisher.plan.text.moments import Moment


def attention(facts: Facts, worklist: Worklist, pause: Pause | None) -> tuple[Attention, ...]:
    return (
        *_pause(worklist, pause),
        *_blockers_in_state(facts, worklist),
        *_stopped_plans(worklist),
        *_blocking_actions(worklist, pause),
        *_audit_gaps(facts, worklist),
        *_reports_at_hand(worklist, "gaps_found"),
        *(_reports_at_hand(worklist, "human_check") or _state_awaits(facts, worklist)),
        *_debug_sessions(facts),
    )


def about_reports(work: PhaseWork, stage: Stage) -> list[Attention]:
    """One item for a phase's gaps, or for its checks, from the first report that names what it wants."""
    outcomes = [outcome for outcome in work.open_outcomes() if outcome.stage == stage]
    outcomes.sort(key=lambda outcome: not outcome.wanted())
    return [_about_outcome(work, outcome) for outcome in outcomes[:1]]


def _about_outcome(work: PhaseWork, outcome: CheckOutcome) -> Attention:
    since = outcome.report.written()
    phase = f"Phase {work.number}" if outcome.wanted() else f"Phase {work.number_and_name()}"
    if outcome.stage == "gaps_found":
        message = _with_first(f"{phase} has gaps to close", outcome.wanted())
        return item("gaps", work.number, message, outcome.source, gaps_command(work), since)
    message = _with_first(f"{phase} waits for your check", outcome.wanted())
    return item("human-check", work.number, message, outcome.source, f"verify-work {work.number}", since)


def gaps_command(work: PhaseWork) -> str:
    if has_only_gap_plans_left(work):
        return f"execute-phase {work.number} --gaps-only"
    return f"plan-phase {work.number} --gaps"


def _pause(worklist: Worklist, pause: Pause | None) -> Iterator[Attention]:
    if pause:
        message = ": ".join(filter(None, ("Work is paused", pause.note)))
        yield item("paused", _at_hand(worklist), message, pause.evidence, "resume-work", pause.since())


def _blockers_in_state(facts: Facts, worklist: Worklist) -> Iterator[Attention]:
    position = facts.plan.position
    for blocker in position.blockers:
        yield item("blocker", None, blocker.value, blocker.source, "debug")
    if position.status and says_trouble(facts.plan):
        # GSD's own routing stops at `error` and `failed`, and sends the user to its health check.
        command = "debug" if starts_with_any(position.status.value, ("blocked",)) else "health"
        message = f"STATE.md's status is: {quote(position.status.value)}"
        yield item("blocker", _at_hand(worklist), message, position.status.source, command)
    finished = set(worklist.finished)
    unfinished = {phase_key(work.number): work for work in worklist.phases if work not in finished}
    for row in position.needs_human:
        if work := unfinished.get(phase_key(row.phase)):
            message = _with_first(f"An unattended run gave up on phase {work.number}", [row.remedy or row.state])
            yield item("blocker", work.number, message, row.source, f"autonomous --from {work.number}")


def _stopped_plans(worklist: Worklist) -> Iterator[Attention]:
    for stopped in stopped_plans(worklist.at_hand):
        if stopped.status == "blocked":
            message = f"Plan {stopped.plan} is blocked, and its summary says why"
        else:
            message = f"Plan {stopped.plan} has halted, and no other plan can run until you decide how to go on"
        yield item("blocker", _at_hand(worklist), message, stopped.source, "debug")


def _blocking_actions(worklist: Worklist, pause: Pause | None) -> Iterator[Attention]:
    """Only a person can do these, so they have no command."""
    for handoff in pause.handoffs if pause else ():
        for action in handoff.blocking_actions:
            yield item("blocker", _at_hand(worklist), action, Source(handoff.file), None, handoff.written)


def _reports_at_hand(worklist: Worklist, stage: Stage) -> list[Attention]:
    work = worklist.at_hand
    return about_reports(work, stage) if work and work.stage() == stage else []


def _audit_gaps(facts: Facts, worklist: Worklist) -> Iterator[Attention]:
    audit = steps.audit_before_closing(facts, worklist)
    if audit and audit.found_gaps():
        yield _about_audit(audit, last=worklist.finished[-1])


def _about_audit(audit: Audit, *, last: PhaseWork) -> Attention:
    report = audit.report
    message = _with_first(f"The audit of {audit.version} found gaps", report.titles("gaps"))
    command = f'phase --insert {last.number} "Close the gaps of the audit"'
    if _was_checked_after(last, report.written()):
        message, command = f"{message}. Phase {last.number} has run since, so audit it again", "audit-milestone"
    return item("gaps", None, message, Source(audit.file, report.line), command, report.written())


def _was_checked_after(work: PhaseWork, moment: Moment | None) -> bool:
    if work.folder is None or moment is None:
        return False
    times = (outcome.report.written() for outcome in work.folder.outcomes)
    return any(time and moment.is_before(time) for time in times)


def _state_awaits(facts: Facts, worklist: Worklist) -> list[Attention]:
    """STATE.md's status or `stopped_at` says that it awaits a person."""
    fields = [field for field in fields_that_await_a_person(facts.plan) if _still_waits(field, facts, worklist)]
    phase, command = _where_state_waits(facts, worklist)
    return [item("human-check", phase, quote(field.value), field.source, command) for field in fields[:1]]


def _where_state_waits(facts: Facts, worklist: Worklist) -> tuple[str | None, str | None]:
    """The phase, and its command. Executing it again takes up a checkpoint, and verifying it takes up a UAT."""
    work = worklist.at_hand
    if work and (choice := steps.for_phase(work)).action in ("execute", "verify"):
        return work.number, choice.command(work.number)
    for finished in worklist.finished:
        if facts.is_current(finished.number):
            return finished.number, f"verify-work {finished.number}"
    return _at_hand(worklist), None


def _still_waits(field: Field, facts: Facts, worklist: Worklist) -> bool:
    """A blocked status has its own item. A checkpoint is over once its plan has run, or work has gone on."""
    is_status = field == facts.plan.position.status
    if is_status and says_trouble(facts.plan):
        return False
    if not is_status and stopped_in_a_phase_that_work_has_passed(field.value, worklist):
        return False
    is_about_the_close = is_status and facts.says_milestone_complete
    if _is_all_archived(facts, worklist) and not is_about_the_close:
        return False
    return not stopped_in_a_plan_that_has_run(field.value, worklist)


def _is_all_archived(facts: Facts, worklist: Worklist) -> bool:
    return worklist.at_hand is None and facts.milestones.is_archived(facts.milestones.current)


def _debug_sessions(facts: Facts) -> Iterator[Attention]:
    last_active = facts.plan.position.last_active()
    for session in open_sessions(facts.files):
        if session.awaits_person() and not _is_older(session.updated(), than=last_active):
            yield session.as_item("human-check")


def _is_older(moment: Moment | None, *, than: Moment | None) -> bool:
    """What gives no time cannot show that it is as new as STATE.md."""
    return than is not None and (moment is None or moment.is_before(than))


def _at_hand(worklist: Worklist) -> str | None:
    return worklist.at_hand.number if worklist.at_hand else None


def _with_first(message: str, wanted: Sequence[str]) -> str:
    first, *more = [text for text in wanted if text] or [""]
    if not first:
        return message
    return f"{message}: {quote(first)}" + (f" (and {len(more)} more)" if more else "")
