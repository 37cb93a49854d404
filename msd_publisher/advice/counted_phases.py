"""The phases that count now, in the order in which they are worked on.

Those of the current milestone count, but for the deferred ones and those left open in a milestone that has shipped.
When the milestone has no open phase, the open ones after it count. So does work that the roadmap does not list yet,
and STATE.md's phase in any milestone, while it is planned or running.
"""

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.phase_work import PhaseWork, unlisted_after
from msd_publisher.plan.folders.folder_names import fit
from msd_publisher.plan.text.ids import is_zero, phase_order

_DONE_AFTER_AN_ABANDONED_PHASE = 5  # Owners do go back to a phase that is two or three behind.


def phases_that_count(facts: Facts, everything: list[PhaseWork], abandoned: set[PhaseWork]) -> list[PhaseWork]:
    current = facts.milestones.current_phases
    phases = [work for work in everything if work.index in current and not work.is_given_up()]
    if all(work.is_done() or work in abandoned for work in phases):
        phases += _open_after(phases, everything)
    if facts.plan.current is not None and _is_under_way(in_state := everything[facts.plan.current]):
        phases = sorted({*phases, in_state}, key=lambda work: work.index or 0)
    return (_phase_zero(facts) + phases + _past_the_roadmap(facts)) or _named_by_state(facts)


def abandoned_phases(facts: Facts, everything: list[PhaseWork]) -> set[PhaseWork]:
    """Those that are still open, though a later milestone is archived and five phases after them are done."""
    abandoned: set[PhaseWork] = set()
    milestones = facts.milestones
    if milestones.last_archive() is None:
        return abandoned
    done_after = 0
    is_before_an_archive = False
    for work in reversed(everything):
        if work.is_done():
            done_after += 1
            is_before_an_archive |= milestones.is_archived(work.milestone)
        elif done_after >= _DONE_AFTER_AN_ABANDONED_PHASE and not _is_taken_up_again(work):
            later_is_archived = milestones.archive_after(work.milestone) if work.milestone else is_before_an_archive
            if later_is_archived:
                abandoned.add(work)
    return abandoned


def _is_taken_up_again(work: PhaseWork) -> bool:
    return work.index == work.facts.plan.current and work.facts.status_names_a_step()


def _is_under_way(work: PhaseWork) -> bool:
    return not work.is_ticked() and not work.is_given_up() and work.has_plans_to_run()


def _open_after(phases: list[PhaseWork], everything: list[PhaseWork]) -> list[PhaseWork]:
    """People forget to move STATE.md's milestone on."""
    last = max((work.index or 0 for work in phases), default=-1)
    return [work for work in everything[last + 1 :] if not work.is_ticked() and not work.is_given_up()]


def _phase_zero(facts: Facts) -> list[PhaseWork]:
    """Phase 0 is backlog by convention, but counts while STATE.md stands on it.

    It must be listed or have a folder, since `Phase: 0 of 5` is also how people say that none has started.
    """
    current = facts.plan.position.current_phase
    if current is None or not is_zero(current.value):
        return []
    phases = [phase for phase in facts.plan.zero_phases if facts.is_current(phase.number)]
    folders = [folder for folder in facts.unlisted if facts.is_current(folder.number)]
    if not phases:
        return [PhaseWork(facts, folder.number, folder=folder) for folder in folders[:1]]
    # Where numbers start again, each milestone may have its own.
    phase = next((phase for phase in phases if phase.is_in(facts.plan.milestone)), phases[-1])
    folder = max(folders, key=lambda folder: fit(folder.path.rpartition("/")[2], phase), default=None)
    return [] if phase.deferred else [PhaseWork(facts, phase.number, phase=phase, folder=folder)]


def _past_the_roadmap(facts: Facts) -> list[PhaseWork]:
    """Work that was begun before anyone listed it. Once a milestone is over, such folders are its remains."""
    if not facts.plan.has_roadmap or facts.status == "milestone_over":
        return []
    last = max((phase.number for phase in facts.plan.phases), key=phase_order, default="")
    begun = [work for work in unlisted_after(facts, last) if not _is_remains(work) and work.is_begun()]
    return sorted(begun, key=lambda work: phase_order(work.number))


def _is_remains(work: PhaseWork) -> bool:
    """Whether an archived milestone has left this folder behind, which the roadmap does not list."""
    facts, milestones = work.facts, work.facts.milestones
    if work.milestone:
        is_to_be_closed = milestones.is_current(work.milestone) and not milestones.is_archived(work.milestone)
        is_closed = milestones.is_over(work.milestone) and not is_to_be_closed
        return is_closed and (work.has_summary() or not facts.plan.phases)
    if milestones.last_archive() is None or (facts.is_current(work.number) and work.has_plans_to_run()):
        return False
    if not facts.plan.phases and milestones.is_between_milestones():
        return True
    next_milestone_has_no_phases = not milestones.current_phases and facts.plan.position.current_phase is None
    return work.has_summary() and (milestones.is_archived(milestones.current) or next_milestone_has_no_phases)


def _named_by_state(facts: Facts) -> list[PhaseWork]:
    """Where the roadmap gives no phases, STATE.md may still name one and its step."""
    current = facts.plan.position.current_phase
    if facts.plan.phases or not facts.plan.has_roadmap or current is None or not facts.status_names_a_step():
        return []
    return [PhaseWork(facts, current.value)]
