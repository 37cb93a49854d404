"""Milestones that only a table names: in a table of milestones, or in the progress table's Milestone column."""

from collections.abc import Iterator

from msgspec.structs import replace

from msd_publisher.plan.roadmap.milestone_mentions import MilestoneMention, MilestoneState
from msd_publisher.plan.roadmap.naming import milestone_name
from msd_publisher.plan.text.ids import VERSION
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import from_first_word, plain
from msd_publisher.plan.text.statuses import Condition, read_status

Row = dict[str, str]  # each cell's text, by its column's word in lower case

_STATES: dict[Condition | None, MilestoneState] = {"complete": "closed", "in_progress": "active"}


def from_tables(lines: list[Line], elsewhere: list[MilestoneMention]) -> list[MilestoneMention]:
    """For the milestones that no other line gives a name."""
    named = {mention.key for mention in elsewhere if mention.name}
    mentions = filter(None, (_mention(line, row, is_alone=not elsewhere) for line, row in _rows(lines)))
    return [mention for mention in mentions if mention.key not in named]


def _rows(lines: list[Line]) -> Iterator[tuple[Line, Row]]:
    columns: list[str] = []
    for line in lines:
        if line.kind == "header":
            columns = [plain(cell).lower() for cell in line.cells]
        elif line.kind == "row" and _has_milestones(columns):
            yield line, dict(zip(columns, map(plain, line.cells), strict=False))


def _has_milestones(columns: list[str]) -> bool:
    return "milestone" in columns or columns[:2] == ["version", "name"]


def _mention(line: Line, row: Row, *, is_alone: bool) -> MilestoneMention | None:
    is_about_a_milestone = next(iter(row)) in ("milestone", "version") and "phase" not in row
    name_cell = row.get("name", "") if is_about_a_milestone else ""
    words = from_first_word(f"{row.get('version', '')} {row.get('milestone', '')}")
    version = VERSION.match(words)
    name = version and (milestone_name(f" {name_cell}") or milestone_name(words[version.end() :]))
    if not version or not name:
        return None
    condition = read_status(row.get("status", ""))
    if is_about_a_milestone:
        state = _STATES.get(condition, "open")
    else:  # The status is a phase's. Where nothing else tells, the first open phase shows the current milestone.
        state = "active" if is_alone and "phase" in row and condition not in ("complete", "deferred") else "open"
    return MilestoneMention(
        version=version[0],
        name=name,
        line=replace(line, text=_as_a_bullet(row) if is_about_a_milestone else ""),
        state=state,
        planned=condition in ("planned", "deferred"),
        minor=not is_about_a_milestone,
    )


def _as_a_bullet(row: Row) -> str:
    """So that its range of phases and its date are found as in any other line."""
    return "; ".join(f"{column} {cell}" for column, cell in row.items())
