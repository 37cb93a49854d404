"""The step to take. The first rule that holds wins."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Stage, StepAction, Tree
from msd_publisher.advice.pauses import Pause
from msd_publisher.advice.phase_work import PhaseWork
from msd_publisher.advice.plans_due import has_only_gap_plans_left, stopped_plans
from msd_publisher.advice.worklist import Worklist
from msd_publisher.plan.folders.outcomes import Audit, latest_audit
from msd_publisher.plan.model import ROADMAP, Source
from msd_publisher.plan.status_line import StateStatus, says_executing
from msd_publisher.plan.text.ids import version_order

COMMANDS: dict[StepAction, str] = {
    "start": "new-project",
    "resume": "resume-work",
    "unblock": "debug",
    "open": "new-milestone",
    "close": "complete-milestone",
    "discuss": "discuss-phase {phase}",
    "plan": "plan-phase {phase}",
    "execute": "execute-phase {phase}",
    "verify": "verify-work {phase}",
    "fix": "plan-phase {phase} --gaps",
    "ship": "ship",
}


class Choice(Struct, frozen=True):
    action: StepAction
    situation: str  # the host's name for it
    because: str  # a clause for people
    evidence: tuple[Source, ...] = ()
    special_command: str | None = None  # in place of the action's usual one

    def command(self, phase: str | None) -> str:
        """Without its prefix."""
        return (self.special_command or COMMANDS[self.action]).format(phase=phase or "").rstrip()


NO_PROJECT = Choice(action="start", situation="no-project", because="there is no plan here yet")

_SHIP = Choice(action="ship", situation="idle-stranded", because="the work tree is clean and commits are not pushed")
_IN_ROADMAP = (Source(ROADMAP),)
_LOST_ROADMAP = Choice(
    action="unblock", situation="unknown", because="the roadmap cannot be read", evidence=_IN_ROADMAP
)
_NO_ROADMAP = Choice(action="discuss", situation="needs-first-phase", because="there is no roadmap yet")
_NO_PHASES = replace(_NO_ROADMAP, because="the roadmap lists no phase to work on", evidence=_IN_ROADMAP)

_SITUATIONS: dict[StepAction, str] = {
    "open": "complete",
    "close": "complete",
    "discuss": "planning",
    "plan": "planning",
    "execute": "executing",
    "verify": "verify-pending",
    "fix": "verify-failed",
}
_BY_STAGE: dict[Stage, tuple[StepAction, str]] = {
    "not_started": ("discuss", "has not been started"),
    "discussed": ("plan", "has been discussed, and has no plans yet"),
    "planned": ("execute", "is planned, and no plan has run yet"),
    "executing": ("execute", "has plans that are not done"),
    "executed": ("verify", "has run all its plans, and is not verified yet"),
    "human_check": ("verify", "waits for a check by a person"),
    "gaps_found": ("fix", "was checked, and gaps were found"),
}
_BY_STATUS_LINE: dict[StateStatus | None, StepAction] = {
    "planning": "plan",
    "executing": "execute",
    "verifying": "verify",
    "failed": "fix",
}


def choose(facts: Facts, worklist: Worklist, pause: Pause | None, tree: Callable[[], Tree]) -> Choice:
    if pause:
        return Choice(action="resume", situation="paused", because="work was paused", evidence=(pause.evidence,))
    if blocked := _when_blocked(facts, worklist):
        return blocked
    if worklist.at_hand is None:
        return _between_phases(facts, worklist)
    choice = _by_status_line(facts, worklist, worklist.at_hand) or for_phase(worklist.at_hand)
    if choice.situation == "planning" and _is_first_of_all(facts, worklist, worklist.at_hand):
        return replace(choice, action="discuss", situation="needs-first-phase")
    return _SHIP if _is_time_to_ship(facts, worklist.at_hand, tree) else choice


def _is_time_to_ship(facts: Facts, work: PhaseWork, tree: Callable[[], Tree]) -> bool:
    """Between two phases: STATE.md names no step, and the next phase has no files."""
    if facts.status is not None or work.stage() not in (None, "not_started"):
        return False
    answer = tree()
    return answer.unpushed and not answer.dirty


def for_phase(work: PhaseWork) -> Choice:
    """By its folder, else by the roadmap."""
    stage = work.stage()
    if stage is None and _may_run_without_files(work):
        return _choice("execute", f"the roadmap has phase {work.number} in progress", work.in_roadmap())
    stage = stage or "not_started"
    action, clause = _BY_STAGE[stage]
    command = None
    if stage == "not_started" and work.facts.workflow.skip_discuss:
        action, clause = "plan", "has not been started, and discussing is switched off"
    elif work.refusal:
        command, clause = work.refusal.command + " {phase}", work.refusal.because
    elif action == "execute" and has_only_gap_plans_left(work):
        command, clause = "execute-phase {phase} --gaps-only", "has plans for its gaps that have not run"
    elif action == "verify" and _is_due_for_the_verifier(work):
        command, clause = "execute-phase {phase}", "has a UAT, but only executing it again gets the verifier's verdict"
    choice = _choice(action, f"phase {work.number} {clause}", work.in_folder() + work.in_roadmap())
    return replace(choice, special_command=command)


def _may_run_without_files(work: PhaseWork) -> bool:
    """People write "in progress" of a phase that has no plans, and of its milestone."""
    return work.has_a_plan_done() or says_executing(work.facts.plan)


def _is_due_for_the_verifier(work: PhaseWork) -> bool:
    """A UAT that is in the middle of its session goes on first, and so does one whose gaps are to be tried again."""
    if work.folder is None or not work.folder.outcomes or not work.lacks_verification():
        return False
    return not any(outcome.stage == "gaps_found" or outcome.report.says("testing") for outcome in work.folder.outcomes)


def state_names_a_later_milestone(facts: Facts, worklist: Worklist) -> bool:
    """Than the one whose phases are finished. The new one has none yet."""
    of_the_work = _milestone_of_the_work(facts, worklist)
    if facts.plan.milestone is None or of_the_work is None:
        return False
    return version_order(facts.plan.milestone.version) > version_order(of_the_work)


def _when_blocked(facts: Facts, worklist: Worklist) -> Choice | None:
    if blockers := facts.plan.position.blockers:
        evidence = tuple(blocker.source for blocker in blockers)
        return Choice(action="unblock", situation="blocked", because="STATE.md lists a blocker", evidence=evidence)
    for stopped in stopped_plans(worklist.at_hand):
        if stopped.stops_the_phase:
            because = f"a plan's summary says that it is {stopped.status}"
            return Choice(action="unblock", situation="verify-failed", because=because, evidence=(stopped.source,))
    return None


def is_milestone_closed(facts: Facts, worklist: Worklist) -> bool:
    return worklist.at_hand is None and _between_phases(facts, worklist).action == "open"


def audit_before_closing(facts: Facts, worklist: Worklist) -> Audit | None:
    """The current milestone's, while no phase is open and it is still to be closed."""
    milestone = facts.plan.milestone
    if milestone is None or worklist.at_hand or not worklist.finished:
        return None
    if _between_phases(facts, worklist).action != "close":
        return None
    return latest_audit(facts.files, milestone.version)


