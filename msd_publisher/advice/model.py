"""What the advice comes to. The frozen dataclasses go into the JSON and the Python API as they are.

Their fields are the JSON's keys, in its order, but for those with `repr=False`, which only our own views use.
"""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from msd_publisher.plan.folders.stages import Stage as Stage
from msd_publisher.plan.model import Source

StepAction = Literal[
    "start", "resume", "unblock", "open", "close", "discuss", "plan", "execute", "verify", "fix", "ship"
]  # fmt: skip
AttentionKind = Literal["agent", "paused", "blocker", "gaps", "human-check", "loop"]  # most pressing first
OpenKind = Literal["gaps", "human-check", "left-behind", "debug", "quick-task", "todo", "deferred-item"]
ItemKind = Literal[AttentionKind, OpenKind]


@dataclass(frozen=True, kw_only=True)
class Step:
    action: StepAction
    phase: str | None  # the phase at hand, as the roadmap spells it
    command: str  # to be typed as it is: `/gsd-execute-phase 4`
    why: str  # a sentence for people
    evidence: tuple[Source, ...] = field(default=(), repr=False, compare=False)  # the deciding one first


@dataclass(frozen=True, kw_only=True)
class Attention:
    """An item of `attention` or of `open_items`."""

    kind: ItemKind
    phase: str | None
    message: str
    file: str | None  # from the planning root, with `/`
    line: int | None
    command: str | None = None  # what to type to deal with it
    since: str | None = field(default=None, repr=False, compare=False)  # ISO 8601, by the file's own word


@dataclass(frozen=True, kw_only=True)
class Concern:
    """A bullet under `### Blockers/Concerns`. It never blocks."""

    message: str
    file: str
    line: int | None


@dataclass(frozen=True, kw_only=True)
class Count:
    """The current milestone's phases, without the deferred ones."""

    done: int = 0
    total: int = 0


@dataclass(frozen=True, kw_only=True)
class Alternative:
    command: str
    label: str


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    """`next`: the step, with GSD's name for the situation, its reason, and what else it offers there."""

    situation: str
    command: str
    label: str
    reason: str
    alternatives: tuple[Alternative, ...]


class Tree(Struct, frozen=True):
    """What git says. Outside git, and when git gives no answer, both are false."""

    dirty: bool = False
    unpushed: bool = False


class PhaseProgress(Struct, frozen=True):
    stage: Stage | None
    plans_done: int | None
    plans_total: int | None


class Checkpoint(Struct, frozen=True):
    """A plan that stops for a person."""

    plan: str  # `04-02`
    file: str
