"""Where the folders show that the roadmap is out of date."""

from msd_publisher.advice.course import Leg, is_given_up, listed
from msd_publisher.advice.facts import Facts
from msd_publisher.plan.model import ROADMAP, Finding

_MOST = 50  # Contract 1.1 carries them, and the file must stay small.


def table_behind_folders(facts: Facts) -> list[Finding]:
    behind = [leg for leg in listed(facts) if _is_behind(facts, leg)]
    return [_finding(leg) for leg in behind[:_MOST]]


def _is_behind(facts: Facts, leg: Leg) -> bool:
    # The host verifies its current phase first, and ticks the row a moment later.
    if leg.is_ticked() or is_given_up(facts, leg) or facts.is_current(leg.number):
        return False
    return leg.is_at("verified")


def _finding(leg: Leg) -> Finding:
    return Finding(
        code="table-behind-folder",
        file=ROADMAP,
        line=leg.in_roadmap()[0].line,
        message=f"phase {leg.number} is not marked complete, but {leg.in_folder()[0].file} has verified it",
        assumed="It is finished for the next step. Its published status stays the roadmap's.",
        fix="Mark it complete in the roadmap.",
    )
