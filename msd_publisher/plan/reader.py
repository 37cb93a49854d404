"""A roadmap and STATE.md to the facts of a plan."""

from itertools import islice
from typing import NamedTuple

from msd_publisher.plan import findings
from msd_publisher.plan.fields import read_fields
from msd_publisher.plan.lines import Document
from msd_publisher.plan.milestones.catalogue import Catalogue
from msd_publisher.plan.milestones.current import current_milestone
from msd_publisher.plan.milestones.outline import read_outline
from msd_publisher.plan.model import ROADMAP, STATE, Finding, Phase, Plan
from msd_publisher.plan.phases.current import current_index
from msd_publisher.plan.phases.facts import to_phase
from msd_publisher.plan.phases.merging import MergedPhase
from msd_publisher.plan.phases.roster import find_phases
from msd_publisher.plan.position import read_position

_MOST_FINDINGS = 50  # of each document: contract 1.1 carries them, and the file must stay small
_NO_DOCUMENT = Document(front_matter=[], lines=[], conflict=None)


class Roadmap(NamedTuple):
    """All that a roadmap says by itself. It is never changed, so a caller may keep it while the text stays."""

    milestones: Catalogue
    phases: tuple[Phase, ...]
    merged: list[MergedPhase]  # for each phase, the mentions behind it
    findings: tuple[Finding, ...]
    conflict: int | None


def read_roadmap(document: Document, *, prefixed_ids: bool = False) -> Roadmap:
    outline = read_outline(document.lines)
    merged = find_phases(document.lines, outline, prefixed_ids)
    phases = tuple([to_phase(phase, outline) for phase in merged])
    milestones = Catalogue(outline.mentions)
    if phases:
        found = findings.about_rows(merged, phases, milestones)
    else:
        found = findings.about_no_phases(document.lines, milestones)
    return Roadmap(
        milestones=milestones,
        phases=phases,
        merged=merged,
        findings=tuple(islice(found, _MOST_FINDINGS)),
        conflict=document.conflict,
    )


def read_plan(roadmap: Roadmap | None, state: Document | None, *, prefixed_ids: bool = False) -> Plan:
    """The facts in a roadmap and STATE.md together; None stands for a document that is not there."""
    state = state or _NO_DOCUMENT
    fields = read_fields(state)
    position = read_position(state, fields, prefixed_ids)
    found = _conflicts(roadmap, state)
    found += map(findings.bad_front_matter, fields.bad_lines[:_MOST_FINDINGS])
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
    current = current_index(phases, position.current_phase, milestone)
    if current is not None and position.current_phase:
        merged = roadmap.merged[current]
        found += findings.about_current_phase(merged, phases, current, fields)
        if not merged.has_status():
            source = position.current_phase.source
            phases[current] = phases[current]._replace(status="in_progress", status_source=source)
    return Plan(
        has_roadmap=True,
        milestone=milestone,
        milestones=roadmap.milestones.all(),
        phases=tuple(phases),
        current=current,
        position=position,
        findings=(*found, *roadmap.findings),
    )


def _conflicts(roadmap: Roadmap | None, state: Document) -> list[Finding]:
    found = []
    if roadmap and roadmap.conflict:
        found.append(findings.conflict(ROADMAP, roadmap.conflict))
    if state.conflict:
        found.append(findings.conflict(STATE, state.conflict))
    return found
