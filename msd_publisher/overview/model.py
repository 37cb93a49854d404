"""The answer about one plan, as frozen dataclasses. The fields are the JSON's keys, in its order.

Programs construct the public ones, so a new field needs a default.
"""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

from msd_publisher.advice.model import ItemKind, Stage, StepAction
from msd_publisher.plan.detail.model import OtherFolder, PhaseDocument, PlanDetail, Requirement


@dataclass(frozen=True, kw_only=True)
class Step:
    action: StepAction
    phase: str | None
    command: str
    why: str


@dataclass(frozen=True, kw_only=True)
class Attention:
    """An item of `attention` or of `open_items`."""

    kind: ItemKind
    phase: str | None
    message: str
    file: str | None
    line: int | None
    command: str | None = None


@dataclass(frozen=True, kw_only=True)
class Agent:
    agent: str
    session: str
    state: str  # working, asking or stopped
    since: str


@dataclass(frozen=True, kw_only=True)
class Concern:
    message: str
    file: str
    line: int | None


@dataclass(frozen=True, kw_only=True)
class Fault:
    message: str
    remedy: str


@dataclass(frozen=True, kw_only=True)
class SavedFault(Fault):
    at: str


@dataclass(frozen=True, kw_only=True)
class Count:
    done: int = 0
    total: int = 0


@dataclass(frozen=True, kw_only=True)
class KnownMilestone:
    version: str
    name: str | None


@dataclass(frozen=True, kw_only=True)
class PhaseDetail:
    number: str
    name: str | None
    status: Literal["complete", "in_progress", "pending"]
    deferred: bool
    milestone: str | None
    plans_done: int | None = None
    plans_total: int | None = None
    current: bool = False
    at_hand: bool = False
    stage: Stage | None = None
    # These are read only on request.
    goal: str | None = None
    depends_on: tuple[str, ...] | None = None
    folder: str | None = None
    documents: tuple[PhaseDocument, ...] | None = None
    plans: tuple[PlanDetail, ...] | None = None


@dataclass(frozen=True, kw_only=True)
class StatedPosition:
    phase: str | None = None
    plan: str | None = None
    status: str | None = None
    paused_at: str | None = None
    last_activity: str | None = None


@dataclass(frozen=True, kw_only=True)
class ActiveLoop:
    slug: str
    skill: str | None
    status: str
    phase: str
    tier: str | None
    goal: str | None
    updated_at: str | None
    next: str
    path: str
    version: int


@dataclass(frozen=True, kw_only=True)
class Alternative:
    command: str
    label: str


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    situation: str
    command: str
    label: str
    reason: str
    alternatives: tuple[Alternative, ...]


@dataclass(frozen=True, kw_only=True)
class DiagnosticDetail:
    code: str
    file: str
    line: int | None
    message: str
    assumed: str
    fix: str


@dataclass(frozen=True, kw_only=True)
class StateFile:
    path: str
    fresh: bool
    stale_because: str | None
    remedy: str | None  # for a stale file
    tracked: bool
    last_failure: SavedFault | None


@dataclass(frozen=True, kw_only=True)
class Overview:
    """The defaults are what is known of a plan that cannot be read."""

    project: str
    path: str
    root: str
    sub_project: str | None
    workstream: str | None
    repository: str | None = None  # the main work tree, for a linked one too
    work_tree: str | None = None
    branch: str | None
    error: Fault | None = None
    step: Step | None = None
    attention: tuple[Attention, ...] = ()
    waiting_since: str | None = None  # of the latest need that is no agent's
    open_items: tuple[Attention, ...] = ()
    agents: tuple[Agent, ...] = ()  # First come those that wait, in the order of their items in `attention`.
    concerns: tuple[Concern, ...] = ()
    milestone: str | None = None
    current_milestone: KnownMilestone | None = None  # the parts of `milestone`
    milestone_progress: Count = Count()
    last_activity: str | None = None
    milestones: tuple[KnownMilestone, ...] = ()
    progress: Count = Count()
    phases: tuple[PhaseDetail, ...] = ()
    other_folders: tuple[OtherFolder, ...] | None = None  # read only on request
    requirements: tuple[Requirement, ...] | None = None  # read only on request
    position: StatedPosition = StatedPosition()
    blockers: tuple[str, ...] = ()
    loops: tuple[ActiveLoop, ...] = ()
    next: Recommendation | None = None
    diagnostics: tuple[DiagnosticDetail, ...] = ()
    file: StateFile | None = None
    workstreams: "tuple[Overview, ...]" = ()

    def to_dict(self) -> dict[str, Any]:
        """What `msd-state --json` prints."""
        return as_json(self)


def as_json(record: Any) -> dict[str, Any]:
    """Any of these dataclasses, as JSON values."""
    return dataclasses.asdict(record, dict_factory=_with_lists)


def _with_lists(members: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in members}
