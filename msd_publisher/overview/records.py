"""An overview as frozen dataclasses, for `msd_publisher.inspect`. The fields are the JSON's keys."""

import dataclasses
import types
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin, get_type_hints

from msd_publisher.advice.model import AttentionKind, Stage, StepAction
from msd_publisher.snapshot.digest import Json


@dataclass(frozen=True, kw_only=True)
class Step:
    action: StepAction
    phase: str | None
    command: str
    why: str


@dataclass(frozen=True, kw_only=True)
class Attention:
    kind: AttentionKind
    phase: str | None
    message: str
    file: str | None
    line: int | None


@dataclass(frozen=True, kw_only=True)
class Concern:
    message: str
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Fault:
    message: str
    remedy: str


@dataclass(frozen=True, kw_only=True)
class SavedFault(Fault):
    at: str


@dataclass(frozen=True, kw_only=True)
class Count:
    done: int
    total: int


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
    plans_done: int | None
    plans_total: int | None
    current: bool
    at_hand: bool
    stage: Stage | None


@dataclass(frozen=True, kw_only=True)
class StatedPosition:
    phase: str | None
    plan: str | None
    status: str | None
    paused_at: str | None
    last_activity: str | None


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
    tracked: bool
    last_failure: SavedFault | None


@dataclass(frozen=True, kw_only=True)
class Overview:
    project: str
    path: str
    root: str
    sub_project: str | None
    workstream: str | None
    branch: str | None
    error: Fault | None
    step: Step | None
    attention: tuple[Attention, ...]
    concerns: tuple[Concern, ...]
    milestone: str | None
    milestone_progress: Count
    last_activity: str | None
    milestones: tuple[KnownMilestone, ...]
    progress: Count
    phases: tuple[PhaseDetail, ...]
    position: StatedPosition
    blockers: tuple[str, ...]
    loops: tuple[ActiveLoop, ...]
    next: Recommendation | None
    diagnostics: tuple[DiagnosticDetail, ...]
    file: StateFile | None
    workstreams: "tuple[Overview, ...]"

    def to_dict(self) -> dict[str, Any]:
        """What `msd-state --json` prints."""
        return dataclasses.asdict(self, dict_factory=_with_lists)


def of(overview: Json) -> Overview:
    made: Overview = _as_declared(Overview, overview)
    return made


def _as_declared(kind: Any, value: Any) -> Any:
    if value is None:
        return None
    if get_origin(kind) is types.UnionType:
        return _as_declared(get_args(kind)[0], value)
    if get_origin(kind) is tuple:
        return tuple(_as_declared(get_args(kind)[0], member) for member in value)
    if isinstance(value, dict):
        return kind(**{name: _as_declared(hint, value[name]) for name, hint in get_type_hints(kind).items()})
    return value


def _with_lists(members: list[tuple[str, Any]]) -> Json:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in members}
