"""Which phases are finished, and which one is at hand. The roadmap, the folders and STATE.md each have a say.

A phase is finished when it is verified, or when the owner has left it behind with only a check or gaps to go.
The roadmap's tick counts too, but roadmaps get ticked early: until work moves on, the folder may say otherwise.
"""

from itertools import islice, takewhile

from msgspec import Struct

from msd_publisher.advice.counted_phases import abandoned_phases, phases_that_count
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.phase_work import PhaseWork, listed
from msd_publisher.plan.status_line import fields_that_await_a_person
from msd_publisher.plan.text.ids import is_inserted_under

_NO_INDEX = -1  # as a position among the phases
_UNVERIFIED_IN_A_ROW = 3  # So many phases in a row without a report show that a project does not verify.


class Worklist(Struct, frozen=True):
    """The phases that count now, in their order: which are finished, and which one is at hand."""

    phases: list[PhaseWork]
    finished: list[PhaseWork]
    at_hand: PhaseWork | None
    left_behind: list[PhaseWork]  # unfinished, and before the one at hand
    nothing_is_begun: bool  # No folder has a phase's files, so STATE.md's status gives the step.


class _Afterwards(Struct, frozen=True):
    """What has happened after a phase."""

    is_furthest_begun: bool
    later_is_begun: bool  # A phase that was inserted under it is not a later one.
    state_moved_on: bool  # STATE.md's current phase comes after it.


def make_worklist(facts: Facts) -> Worklist:
    everything = listed(facts)
    abandoned = abandoned_phases(facts, everything)
    phases = phases_that_count(facts, everything, abandoned)
    begun = [at for at, work in enumerate(phases) if work.is_begun()]
    current = max((at for at, work in enumerate(phases) if facts.is_current(work.number)), default=_NO_INDEX)
    finished, unfinished = [], []
    for at, work in enumerate(phases):
        if _is_finished(work, _after(phases, at, begun=begun, current=current)):
            finished.append(work)
        else:
            unfinished.append(at)

    nothing_is_begun = not begun and not any(folder.is_begun() for folder in facts.folders.values())
    due = [at for at in unfinished if phases[at] not in abandoned]
    at_hand = _at_hand(phases, due, current, nothing_is_begun=nothing_is_begun)
    return Worklist(
        phases=phases,
        finished=finished,
        at_hand=None if at_hand is None else phases[at_hand],
        left_behind=[phases[at] for at in unfinished if at_hand is None or at < at_hand],
        nothing_is_begun=nothing_is_begun,
    )


def _at_hand(phases: list[PhaseWork], due: list[int], current: int, *, nothing_is_begun: bool) -> int | None:
    if not due:
        return None
    in_turn = _next_in_turn(phases, due)
    if current in due and (nothing_is_begun or _goes_first(phases[current], is_later=current > in_turn)):
        return current
    return in_turn


def _after(phases: list[PhaseWork], at: int, *, begun: list[int], current: int) -> _Afterwards:
    begun_after = (phases[other] for other in takewhile(lambda other: other > at, reversed(begun)))
    return _Afterwards(
        is_furthest_begun=begun[-1:] == [at],
        later_is_begun=any(not is_inserted_under(other.number, phases[at].number) for other in begun_after),
        state_moved_on=at < current,
    )


def _next_in_turn(phases: list[PhaseWork], unfinished: list[int]) -> int:
    """The first unfinished phase at or after the last one that has run; else the first of those that were skipped.

    A phase that is begun goes before any that is not.
    """
    still_open = set(unfinished)
    worked_on = (at for at, work in enumerate(phases) if at not in still_open or work.has_summary())
    # Numbers may start again, so a shipped phase may stand anywhere among the current ones.
    reached = max((at for at in worked_on if at in still_open or not phases[at].has_shipped()), default=_NO_INDEX)
    in_turn = [at for at in unfinished if at >= reached] + [at for at in unfinished if at < reached]
    return next((at for at in in_turn if phases[at].is_begun()), in_turn[0])


def _goes_first(current: PhaseWork, *, is_later: bool) -> bool:
    """STATE.md's phase goes before earlier leftovers. Of phases that run side by side, it knows the one at hand."""
    return current.stage() == "executing" or (is_later and current.is_begun())


def _is_finished(work: PhaseWork, afterwards: _Afterwards) -> bool:
    if work.is_ticked():
        return not _was_ticked_early(work, afterwards)
    if work.refusal:
        return False
    match work.stage():
        case "verified":
            return True
        case "gaps_found":
            return afterwards.later_is_begun
        case "human_check":
            return afterwards.later_is_begun or _state_has_left(work, afterwards)
        case "executed":
            return not afterwards.is_furthest_begun or afterwards.state_moved_on or _never_verifies(work)
    return False


def _was_ticked_early(work: PhaseWork, afterwards: _Afterwards) -> bool:
    if afterwards.later_is_begun or _is_in_finished_milestone(work):
        return False
    match work.stage():
        case "gaps_found":
            return bool(work.open_outcomes())
        case "human_check":
            return bool(work.open_outcomes()) and _check_is_under_way(work)
        case "executing":
            return afterwards.is_furthest_begun
        case "executed":
            return afterwards.is_furthest_begun and not afterwards.state_moved_on and _verifies(work)
    return False


def _state_has_left(work: PhaseWork, afterwards: _Afterwards) -> bool:
    current = work.facts.plan.position.current_phase
    return afterwards.state_moved_on and current is not None and not is_inserted_under(current.value, work.number)


def _check_is_under_way(work: PhaseWork) -> bool:
    """Owners who tick a phase mostly mean to skip its check, unless they are plainly still at it."""
    facts = work.facts
    if not facts.is_current(work.number):
        return False
    is_in_session = any(outcome.report.says("testing") for outcome in work.open_outcomes())
    state_asks = facts.status == "verifying" or bool(fields_that_await_a_person(facts.plan))
    return is_in_session or state_asks or work.lacks_verification()


def _is_in_finished_milestone(work: PhaseWork) -> bool:
    if work.facts.status == "milestone_over" or work.facts.milestones.is_archived(work.milestone):
        return True
    return work.has_shipped() and not work.facts.status_names_a_step()


def _verifies(work: PhaseWork) -> bool:
    """The phase that ran before this one shows it. For the first, `config.json` does."""
    verifier = work.facts.workflow.verifier
    if verifier is False:
        return False
    previous = next(work.run_before(), None)
    return bool(previous.outcomes if previous else verifier)


def _never_verifies(work: PhaseWork) -> bool:
    if work.facts.workflow.verifier is False:
        return True
    earlier = list(islice(work.run_before(), _UNVERIFIED_IN_A_ROW))
    return len(earlier) == _UNVERIFIED_IN_A_ROW and not any(folder.outcomes for folder in earlier)