def _between_phases(facts: Facts, worklist: Worklist) -> Choice:
    if closed := _when_milestone_is_closed(facts, worklist):
        return closed
    if worklist.finished:
        last = worklist.finished[-1]
        return _choice("close", "every phase is finished", last.in_roadmap() + last.in_folder())
    if _has_shipped_without_its_archive(facts):
        return _choice("close", f"milestone {facts.milestones.current} has shipped, and is not archived", _IN_ROADMAP)
    if _has_work_behind_it(facts):
        return _choice("open", "the roadmap has no phases for a new milestone", _IN_ROADMAP)
    if facts.roadmap_is_lost:
        return _LOST_ROADMAP
    if not facts.plan.has_roadmap:
        return _NO_ROADMAP
    return _NO_PHASES


def _has_shipped_without_its_archive(facts: Facts) -> bool:
    """In a project that archives its milestones. Closing it would have removed its requirements."""
    milestones = facts.milestones
    is_due = milestones.last_archive() is not None and not milestones.is_between_milestones()
    return is_due and milestones.has_shipped(milestones.current)


def _has_work_behind_it(facts: Facts) -> bool:
    """Closing a milestone folds its phases away, so a roadmap may list none and be far from new."""
    plan = facts.plan
    if any(phase.status == "complete" for phase in plan.phases):
        return True
    if any(milestone.shipped for milestone in plan.milestones):
        return True
    return plan.milestone is not None and facts.status == "complete" and not facts.roadmap_is_lost


