"""The facts of a plan. Each keeps the line that it came from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from msgspec import Struct

from msd_publisher.plan.text.ids import version_key
from msd_publisher.plan.text.moments import Moment, read_moment

ROADMAP = "ROADMAP.md"
STATE = "STATE.md"

Parsed = TypeVar("Parsed")
Status = Literal["complete", "in_progress", "pending"]


class PlanFiles(Protocol):
    """The files of a planning root, by their paths from it, with `/`."""

    def names(self, folder: str) -> list[str]:
        """Sorted. There are none in a folder that is missing, or in a file."""

    def text(self, path: str) -> str | None:
        """None for a file that is missing or cannot be read."""

    def parsed(self, path: str, parse: Callable[[str], Parsed]) -> Parsed | None:
        """What a pure function makes of the file's text. The value may be shared with other looks: never change it."""

    def exists(self, path: str) -> bool: ...


class Source(Struct, frozen=True, gc=False):
    """Where something is said."""

    file: str  # or a folder; from the planning root, with `/`
    line: int | None = None  # from 1


class Field(Struct, frozen=True):
    value: str
    source: Source


class Phase(Struct, frozen=True):
    number: str
    name: str | None
    status: Status
    deferred: bool  # Deferred, cancelled or superseded: pending, but it holds no milestone open.
    milestone: str | None  # a version
    plans_done: int | None
    plans_total: int | None
    source: Source
    name_source: Source | None
    status_source: Source | None  # None when nothing gives a status, so that it is pending
    has_ticked_box: bool = False  # in the checklist, whatever its row says
    has_ticked_plan: bool = False  # among the boxes under its heading
    heading_line: int | None = None  # where its own section of the roadmap starts

    def is_open(self) -> bool:
        return self.status != "complete" and not self.deferred

    def plans_due(self) -> int:
        """How many plans its folder must come to hold. A complete phase owes none."""
        if self.status == "complete":
            return 0
        return self.plans_total or 0

    def is_in(self, milestone: "Milestone | None") -> bool:
        if not (milestone and self.milestone):
            return False
        return version_key(self.milestone) == version_key(milestone.version)


@dataclass(frozen=True)
class MilestoneTitle:
    version: str
    name: str | None

    def __str__(self) -> str:
        """As `state.json` spells it."""
        return f"{self.version} — {self.name}" if self.name else self.version


class Milestone(Struct, frozen=True):
    version: str
    name: str | None
    source: Source
    name_source: Source | None
    shipped: bool = False  # The roadmap has closed it somewhere.
    is_shipped_only_by_link: bool = False  # to a roadmap under `milestones/`
    is_marked_active: bool = False
    phases: range | None = None  # from `Phases 1-4`


class PhaseRow(Struct, frozen=True):
    """A row of a table in STATE.md: `| 2 | needs_human | what to do |`."""

    phase: str
    state: str
    remedy: str
    source: Source


class Position(Struct, frozen=True):
    """What STATE.md says about where the work stands."""

    status: Field | None = None
    paused_at: Field | None = None
    last_activity: Field | None = None
    current_phase: Field | None = None  # an id, as STATE.md spells it
    total_phases: Field | None = None
    phase_out_of: Field | None = None  # the 5 of `Phase: 2 of 5`
    percent: Field | None = None
    blockers: tuple[Field, ...] = ()
    is_msd: bool = False  # It has `msd_state_version`.
    last_updated: Field | None = None
    concerns: tuple[Field, ...] = ()  # These never block.
    stopped_at: Field | None = None
    needs_human: tuple[PhaseRow, ...] = ()  # where an unattended run gave up
    deferred_verification: tuple[PhaseRow, ...] = ()

    def last_active(self) -> Moment | None:
        """The later of its two times."""
        fields = filter(None, (self.last_updated, self.last_activity))
        return max(filter(None, (read_moment(field.value) for field in fields)), default=None)


@dataclass(frozen=True)
class Finding:
    """Something unclear in a document: what it is, how we read it, and how to settle it."""

    code: str
    file: str
    line: int | None
    message: str
    assumed: str
    fix: str


class Plan(Struct, frozen=True):
    has_roadmap: bool
    milestone: Milestone | None
    milestones: tuple[Milestone, ...]  # every one that the roadmap names, in its order
    phases: tuple[Phase, ...]
    current: int | None  # the index of STATE.md's current phase
    position: Position
    findings: tuple[Finding, ...]
    zero_phases: tuple[Phase, ...] = ()  # 0 and 0.x, which are not published
