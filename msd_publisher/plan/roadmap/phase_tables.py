"""Phases in tables: which tables list them, which column holds what, and what each row was meant to say.

A row like `1-4. Earlier work` or `1, 2, 3` is no phase, but speaks for those that it names.
"""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from msd_publisher.plan.roadmap.phase_mentions import PhaseMention, PlanCount, count_in_cell
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import (
    VERSION,
    IdRange,
    IdStyle,
    after_phase_word,
    leading_group,
    phase_order,
    single_id,
    version_key,
)
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import from_first_word, is_placeholder, plain, starts_with_any
from msd_publisher.plan.text.sections import Table
from msd_publisher.plan.text.statuses import WrittenStatus, read_status
from msd_publisher.plan.text.titles import Title, name_in, read_cell_title
from msd_publisher.plan.text.visible import Numbered

COLUMN_WORDS = {
    "phase": ("phase", "phases", "phase/name", "fase", "phase #", "phase id", "phase no", "фаза", "阶段", "フェーズ"),
    "number": ("#", "no", "nr", "id", "number"),
    "name": ("name", "phase name", "title", "nome", "nombre", "nom", "название", "名称", "이름"),
    "status": (
        "status", "current status", "phase status", "status/notes", "state",
        "estado", "statut", "статус", "状态", "状態", "상태",
    ),
    "plans": ("plans complete", "plans", "plans completed", "plans done", "progress", "planos"),
    "milestone": ("milestone", "version", "release"),
    "group": ("wave", "order", "track", "priority", ""),
    "requirement": ("requirement", "req", "req id", "req-id", "requirement id"),
}  # fmt: skip
_BY_WORD = {word: column for column, words in COLUMN_WORDS.items() for word in words}

Columns = dict[str, int]  # for a key of COLUMN_WORDS, the index of its first column

# Ranges overlap where ids start again in each milestone. Only this many are tried for one phase.
_MOST_OVERLAPS = 32

_NO_PHASE_WORDS = ("total", "totals", "overall", "all", "milestone", "backlog", "999")
_COUNT = patterns.lazy(r"[\d?]+ ?/ ?[\w?]+$")


def _columns_of(table: Table) -> Columns | None:
    """None for a table of something else."""
    kinds = [_BY_WORD.get(label) for label in table.labels]
    columns = {kind: kinds.index(kind) for kind in kinds if kind}
    if "phase" not in columns:
        stand_in = _stand_in_for_phase(table, columns)
        if stand_in is None:
            return None
        columns["phase"] = columns.pop(stand_in)
    if "requirement" in columns or _has_another_subject(table, kinds, columns["phase"]):
        return None
    return columns


def _stand_in_for_phase(table: Table, columns: Columns) -> str | None:
    """The column that holds the ids, in a table of phases that has no Phase column."""
    if "name" not in columns:
        return None
    names_phases = "phase" in table.labels[columns["name"]]
    if "number" not in columns:
        return "name" if names_phases else None
    heading = table.heading.lower()
    if names_phases or "phase" in heading or "progress" in heading:
        return "number"
    return None


def _has_another_subject(table: Table, kinds: list[str | None], phase_column: int) -> bool:
    """Where another subject comes first, the table lists those, and only names the phases of each."""
    if phase_column == 0:
        return False
    if table.labels[phase_column].endswith("phases"):
        return True
    return any(kind in (None, "plans") for kind in kinds[:phase_column])


class RangeRow(Struct, frozen=True):
    ids: IdRange
    status: WrittenStatus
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


class _Row(Struct, frozen=True):
    line: Line
    columns: Columns
    table: int  # the line where its table starts
    tracks_progress: bool

    def cell(self, column: str, shift: int = 0) -> str:
        """The plain text in a column, or `shift` cells to its right. Empty where there is none."""
        index = self.columns.get(column)
        if index is None or not 0 <= index + shift < len(self.line.cells):
            return ""
        return plain(self.line.cells[index + shift])

    def is_struck_through(self) -> bool:
        index = self.columns["phase"]
        return index < len(self.line.cells) and self.line.cells[index].startswith("~~")


