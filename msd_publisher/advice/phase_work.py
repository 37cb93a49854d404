"""The phases that count now, in the order in which they are worked on."""

from dataclasses import dataclass

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import PhaseProgress, Stage
from msd_publisher.plan.ids import is_backlog, phase_order
from msd_publisher.plan.model import ROADMAP, Phase, Source
from msd_publisher.plan.stages import PhaseFolder


@dataclass(frozen=True)
class PhaseWork:
    """One phase: what the roadmap says of it, and its folder. Either may be missing."""

    number: str
    slot: int | None  # its index in the plan's phases
    phase: Phase | None
    folder: PhaseFolder | None

    def is_ticked(self) -> bool:
        return self.phase is not None and self.phase.status == "complete"

    def is_in_progress(self) -> bool:
        """By the roadmap's own word, and not merely as STATE.md's current phase."""
        if self.phase is None or self.phase.status_source is None:
            return False
        return self.phase.status == "in_progress" and self.phase.status_source.file == ROADMAP

    def is_begun(self) -> bool:
        return self.folder is not None and self.folder.is_begun()

    def has_summary(self) -> bool:
        return self.folder is not None and self.folder.has_summary()

    def is_at(self, stage: Stage) -> bool:
        return self.folder is not None and self.folder.is_at(stage)

    def stage(self) -> Stage | None:
        if self.folder:
            return self.folder.standing.stage
        if self.is_ticked() or self.is_in_progress():
            return None
        return "not_started"

    def progress(self) -> PhaseProgress:
        if self.phase is None:
            return PhaseProgress(self.stage(), None, None)
        return PhaseProgress(self.stage(), self.phase.plans_done, self.phase.plans_total)

    def in_folder(self) -> tuple[Source, ...]:
        """The file that shows the stage."""
        if self.folder is None:
            return ()
        return (Source(self.folder.standing.file, self.folder.standing.line),)

    def in_roadmap(self) -> tuple[Source, ...]:
        if self.phase is None:
            return ()
        return (self.phase.source,)


def listed(facts: Facts) -> list[PhaseWork]:
    """Every phase of the roadmap."""
    return [
        PhaseWork(number=phase.number, slot=index, phase=phase, folder=facts.folders.get(index))
        for index, phase in enumerate(facts.plan.phases)
    ]


def phases_that_count(facts: Facts) -> list[PhaseWork]:
    everything = listed(facts)
    phases = [work for work in everything if work.slot in facts.scope.current and not is_given_up(facts, work)]
    if not any(map(_is_open, phases)):
        phases += _open_after(facts, phases, everything)
    return (_phase_zero(facts) + phases + _past_the_roadmap(facts)) or _named_by_state(facts)


def is_given_up(facts: Facts, work: PhaseWork) -> bool:
    """Deferred, cancelled or superseded; or left open in a milestone that has shipped."""
    if work.phase and work.phase.deferred:
        return True
    return work.slot in facts.scope.shipped and not work.is_ticked() and not _is_in_running_milestone(facts, work)


def _is_in_running_milestone(facts: Facts, work: PhaseWork) -> bool:
    """STATE.md is executing an open phase of this phase's milestone, so that cannot be over."""
    current = facts.plan.current
    if facts.said != "executing" or current is None or facts.plan.phases[current].status == "complete":
        return False
    return current in facts.scope.current and work.slot in facts.scope.current


def _is_open(work: PhaseWork) -> bool:
    return not work.is_ticked() and not work.is_at("verified")


def _open_after(facts: Facts, phases: list[PhaseWork], everything: list[PhaseWork]) -> list[PhaseWork]:
    """People forget to move STATE.md's milestone on."""
    last = max((work.slot or 0 for work in phases), default=-1)
    later = everything[last + 1 :]
    return [work for work in later if not work.is_ticked() and not is_given_up(facts, work)]


def _phase_zero(facts: Facts) -> list[PhaseWork]:
    """Phase 0 is backlog by convention, but some projects start with it: it has files, and STATE.md is there."""
    folders = (folder for folder in facts.unlisted if phase_order(folder.number)[0] == ("", 0))
    return [_unlisted(folder) for folder in folders if facts.is_current(folder.number) and folder.is_begun()][:1]


def _past_the_roadmap(facts: Facts) -> list[PhaseWork]:
    """Work that was begun before anyone listed it. Once a milestone is over, such folders are its remains."""
    if not facts.plan.has_roadmap or facts.said == "milestone_over":
        return []
    last = max((phase_order(phase.number) for phase in facts.plan.phases), default=())
    folders = [folder for folder in facts.unlisted if _continues(folder.number, last) and folder.is_begun()]
    if folders and not facts.plan.phases and facts.archive().lacks_new_milestone():
        return []
    folders.sort(key=lambda folder: phase_order(folder.number))
    return list(map(_unlisted, folders))


def _continues(number: str, last: tuple[tuple[str, int], ...]) -> bool:
    return number[0].isdigit() and not is_backlog(number) and phase_order(number) > last


def _unlisted(folder: PhaseFolder) -> PhaseWork:
    return PhaseWork(number=folder.number, slot=None, phase=None, folder=folder)


def _named_by_state(facts: Facts) -> list[PhaseWork]:
    """Where the roadmap gives no phases, STATE.md may still name one and its step."""
    current = facts.plan.position.current_phase
    if facts.plan.phases or not facts.plan.has_roadmap or current is None or not facts.status_names_a_step():
        return []
    return [PhaseWork(number=current.value, slot=None, phase=None, folder=None)]
