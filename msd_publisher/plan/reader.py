"""A roadmap and STATE.md to the facts of a plan."""

from collections.abc import Sequence
from itertools import chain, islice, starmap

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan import findings
from msd_publisher.plan.model import ROADMAP, STATE, Field, Finding, Milestone, Phase, Plan
from msd_publisher.plan.roadmap.milestones import MilestoneList, current_milestone
from msd_publisher.plan.roadmap.outline import read_outline
from msd_publisher.plan.roadmap.phase_mentions import from_bullets, from_headings
from msd_publisher.plan.roadmap.phase_tables import RangeRows, from_tables
from msd_publisher.plan.roadmap.phases import MergedPhase, merge_phases, to_phase
from msd_publisher.plan.state import State, read_state
from msd_publisher.plan.text.ids import IdStyle, is_backlog, is_zero, phase_key
from msd_publisher.plan.text.lines import Document, scan
from msd_publisher.plan.text.sections import tables

_MOST_FINDINGS = 50  # of each document: contract 1.1 carries them, and the file must stay small


class Roadmap(Struct, frozen=True):
    """All that a roadmap says by itself."""

    document: Document
    milestones: MilestoneList
    phases: tuple[Phase, ...]
    zero_phases: tuple[Phase, ...]
    merged: list[MergedPhase]  # for each phase, the mentions behind it
    findings: tuple[Finding, ...]
    conflict: int | None


def read_roadmap(document: Document, *, id_style: IdStyle = "plain") -> Roadmap:
    lines = document.lines
    all_tables = tables(lines)
    outline = read_outline(lines, all_tables)
    rows = from_tables(all_tables, id_style)
    mentions = [*rows.mentions, *from_bullets(lines, id_style), *from_headings(lines, id_style)]
    ranges = RangeRows(rows.range_rows)
    merged = merge_phases(
        (mention for mention in mentions if not is_backlog(mention.number)), outline, ranges, id_style
    )
    zeros = merge_phases((mention for mention in mentions if is_zero(mention.number)), outline, ranges, id_style)
    phases = tuple(to_phase(phase, outline) for phase in merged)
    milestones = MilestoneList(outline.mentions, phases)
    phases = tuple(_with_its_milestone(phase, each, milestones) for phase, each in zip(phases, merged, strict=True))
    found = findings.about_rows(merged, phases, milestones) if phases else findings.about_no_phases(lines, milestones)
    found = chain(found, starmap(findings.unread_row, rows.unread_rows))
    return Roadmap(
        document=document,
        milestones=milestones,
        phases=phases,
        zero_phases=tuple(to_phase(phase, outline) for phase in zeros),
        merged=merged,
        findings=tuple(islice(found, _MOST_FINDINGS)),
        conflict=document.conflict,
    )


def read_plan(roadmap: Roadmap | None, state: State | None) -> Plan:
    """The facts in a roadmap and STATE.md together; None stands for a document that is not there."""
    state = state or read_state(scan(""))
    fields, position = state.fields, state.position
    found = _conflicts(roadmap, state)
    found += map(findings.bad_front_matter, state.bad_front_matter[:_MOST_FINDINGS])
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

    milestone = current_milestone(
        roadmap.milestones, fields, _version_of_the_work(roadmap.phases, position.current_phase)
    )
    phases = list(roadmap.phases)
    current = _current_index(phases, position.current_phase, milestone)
    if current is not None and position.current_phase:
        merged = roadmap.merged[current]
        found += findings.about_current_phase(merged, phases, current, fields)
        if not merged.has_status() and phases[current].status != "complete":
            source = position.current_phase.source
            phases[current] = replace(phases[current], status="in_progress", status_source=source)
    if milestone and phases:
        milestone = roadmap.milestones.named_for(milestone, phases[-1 if current is None else current])
    if milestone and not _lists_phases_of(milestone, phases):
        found += findings.about_linked_roadmap(roadmap.document, milestone)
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


def _with_its_milestone(phase: Phase, merged: MergedPhase, milestones: MilestoneList) -> Phase:
    """The phases of a shipped milestone are complete, unless their own row or box says otherwise."""
    if not phase.is_open() or merged.has_status_in_row_or_box() or not milestones.has_shipped_with(phase):
        return phase
    was_moved_on = any(
        each.milestone and not milestones.has_shipped(each.milestone) for each in merged.mentions.values()
    )
    if was_moved_on:
        return phase
    return replace(phase, status="complete", status_source=milestones[phase.milestone or ""].source)


def _version_of_the_work(phases: Sequence[Phase], current: Field | None) -> str | None:
    """STATE.md's phase gives it while that is open, else the next open phase, else the last phase."""
    index = _current_index(phases, current, None)
    if index is not None and phases[index].is_open():
        return phases[index].milestone
    last_complete = max((index for index, phase in enumerate(phases) if phase.status == "complete"), default=0)
    open_phases = filter(Phase.is_open, (*phases[last_complete:], *phases[:last_complete]))
    return next((phase.milestone for phase in chain(open_phases, reversed(phases))), None)


def _lists_phases_of(milestone: Milestone, phases: Sequence[Phase]) -> bool:
    return any(phase.is_in(milestone) or (phase.milestone is None and phase.is_open()) for phase in phases)


def _conflicts(roadmap: Roadmap | None, state: State) -> list[Finding]:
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
