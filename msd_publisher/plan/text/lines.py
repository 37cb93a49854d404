"""One scan of a document into typed lines that keep their numbers.

Plans are not CommonMark: a table directly under `</summary>`, or indented four spaces, is real,
and conforming parsers lose it. Fenced code, comments and prose yield no lines.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.front_matter import FrontMatter, find_front_matter
from msd_publisher.plan.text.visible import WIDTH, Numbered, split_lines, visible_lines

TICKS = ("x", "X", "✓", "✔", "✅")

LineKind = Literal["heading", "summary", "open", "close", "bullet", "header", "row", "field"]


class Line(Struct, frozen=True, gc=False):
    kind: LineKind  # `open` and `close` are <details>; `header` is a table's first row
    number: int
    text: str = ""
    level: int = 0  # of a heading; a bullet's indent
    box: str | None = None  # what stands in a bullet's [ ]
    cells: tuple[str, ...] = ()

    @property
    def is_ticked(self) -> bool:
        return self.box in TICKS


class Document(Struct, frozen=True):
    front_matter: FrontMatter
    lines: list[Line]
    conflict: int | None  # the line of the first conflict marker
    raw: Sequence[str] = ()  # every line, prose too


_MOST_CELLS = 40
_BULLET = patterns.lazy(r"(?:[-*+•]|\d{1,4}[.)]) +(?:\[(?P<box>.?)\ufe0f?\](?!\() *)?")
_FIELD = patterns.lazy(r"\*\*|[*_]{0,2}[^\W\d][\w /()-]{0,40}[*_]{0,2} ?[:：]")
_TABLE_RULE = patterns.lazy(r"\|? *:?-+:? *(?:\|[-:| ]*)?$")
_TAG = patterns.lazy(r"<(/?(?:details|summary))\b[^<>]*>", re.I)
_CELL_EDGE = patterns.lazy(r"(?<!\\)\|")


def scan(text: str) -> Document:
    lines, conflict = split_lines(text)
    front_matter = find_front_matter(lines)
    body = _Scanner().read(visible_lines(lines, front_matter.end))
    return Document(front_matter=front_matter, lines=body, conflict=conflict, raw=lines)


class _Scanner:
    """Gives each line its kind. A table's rule or an underline changes the kind of the line above it."""

    def __init__(self) -> None:
        self._lines: list[Line] = []
        self._above: Numbered = (0, "")
        self._in_summary = False  # A <summary> has opened, and its text is still to come.

    def read(self, visible: Iterator[Numbered]) -> list[Line]:
        for number, line in visible:
            text = line.strip(" >") if line[:1] == ">" else line.strip()
            if not text:
                continue
            if self._in_summary or (">" in text and _has_tags(text)):
                self._add_tags(number, text[:WIDTH])
            elif "|" in text and self._is_in_table(number, text):
                self._add_table_line(number, text)
            else:
                self._add_text(number, text, line)
            self._above = number, text
        return self._lines

    def _add_text(self, number: int, text: str, indented: str) -> None:
        first = text[0]
        if first == "#":
            self._add_heading(number, text)
        elif first == "=" and self._is_underline(number, text):
            above, title = self._above
            self._retype(Line("heading", above, title[:WIDTH], level=1))
        elif bullet := _BULLET.match(text):
            start = bullet.end()
            self._lines.append(Line("bullet", number, text[start : start + WIDTH], indented.find(first), bullet["box"]))
        elif _FIELD.match(text):
            self._lines.append(Line("field", number, text[:WIDTH]))

    def _add_heading(self, number: int, text: str) -> None:
        title = text.lstrip("#")
        level = len(text) - len(title)
        # `##Phases` is a heading that lacks its space, but `#12` is the number of an issue.
        if level <= 6 and (title[:1] == " " or (level > 1 and title)):
            title = title[:WIDTH].strip().removesuffix(" " + "#" * level)
            self._lines.append(Line("heading", number, title, level))

    def _is_underline(self, number: int, text: str) -> bool:
        above, _ = self._above
        return above == number - 1 and not text.strip("=")

    def _is_in_table(self, number: int, text: str) -> bool:
        """A table may leave out its outer bars."""
        if text[0] == "|" or _is_table_rule(text):
            return True
        return text[0] not in "#-" and self._follows_row(number)

    def _follows_row(self, number: int) -> bool:
        if not self._lines:
            return False
        last = self._lines[-1]
        if last.kind == "header":
            return number == last.number + 2  # The rule stands between them.
        return last.kind == "row" and number == last.number + 1

    def _add_table_line(self, number: int, text: str) -> None:
        if not _is_table_rule(text):
            self._lines.append(Line("row", number, cells=_cells(text)))
            return
        above, header = self._above
        if "|" in header:
            self._retype(Line("header", above, cells=_cells(header)))

    def _retype(self, line: Line) -> None:
        if self._lines and self._lines[-1].number == line.number:
            self._lines.pop()
        self._lines.append(line)

    def _add_tags(self, number: int, text: str) -> None:
        before, *parts = _TAG.split(text)
        self._add_summary(number, before.strip())
        for tag, after in zip(map(str.lower, parts[::2]), parts[1::2], strict=True):
            self._in_summary = tag == "summary"
            if tag == "details":
                self._lines.append(Line("open", number))
            elif tag == "/details":
                self._lines.append(Line("close", number))
            self._add_summary(number, after.strip())

    def _add_summary(self, number: int, text: str) -> None:
        if self._in_summary and text:
            self._lines.append(Line("summary", number, text))
            self._in_summary = False


def _has_tags(text: str) -> bool:
    return text.endswith("</summary>") or (text[0] == "<" and _TAG.search(text, 0, WIDTH) is not None)


def _is_table_rule(text: str) -> bool:
    return text[0] in "|-:" and text[-1] in "|-:" and _TABLE_RULE.match(text, 0, WIDTH) is not None


def _cells(text: str) -> tuple[str, ...]:
    text = text.removeprefix("|").removesuffix("|")
    if "\\|" in text:
        parts = [part.replace("\\|", "|") for part in _CELL_EDGE.split(text, _MOST_CELLS)]
    else:
        parts = text.split("|", _MOST_CELLS)
    return tuple([part.strip()[:WIDTH] for part in parts])
