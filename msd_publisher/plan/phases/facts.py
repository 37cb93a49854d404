"""What holds for a phase, given all its mentions. The strongest mention that says a thing decides it."""

from msd_publisher.plan.milestones.outline import Outline
from msd_publisher.plan.model import ROADMAP, Phase, Source, Status
from msd_publisher.plan.phases.counts import PlanCount
from msd_publisher.plan.phases.mention import PhaseMention
from msd_publisher.plan.phases.merging import MergedPhase
from msd_publisher.plan.statuses import Condition

_STATUSES: dict[Condition | None, Status] = {"complete": "complete", "in_progress": "in_progress"}
_BEFORE_DESCRIPTION = (" - ", " -- ", " — ", " – ")


def to_phase(merged: MergedPhase, outline: Outline) -> Phase:
    lead = merged.lead
    naming = _naming(merged)
    deciding = merged.deciding()
    condition = deciding and deciding.condition
    plans = _plans(merged)
    return Phase(
        number=lead.number,
        name=naming and naming.name,
        status=_STATUSES.get(condition, "pending"),
        deferred=condition == "deferred",
        milestone=_milestone(merged) or outline.version_of(lead.number),
        plans_done=plans and plans.done,
        plans_total=plans and plans.total,
        source=Source(ROADMAP, lead.line),
        name_source=naming and Source(ROADMAP, naming.line),
        status_source=deciding and Source(ROADMAP, deciding.condition_line or deciding.line),
    )


def _naming(merged: MergedPhase) -> PhaseMention | None:
    heading = merged.mentions.get("heading")
    for mention in merged.mentions.values():
        if mention.form == "item" and heading and _adds_a_description(mention, heading):
            return heading
        if mention.name:
            return mention
    return None


def _adds_a_description(item: PhaseMention, heading: PhaseMention) -> bool:
    """In `Phase 1: Name - what it does`, only the heading shows where the name ends."""
    if not (item.name and heading.name and item.name.startswith(heading.name)):
        return False
    return item.name.startswith(_BEFORE_DESCRIPTION, len(heading.name))


def _plans(merged: MergedPhase) -> PlanCount | None:
    for mention in merged.mentions.values():
        if mention.plans:
            return mention.plans
    return None


def _milestone(merged: MergedPhase) -> str | None:
    for mention in merged.mentions.values():
        if mention.milestone:
            return mention.milestone
    return None
