"""Which phases are finished, and which one is at hand. The roadmap, the folders and STATE.md each have a say."""

from dataclasses import dataclass

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.phase_work import PhaseWork, phases_that_count
from msd_publisher.plan.stages import PhaseFolder

_NOWHERE = -1  # as a position among the phases

_HABIT = 3  # So many phases in a row without a report show that a project does not verify.


@dataclass(frozen=True)
class Headway:
    """How far the work has come."""

    phases: list[PhaseWork]
    finished: list[PhaseWork]
    at_hand: PhaseWork | None
    left_behind: list[PhaseWork]  # unfinished, and before the one at hand
    folders_are_silent: bool  # No phase is begun, so STATE.md speaks.


def find_headway(facts: Facts) -> Headway:
    phases = phases_that_count(facts)
    furthest_begun = _last([at for at, work in enumerate(phases) if work.is_begun()])
    current = _last([at for at, work in enumerate(phases) if facts.is_current(work.number)])
    finished, unfinished = [], []
    for at, work in enumerate(phases):
        around = Surroundings(is_furthest_begun=at == furthest_begun, state_moved_on=at < current)
        if is_finished(facts, work, around):
            finished.append(work)
        else:
            unfinished.append(at)

    silent = furthest_begun == _NOWHERE and not any(folder.is_begun() for folder in facts.folders.values())
    if not unfinished:
        return Headway(phases=phases, finished=finished, at_hand=None, left_behind=[], folders_are_silent=silent)
    # Of phases that run side by side, STATE.md knows which one is being worked on.
    follows_state = current in unfinished and (silent or phases[current].is_at("executing"))
    at_hand = current if follows_state else _next_in_turn(phases, unfinished)
    return Headway(
        phases=phases,
        finished=finished,
        at_hand=phases[at_hand],
        left_behind=[phases[at] for at in unfinished if at < at_hand],
        folders_are_silent=silent,
    )


def _last(positions: list[int]) -> int:
    return max(positions, default=_NOWHERE)


def _next_in_turn(phases: list[PhaseWork], unfinished: list[int]) -> int:
    """The first unfinished phase from where work has reached. A begun one goes before one that is not."""
    still_open = set(unfinished)
    backwards = reversed(range(len(phases)))
    reached = next((at for at in backwards if at not in still_open or phases[at].has_summary()), _NOWHERE)
    in_turn = [at for at in unfinished if at >= reached] + [at for at in unfinished if at < reached]
    return next((at for at in in_turn if phases[at].is_begun()), in_turn[0])


@dataclass(frozen=True)
class Surroundings:
    """How a phase stands to the others."""

    is_furthest_begun: bool
    state_moved_on: bool  # STATE.md's current phase is a later one.


def is_finished(facts: Facts, work: PhaseWork, around: Surroundings) -> bool:
    if work.is_ticked():
        return not _was_ticked_early(facts, work, around)
    if work.is_at("verified"):
        return True
    if work.is_at("human_check"):
        return around.state_moved_on
    if work.has_summary() and work.is_at("executed"):
        return not around.is_furthest_begun or around.state_moved_on or _never_verifies(facts, work)
    return False


def _was_ticked_early(facts: Facts, work: PhaseWork, around: Surroundings) -> bool:
    if not around.is_furthest_begun or _has_shipped(facts, work):
        return False
    if work.stage() in ("executing", "gaps_found"):
        return True
    return work.stage() == "executed" and not around.state_moved_on and _verifies(facts, work)


def _has_shipped(facts: Facts, work: PhaseWork) -> bool:
    if facts.said == "milestone_over":
        return True
    return work.slot in facts.scope.shipped and not facts.status_names_a_step()


def _verifies(facts: Facts, work: PhaseWork) -> bool:
    """The phase that ran before this one shows it. For the first, `config.json` does."""
    if facts.verifier is False:
        return False
    if earlier := _run_before(facts, work, most=1):
        return earlier[0].verdict is not None
    return facts.verifier is True


def _never_verifies(facts: Facts, work: PhaseWork) -> bool:
    if facts.verifier is False:
        return True
    earlier = _run_before(facts, work, most=_HABIT)
    return len(earlier) == _HABIT and not any(folder.verdict for folder in earlier)


def _run_before(facts: Facts, work: PhaseWork, *, most: int) -> list[PhaseFolder]:
    """The folders with a summary before this phase, the nearest first."""
    found: list[PhaseFolder] = []
    for slot, folder in reversed(facts.folders.items()):
        if len(found) == most:
            break
        if (work.slot is None or slot < work.slot) and folder.has_summary():
            found.append(folder)
    return found
