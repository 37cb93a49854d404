"""What STATE.md says stands in the way: blockers, concerns, and the phases that an unattended run put aside."""

import re
from collections.abc import Iterable, Iterator

from msd_publisher.plan.model import STATE, Field, PhaseRow, Source
from msd_publisher.plan.text.fields import as_key, present_lines
from msd_publisher.plan.text.lines import Document, Line
from msd_publisher.plan.text.markup import WORD, plain, says_nothing, starts_with_any
from msd_publisher.plan.text.titles import read_cell_title
from msd_publisher.plan.text.visible import WIDTH

_MOST_WRAPS = 12
_RUNS_ON = re.compile(r" ++(?![-*+•] |\d+[.)] |<!--|```|~~~|[|#])\S")
_CONCERN_WORDS = frozenset(("blockers", "concerns"))
_SETTLED_WORDS = frozenset(("resolved", "closed", "cleared", "fixed"))
# `~~No rope~~ bought` and `[RESOLVED] No rope`, but not `Resolved names leak`.
_SETTLED = re.compile(r"\W{0,3}(?:~~|✅|(?:RESOLVED|CLOSED)\b|(?i:resolved|closed)(?:[:\])*]| [-–—(\d]))")


def read_blockers(state: Document) -> tuple[Field, ...]:
    return tuple(_items(state, _under_blockers(state.lines)))


def read_concerns(state: Document) -> tuple[Field, ...]:
    return tuple(_items(state, _under_concerns(present_lines(state.lines))))


def read_phase_rows(state: Document, heading: str, prefixed: bool) -> tuple[PhaseRow, ...]:
    """The rows under a heading that starts with these words."""
    rows = []
    inside = False
    for line in present_lines(state.lines):
        if line.kind == "heading":
            inside = starts_with_any(line.text, (heading,))
        elif inside and line.kind == "row" and (row := _phase_row(line, prefixed)):
            rows.append(row)
    return tuple(rows)


def _phase_row(line: Line, prefixed: bool) -> PhaseRow | None:
    phase, state, remedy, *_ = (*map(plain, line.cells), "", "")
    title = read_cell_title(phase, prefixed)
    if title is None or _SETTLED.match(line.cells[0]) or starts_with_any(state, tuple(_SETTLED_WORDS)):
        return None
    return PhaseRow(phase=title.number, state=state, remedy=remedy, source=Source(STATE, line.number))


def _under_blockers(lines: list[Line]) -> Iterator[Line]:
    inside = False
    for line in lines:
        if line.kind == "heading" and line.level <= 2:
            inside = _heads_blockers(line)
        elif inside:
            yield line


def _under_concerns(lines: Iterable[Line]) -> Iterator[Line]:
    inside = False
    for line in lines:
        if line.kind == "heading":
            inside = _heads_concerns(line)
        elif inside:
            yield line


def _heads_blockers(heading: Line) -> bool:
    return heading.level == 2 and as_key(plain(heading.text)) == "blockers"


def _heads_concerns(heading: Line) -> bool:
    """`Blockers/Concerns`, and its kin such as `Open Concerns`."""
    words = WORD.findall(heading.text.lower())
    if _CONCERN_WORDS.isdisjoint(words) or _heads_blockers(heading):
        return False
    return _SETTLED_WORDS.isdisjoint(words)


def _items(state: Document, section: Iterable[Line]) -> Iterator[Field]:
    for bullet in _outer_bullets(section):
        text = plain(_unwrapped(state, bullet))
        if not says_nothing(text) and not _is_settled(bullet):
            yield Field(text, Source(STATE, bullet.number))


def _unwrapped(state: Document, bullet: Line) -> str:
    """A bullet's text, with the indented lines that it runs on into."""
    text = bullet.text
    for line in state.raw[bullet.number : bullet.number + _MOST_WRAPS]:
        if not _RUNS_ON.match(line):
            break
        text += " " + line[:WIDTH].strip()
    return text[:WIDTH]


def _outer_bullets(section: Iterable[Line]) -> Iterator[Line]:
    """What is indented further only explains the bullet above it."""
    margin = None
    for line in section:
        if line.kind == "bullet" and (margin is None or line.level <= margin):
            margin = line.level
            yield line


def _is_settled(bullet: Line) -> bool:
    return bullet.is_ticked or _SETTLED.match(bullet.text) is not None
