"""Each phase with its folder: its stage, and what only the other phases can show of it."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import PhaseProgress, Stage
from msd_publisher.advice.refusals import Refusal, refusal_of
from msd_publisher.plan.folders.acknowledged import is_acknowledged
from msd_publisher.plan.folders.outcomes import CheckOutcome
from msd_publisher.plan.folders.stages import PhaseFolder, StageAndSource
from msd_publisher.plan.model import ROADMAP, Phase, Source
from msd_publisher.plan.text.ids import is_backlog, is_inserted_under, phase_order


class PhaseWork(Struct, frozen=True, eq=False, dict=True):
    """One phase: what the roadmap says of it, and its folder. Either may be missing."""

    facts: Facts
    number: str
    index: int | None = None  # in the plan's phases
    phase: Phase | None = None
    folder: PhaseFolder | None = None

    def number_and_name(self) -> str:
        """`4 (Night ferry)`."""
        return f"{self.number} ({self.phase.name})" if self.phase and self.phase.name else self.number

    def is_ticked(self) -> bool:
        """Its row says complete. A box will do for a row that was never kept, once the milestone is said to be."""
        if self.phase is None:
            return False
        return self.phase.status == "complete" or (self.phase.has_ticked_box and self.facts.says_milestone_complete)

    def is_in_progress(self) -> bool:
        """By the roadmap's own word, and not merely as STATE.md's current phase."""
        if self.phase is None or self.phase.status_source is None:
            return False
        return self.phase.status == "in_progress" and self.phase.status_source.file == ROADMAP

    def is_begun(self) -> bool:
        return self.folder is not None and self.folder.is_begun()

    def has_a_plan_done(self) -> bool:
        """By the roadmap."""
        return self.phase is not None and (bool(self.phase.plans_done) or self.phase.has_ticked_plan)

    def has_summary(self) -> bool:
        return self.folder is not None and bool(self.folder.summaries)

    def is_given_up(self) -> bool:
        """Deferred, cancelled or superseded; or left open in a milestone that has shipped."""
        if self.phase and self.phase.deferred:
            return True
        return self.has_shipped() and not self.is_ticked() and not self._is_in_running_milestone()

    def has_shipped(self) -> bool:
        return self.index is not None and self.facts.milestones.has_shipped(self.milestone)

    @property
    def milestone(self) -> str | None:
        """Where the roadmap shows one."""
        return self.phase.milestone if self.phase else self.facts.milestones.of_unlisted(self.number)

    def is_done(self) -> bool:
        """By the roadmap or by its reports. The worklist knows more reasons."""
        return self.is_ticked() or self.stage() == "verified"

    def has_plans_to_run(self) -> bool:
        return self.stage() in ("planned", "executing")

    def stage(self) -> Stage | None:
        """None where only the roadmap shows that the phase is begun."""
        if self.stage_and_source:
            return self.stage_and_source.stage
        if self.is_ticked() or self.is_in_progress():
            return None
        return "not_started"

    @cached_property
    def stage_and_source(self) -> StageAndSource | None:
        """Its folder's, but for what only the other phases can show."""
        if self.folder is None:
            return None
        own = self.folder.stage_and_source
        if own.stage == "verified" and self.lacks_verification():
            return StageAndSource("executed", own.source)
        if self.refusal:
            return StageAndSource("executed", self.refusal.source)
        if own.stage == "gaps_found" and (closing := self._inserted_phase_that_closed_gaps()):
            return StageAndSource("executed", closing.stage_and_source.source)
        return own

    @cached_property
    def refusal(self) -> Refusal | None:
        """Why GSD would not complete this verified phase. It matters only until the owner has left the phase."""
        folder = self.folder
        if folder is None or self.is_ticked() or self.is_given_up() or not folder.verdicts:
            return None
        if folder.stage_and_source.stage != "verified" or self._has_been_left():
            return None
        return refusal_of(folder, self.facts.pass_is_stale)

    def open_outcomes(self) -> list[CheckOutcome]:
        """Its gaps and checks that nothing has settled, and that the owner has not acknowledged. The worst first."""
        outcomes = self.folder.open_outcomes if self.folder else []
        if outcomes and self._inserted_phase_that_closed_gaps():
            outcomes = [outcome for outcome in outcomes if outcome.stage != "gaps_found"]
        return [outcome for outcome in outcomes if not is_acknowledged(outcome.report)]

    def lacks_verification(self) -> bool:
        """It has a UAT but no verdict of the verifier, in a project that runs one."""
        if self.folder is None or not self.folder.uats:
            return False
        if self.folder.verifications:
            return not self.folder.verdicts
        if self.facts.workflow.verifier is False:
            return False
        previous = next(self.run_before(), None)
        return bool(previous.verifications if previous else self.facts.workflow.verifier)

    def run_before(self) -> Iterator[PhaseFolder]:
        """The folders with a summary before this phase, the nearest first. They show the project's habits."""
        for index, folder in reversed(self.facts.folders.items()):
            if (self.index is None or index < self.index) and folder.summaries:
                yield folder

    def progress(self) -> PhaseProgress:
        """Plans are counted in the folder when it has any. The roadmap's count is for phases without."""
        done, total = (self.phase.plans_done, self.phase.plans_total) if self.phase else (None, None)
        if folder := self.folder:
            run = sum(folder.summary_of(plan) is not None for plan in folder.plans)
            if run or folder.waiting_plans:
                done, total = run, run + len(folder.waiting_plans)
            elif folder.summaries and not done:
                done, total = len(folder.summaries), max(len(folder.summaries), total or 0)
        return PhaseProgress(stage=self.stage(), plans_done=done, plans_total=total)

    def in_folder(self) -> tuple[Source, ...]:
        """The file that shows the stage."""
        return (self.stage_and_source.source,) if self.stage_and_source else ()

    def in_roadmap(self) -> tuple[Source, ...]:
        return (self.phase.source,) if self.phase else ()

    def _has_been_left(self) -> bool:
        facts = self.facts
        if facts.milestones.is_archived(self.milestone or facts.milestones.current) or facts.status == "milestone_over":
            return True
        state_moved_on = self.index is not None and facts.plan.current is not None and self.index < facts.plan.current
        return state_moved_on or self._later_listed_is_begun() or self._later_unlisted_is_begun()

    def _later_listed_is_begun(self) -> bool:
        """Some roadmaps list the shipped milestones last."""
        if self.index is None:
            return False
        later = (_listed_at(self.facts, index) for index in range(self.index + 1, len(self.facts.plan.phases)))
        return any((work.is_ticked() or work.is_begun()) and not work.has_shipped() for work in later)

    def _later_unlisted_is_begun(self) -> bool:
        later = unlisted_after(self.facts, self.number)
        return any(work.is_begun() and not self.facts.milestones.is_over(work.milestone) for work in later)

    def _inserted_phase_that_closed_gaps(self) -> PhaseFolder | None:
        for folder in (*self.facts.folders.values(), *self.facts.unlisted):
            if is_inserted_under(folder.number, self.number) and _has_closed_gaps(folder):
                return folder
        return None

    def _is_in_running_milestone(self) -> bool:
        """STATE.md is executing an open phase of this phase's milestone, so that cannot be over."""
        plan, current_phases = self.facts.plan, self.facts.milestones.current_phases
        if self.facts.status != "executing" or plan.current is None or plan.phases[plan.current].status == "complete":
            return False
        return plan.current in current_phases and self.index in current_phases


