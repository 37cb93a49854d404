"""Where a plan is unclear or at odds with itself: what we assumed, and how to settle it.

A finding is true and worth acting on. No state that GSD itself passes through gives one.
"""

import re
from collections.abc import Iterator, Sequence

from msd_publisher.plan.model import ROADMAP, STATE, Finding, Milestone, Phase
from msd_publisher.plan.roadmap.milestone_mentions import heads_history
from msd_publisher.plan.roadmap.milestones import MilestoneList
from msd_publisher.plan.roadmap.phase_mentions import PhaseMention
from msd_publisher.plan.roadmap.phases import MergedPhase
from msd_publisher.plan.state import Fields
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import version_key
from msd_publisher.plan.text.lines import Document, Line
from msd_publisher.plan.text.visible import WIDTH

_LONGEST_QUOTE = 80
_EXECUTING = patterns.lazy(r"\W*(?:executing|in[ _-]progress)\b", re.I)
_LINKED_ROADMAP = patterns.lazy(r"(?<![\w./-])[\w./-]*?(?P<version>v\d+(?:\.\d+)*+)[\w/-]*ROADMAP\.md")
_FINISHED = patterns.lazy(r"\b(?:completed?|done|shipped|verified)\b|[✅✓]", re.I)

NO_ROADMAP = Finding(
    code="no-roadmap",
    file=ROADMAP,
    line=None,
    message="there is no roadmap",
    assumed="The project has no phases yet.",
    fix=f"Write {ROADMAP}.",
)
NO_PHASES = Finding(
    code="no-phases",
    file=ROADMAP,
    line=None,
    message="no phases were found",
    assumed="The project has no phases.",
    fix="List them in a table with Phase and Status columns, or as `- [ ] **Phase 1: Name**`.",
)


def conflict(file: str, line: int) -> Finding:
    return Finding(
        code="conflict-markers",
        file=file,
        line=line,
        message="a merge conflict starts here",
        assumed="The last good values stand; without any, the first side of each conflict is read.",
        fix="Resolve the conflict.",
    )


def bad_front_matter(line: int) -> Finding:
    return Finding(
        code="bad-front-matter",
        file=STATE,
        line=line,
        message="this front-matter entry is not valid YAML, so GSD may ignore the other entries too",
        assumed="Its value is the text after the first colon, and the other entries count as usual.",
        fix="Write it as key: 'value', with the value in single quotes.",
    )


def about_no_phases(lines: list[Line], milestones: MilestoneList) -> Iterator[Finding]:
    """Between two milestones, a roadmap lists only what has shipped."""
    has_shipped = any(milestone.shipped for milestone in milestones.all())
    if not has_shipped and not any(heads_history(line.text) for line in lines if line.kind == "heading"):
        yield NO_PHASES


def about_linked_roadmap(roadmap: Document, milestone: Milestone) -> Iterator[Finding]:
    """For a running milestone whose phases the roadmap does not list."""
    if milestone.shipped:
        return
    for number, line in enumerate(roadmap.raw, 1):
        link = _LINKED_ROADMAP.search(line, 0, WIDTH) if "ROADMAP" in line else None
        if link and version_key(link["version"]) == version_key(milestone.version):
            yield Finding(
                code="phases-elsewhere",
                file=ROADMAP,
                line=number,
                message=f"the phases of {milestone.version} are not listed here, and {link[0]} is not read",
                assumed="The milestone has only the phases that have a folder.",
                fix=f"List them in {ROADMAP} too.",
            )
            return


def unread_row(line: int, text: str) -> Finding:
    return Finding(
        code="unreadable-row",
        file=ROADMAP,
        line=line,
        message=f'the row "{text[:_LONGEST_QUOTE]}" does not start with the id of one phase',
        assumed="The row is left out.",
        fix="Start it with the phase's number, as in `4. Name`. For ids like 3-01, set phase_id_convention.",
    )


def about_rows(
    merged_phases: list[MergedPhase], phases: Sequence[Phase], milestones: MilestoneList
) -> Iterator[Finding]:
    for merged, phase in zip(merged_phases, phases, strict=True):
        row = merged.mentions.get("row")
        item = merged.mentions.get("item")
        if row and row.unknown_word:
            yield _unknown_status(phase, row.unknown_word)
        elif row and item and _contradicts_box(row, item) and not _is_history(phase, milestones):
            yield _table_contradicts_tick(phase, item)


def about_current_phase(
    merged: MergedPhase, phases: Sequence[Phase], current: int, fields: Fields
) -> Iterator[Finding]:
    """GSD begins a phase in STATE.md before it touches the table, so only a STATE.md that lags is a fault."""
    phase = phases[current]
    status = fields.first("status")
    if merged.form != "row" or merged.strongest.status != "complete":
        return
    if _awaits_completion(fields, later=phases[current + 1 :]):
        return
    if status and _says_still_executing(fields):
        yield Finding(
            code="table-contradicts-state",
            file=ROADMAP,
            line=phase.source.line,
            message=f"the table has the current phase, {phase.number}, as complete, but "
            f'{STATE}:{status.source.line} says "{status.value[:_LONGEST_QUOTE]}"',
            assumed="The table is right about the phase.",
            fix=f"Correct the row, or the status or current phase in {STATE}.",
        )


def _awaits_completion(fields: Fields, *, later: Sequence[Phase]) -> bool:
    """GSD completes the row of a verified phase one command before it moves STATE.md on."""
    in_gsds_words = any(status.value.startswith("Executing Phase ") for status in fields.filled("status"))
    return in_gsds_words and all(phase.status == "pending" for phase in later)


def _says_still_executing(fields: Fields) -> bool:
    """A project may be "in progress" while STATE.md says elsewhere that its current phase is done."""
    if not all(_EXECUTING.match(status.value) for status in fields.filled("status")):
        return False
    return not any(_FINISHED.search(field.value) for field in fields.filled("status", "current_phase", "phase"))


def _contradicts_box(row: PhaseMention, item: PhaseMention) -> bool:
    if item.box is None or row.status in (None, "deferred") or _is_reopened(row):
        return False
    if item.status == "complete":
        return row.status != "complete"
    return row.status == "complete" and not item.box.strip()


def _is_reopened(row: PhaseMention) -> bool:
    """When a finished phase gets plans for its gaps, GSD sets its row back and leaves its tick."""
    return row.status == "in_progress" and row.plans is not None and bool(row.plans.done)


def _is_history(phase: Phase, milestones: MilestoneList) -> bool:
    """Nothing depends on the box of a complete phase in a shipped milestone."""
    return phase.status == "complete" and milestones.has_shipped(phase.milestone)


def _unknown_status(phase: Phase, word: str) -> Finding:
    return Finding(
        code="unknown-status",
        file=ROADMAP,
        line=phase.source.line,
        message=f'phase {phase.number} has the unknown status "{word[:_LONGEST_QUOTE]}"',
        assumed="It is pending.",
        fix="Start the cell with Complete, In progress, Not started or Deferred.",
    )


def _table_contradicts_tick(phase: Phase, item: PhaseMention) -> Finding:
    box = "ticked" if item.status == "complete" else "empty"
    return Finding(
        code="table-contradicts-tick",
        file=ROADMAP,
        line=phase.source.line,
        message=f"the table has phase {phase.number} as {_spoken(phase)}, "
        f"but its box at {ROADMAP}:{item.line} is {box}",
        assumed="The table is right.",
        fix="Correct the row or the box.",
    )


def _spoken(phase: Phase) -> str:
    return phase.status.replace("_", " ")
