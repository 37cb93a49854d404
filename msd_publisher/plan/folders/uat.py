"""A UAT's tests and gaps.

Its status says only how far the testing has come: `complete` means that each test has an answer, whatever the answer.
So a failed test, or an entry under `## Gaps`, stays a gap until it is marked resolved.
"""

import re

from msgspec import Struct, field
from msgspec.structs import replace

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.lines import Line, scan
from msd_publisher.plan.text.markup import (
    as_key,
    is_placeholder,
    plain,
    says_nothing,
    split_field,
    starts_with_any,
    words_of,
)
from msd_publisher.plan.text.sections import Table, outside, sections, tables, under
from msd_publisher.plan.text.statuses import read_status

_FAILED = ("issue", "issues", "fail", "failed")
_FINE = ("pass", "passed", "ok", "approved", "skip", "skipped")
_RESOLVED = (
    "resolved", "fixed", "closed", "pass", "passed", "verified", "done", "complete", "completed",
    "accepted", "acknowledged", "deferred", "waived", "wontfix", "won t fix", "cannot reproduce",
)  # fmt: skip
_RESOLUTION_KEYS = ("resolved_by", "resolved_at", "resolved_in", "fixed_in", "fixed_by")
_TITLE_COLUMNS = ("truth", "description", "gap", "issue", "finding", "problem", "title", "item", "test")
_STATUS_COLUMNS = ("status", "state", "result")
_WORDS = patterns.lazy(r"\w \w|^[^\W\d]+$")  # and not only an id, such as `GAP-01`
_GAP_KEYS = ("truth", "gap_id")
# `~~No rope~~`, `No rope (fixed)` and `No rope: RESOLVED`, but not `Fixed fares are wrong` or `is NOT FIXED`.
_MARKED_RESOLVED = patterns.lazy(
    r"^~~|✅|(?<!NOT )\b(?:RESOLVED|FIXED|CLOSED)\b|(?i:(?:[(\[→]|[-–—,] ) ?(?:now )?(?:resolved|fixed|closed)\b)"
)
_NUMBERED = patterns.lazy(r"(?:test )?(?P<number>\d+)[.:)]? *(?P<name>.*)", re.I)


class _Entry(Struct):
    """A test or a gap: the line that opens it, and the first field with each key."""

    opening: Line
    fields: dict[str, str] = field(default_factory=dict)

    def add(self, line: Line) -> None:
        key, value = split_field(line.text)
        self.fields.setdefault(key, value.strip("\"'"))

    def title(self) -> str:
        return self.fields.get("truth") or plain(self.opening.text)

    def result_is(self, phrases: tuple[str, ...]) -> bool:
        return starts_with_any(self.fields.get("result", ""), phrases)

    def test_number(self) -> str | None:
        numbered = _NUMBERED.match(self.fields.get("test") or self.title())
        return numbered["number"] if numbered else None

    def is_resolved(self) -> bool:
        if "status" in self.fields:
            return starts_with_any(self.fields["status"], _RESOLVED)
        if self.opening.is_ticked or any(self.fields.get(key) for key in _RESOLUTION_KEYS):
            return True
        return _MARKED_RESOLVED.search(self.fields.get("result") or self.opening.text) is not None


class Uat(Struct, frozen=True):
    open_gaps: list[str]  # what each is about
    untried: list[str]  # the names of the tests that have no answer
    is_answered: bool  # It has tests, and each has an answer.
    is_mended: bool  # It has had gaps, and each is resolved.


