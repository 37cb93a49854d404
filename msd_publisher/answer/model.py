"""The overview of one plan, as frozen dataclasses. The fields are the JSON's keys, in its order,
but for those with `repr=False`.

`schemas/overview.schema.json` describes them. Programs construct the public ones, so a new field needs a default.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from msd_publisher.advice.model import Attention, Checkpoint, Concern, Count, Recommendation, Stage, Step
from msd_publisher.plan.detail.model import OtherFolder, PhaseDocument, PlanDetail, Requirement
from msd_publisher.plan.model import Finding, MilestoneTitle
from msd_publisher.sessions.events import Session
from msd_publisher.system import json_files
from msd_publisher.workspace.memory import Failure

_NO_PROGRESS = Count()


@dataclass(frozen=True, kw_only=True)
class Agent:
    agent: str
    session: str
    state: str  # working, asking or stopped
    since: str
    reason: str | None = None  # permission or question; done, interrupted or failed
    folder: str | None = None
    pid: int | None = None
    tty: str | None = None
    pane: str | None = None
    socket: str | None = None
    seen: bool = False
    source: Session | None = field(default=None, repr=False, compare=False)

    @property
    def has_died(self) -> bool:
        return self.source is not None and self.source.has_died

    @property
    def is_asking(self) -> bool:
        return self.state == "asking" and not self.has_died


@dataclass(frozen=True, kw_only=True)
class AgentNeed(Attention):
    """The item of an agent that waits. One that has died has only this, and is not among the `agents`."""

    agent: Agent = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Fault:
    message: str
    remedy: str


@dataclass(frozen=True, kw_only=True)
class PhaseDetail:
    number: str
    name: str | None
    status: Literal["complete", "in_progress", "pending"]
    deferred: bool
    milestone: str | None
    plans_done: int | None = None
    plans_total: int | None = None
    at_hand: bool = False
    stage: Stage | None = None
    counts_as_done: bool | None = field(default=None, repr=False)  # in `milestone_progress`; None outside it

    # These are read only on request.
    goal: str | None = None
    depends_on: tuple[str, ...] | None = None
    folder: str | None = None
    documents: tuple[PhaseDocument, ...] | None = None
    plans: tuple[PlanDetail, ...] | None = None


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
class StateFile:
    path: str
    fresh: bool
    stale_because: str | None
    remedy: str | None  # for a stale file
    tracked: bool
    last_failure: Failure | None


@dataclass(frozen=True, kw_only=True)
class Overview:
    """The defaults are what is known of a plan that cannot be read."""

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
    agents: tuple[Agent, ...] = ()  # First come those that wait.
    concerns: tuple[Concern, ...] = ()
    milestone: str | None = None
    current_milestone: MilestoneTitle | None = None  # the parts of `milestone`
    milestone_progress: Count = _NO_PROGRESS
    last_activity: str | None = None

    milestones: tuple[MilestoneTitle, ...] = ()
    phases: tuple[PhaseDetail, ...] = ()
    other_folders: tuple[OtherFolder, ...] | None = None  # read only on request
    requirements: tuple[Requirement, ...] | None = None  # read only on request
    loops: tuple[ActiveLoop, ...] = ()
    next: Recommendation | None = None
    diagnostics: tuple[Finding, ...] = ()
    file: StateFile | None = None
    workstreams: "tuple[Overview, ...]" = ()

    # With these, sessions are joined to a plan, and plans are listed, without reading one again.
    is_usual_root: bool = field(default=True, repr=False)  # A session that has chosen no workstream stands here.
    is_spelling_set: bool = field(default=False, repr=False)  # by `command_prefix`
    checkpoint: Checkpoint | None = field(default=None, repr=False)
    last_change: str | None = field(default=None, repr=False)  # by git or the files; only for a need that looks idle

    def to_dict(self) -> dict[str, Any]:
        """What `msd-state --json` prints."""
        return json_files.as_object(json_files.parse(json_files.dump(self)))
