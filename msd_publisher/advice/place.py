"""Where on the course the work stands: which phases are finished, and which one is at hand."""

from typing import NamedTuple

from msd_publisher.advice.course import Leg, course
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.finishing import Surroundings, is_finished

_NOWHERE = -1  # as a position on the course


class Place(NamedTuple):
    legs: list[Leg]
    finished: list[Leg]
    at_hand: Leg | None
    left_behind: list[Leg]  # unfinished, and before the one at hand
    folders_are_silent: bool  # No phase is begun, so STATE.md speaks.


def find_place(facts: Facts) -> Place:
    legs = course(facts)
    furthest_begun = _last([at for at, leg in enumerate(legs) if leg.is_begun()])
    current = _last([at for at, leg in enumerate(legs) if facts.is_current(leg.number)])
    finished, unfinished = [], []
    for at, leg in enumerate(legs):
        around = Surroundings(is_furthest_begun=at == furthest_begun, state_moved_on=at < current)
        if is_finished(facts, leg, around):
            finished.append(leg)
        else:
            unfinished.append(at)

    silent = furthest_begun == _NOWHERE and not any(folder.is_begun() for folder in facts.folders.values())
    if not unfinished:
        return Place(legs=legs, finished=finished, at_hand=None, left_behind=[], folders_are_silent=silent)
    # Of phases that run side by side, STATE.md knows which one is being worked on.
    follows_state = current in unfinished and (silent or legs[current].is_at("executing"))
    at_hand = current if follows_state else _next_in_turn(legs, unfinished)
    return Place(
        legs=legs,
        finished=finished,
        at_hand=legs[at_hand],
        left_behind=[legs[at] for at in unfinished if at < at_hand],
        folders_are_silent=silent,
    )


def _last(positions: list[int]) -> int:
    return max(positions, default=_NOWHERE)


def _next_in_turn(legs: list[Leg], unfinished: list[int]) -> int:
    """The first unfinished phase from where work has reached. A begun one goes before one that is not."""
    still_open = set(unfinished)
    backwards = reversed(range(len(legs)))
    reached = next((at for at in backwards if at not in still_open or legs[at].has_summary()), _NOWHERE)
    in_turn = [at for at in unfinished if at >= reached] + [at for at in unfinished if at < reached]
    return next((at for at in in_turn if legs[at].is_begun()), in_turn[0])
