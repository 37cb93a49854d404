"""A roadmap and STATE.md to the facts of a plan."""

from collections.abc import Sequence
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan import findings
from msd_publisher.plan.model import ROADMAP, STATE, Field, Finding, Milestone, Phase, Plan
from msd_publisher.plan.position import read_position
from msd_publisher.plan.roadmap.catalogue import Catalogue
from msd_publisher.plan.roadmap.current import current_milestone
from msd_publisher.plan.roadmap.merging import MergedPhase, to_phase
from msd_publisher.plan.roadmap.outline import read_outline
from msd_publisher.plan.roadmap.roster import find_phases
from msd_publisher.plan.text.fields import read_fields
from msd_publisher.plan.text.ids import phase_key
from msd_publisher.plan.text.lines import Document, scan

_MOST_FINDINGS = 50  # of each document: contract 1.1 carries them, and the file must stay small


class Roadmap(Struct, frozen=True):
    """All that a roadmap says by itself."""

    document: Document
    milestones: Catalogue
    phases: tuple[Phase, ...]
    zero_phases: tuple[Phase, ...]
    merged: list[MergedPhase]  # for each phase, the mentions behind it
    findings: tuple[Finding, ...]
    conflict: int | None


def read_roadmap(document: Document, *, prefixed_ids: bool = False) -> Roadmap:
    outline = read_outline(document.lines)
    roster = find_phases(document.lines, outline, prefixed_ids)
    phases = tuple(to_phase(phase, outline) for phase in roster.phases)
    milestones = Catalogue(outline.mentions, phases)
    if phases:
        found = findings.about_rows(roster.phases, phases, milestones)
    else:
        found = findings.about_no_phases(document.lines, milestones)
    found = chain(found, map(findings.unread_row, roster.unread_rows))
    return Roadmap(
        document=document,
        milestones=milestones,
        phases=phases,
        zero_phases=tuple(to_phase(phase, outline) for phase in roster.zero_phases),
        merged=roster.phases,
        findings=tuple(islice(found, _MOST_FINDINGS)),
        conflict=document.conflict,
    )


def read_plan(roadmap: Roadmap | None, state: Document | None, *, prefixed_ids: bool = False) -> Plan:
    """The facts in a roadmap and STATE.md together; None stands for a document that is not there."""
    state = state or scan("")
    fields = read_fields(state)
    position = read_position(state, fields, prefixed_ids)
    found = _conflicts(roadmap, state)
    found += map(findings.bad_front_matter, state.front_matter.bad_lines()[:_MOST_FINDINGS])
    if roadmap is None:
        return Plan(
            has_roadmap=False,
            milestone=None,
            milestones=(),
            phases=(),
            current=None,
            position=position,
            findings=(findings.NO_ROADMAP, *found),
        )

    milestone = current_milestone(roadmap.milestones, fields)
    phases = list(roadmap.phases)
    current = _current_index(phases, position.current_phase, milestone)
    if current is not None and position.current_phase:
        merged = roadmap.merged[current]
        found += findings.about_current_phase(merged, phases, current, fields)
        if not merged.has_status():
            source = position.current_phase.source
            phases[current] = replace(phases[current], status="in_progress", status_source=source)
    if milestone and phases:
        milestone = roadmap.milestones.named_for(milestone, phases[-1 if current is None else current])
    return Plan(
        has_roadmap=True,
        milestone=milestone,
        milestones=roadmap.milestones.all(),
        phases=tuple(phases),
        current=current,
        position=position,
        findings=(*found, *roadmap.findings),
        zero_phases=roadmap.zero_phases,
    )


def _conflicts(roadmap: Roadmap | None, state: Document) -> list[Finding]:
    found = []
    if roadmap and roadmap.conflict:
        found.append(findings.conflict(ROADMAP, roadmap.conflict))
    if state.conflict:
        found.append(findings.conflict(STATE, state.conflict))
    return found


def _current_index(phases: Sequence[Phase], current: Field | None, milestone: Milestone | None) -> int | None:
    """Of a repeated id: the current milestone's, else an unfinished one, else the last."""
    if not current:
        return None
    key = phase_key(current.value)
    same_id = [index for index, phase in enumerate(phases) if phase_key(phase.number) == key]

    def likelihood(index: int) -> tuple[bool, bool, int]:
        return phases[index].is_in(milestone), phases[index].status != "complete", index

    return max(same_id, key=likelihood, default=None)