def _when_milestone_is_closed(facts: Facts, worklist: Worklist) -> Choice | None:
    milestones = facts.milestones
    version = _milestone_of_the_work(facts, worklist)
    if version and (path := milestones.archive_of(version)):
        return _choice("open", f"milestone {version} is archived", (Source(path),))
    if version and (path := milestones.archive_after(version)):
        return _choice("open", f"a later milestone than {version} is archived", (Source(path),))
    last_archive = milestones.last_archive()
    if last_archive and (_follows_the_archive(facts, worklist) or _has_shipped_without_its_archive(facts)):
        return None
    if last_archive and milestones.is_between_milestones():
        return _choice(
            "open", "the last milestone is archived, and no new one has requirements", (Source(last_archive),)
        )
    if facts.status == "milestone_over":
        return _choice("open", "STATE.md says that the milestone is over", _in_status_line(facts))
    return None


def _follows_the_archive(facts: Facts, worklist: Worklist) -> bool:
    """Whether the finished phases are known to be those of a milestone that is not archived yet."""
    last = worklist.finished[-1] if worklist.finished else None
    if last is None:
        return False
    state_ties_it_to_a_milestone = facts.milestones.current is not None and facts.is_current(last.number)
    return last.milestone is not None or (state_ties_it_to_a_milestone and facts.status != "planning")


def _milestone_of_the_work(facts: Facts, worklist: Worklist) -> str | None:
    """The current one, unless STATE.md has moved on to a milestone that has no phases yet."""
    for work in reversed(worklist.finished):
        if work.milestone:
            return work.milestone
    return facts.milestones.current


def _by_status_line(facts: Facts, worklist: Worklist, work: PhaseWork) -> Choice | None:
    status = facts.plan.position.status
    if status is None or not worklist.nothing_is_begun or facts.status not in _BY_STATUS_LINE:
        return None
    if facts.status == "executing" and not _may_run_without_files(work):
        return None
    because = f'phase {work.number} has no files yet, and the status is "{status.value[:80]}"'
    return _choice(_BY_STATUS_LINE[facts.status], because, (status.source, *work.in_roadmap()))


def _choice(action: StepAction, because: str, evidence: tuple[Source, ...]) -> Choice:
    return Choice(action=action, situation=_SITUATIONS[action], because=because, evidence=evidence)


def _is_first_of_all(facts: Facts, worklist: Worklist, work: PhaseWork) -> bool:
    """As in the host: no phase has started, and STATE.md gives no total."""
    if facts.workflow.skip_discuss:
        return False
    total = facts.plan.position.total_phases
    if work.index != 0 or not worklist.nothing_is_begun or (total and int(total.value)):
        return False
    return not work.is_in_progress() and all(phase.status == "pending" for phase in facts.plan.phases[1:])


def _in_status_line(facts: Facts) -> tuple[Source, ...]:
    status = facts.plan.position.status
    return (status.source,) if status else ()
