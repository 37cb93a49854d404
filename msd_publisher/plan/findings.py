"""Where a roadmap is unclear or at odds with itself: what we assumed, and how to settle it."""

from collections.abc import Iterator

from msd_publisher.plan.model import ROADMAP, STATE, Finding, Phase, Position
from msd_publisher.plan.phases import Group, lead
from msd_publisher.plan.words import read_status

NO_ROADMAP = Finding(
    "no-roadmap", ROADMAP, None, "there is no roadmap", "The project has no phases yet.", f"Write {ROADMAP}."
)
NO_PHASES = Finding(
    "no-phases",
    ROADMAP,
    None,
    "no phases were found",
    "The project has no phases.",
    "List them in a table with Phase and Status columns, or as `- [ ] **Phase 1: Name**`.",
)


def conflict(file: str, line: int) -> Finding:
    assumed = "The last good values stand; without any, the first side of each conflict is read."
    return Finding("conflict-markers", file, line, "a merge conflict starts here", assumed, "Resolve the conflict.")


def about_phases(groups: list[Group], phases: list[Phase]) -> Iterator[Finding]:
    has_table = any("row" in group for group in groups)
    for group, phase in zip(groups, phases, strict=True):
        row, item = group.get("row"), group.get("item")
        if row is None:
            # Finished phases leave the table when their milestone is archived; that is no fault.
            if has_table and phase.status != "complete" and not phase.deferred:
                yield Finding(
                    "phase-without-row",
                    ROADMAP,
                    lead(group).line,
                    f"phase {phase.number} has no row in the progress table",
                    f"It is listed all the same, as {_spoken(phase)}.",
                    "Add its row to the table.",
                )
        elif row.unknown_word:
            yield Finding(
                "unknown-status",
                ROADMAP,
                row.line,
                f'phase {phase.number} has the unknown status "{row.unknown_word[:80]}"',
                "It is pending.",
                "Start the cell with Complete, In progress, Not started or Deferred.",
            )
        elif row.reading and item and item.box is not None and not phase.deferred:
            ticked = item.reading == "complete"
            if ticked != (phase.status == "complete"):
                yield Finding(
                    "table-contradicts-tick",
                    ROADMAP,
                    row.line,
                    f"the table has phase {phase.number} as {_spoken(phase)}, but its box at "
                    f"{ROADMAP}:{item.line} is {'ticked' if ticked else 'empty'}",
                    "The table is right.",
                    "Correct the row or the box.",
                )


def about_current(phase: Phase, position: Position) -> Iterator[Finding]:
    """For STATE.md's current phase, when it has its status from a row."""
    if (status := position.status) is None:
        return
    said = read_status(status.value)
    if (said, phase.status) in (("in_progress", "complete"), ("in_progress", "pending")) or (
        said == "complete" and phase.status != "complete" and not phase.deferred
    ):
        yield Finding(
            "table-contradicts-state",
            ROADMAP,
            phase.source.line,
            f"the table has the current phase, {phase.number}, as {_spoken(phase)}, but "
            f'{STATE}:{status.source.line} says "{status.value[:80]}"',
            "The table is right about the phase.",
            f"Correct the row, or the status or current phase in {STATE}.",
        )


def _spoken(phase: Phase) -> str:
    return phase.status.replace("_", " ")
