"""The one decision behind the step, `next`, the two lists and every view."""

from collections.abc import Callable

from msd_publisher.advice import plans_due, routes, steps
from msd_publisher.advice.attention import attention
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Attention, Checkpoint, Concern, Count, Recommendation, Stage, Step, Tree
from msd_publisher.advice.pauses import current_pause
from msd_publisher.advice.phase_work import PhaseWork
from msd_publisher.advice.spelling import Spelling
from msd_publisher.advice.steps import Choice
from msd_publisher.advice.worklist import make_worklist


class Advice:
    """`tree` is called only when git's answer matters. `step` and `next` are None where no command can be spelled."""

    def __init__(self, facts: Facts, spelling: Spelling, tree: Callable[[], Tree]) -> None:
        self._facts = facts
        self._spelling = spelling
        self.worklist = make_worklist(facts)
        pause = current_pause(facts, self.worklist)
        self._choice = steps.choose(facts, self.worklist, pause, tree)
        self.attention = spelling.of_items(attention(facts, self.worklist, pause))  # most pressing first
        self.step: Step | None = None
        self.next: Recommendation | None = None
        if spelling.is_possible():
            self.step = _step(self._choice, self.worklist.at_hand, spelling)
            blanks = routes.blanks(facts.plan, self.step.phase)
            self.next = routes.recommendation(self.step, self._choice.situation, blanks, spelling)

    @property
    def situation(self) -> str:
        return self._choice.situation

    @property
    def stage(self) -> Stage | None:
        """Of the phase at hand."""
        work = self.worklist.at_hand
        return work.stage() if work else None

    @property
    def at_hand(self) -> int | None:
        """That phase's index in the plan's phases. None too for a folder that the roadmap lacks."""
        work = self.worklist.at_hand
        return work.index if work else None

    @property
    def checkpoint(self) -> Checkpoint | None:
        """Its plan that will stop for a person, if that is running or next to run."""
        work = self.worklist.at_hand
        return plans_due.checkpoint_at_hand(work) if work and self._choice.action == "execute" else None

    @property
    def progress(self) -> Count:
        if self._choice.action == "open" and steps.state_names_a_later_milestone(self._facts, self.worklist):
            return Count()
        return Count(done=len(self.worklist.finished), total=len(self.worklist.phases))

    @property
    def done_by_phase(self) -> dict[int, bool]:
        """For the index of each phase that `progress` counts, whether it counts as done."""
        finished = {work.index for work in self.worklist.finished}
        counted = self.worklist.phases if self.progress.total else []
        return {work.index: work.index in finished for work in counted if work.index is not None}

    @property
    def concerns(self) -> tuple[Concern, ...]:
        bullets = self._facts.plan.position.concerns
        return tuple(Concern(message=each.value, file=each.source.file, line=each.source.line) for each in bullets)

    @property
    def last_activity(self) -> str | None:
        """ISO 8601: a date, or a time in UTC with `Z`."""
        moment = self._facts.plan.position.last_active()
        return moment.iso() if moment else None

    def open_items(self, *, planning: str) -> tuple[Attention, ...]:
        """This reads files that the step does not. `planning` leads from the root to `.planning/`."""
        from msd_publisher.advice.open_items import open_items  # A publish never asks, and need not load it.

        return self._spelling.of_items(open_items(self._facts, self.worklist, self.attention, planning=planning))


def without_project(prefix: str) -> tuple[Step, Recommendation]:
    spelling = Spelling(prefix)
    step = _step(steps.NO_PROJECT, None, spelling)
    return step, routes.recommendation(step, steps.NO_PROJECT.situation, {}, spelling)


def _step(choice: Choice, work: PhaseWork | None, spelling: Spelling) -> Step:
    why = f"{choice.because[0].upper()}{choice.because[1:]}."
    if work and choice.action == "execute" and (checkpoints := plans_due.checkpoints(work)):
        why += f" It will stop for you at a checkpoint in plan {checkpoints[0].plan}."
    phase = work.number if work else None
    command = spelling.of(choice.command(phase))
    return Step(action=choice.action, phase=phase, command=command, why=why, evidence=choice.evidence)
