"""Where a plan is unclear or at odds with itself: what we assumed, and how to settle it."""

from collections.abc import Iterator, Sequence

from msd_publisher.plan.model import ROADMAP, STATE, Finding, Phase, Position
from msd_publisher.plan.phases.mention import PhaseMention
from msd_publisher.plan.phases.merging import MergedPhase
from msd_publisher.plan.statuses import Standing, read_status

_LONGEST_QUOTE = 80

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
        message="this front-matter entry is not valid YAML",
        assumed="Its value is the text after the first colon, and the other entries count as usual.",
        fix="Write it as key: 'value', with the value in single quotes.",
    )


def about_phases(merged_phases: list[MergedPhase], phases: Sequence[Phase]) -> Iterator[Finding]:
    if not phases:
        yield NO_PHASES
    has_table = any("row" in merged.mentions for merged in merged_phases)
    for merged, phase in zip(merged_phases, phases, strict=True):
        row = merged.mentions.get("row")
        item = merged.mentions.get("item")
        if row is None:
            # Finished phases leave the table when their milestone is archived; that is no fault.
            if has_table and phase.is_open:
                yield _without_row(phase)
        elif row.unknown_word:
            yield _unknown_status(phase, row.unknown_word)
        elif item and _contradicts_box(row, item):
            yield _table_contradicts_tick(phase, item)


def about_current_phase(merged: MergedPhase, phase: Phase, position: Position) -> Iterator[Finding]:
    row = merged.mentions.get("row")
    status = position.status
    if row and row.standing and status and _contradicts_state(phase, read_status(status.value)):
        yield Finding(
            code="table-contradicts-state",
            file=ROADMAP,
            line=phase.source.line,
            message=f"the table has the current phase, {phase.number}, as {_spoken(phase)}, but "
            f'{STATE}:{status.source.line} says "{status.value[:_LONGEST_QUOTE]}"',
            assumed="The table is right about the phase.",
            fix=f"Correct the row, or the status or current phase in {STATE}.",
        )


def _contradicts_box(row: PhaseMention, item: PhaseMention) -> bool:
    if item.box is None or row.standing in (None, "deferred"):
        return False
    return (item.standing == "complete") != (row.standing == "complete")


def _contradicts_state(phase: Phase, in_state: Standing | None) -> bool:
    if in_state == "in_progress":
        return phase.status != "in_progress"
    return in_state == "complete" and phase.is_open


def _without_row(phase: Phase) -> Finding:
    return Finding(
        code="phase-without-row",
        file=ROADMAP,
        line=phase.source.line,
        message=f"phase {phase.number} has no row in the progress table",
        assumed=f"It is listed all the same, as {_spoken(phase)}.",
        fix="Add its row to the table.",
    )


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
    box = "ticked" if item.standing == "complete" else "empty"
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
