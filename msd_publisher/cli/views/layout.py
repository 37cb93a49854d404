"""Styled lines, fitted to a width. Importing rich for this would add half to the time of msd-state.

Every text becomes a `Span` through `text`, which makes it inert. So no plan can steer the terminal.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msd_publisher.cli import console
from msd_publisher.cli.views import columns

GAP = 2
NARROWEST = 20
UNLIMITED = 10_000


class Span(NamedTuple):
    text: str
    style: str  # words like "bold red"


Styled = list[Span]


def text(value: str | None, style: str = "") -> Styled:
    return [Span(console.inert(value or ""), style)]


def spaces(count: int) -> Styled:
    return text(" " * count)


def width(line: Styled) -> int:
    return sum(columns.of(span.text) for span in line)


def cut(line: Styled, room: int) -> Styled:
    kept = columns.cut([span.text for span in line], room)
    return [Span(piece, span.style) for piece, span in zip(kept, line, strict=False)]


def tail(line: Styled, room: int) -> Styled:
    """The longest end of a line that fits."""
    kept: Styled = []
    for span in reversed(line):
        end = columns.head(span.text[::-1], room - width(kept))[::-1]
        kept.insert(0, Span(end, span.style))
        if end != span.text:
            break
    return kept


def fill(line: Styled, room: int) -> Styled:
    """A line of exactly that width."""
    line = cut(line, room)
    return line + spaces(room - width(line))


def beside(cells: Sequence[Styled], widths: Sequence[int]) -> Styled:
    """One row of a table. A column of no width is left out."""
    row: Styled = []
    for cell, room in zip(cells, widths, strict=True):
        if room:
            row += fill(cell, room) + spaces(GAP)
    return row[:-1]


def widest(rows: Sequence[Sequence[Styled]]) -> list[int]:
    """The width that each column would like."""
    return [max(map(width, column)) for column in zip(*rows, strict=True)]


def total(widths: Sequence[int]) -> int:
    return sum(room + GAP for room in widths if room) - GAP


def wrap(line: Styled, room: int) -> list[Styled]:
    """Break a line between words, and a word only where it is wider than the room."""
    if width(line) <= room:
        return [line]
    lines: list[Styled] = [[]]
    used = 0
    for word in _words(line, room):
        if used + columns.of(word.text) <= room:
            lines[-1].append(word)
            used += columns.of(word.text)
        elif word.text.isspace():
            used = room
        else:
            lines.append([word])
            used = columns.of(word.text)
    return lines


def hang(lead: Styled, line: Styled, room: int) -> list[Styled]:
    """Wrap a line so that it stays clear of what stands before it."""
    indent = width(lead)
    first, *rest = wrap(line, max(room - indent, 1))
    return [lead + first, *(spaces(indent) + more for more in rest)]


def bar(done: int, out_of: int, size: int, *, full: str = "█", empty: str = "░") -> Styled:
    """Full only when all is done, and empty only when nothing is."""
    filled = 0
    if done:
        filled = max(size * done // out_of, 1)
    return text(full * filled, "green") + text(empty * (size - filled), "dim")


def _words(line: Styled, room: int) -> Iterator[Span]:
    for span in line:
        for word in re.findall(r" +|[^ ]+", span.text):
            while word:
                piece = columns.head(word, room) or word[0]
                yield Span(piece, span.style)
                word = word[len(piece) :]
