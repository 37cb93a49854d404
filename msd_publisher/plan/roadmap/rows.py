"""Phases in tables. Each row is read as it was meant.

A row like `1-4. Earlier work` is no phase, but speaks for those in its range.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from msd_publisher.plan.roadmap.columns import Table, is_header, read_header
from msd_publisher.plan.roadmap.phase_mentions import PhaseMention, PlanCount, count_in_cell
from msd_publisher.plan.text.ids import (
    VERSION,
    IdRange,
    after_phase_word,
    leading_range,
    phase_order,
    single_id,
    version_key,
)
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import from_first_word, is_placeholder, plain, starts_with_any
from msd_publisher.plan.text.statuses import Condition, read_status
from msd_publisher.plan.text.titles import Title, name_in, read_cell_title

# Ranges overlap where ids start again in each milestone. Only this many are tried for one phase.
_MOST_OVERLAPS = 32

_NO_PHASE_WORDS = ("total", "totals", "overall", "all", "milestone", "backlog", "999")
_COUNT = re.compile(r"[\d?]+ ?/ ?[\w?]+$")


class RangeRow(Struct, frozen=True):
    ids: IdRange
    condition: Condition
    milestone: str | None
    line: int


class RangeRows:
    def __init__(self, rows: list[RangeRow]) -> None:
        self._rows = sorted(rows, key=lambda row: phase_order(row.ids.first))
        self._starts = [phase_order(row.ids.first) for row in self._rows]

    def covering(self, mention: PhaseMention) -> RangeRow | None:
        if not self._rows:
            return None
        order = phase_order(mention.number)
        begun = bisect_right(self._starts, order)
        for row in reversed(self._rows[max(begun - _MOST_OVERLAPS, 0) : begun]):
            if order <= phase_order(row.ids.last) and _may_share_a_milestone(row, mention):
                return row
        return None


def _may_share_a_milestone(row: RangeRow, mention: PhaseMention) -> bool:
    if not (row.milestone and mention.milestone):
        return True
    return version_key(row.milestone) == version_key(mention.milestone)


class _Row:
    def __init__(self, line: Line, table: Table) -> None:
        self.line = line
        self.table = table

    def cell(self, column: str, shift: int = 0) -> str:
        """The plain text in a column, or `shift` cells to its right. Empty where there is none."""
        index = self.table.columns.get(column)
        if index is None or not 0 <= index + shift < len(self.line.cells):
            return ""
        return plain(self.line.cells[index + shift])

    def is_struck_through(self) -> bool:
        index = self.table.columns["phase"]
        return index < len(self.line.cells) and self.line.cells[index].startswith("~~")


class UnreadRow(Struct, frozen=True):
    """A row of the progress table whose id we cannot read."""

    line: int
    text: str


class Tables(Struct, frozen=True):
    mentions: list[PhaseMention]
    range_rows: list[RangeRow]
    unread_rows: list[UnreadRow]


def from_tables(lines: list[Line], prefixed: bool) -> Tables:
    tables = Tables(mentions=[], range_rows=[], unread_rows=[])
    for row in _rows(lines):
        if title := _title(row, prefixed):
            tables.mentions.append(_mention(row, title))
        elif range_row := _range_row(row):
            tables.range_rows.append(range_row)
        elif _seems_a_phase(row):
            tables.unread_rows.append(UnreadRow(row.line.number, row.cell("phase")))
    return tables


def _seems_a_phase(row: _Row) -> bool:
    """A row of the progress table that has a status, and is no total and no milestone."""
    words = from_first_word(row.cell("phase"))
    if not row.table.tracks_progress or not read_status(row.cell("status")):
        return False
    return not (is_placeholder(words) or starts_with_any(words, _NO_PHASE_WORDS) or VERSION.match(words))


def _rows(lines: list[Line]) -> Iterator[_Row]:
    """A table lasts until the next header, so a blank line or `...` inside one does not end it."""
    table = None
    heading = ""
    for line in lines:
        if line.kind == "heading":
            heading = line.text.lower()
        elif not line.cells:
            continue
        elif is_header(line):
            table = read_header(line, heading)
        elif table:
            yield _Row(line, table)


def _title(row: _Row, prefixed: bool) -> Title | None:
    text = row.cell("phase")
    title = read_cell_title(text, prefixed)
    if "number" not in row.table.columns:
        return title
    number = single_id(row.cell("number"), prefixed)
    if not number:
        return title
    if not (title and _is_plainly_an_id(text, title)):
        return Title(number, " " + text)
    if not number[0].isdigit():  # `| REQ-01 | Phase 1 |`
        return None
    return title


def _is_plainly_an_id(text: str, title: Title) -> bool:
    """`Phase 3` and `3. Views` are, but the `3D` of `3D views` is not."""
    return after_phase_word(from_first_word(text)) is not None or title.rest[:1] in ".:"


def _range_row(row: _Row) -> RangeRow | None:
    ids = leading_range(from_first_word(row.cell("phase"))) or leading_range(row.cell("number"))
    if not ids:
        return None
    mention = _mention(row, Title(ids.first, ""))
    if not mention.condition:
        return None
    return RangeRow(ids=ids, condition=mention.condition, milestone=mention.milestone, line=mention.line)


def _mention(row: _Row, title: Title) -> PhaseMention:
    name = name_in(title.rest) or _name_cell(row)
    version = VERSION.search(row.cell("milestone"))
    milestone = version[0] if version else title.milestone
    if "status" not in row.table.columns:
        return PhaseMention(
            form="index", number=title.number, name=name, line=row.line.number, milestone=milestone, table=row.table
        )
    word = row.cell("status")
    shift = _slide(row, word)
    if shift:
        word = row.cell("status", shift)
    plans = _plans(row, shift)
    condition = _condition(row, word, plans)
    return PhaseMention(
        form="row",
        number=title.number,
        name=name,
        line=row.line.number,
        condition=condition,
        unknown_word=None if condition or is_placeholder(word) else word,
        plans=plans,
        milestone=milestone,
        table=row.table,
    )


def _name_cell(row: _Row) -> str | None:
    text = row.cell("name")
    if _COUNT.match(text):
        return None
    return name_in(" " + text)


def _slide(row: _Row, under_status: str) -> int:
    """A row that is one cell short, or one cell long, has its status beside the Status column: -1 or 1, else 0."""
    if _may_be_status(under_status):
        return 0
    columns = row.table.columns
    for shift in (-1, 1):
        if columns["status"] + shift != columns["phase"] and read_status(row.cell("status", shift)):
            return shift
    return 0


def _may_be_status(text: str) -> bool:
    """A date, a count, a version or a dash has slid in from another column."""
    if text[:1].isalpha():
        return not VERSION.match(text) or read_status(text) is not None
    if text[:1].isdigit():
        return text.startswith("100%")
    return read_status(text) is not None


def _plans(row: _Row, shift: int) -> PlanCount | None:
    if count := count_in_cell(row.cell("plans", shift)):
        return count
    before_status = row.cell("status", shift - 1)
    if _COUNT.match(before_status):
        return count_in_cell(before_status)
    return None


def _condition(row: _Row, word: str, plans: PlanCount | None) -> Condition | None:
    condition = read_status(word)
    if condition != "complete" and row.is_struck_through():
        return "deferred"
    if condition != "planned":
        return condition
    # GSD writes `Planned` beside `0/3` once the plans exist. People write it of a phase that is only foreseen.
    if plans and plans.done is not None and plans.total:
        return "in_progress"
    return "pending"
