"""Whether a phase is finished. The roadmap, the folder and STATE.md each have a say."""

from typing import NamedTuple

from msd_publisher.advice.course import Leg
from msd_publisher.advice.facts import Facts
from msd_publisher.plan.stages import PhaseFolder

_HABIT = 3  # So many phases in a row without a report show that a project does not verify.


class Surroundings(NamedTuple):
    """How a phase stands to the others."""

    is_furthest_begun: bool
    state_moved_on: bool  # STATE.md's current phase is a later one.


def is_finished(facts: Facts, leg: Leg, around: Surroundings) -> bool:
    if leg.is_ticked():
        return not _was_ticked_early(facts, leg, around)
    if leg.is_at("verified"):
        return True
    if leg.is_at("human_check"):
        return around.state_moved_on
    if leg.has_summary() and leg.is_at("executed"):
        return not around.is_furthest_begun or around.state_moved_on or _never_verifies(facts, leg)
    return False


def _was_ticked_early(facts: Facts, leg: Leg, around: Surroundings) -> bool:
    if not around.is_furthest_begun or _has_shipped(facts, leg):
        return False
    if leg.stage() in ("executing", "gaps_found"):
        return True
    return leg.stage() == "executed" and not around.state_moved_on and _verifies(facts, leg)


def _has_shipped(facts: Facts, leg: Leg) -> bool:
    if facts.said == "milestone_over":
        return True
    return leg.slot in facts.scope.shipped and not facts.status_names_a_step()


def _verifies(facts: Facts, leg: Leg) -> bool:
    """The phase that ran before this one shows it. For the first, `config.json` does."""
    if facts.verifier is False:
        return False
    if earlier := _run_before(facts, leg, most=1):
        return earlier[0].verdict is not None
    return facts.verifier is True


def _never_verifies(facts: Facts, leg: Leg) -> bool:
    if facts.verifier is False:
        return True
    earlier = _run_before(facts, leg, most=_HABIT)
    return len(earlier) == _HABIT and not any(folder.verdict for folder in earlier)


def _run_before(facts: Facts, leg: Leg, *, most: int) -> list[PhaseFolder]:
    """The folders with a summary before this phase, the nearest first."""
    found: list[PhaseFolder] = []
    for slot, folder in reversed(facts.folders.items()):
        if len(found) == most:
            break
        if (leg.slot is None or slot < leg.slot) and folder.has_summary():
            found.append(folder)
    return found
