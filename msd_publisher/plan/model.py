"""The facts of a plan. Each keeps the line that it came from."""

from typing import Literal, NamedTuple

ROADMAP = "ROADMAP.md"
STATE = "STATE.md"

Status = Literal["complete", "in_progress", "pending"]


class Source(NamedTuple):
    file: str  # ROADMAP or STATE
    line: int  # from 1


class Field(NamedTuple):
    value: str
    source: Source


class Phase(NamedTuple):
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

    def plans_due(self) -> int:
        """How many plans its folder must come to hold. A complete phase owes none."""
        if self.status == "complete":
            return 0
        return self.plans_total or 0


class Milestone(NamedTuple):
    version: str
    name: str | None
    source: Source
    name_source: Source | None
    shipped: bool = False  # The roadmap has closed it somewhere.


class Position(NamedTuple):
    """What STATE.md says about where the work stands."""

    status: Field | None = None
    paused_at: Field | None = None
    last_activity: Field | None = None
    current_phase: Field | None = None  # an id, as STATE.md spells it
    current_plan: Field | None = None  # for people: "2 of 3"
    total_phases: Field | None = None
    phase_out_of: Field | None = None  # the 5 of `Phase: 2 of 5`
    percent: Field | None = None
    blockers: tuple[Field, ...] = ()
    is_msd: bool = False  # It has `msd_state_version`.
    last_updated: Field | None = None
    concerns: tuple[Field, ...] = ()  # These never block.


class Finding(NamedTuple):
    """Something unclear in a document: what it is, how we read it, and how to settle it."""

    code: str
    file: str
    line: int | None
    message: str
    assumed: str
    fix: str


class Plan(NamedTuple):
    has_roadmap: bool
    milestone: Milestone | None
    milestones: tuple[Milestone, ...]  # every one that the roadmap names, in its order
    phases: tuple[Phase, ...]
    current: int | None  # the index of STATE.md's current phase
    position: Position
    findings: tuple[Finding, ...]
