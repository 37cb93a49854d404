"""Whether work is paused now. Most handoff files are leftovers, and a checkout resets their mtimes.

GSD's pause writes `HANDOFF.json` and `.continue-here.md`. Its resume deletes only the first, and notes in STATE.md
that the session was resumed. Older GSD wrote `.continue-here.md` alone, and people write `paused_at` into STATE.md.
"""

import re
from collections.abc import Set
from datetime import timedelta

from msgspec import Struct

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.worklist import Worklist
from msd_publisher.plan.folders.folder_names import FolderNames
from msd_publisher.plan.folders.handoffs import Handoff
from msd_publisher.plan.model import Source
from msd_publisher.plan.status_line import says_resumed
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import phase_key, phase_order
from msd_publisher.plan.text.moments import Moment, read_moment

# Pausing writes the handoff first and STATE.md a little later.
_GRACE = timedelta(hours=1)
_PLAN = patterns.lazy(r"(?:(?P<phase>\d[\w.]*)-)?(?P<plan>\d{1,3}[a-z]?)(?![\w.]|-\d)", re.I)
_PLAN_IN_PROSE = patterns.lazy(r"(?<![\w.-])(?P<phase>\d{1,3}[\d.]*)-(?P<plan>\d\d)(?!\d|-\d)")
_PHASE_IN_PROSE = patterns.lazy(r"\bphase (?P<phase>\d{1,6}(?:\.\d{1,6})*)", re.I)
_INSIDE_A_PLAN = patterns.lazy(r"\b(?:task|checkpoint|gate)", re.I)


class Pause(Struct, frozen=True):
    evidence: Source
    note: str  # the next action, or where work stopped; may be empty
    handoffs: list[Handoff]  # the current ones

    def since(self) -> Moment | None:
        return max((handoff.written for handoff in self.handoffs if handoff.written), default=None)


def current_pause(facts: Facts, worklist: Worklist) -> Pause | None:
    handoffs = _current_handoffs(facts, worklist)
    if not handoffs and says_resumed(facts.plan):
        return None
    note = next((handoff.next_action for handoff in handoffs if handoff.next_action), "")
    position = facts.plan.position
    if position.paused_at and not stopped_in_a_plan_that_has_run(position.paused_at.value, worklist):
        return Pause(position.paused_at.source, note or position.paused_at.value, handoffs)
    if position.status and facts.status == "paused":
        return Pause(position.status.source, note, handoffs)
    if handoffs:
        return Pause(Source(handoffs[0].file), note, handoffs)
    return None


def stopped_in_a_plan_that_has_run(text: str, worklist: Worklist) -> bool:
    """As `03-02 Task 2` did, once that plan has a summary. `Completed 03-02` stopped after it."""
    plans = list(_PLAN_IN_PROSE.finditer(text))
    if not plans or not _INSIDE_A_PLAN.search(text) or text.lower().startswith("complete"):
        return False
    return all(_has_run(worklist, {phase_key(found["phase"])}, found["plan"]) for found in plans)


def stopped_in_a_phase_that_work_has_passed(text: str, worklist: Worklist) -> bool:
    """It names phases, none of them is at hand, and a later one is begun."""
    named = {
        phase_key(found["phase"]) for pattern in (_PLAN_IN_PROSE, _PHASE_IN_PROSE) for found in pattern.finditer(text)
    }
    last_begun = next((work for work in reversed(worklist.phases) if work.is_begun()), None)
    if not named or last_begun is None or (worklist.at_hand and phase_key(worklist.at_hand.number) in named):
        return False
    return all(phase_order(number) < phase_order(last_begun.number) for number in named)


def _current_handoffs(facts: Facts, worklist: Worklist) -> list[Handoff]:
    found = facts.handoffs(worklist.at_hand.folder if worklist.at_hand else None)
    current = [handoff for handoff in found if _is_current(handoff, facts, worklist)]
    if any(handoff.is_json for handoff in current):
        return current
    if says_resumed(facts.plan):
        return []
    return [note for note in current if not _is_left_from_a_resumed_pause(note, found)]


