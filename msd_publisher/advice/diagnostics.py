"""Where the folders show that the roadmap is out of date."""

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.phase_work import PhaseWork, is_given_up, listed
from msd_publisher.plan.model import ROADMAP, Finding

_MOST = 50  # Contract 1.1 carries them, and the file must stay small.


def table_behind_folders(facts: Facts) -> list[Finding]:
    behind = [work for work in listed(facts) if _is_behind(facts, work)]
    return [_finding(work) for work in behind[:_MOST]]


def _is_behind(facts: Facts, work: PhaseWork) -> bool:
    # The host verifies its current phase first, and ticks the row a moment later.
    if work.is_ticked() or is_given_up(facts, work) or facts.is_current(work.number):
        return False
    return work.is_at("verified")


def _finding(work: PhaseWork) -> Finding:
    return Finding(
        code="table-behind-folder",
        file=ROADMAP,
        line=work.in_roadmap()[0].line,
        message=f"phase {work.number} is not marked complete, but {work.in_folder()[0].file} has verified it",
        assumed="It is finished for the next step. Its published status stays the roadmap's.",
        fix="Mark it complete in the roadmap.",
    )
