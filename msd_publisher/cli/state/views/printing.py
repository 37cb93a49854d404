"""Views to stdout."""

import os
import sys
import time
from collections.abc import Callable, Hashable

from msgspec import Struct
from rich.console import Console, RenderableType
from rich.segment import Segment, SegmentLines

from msd_publisher.sessions.events import Session

View = Callable[[int, float], RenderableType]  # given the width and the time
Line = list[Segment]

_NARROWEST = 20
_UNLIMITED = 10_000
_ASCII = str.maketrans("✓▸○–█░━─└·—…↑↓", "x>o-#.#.`--~^v")


class ViewEntry(Struct, frozen=True):
    """A piece of a live view."""

    shown: RenderableType
    keys: tuple[Hashable, ...] = ()  # by which the cursor finds it again, the most exact first; none if it is no row
    session: Session | None = None


class Output(Console):
    """In colour only in a terminal, and in ASCII where that has no Unicode."""

    def __init__(self) -> None:
        has_a_width = sys.stdout.isatty() or "COLUMNS" in os.environ  # In a pipe nothing is cut or wrapped.
        super().__init__(
            width=None if has_a_width else _UNLIMITED,
            color_system=None if os.environ.get("NO_COLOR") else "auto",
        )

    @property
    def room(self) -> int:
        return max(self.width, _NARROWEST)

    def lines(self, view: View, now: float) -> list[Line]:
        return self.lines_of(view(self.room, now))

    def lines_of(self, shown: RenderableType) -> list[Line]:
        drawn = self.render_lines(shown, self.options.update_width(self.room), pad=False)
        return [self._printable(_without_padding(line)) for line in drawn]

    def show(self, lines: list[Line]) -> None:
        self.print(SegmentLines(lines, new_lines=True), crop=False)

    def on_broken_pipe(self) -> None:
        """Rich would exit with a failure, but a reader is free to leave."""
        raise BrokenPipeError

    def _printable(self, line: Line) -> Line:
        if not self.options.ascii_only:
            return line
        return [Segment(piece.text.translate(_ASCII), piece.style) for piece in line]


def show(view: View) -> None:
    output = Output()
    output.show(output.lines(view, time.time()))


def _without_padding(line: Line) -> Line:
    while line and not line[-1].text.strip():
        line.pop()
    if line:
        line[-1] = Segment(line[-1].text.rstrip(), line[-1].style)
    return line
