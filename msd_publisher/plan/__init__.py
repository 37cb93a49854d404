"""Text to facts. Nothing here touches the disk, the clock or git."""

from itertools import islice

from msd_publisher.plan import findings, milestone, phases, position
from msd_publisher.plan.lines import Document
from msd_publisher.plan.model import ROADMAP, STATE, Plan

_EMPTY = Document([], [], None)
_MOST_FINDINGS = 50  # of each source: contract 1.1 carries them, and the file must stay small


def read_plan(roadmap: Document | None, state: Document | None, *, prefixed_ids: bool = False) -> Plan:
    """The facts in two scanned documents; None stands for a document that is not there."""
    found = [
        findings.conflict(file, document.conflict)
        for file, document in ((ROADMAP, roadmap), (STATE, state))
        if document and document.conflict
    ]
    front, body, bad_entries = position.read_fields(state or _EMPTY)
    where = position.read_position(state or _EMPTY, front, body, prefixed_ids)
    found += bad_entries[:_MOST_FINDINGS]
    if roadmap is None:
        return Plan(False, None, (), (), None, where, (findings.NO_ROADMAP, *found))

    outline = milestone.outline(roadmap)
    known = milestone.milestones(outline.mentions)
    current = milestone.current(outline.mentions, known, front, body)
    groups = phases.group_mentions(roadmap, outline, prefixed_ids)
    listed = list(phases.to_phases(groups, outline))
    index = phases.current_index(listed, where.current_phase, current and current.version)
    if index is not None and where.current_phase:
        found += findings.about_current(groups[index], listed[index], where)
        if not phases.has_status(groups[index]):
            listed[index] = listed[index]._replace(status="in_progress", status_source=where.current_phase.source)
    found += islice(findings.about_phases(groups, listed), _MOST_FINDINGS) if listed else [findings.NO_PHASES]
    return Plan(True, current, tuple(known.values()), tuple(listed), index, where, tuple(found))