def _has_closed_gaps(folder: PhaseFolder) -> bool:
    return folder.stage_and_source.stage == "verified" and bool(folder.summaries_of_gap_plans())


def listed(facts: Facts) -> list[PhaseWork]:
    """Every phase of the roadmap."""
    return [_listed_at(facts, index) for index in range(len(facts.plan.phases))]


def _listed_at(facts: Facts, index: int) -> PhaseWork:
    phase = facts.plan.phases[index]
    return PhaseWork(facts, phase.number, index=index, phase=phase, folder=facts.folders.get(index))


def published(work: PhaseWork, phase: Phase) -> Phase:
    """Readers take the first phase in progress for the current one, so a summary outweighs a row that says pending.

    Complete stays the roadmap's word alone, so that we never disagree with GSD about what is done.
    """
    if phase.status != "pending" or work.is_given_up() or work.folder is None or not work.folder.summaries:
        return phase
    return replace(phase, status="in_progress", status_source=Source(work.folder.summaries[0].path))


def unlisted_after(facts: Facts, number: str) -> list[PhaseWork]:
    """The folders that the roadmap does not list, and that carry on from this id. The backlog does not."""
    numbered = (folder for folder in facts.unlisted if folder.number[0].isdigit() and not is_backlog(folder.number))
    later = (folder for folder in numbered if phase_order(folder.number) > phase_order(number))
    return [PhaseWork(facts, folder.number, folder=folder) for folder in later]
