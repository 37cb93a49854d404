"""What waits for a person, most pressing first."""

from collections.abc import Iterator

from msd_publisher.advice.at_hand import Headway
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Item, ItemKind
from msd_publisher.advice.pauses import Pause
from msd_publisher.advice.phase_work import PhaseWork
from msd_publisher.advice.steps import blocked_summary
from msd_publisher.plan.model import Source


def attention(facts: Facts, headway: Headway, pause: Pause | None) -> tuple[Item, ...]:
    return (
        *_paused(headway, pause),
        *_blockers(facts, headway, pause),
        *_reports(headway),
        *_left_behind(headway),
    )


def _paused(headway: Headway, pause: Pause | None) -> Iterator[Item]:
    if pause:
        message = ": ".join(filter(None, ("Work is paused", pause.note)))
        yield _item("paused", headway.at_hand, message, pause.evidence)


def _blockers(facts: Facts, headway: Headway, pause: Pause | None) -> Iterator[Item]:
    for blocker in facts.plan.position.blockers:
        yield _item("blocker", None, blocker.value, blocker.source)
    if summary := blocked_summary(headway):
        message = f"{summary.file.rpartition('/')[2]} says that its plan is blocked"
        yield _item("blocker", headway.at_hand, message, Source(summary.file, summary.line))
    for handoff in pause.handoffs if pause else ():
        for action in handoff.blocking_actions:
            yield _item("blocker", headway.at_hand, action, Source(handoff.file))


def _reports(headway: Headway) -> Iterator[Item]:
    for work in headway.phases:
        if work.is_at("gaps_found"):
            yield _item("gaps", work, f"Phase {work.number} has gaps to close", work.in_folder()[0])
    for work in headway.phases:
        if work.is_at("human_check"):
            yield _item("human-check", work, f"Phase {work.number} waits for your check", work.in_folder()[0])


def _left_behind(headway: Headway) -> Iterator[Item]:
    for work in headway.left_behind:
        evidence = work.in_roadmap() or work.in_folder()
        yield _item("left-behind", work, f"Phase {work.number} is unfinished, and work has moved past it", evidence[0])


def _item(kind: ItemKind, work: PhaseWork | None, message: str, evidence: Source) -> Item:
    phase = work.number if work else None
    return Item(kind=kind, phase=phase, message=message, file=evidence.file, line=evidence.line)
