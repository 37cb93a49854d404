"""The open entries of a phase's `deferred-items.md`, counted as GSD's audit counts them.

Where the file has the heading `## Deferred Items`, only that section counts. An entry is
- a heading with a list under it, and no heading below it;
- any other bullet at the left margin;
- a table's row.
"""

from collections.abc import Iterator
from itertools import zip_longest

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.lines import Document, Line, scan
from msd_publisher.plan.text.markup import plain
from msd_publisher.plan.text.paragraphs import with_continuation
from msd_publisher.plan.text.sections import Section, sections, under
from msd_publisher.plan.text.visible import Numbered

# GSD reads no other spelling of the key, so an entry with `Status: resolved` still holds up its close.
_STATUS = patterns.lazy(r"(?:status:|(?i:\*\*status:\*\*|\*status:\*))(?P<value>.*)")
_SETTLED = ("resolved", "acknowledged")
_SETTLED_CELLS = ("resolved", "done", "pass")


def open_entries(text: str) -> list[Numbered]:
    """The line and the words of each."""
    document = scan(text)
    lines = document.lines
    if any(map(_heads_the_list, lines)):
        lines = under(lines, _heads_the_list)
    entries = list(_open_rows(lines))
    found = sections(lines)
    for section, following in zip_longest(found, found[1:]):
        if _is_one_entry(section, following):
            entries += _open_heading(section, document)
        else:
            entries += _open_bullets(section, document)
    return sorted(entries)


def _heads_the_list(line: Line) -> bool:
    return line.kind == "heading" and line.level == 2 and line.text.lower() == "deferred items"


def _is_one_entry(section: Section, following: Section | None) -> bool:
    has_subsections = following is not None and following.heading.level > section.heading.level
    return section.heading.level > 0 and not has_subsections


def _open_bullets(section: Section, document: Document) -> Iterator[Numbered]:
    for bullet, *fields in _bullets_with_fields(section.lines):
        if not _is_settled([bullet, *fields]):
            yield bullet.number, plain(with_continuation(document, bullet))


def _open_heading(section: Section, document: Document) -> Iterator[Numbered]:
    heading = section.heading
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
