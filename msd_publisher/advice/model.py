"""What the advice comes to. One decision fills all of it, so no two views can disagree."""

from typing import Literal, NamedTuple

from msd_publisher.plan.stages import Stage as Stage

StepAction = Literal["start", "resume", "unblock", "open", "close", "discuss", "plan", "execute", "verify", "fix"]
AttentionKind = Literal["paused", "blocker", "gaps", "human-check", "loop", "left-behind"]  # most pressing first


class Tree(NamedTuple):
    """What git says. Outside git, and when git gives no answer, both are false."""

    dirty: bool = False
    unpushed: bool = False


class Evidence(NamedTuple):
    """A file or folder that had a say."""

    file: str  # from the planning root, with `/`
    line: int | None = None


class Step(NamedTuple):
    action: StepAction
    phase: str | None  # the phase at hand, as the roadmap spells it
    command: str  # to be typed as it is: `/gsd-execute-phase 4`
    why: str  # a sentence for people
    evidence: tuple[Evidence, ...] = ()  # the deciding one first


class Attention(NamedTuple):
    """Something that waits for a person."""

    kind: AttentionKind
    phase: str | None
    message: str
    file: str | None  # from the planning root, with `/`
    line: int | None


class Concern(NamedTuple):
    """A bullet under `### Blockers/Concerns`. It never blocks."""

    message: str
    file: str
    line: int


class Progress(NamedTuple):
    """The current milestone's phases, without the deferred ones."""

    done: int
    total: int


class Action(NamedTuple):
    command: str
    label: str


class Verdict(NamedTuple):
    """The step in the host's words, for `next`."""

    situation: str
    reason: str
    actions: tuple[Action, ...]  # the recommended one first
    because: str  # the signal that decided, as a clause for people
    source: Evidence | None = None


class Advice(NamedTuple):
    step: Step
    verdict: Verdict
    attention: tuple[Attention, ...] = ()  # most pressing first
    concerns: tuple[Concern, ...] = ()
    progress: Progress = Progress(done=0, total=0)
    stage: Stage | None = None  # of the phase at hand
    at_hand: int | None = None  # its index in the plan's phases; None too for a folder that the roadmap lacks
    last_activity: str | None = None  # ISO 8601: a date, or a time in UTC with `Z`
