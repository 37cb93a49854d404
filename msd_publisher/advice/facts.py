"""All that the advice goes by."""

from collections.abc import Callable
from functools import cached_property

from msgspec import Struct

from msd_publisher.plan.folders.handoffs import Handoff
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import Plan, PlanFiles
from msd_publisher.plan.roadmap.milestones import Scope
from msd_publisher.plan.status_line import StateStatus
from msd_publisher.plan.text.ids import IdStyle, phase_key, version_key

_ARCHIVED_ROADMAP = "-ROADMAP.md"


class Archive(Struct, frozen=True):
    """What `complete-milestone` leaves behind."""

    roadmaps: dict[str, str]  # the path of each archived roadmap, by its version's key
    has_requirements: bool  # REQUIREMENTS.md is there: closing a milestone removes it.

    def lacks_new_milestone(self) -> bool:
        return bool(self.roadmaps) and not self.has_requirements


class Workflow(Struct, frozen=True):
    """From `workflow` in `config.json`."""

    verifier: bool | None = None  # None when it is not set
    skip_discuss: bool = False


class Facts(Struct, frozen=True, dict=True):
    plan: Plan
    scope: Scope
    status: StateStatus | None  # what STATE.md's status comes to
    says_milestone_complete: bool  # the status line, too
    roadmap_is_lost: bool  # It is there, but cannot be read.
    folders: dict[int, PhaseFolder]  # by the phase's index
    unlisted: list[PhaseFolder]  # those whose id the roadmap lacks
    id_style: IdStyle
    workflow: Workflow
    files: PlanFiles  # for what is read only when it matters
    handoffs: Callable[[PhaseFolder | None], list[Handoff]]  # those of the planning root, and of that folder

    @cached_property
    def archive(self) -> Archive:
        roadmaps = {
            version_key(name.removesuffix(_ARCHIVED_ROADMAP)): f"milestones/{name}"
            for name in self.files.names("milestones")
            if name.endswith(_ARCHIVED_ROADMAP) and name.isprintable()
        }
        return Archive(roadmaps=roadmaps, has_requirements=self.files.exists("REQUIREMENTS.md"))

    def status_names_a_step(self) -> bool:
        return self.status in ("planning", "executing", "verifying", "failed")

    def is_current(self, number: str) -> bool:
        """Whether STATE.md has this phase as its current one."""
        current = self.plan.position.current_phase
        return current is not None and phase_key(current.value) == phase_key(number)
