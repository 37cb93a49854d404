"""Where the folders show that the roadmap is out of date."""

from msd_publisher.advice.course import Leg, is_given_up, listed
from msd_publisher.advice.facts import Facts
from msd_publisher.plan.ids import phase_key
from msd_publisher.plan.model import ROADMAP, Finding, Phase

_MOST = 50  # Contract 1.1 carries them, and the file must stay small.


def table_behind_folders(facts: Facts) -> list[Finding]:
    return [_finding(leg, leg.phase) for leg in listed(facts) if leg.phase and _is_behind(facts, leg, leg.phase)][
        :_MOST
    ]


def _is_behind(facts: Facts, leg: Leg, phase: Phase) -> bool:
    if leg.is_ticked() or is_given_up(facts, leg) or _is_being_completed(facts, phase):
        return False
    return leg.is_at("verified")


def _is_being_completed(facts: Facts, phase: Phase) -> bool:
    """The host verifies its current phase first, and ticks the row a moment later."""
    current = facts.plan.position.current_phase
    return current is not None and phase_key(current.value) == phase_key(phase.number)


def _finding(leg: Leg, phase: Phase) -> Finding:
    return Finding(
        code="table-behind-folder",
        file=ROADMAP,
        line=phase.source.line,
        message=f"phase {phase.number} is not marked complete, but {leg.in_folder()[0].file} has verified it",
        assumed="It is finished for the next step. Its published status stays the roadmap's.",
        fix="Mark it complete in the roadmap.",
    )
