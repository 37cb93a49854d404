"""Text to facts. Nothing here touches the disk, the clock or git."""

from itertools import islice
from typing import NamedTuple

from msd_publisher.plan import findings, milestone, phases, position
from msd_publisher.plan.lines import Document
from msd_publisher.plan.model import ROADMAP, STATE, Finding, Milestone, Phase, Plan

_MOST_FINDINGS = 50  # of each document: contract 1.1 carries them, and the file must stay small


class Roadmap(NamedTuple):
    """All that a roadmap says by itself. It is never changed, so a caller may keep it while the text stays."""

    mentions: list[milestone.Mention]
    milestones: dict[str, Milestone]
    phases: tuple[Phase, ...]
    in_table: tuple[bool, ...]  # for each phase: its status is its row's
    undecided: tuple[bool, ...]  # for each phase: nothing here gives its status
    findings: tuple[Finding, ...]
    conflict: int | None


def read_roadmap(document: Document, *, prefixed_ids: bool = False) -> Roadmap:
    outline = milestone.outline(document)
    groups = phases.group_mentions(document, outline, prefixed_ids)
    listed = list(phases.to_phases(groups, outline))
    found = islice(findings.about_phases(groups, listed), _MOST_FINDINGS) if listed else [findings.NO_PHASES]
    return Roadmap(
        mentions=outline.mentions,
        milestones=milestone.milestones(outline.mentions),
        phases=tuple(listed),
        in_table=tuple("row" in group and group["row"].reading is not None for group in groups),
        undecided=tuple(not phases.has_status(group) for group in groups),
        findings=tuple(found),
        conflict=document.conflict,
    )


def read_plan(roadmap: Roadmap | None, state: Document | None, *, prefixed_ids: bool = False) -> Plan:
    """The facts in a roadmap and STATE.md together; None stands for a document that is not there."""
    state = state or Document([], [], None)
    conflicts = {ROADMAP: roadmap and roadmap.conflict, STATE: state.conflict}
    found = [findings.conflict(file, line) for file, line in conflicts.items() if line]
    front, body, bad_entries = position.read_fields(state)
    where = position.read_position(state, front, body, prefixed_ids)
    found += bad_entries[:_MOST_FINDINGS]
    if roadmap is None:
        return Plan(False, None, (), (), None, where, (findings.NO_ROADMAP, *found))

    current = milestone.current(roadmap.mentions, roadmap.milestones, front, body)
    listed = list(roadmap.phases)
    index = phases.current_index(listed, where.current_phase, current and current.version)
    if index is not None and where.current_phase:
        if roadmap.in_table[index]:
            found += findings.about_current(listed[index], where)
        if roadmap.undecided[index]:
            listed[index] = listed[index]._replace(status="in_progress", status_source=where.current_phase.source)
    milestones = tuple(roadmap.milestones.values())
    return Plan(True, current, milestones, tuple(listed), index, where, (*found, *roadmap.findings))