class TableRows(Struct, frozen=True):
    mentions: list[PhaseMention]
    range_rows: list[RangeRow]
    unread_rows: list[Numbered]  # of the progress table, with an id that we cannot read


def from_tables(tables: list[Table], id_style: IdStyle) -> TableRows:
    found = TableRows(mentions=[], range_rows=[], unread_rows=[])
    for row in _rows(tables):
        if title := _title(row, id_style):
            found.mentions.append(_mention(row, title))
        elif range_rows := _range_rows(row):
            found.range_rows.extend(range_rows)
        elif _seems_a_phase(row):
            found.unread_rows.append((row.line.number, row.cell("phase")))
    return found


def _seems_a_phase(row: _Row) -> bool:
    """A row of the progress table that has a status, and is no total and no milestone."""
    words = from_first_word(row.cell("phase"))
    if not row.tracks_progress or not read_status(row.cell("status")):
        return False
    return not (is_placeholder(words) or starts_with_any(words, _NO_PHASE_WORDS) or VERSION.match(words))


def _rows(tables: list[Table]) -> Iterator[_Row]:
    for table in tables:
        if columns := _columns_of(table):
            tracks_progress = "progress" in table.heading.lower() or "plans" in columns
            for line in table.rows:
                yield _Row(line, columns, table.rows[0].number, tracks_progress)


def _title(row: _Row, id_style: IdStyle) -> Title | None:
    text = row.cell("phase")
    title = read_cell_title(text, id_style)
    if "number" not in row.columns:
        return title
    number = single_id(row.cell("number"), id_style)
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


def _range_rows(row: _Row) -> list[RangeRow]:
    """For a row that names a range or a list of phases."""
    groups = (leading_group(from_first_word(row.cell(column))) for column in ("phase", "number"))
    group = next(filter(_has_several, groups), None)
    if group is None:
        return []
    mention = _mention(row, Title(group[0].first, ""))
    if not mention.status:
        return []
    return [RangeRow(ids=ids, status=mention.status, milestone=mention.milestone, line=mention.line) for ids in group]


def _has_several(group: list[IdRange]) -> bool:
    return bool(group) and group[0].first != group[-1].last


def _mention(row: _Row, title: Title) -> PhaseMention:
    name = name_in(title.rest) or _name_cell(row)
    version = VERSION.search(row.cell("milestone"))
    milestone = version[0] if version else title.milestone
    if "status" not in row.columns:
        return PhaseMention(
            form="index", number=title.number, name=name, line=row.line.number, milestone=milestone, table=row.table
        )
    word = row.cell("status")
    shift = _status_shift(row, word)
    if shift:
        word = row.cell("status", shift)
    plans = _plans(row, shift)
    status = _status(row, word, plans)
    return PhaseMention(
        form="row",
        number=title.number,
        name=name,
        line=row.line.number,
        status=status,
        unknown_word=None if status or is_placeholder(word) else word,
        plans=plans,
        milestone=milestone,
        table=row.table,
        is_progress_row=row.tracks_progress,
    )


def _name_cell(row: _Row) -> str | None:
    text = row.cell("name")
    if _COUNT.match(text):
        return None
    return name_in(" " + text)


def _status_shift(row: _Row, under_status: str) -> int:
    """A row that is one cell short, or one cell long, has its status beside the Status column: -1 or 1, else 0."""
    if _may_be_status(under_status):
        return 0
    columns = row.columns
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


def _status(row: _Row, word: str, plans: PlanCount | None) -> WrittenStatus | None:
    status = read_status(word)
    if status != "complete" and row.is_struck_through():
        return "deferred"
    if status != "planned":
        return status
    # GSD writes `Planned` beside `0/3` once the plans exist. People write it of a phase that is only foreseen.
    if plans and plans.done is not None and plans.total:
        return "in_progress"
    return "pending"
