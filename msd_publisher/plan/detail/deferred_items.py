"""The open entries of a phase's `deferred-items.md`, counted as GSD's audit counts them.

Where the file has the heading `## Deferred Items`, only that section counts. An entry is
- a heading with a list under it, and no heading below it;
- any other bullet at the left margin;
- a table's row.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from msgspec import Struct, field

from msd_publisher.plan.text.lines import Document, Line, scan
from msd_publisher.plan.text.markup import plain
from msd_publisher.plan.text.paragraphs import with_continuation
from msd_publisher.plan.text.visible import Numbered

# GSD reads no other spelling of the key, so an entry with `Status: resolved` still holds up its close.
_STATUS = re.compile(r"(?:status:|(?i:\*\*status:\*\*|\*status:\*))(?P<value>.*)")
_SETTLED = ("resolved", "acknowledged")
_SETTLED_CELLS = ("resolved", "done", "pass")


class _Section(Struct):
    heading: Line | None
    lines: list[Line] = field(default_factory=list)
    has_subsections: bool = False


def open_entries(text: str) -> list[Numbered]:
    """The line and the words of each."""
    document = scan(text)
    lines = _lines_that_count(document.lines)
    entries = [entry for section in _sections(lines) for entry in _open_in(section, document)]
    return sorted([*entries, *_open_rows(lines)])


def _lines_that_count(lines: list[Line]) -> list[Line]:
    from_heading = list(dropwhile(lambda line: not _heads_the_list(line), lines))
    if not from_heading:
        return lines
    return list(takewhile(lambda line: line.kind != "heading" or line.level > 2, from_heading[1:]))


def _heads_the_list(line: Line) -> bool:
    return line.kind == "heading" and line.level == 2 and line.text.lower() == "deferred items"


def _sections(lines: list[Line]) -> list[_Section]:
    sections = [_Section(heading=None)]
    for line in lines:
        last = sections[-1]
        if line.kind == "heading":
            last.has_subsections = last.heading is not None and line.level > last.heading.level
            sections.append(_Section(heading=line))
        else:
            last.lines.append(line)
    return sections


def _open_in(section: _Section, document: Document) -> Iterator[Numbered]:
    heading = section.heading
    if heading is None or section.has_subsections:
        for bullet, *fields in _bullets_with_fields(section.lines):
            if not _is_settled([bullet, *fields]):
                yield bullet.number, plain(with_continuation(document, bullet))
        return
    bullet_under = next((line for line in section.lines if line.kind == "bullet"), None)
    if bullet_under and not _is_settled([heading, *section.lines]):
        is_files_title = heading.text.lower().startswith("deferred")
        yield heading.number, plain(with_continuation(document, bullet_under) if is_files_title else heading.text)


def _bullets_with_fields(lines: list[Line]) -> list[list[Line]]:
    entries: list[list[Line]] = []
    for line in lines:
        if line.kind == "bullet" and (not entries or line.level <= entries[0][0].level):
            entries.append([line])
        elif line.kind == "field" and entries:
            entries[-1].append(line)
    return entries


def _is_settled(entry: list[Line]) -> bool:
    """The first status counts."""
    statuses = (found["value"] for line in entry if (found := _STATUS.match(line.text)))
    return next(statuses, "").strip(" \"'").lower() in _SETTLED


def _open_rows(lines: list[Line]) -> Iterator[Numbered]:
    for line in lines:
        cells = list(filter(None, line.cells))
        if line.kind == "row" and cells and not any(cell.lower() in _SETTLED_CELLS for cell in cells):
            yield line.number, plain(" — ".join(cells))
