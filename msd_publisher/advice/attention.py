"""What waits for a person, most pressing first."""

from collections.abc import Iterator

from msd_publisher.advice.course import Leg
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Attention, AttentionKind, Evidence
from msd_publisher.advice.pauses import Pause
from msd_publisher.advice.place import Place
from msd_publisher.advice.steps import blocked_summary


def attention(facts: Facts, place: Place, pause: Pause | None) -> tuple[Attention, ...]:
    return (
        *_paused(place, pause),
        *_blockers(facts, place, pause),
        *_reports(place),
        *_left_behind(place),
    )


def _paused(place: Place, pause: Pause | None) -> Iterator[Attention]:
    if pause:
        message = ": ".join(filter(None, ("Work is paused", pause.note)))
        yield _item("paused", place.at_hand, message, pause.evidence)


def _blockers(facts: Facts, place: Place, pause: Pause | None) -> Iterator[Attention]:
    for blocker in facts.plan.position.blockers:
        yield _item("blocker", None, blocker.value, Evidence(*blocker.source))
    if summary := blocked_summary(place):
        message = f"{summary.file.rpartition('/')[2]} says that its plan is blocked"
        yield _item("blocker", place.at_hand, message, Evidence(summary.file, summary.line))
    for handoff in pause.handoffs if pause else ():
        for action in handoff.blocking_actions:
            yield _item("blocker", place.at_hand, action, Evidence(handoff.file))


def _reports(place: Place) -> Iterator[Attention]:
    for leg in place.legs:
        if leg.is_at("gaps_found"):
            yield _item("gaps", leg, f"Phase {leg.number} has gaps to close", leg.in_folder()[0])
    for leg in place.legs:
        if leg.is_at("human_check"):
            yield _item("human-check", leg, f"Phase {leg.number} waits for your check", leg.in_folder()[0])


def _left_behind(place: Place) -> Iterator[Attention]:
    for leg in place.left_behind:
        evidence = leg.in_roadmap() or leg.in_folder()
        yield _item("left-behind", leg, f"Phase {leg.number} is unfinished, and work has moved past it", evidence[0])


def _item(kind: AttentionKind, leg: Leg | None, message: str, evidence: Evidence) -> Attention:
    phase = leg.number if leg else None
    return Attention(kind=kind, phase=phase, message=message, file=evidence.file, line=evidence.line)