def _is_left_from_a_resumed_pause(note: Handoff, handoffs: list[Handoff]) -> bool:
    """A resume has deleted the JSON that came with this `.continue-here.md`, or that JSON's pause is over."""
    return note.came_with_json or any(other.is_json and _are_of_one_pause(note, other) for other in handoffs)


def _are_of_one_pause(one: Handoff, other: Handoff) -> bool:
    if one.written is None or other.written is None:
        return False
    first, second = sorted((one.written, other.written))
    return not first.is_before(second, by_more_than=_GRACE)


def _is_current(handoff: Handoff, facts: Facts, worklist: Worklist) -> bool:
    if handoff.is_done or _is_outdated(handoff, facts) or _is_of_an_archived_milestone(handoff, facts, worklist):
        return False
    return not _names_a_finished_phase(handoff, facts, worklist) and not _names_a_plan_that_has_run(
        handoff, facts, worklist
    )


def _is_of_an_archived_milestone(handoff: Handoff, facts: Facts, worklist: Worklist) -> bool:
    """A note that names no milestone and no phase is the current milestone's. A resume would have deleted a JSON."""
    milestones = facts.milestones
    keys = _phase_keys(handoff, facts)
    if handoff.milestone:
        return milestones.is_archived(handoff.milestone)
    if any(phase_key(work.number) in keys for work in worklist.phases):
        return False
    if version := next(filter(None, map(milestones.of_unlisted, keys)), None):
        return milestones.is_archived(version)
    return not handoff.is_json and worklist.at_hand is None and milestones.is_archived(milestones.current)


def _names_a_finished_phase(handoff: Handoff, facts: Facts, worklist: Worklist) -> bool:
    finished = {phase_key(phase.number) for phase in facts.plan.phases if phase.status == "complete"}
    finished -= {phase_key(work.number) for work in worklist.phases}
    finished |= {phase_key(work.number) for work in worklist.finished}
    return bool(_phase_keys(handoff, facts) & finished)


def _names_a_plan_that_has_run(handoff: Handoff, facts: Facts, worklist: Worklist) -> bool:
    if handoff.is_at_task_zero and handoff.plan in ("", "0"):
        return _has_begun_to_run_since(handoff, facts, worklist)
    found = _PLAN.match(handoff.plan)
    if not found:
        return False
    phases = {phase_key(found["phase"])} if found["phase"] else _phase_keys(handoff, facts)
    return _has_run(worklist, phases, found["plan"])


def _has_begun_to_run_since(handoff: Handoff, facts: Facts, worklist: Worklist) -> bool:
    """Task 0 of no plan is a pause before the phase's first plan, unless the summaries are known to be older."""
    folder = worklist.at_hand.folder if worklist.at_hand else None
    if folder is None or phase_key(folder.number) not in _phase_keys(handoff, facts):
        return False
    times = (folder.report(summary).written() for summary in folder.summaries)
    return any(not (time and handoff.written and time.is_before(handoff.written)) for time in times)


def _has_run(worklist: Worklist, phase_keys: Set[str], plan: str) -> bool:
    folders = (work.folder for work in worklist.phases if phase_key(work.number) in phase_keys)
    return any(folder and folder.has_run(phase_key(plan)) for folder in folders)


def _phase_keys(handoff: Handoff, facts: Facts) -> frozenset[str]:
    """Of each id that its phase may stand for."""
    name = FolderNames(facts.plan.phases, facts.id_style).read(handoff.phase)
    return name.keys if name else frozenset()


def _is_outdated(handoff: Handoff, facts: Facts) -> bool:
    position = facts.plan.position
    last_change = position.last_updated or position.last_activity
    updated = read_moment(last_change.value) if last_change else None
    if updated is None or handoff.is_of_one_role:
        return False
    # One that gives no time cannot show that it is as new as STATE.md.
    return handoff.written is None or handoff.written.is_before(updated, by_more_than=_GRACE)
