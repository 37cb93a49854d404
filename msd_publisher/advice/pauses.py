"""Whether work is paused now. Most handoff files are leftovers, and a checkout resets their mtimes."""

from dataclasses import dataclass
from datetime import timedelta

from msd_publisher.advice.at_hand import Headway
from msd_publisher.advice.facts import Facts
from msd_publisher.plan.folder_names import read_folder_name
from msd_publisher.plan.handoffs import Handoff
from msd_publisher.plan.ids import phase_key
from msd_publisher.plan.model import Source
from msd_publisher.plan.moments import read_moment

# Pausing writes the handoff first and STATE.md a little later.
_GRACE = timedelta(hours=1)


@dataclass(frozen=True)
class Pause:
    evidence: Source
    note: str  # the next action, or where work stopped; may be empty
    handoffs: list[Handoff]  # the current ones


def current_pause(facts: Facts, headway: Headway) -> Pause | None:
    found = facts.handoffs(headway.at_hand.folder if headway.at_hand else None)
    handoffs = [handoff for handoff in found if _is_current(handoff, facts, headway)]
    note = next((handoff.next_action for handoff in handoffs if handoff.next_action), "")
    position = facts.plan.position
    if position.paused_at:
        return Pause(position.paused_at.source, note or position.paused_at.value, handoffs)
    if position.status and facts.said == "paused":
        return Pause(position.status.source, note, handoffs)
    if handoffs:
        return Pause(Source(handoffs[0].file), note, handoffs)
    return None


def _is_current(handoff: Handoff, facts: Facts, headway: Headway) -> bool:
    return not (handoff.is_done or _names_a_finished_phase(handoff, facts, headway) or _is_outdated(handoff, facts))


def _names_a_finished_phase(handoff: Handoff, facts: Facts, headway: Headway) -> bool:
    finished = {phase_key(phase.number) for phase in facts.plan.phases if phase.status == "complete"}
    finished -= {phase_key(work.number) for work in headway.phases}
    finished |= {phase_key(work.number) for work in headway.finished}
    names = (read_folder_name(handoff.phase, prefixed_ids=prefixed) for prefixed in (False, True))
    return any(name and name.keys & finished for name in names)


def _is_outdated(handoff: Handoff, facts: Facts) -> bool:
    position = facts.plan.position
    last_change = position.last_updated or position.last_activity
    updated = read_moment(last_change.value) if last_change else None
    if updated is None:
        return False
    # One that gives no time cannot show that it is as new as STATE.md.
    return handoff.written is None or handoff.written.is_before(updated, by_more_than=_GRACE)