def read_uat(text: str) -> Uat:
    lines = scan(text).lines
    tests = _tests(outside(lines, _heads_gaps))
    section = under(lines, _heads_gaps)
    gaps = _gaps_in_tables(section) + _gaps(section)
    failed = [test for test in tests if test.result_is(_FAILED)]
    untried = [test for test in tests if not test.result_is((*_FAILED, *_FINE, *_RESOLVED))]
    open_gaps = [gap.title() for gap in gaps if not gap.is_resolved()]
    open_gaps += [_name(test) for test in _without_a_gap(failed, gaps) if not test.is_resolved()]
    return Uat(
        open_gaps=open_gaps,
        untried=[_name(test) for test in untried],
        is_answered=bool(tests) and not untried,
        is_mended=bool(gaps or failed) and not open_gaps,
    )


def _heads_gaps(heading: Line) -> bool:
    """`## Gaps` and `## Gaps found`, but not `## Gaps closed`, nor a title that only starts with the word."""
    words = words_of(heading.text).split()
    if heading.level == 1:
        return words == ["gaps"]
    return heading.level == 2 and words[:1] == ["gaps"] and set(words).isdisjoint(_RESOLVED)


def _tests(lines: list[Line]) -> list[_Entry]:
    """A test is a heading below level 2 with a result under it."""
    entries = []
    for section in sections(lines):
        entry = _Entry(section.heading)
        for line in section.lines:
            entry.add(line)
        entries.append(entry)
    return [entry for entry in entries if "result" in entry.fields and entry.opening.level > 2]


def _gaps(section: list[Line]) -> list[_Entry]:
    entries: list[_Entry] = []
    for line in section:
        if _opens_a_gap(line, after=entries[-1] if entries else None):
            entries.append(_Entry(line))
        if entries:
            entries[-1].add(line)
    return [entry for entry in entries if not says_nothing(entry.title())]


def open_rows(section: list[Line]) -> list[str]:
    """What each row is about that a table of gaps has not resolved."""
    return [gap.title() for gap in _gaps_in_tables(section) if not gap.is_resolved()]


def _gaps_in_tables(section: list[Line]) -> list[_Entry]:
    """A table below a gap's own heading or bullet only explains that gap."""
    first_gap = next(iter(_gaps(section)), None)
    above = [line for line in section if first_gap is None or line.number < first_gap.opening.number]
    rows = (_gap_in_row(table, row) for table in tables(above) for row in table.rows)
    return [gap for gap in rows if gap and not says_nothing(gap.title())]


def _gap_in_row(table: Table, row: Line) -> _Entry | None:
    """None in a table of something else, such as counts."""
    fields = {as_key(label): text for label, text in table.cells_of(row) if not is_placeholder(text)}
    title = next((fields[key] for key in _TITLE_COLUMNS if _WORDS.search(fields.get(key, ""))), None)
    if title is None:
        return None
    status = next((fields[key] for key in _STATUS_COLUMNS if key in fields), "")
    is_struck_through = any(cell.startswith("~~") for cell in row.cells)
    if read_status(status) == "complete" or (is_struck_through and not status):
        status = "resolved"
    if status:
        fields["status"] = status
    return _Entry(replace(row, text=" — ".join(row.cells)), fields | {"truth": title})


def _opens_a_gap(line: Line, *, after: _Entry | None) -> bool:
    """GSD writes a bullet for each gap. People also write a heading, with bullets that explain it."""
    if line.kind == "heading":
        return line.level == 3
    if line.kind != "bullet":
        return False
    if after is None:
        return True
    if after.opening.kind == "bullet":
        return line.level <= after.opening.level
    key, _ = split_field(line.text)
    return key in _GAP_KEYS and key in after.fields


def _without_a_gap(failed: list[_Entry], gaps: list[_Entry]) -> list[_Entry]:
    """A gap speaks for the test that it names. One that names none of them stands for any one."""
    named = {gap.test_number() for gap in gaps} - {None}
    rest = [test for test in failed if test.test_number() not in named]
    unnamed = [gap for gap in gaps if gap.test_number() is None]
    return rest[len(unnamed) :]


def _name(test: _Entry) -> str:
    numbered = _NUMBERED.match(test.title())
    return (numbered and numbered["name"]) or test.title()
