"""All that the advice goes by."""

from collections.abc import Callable

from msgspec import Struct

from msd_publisher.advice.milestones import Milestones
from msd_publisher.plan.folders.handoffs import Handoff
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import Plan, PlanFiles
from msd_publisher.plan.status_line import StateStatus
from msd_publisher.plan.text.ids import IdStyle, phase_key

_STEPS = ("planning", "executing", "verifying", "failed")


class Workflow(Struct, frozen=True):
    """From `workflow` in `config.json`."""

    verifier: bool | None = None  # None when it is not set
    skip_discuss: bool = False


class Facts(Struct, frozen=True):
    plan: Plan
    milestones: Milestones
    written_status: StateStatus | None  # what STATE.md's status comes to
    says_milestone_complete: bool  # STATE.md's status, too
    roadmap_is_lost: bool  # It is there, but cannot be read.
    folders: dict[int, PhaseFolder]  # by the phase's index
    unlisted: list[PhaseFolder]  # those whose id the roadmap lacks
    id_style: IdStyle
    workflow: Workflow
    files: PlanFiles  # for what is read only when it matters
    pass_is_stale: Callable[[PhaseFolder], bool]  # This may ask git.
    handoffs: Callable[[PhaseFolder | None], list[Handoff]]  # those of the planning root, and of that folder

    @property
    def status(self) -> StateStatus | None:
        """A step that STATE.md still names for an archived milestone is no step."""
        if self.written_status in _STEPS and self.milestones.is_archived(self.milestones.current):
            return None
        return self.written_status

    def status_names_a_step(self) -> bool:
        return self.status in _STEPS

    def is_current(self, number: str) -> bool:
        """Whether STATE.md has this phase as its current one."""
        current = self.plan.position.current_phase
        return current is not None and phase_key(current.value) == phase_key(number)
