"""What the advice comes to. One decision fills all of it, so no two views can disagree."""

from dataclasses import dataclass
from typing import Literal

from msd_publisher.plan.folders.stages import Stage as Stage
from msd_publisher.plan.model import Source

StepAction = Literal["start", "resume", "unblock", "open", "close", "discuss", "plan", "execute", "verify", "fix"]
AttentionKind = Literal["agent", "paused", "blocker", "gaps", "human-check", "loop"]  # most pressing first
OpenKind = Literal["gaps", "human-check", "left-behind", "debug", "quick-task", "todo", "deferred-item"]
ItemKind = Literal[AttentionKind, OpenKind]


@dataclass(frozen=True)
class Tree:
    """What git says. Outside git, and when git gives no answer, both are false."""

    dirty: bool = False
    unpushed: bool = False


@dataclass(frozen=True)
class Step:
    action: StepAction
    phase: str | None  # the phase at hand, as the roadmap spells it
    command: str  # to be typed as it is: `/gsd-execute-phase 4`
    why: str  # a sentence for people
    evidence: tuple[Source, ...] = ()  # the deciding one first


@dataclass(frozen=True)
class Item:
    """Something that waits for a person, or is still open."""

    kind: ItemKind
    phase: str | None
    message: str
    file: str | None  # from the planning root, with `/`
    line: int | None
    command: str | None = None  # what to type to deal with it
    since: str | None = None  # ISO 8601, by the file's own word


@dataclass(frozen=True)
class Concern:
    """A bullet under `### Blockers/Concerns`. It never blocks."""

    message: str
    file: str
    line: int | None


@dataclass(frozen=True)
class Progress:
    """The current milestone's phases, without the deferred ones."""

    done: int
    total: int


_NO_PROGRESS = Progress(done=0, total=0)


@dataclass(frozen=True)
class PhaseProgress:
    stage: Stage | None
    plans_done: int | None
    plans_total: int | None


@dataclass(frozen=True)
class Action:
    command: str
    label: str


@dataclass(frozen=True)
class Verdict:
    """The step in the host's words, for `next`."""

    situation: str
    reason: str
    actions: tuple[Action, ...]  # the recommended one first
    because: str  # the signal that decided, as a clause for people
    source: Source | None = None


@dataclass(frozen=True)
class Checkpoint:
    """A plan with `autonomous: false`."""

    plan: str  # `04-02`
    file: str


@dataclass(frozen=True)
class Advice:
    step: Step
    verdict: Verdict
    alternatives: tuple[Action, ...] = ()  # what else GSD offers here, as it is to be typed
    attention: tuple[Item, ...] = ()  # most pressing first
    concerns: tuple[Concern, ...] = ()
    progress: Progress = _NO_PROGRESS
    stage: Stage | None = None  # of the phase at hand
    at_hand: int | None = None  # its index in the plan's phases; None too for a folder that the roadmap lacks
    checkpoint: Checkpoint | None = None  # its plan that will stop for a person, if that is running or next to run
    last_activity: str | None = None  # ISO 8601: a date, or a time in UTC with `Z`
