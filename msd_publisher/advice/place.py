"""Where on the course the work stands: which phases are finished, and which one is at hand."""

from typing import NamedTuple

from msd_publisher.advice.course import Leg, course
from msd_publisher.advice.facts import Facts
from msd_publisher.plan.ids import phase_key


class Place(NamedTuple):
    legs: list[Leg]
    finished: list[Leg]
    at_hand: Leg | None
    left_behind: list[Leg]  # unfinished, and before the one at hand
    folders_are_silent: bool  # No phase is begun, so STATE.md speaks.


def find_place(facts: Facts) -> Place:
    legs = course(facts)
    marks = _Marks(
        furthest_begun=_last([at for at, leg in enumerate(legs) if leg.is_begun()]),
        named_by_state=_named_by_state(facts, legs),
    )
    unfinished = [at for at, leg in enumerate(legs) if not _is_finished(facts, leg, at, marks)]
    silent = marks.furthest_begun < 0 and not _has_begun_elsewhere(facts)
    if not unfinished:
        return Place(legs=legs, finished=legs, at_hand=None, left_behind=[], folders_are_silent=silent)

    if silent:
        at_hand = marks.named_by_state if marks.named_by_state in unfinished else unfinished[0]
    else:
        at_hand = _at_hand(legs, unfinished)
    still_open = set(unfinished)
    return Place(
        legs=legs,
        finished=[leg for at, leg in enumerate(legs) if at not in still_open],
        at_hand=legs[at_hand],
        left_behind=[legs[at] for at in unfinished if at < at_hand],
        folders_are_silent=silent,
    )


class _Marks(NamedTuple):
    """Positions on the course; -1 for none."""

    furthest_begun: int
    named_by_state: int


def _last(positions: list[int]) -> int:
    return max(positions, default=-1)


def _named_by_state(facts: Facts, legs: list[Leg]) -> int:
    current = facts.plan.position.current_phase
    if current is None:
        return -1
    return _last([at for at, leg in enumerate(legs) if phase_key(leg.number) == phase_key(current.value)])


def _has_begun_elsewhere(facts: Facts) -> bool:
    return any(folder.is_begun() for folder in facts.folders.values())


def _is_finished(facts: Facts, leg: Leg, at: int, marks: _Marks) -> bool:
    state_moved_on = marks.named_by_state > at
    if leg.is_ticked():
        return at != marks.furthest_begun or not _was_ticked_early(facts, leg, state_moved_on)
    if leg.is_at("verified"):
        return True
    if leg.is_at("human_check"):
        return state_moved_on
    if leg.has_summary() and leg.is_at("executed"):
        return at < marks.furthest_begun or state_moved_on or facts.verifier_is_off
    return False


def _was_ticked_early(facts: Facts, leg: Leg, state_moved_on: bool) -> bool:
    if leg.stage() in ("executing", "gaps_found"):
        return True
    return leg.stage() == "executed" and not state_moved_on and _project_verifies(facts)


def _project_verifies(facts: Facts) -> bool:
    if facts.verifier_is_off:
        return False
    return any(folder.verdict for folder in reversed(facts.folders.values()))


def _at_hand(legs: list[Leg], unfinished: list[int]) -> int:
    """The first unfinished phase from where work has reached. A begun one goes before one that is not."""
    still_open = set(unfinished)
    reached = _last([at for at, leg in enumerate(legs) if at not in still_open or leg.has_summary()])
    in_turn = [at for at in unfinished if at >= reached] + [at for at in unfinished if at < reached]
    return next((at for at in in_turn if legs[at].is_begun()), in_turn[0])
