"""Which of the roadmap's phases STATE.md calls current."""

from collections.abc import Sequence

from msd_publisher.plan.ids import phase_key, version_key
from msd_publisher.plan.model import Field, Milestone, Phase


def current_index(phases: Sequence[Phase], current: Field | None, milestone: Milestone | None) -> int | None:
    """Of a repeated id: the current milestone's, else an unfinished one, else the last."""
    if not current:
        return None
    key = phase_key(current.value)
    same_id = [index for index, phase in enumerate(phases) if phase_key(phase.number) == key]

    def likelihood(index: int) -> tuple[bool, bool, int]:
        return _is_in(phases[index], milestone), phases[index].status != "complete", index

    return max(same_id, key=likelihood, default=None)


def _is_in(phase: Phase, milestone: Milestone | None) -> bool:
    if not (milestone and phase.milestone):
        return False
    return version_key(phase.milestone) == version_key(milestone.version)
