"""A view that fills the terminal and stays up to date. The terminal is as it was afterwards."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from msd_publisher.cli.views import layout, printing
from msd_publisher.cli.views.layout import Styled, text
from msd_publisher.system import terminal

Draw = Callable[[int, float], list[Styled]]  # from a width and the time to the lines

# The second screen, no cursor, and no wrapping: terminals disagree on the width of some emoji.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"
_LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l"
_CLEARED_ROW = "\x1b[{row};1H\x1b[2K"
_AGES_LAST = 20  # seconds, after which an age like "5m" is worked out again
_LINE_KEYS = {"j": 1, "\x1b[B": 1, "\x1bOB": 1, "k": -1, "\x1b[A": -1, "\x1bOA": -1}
_PAGE_KEYS = {" ": 1, "\x1b[6~": 1, "b": -1, "\x1b[5~": -1}


class Screen:
    def __init__(self, pressed_keys: Callable[[], str] | None, pinned: int) -> None:
        self._pressed_keys = pressed_keys
        self._pinned = pinned  # lines at the top that do not scroll
        self._draw: Draw = _nothing_yet
        self._scrolled = 0
        self._drawn: object = None  # all that the picture depends on

    def show(self, draw: Draw) -> None:
        self._draw = draw

    def refresh(self) -> bool:
        """Draw again if anything calls for it. False once the user has asked to quit."""
        keys = self._pressed_keys() if self._pressed_keys else ""
        size = terminal.size()
        height = size.lines - 1
        page = max(height - self._pinned, 1)
        self._scrolled += _steps(keys, _LINE_KEYS) + _steps(keys, _PAGE_KEYS) * page
        wanted = (self._draw, size, time.monotonic() // _AGES_LAST)
        if keys or wanted != self._drawn:
            self._drawn = wanted
            lines = self._draw(max(size.columns, layout.NARROWEST), time.time())
            _paint([layout.cut(line, size.columns) for line in self._visible(lines, height)])
        return "q" not in keys

    def _visible(self, lines: list[Styled], height: int) -> list[Styled]:
        overflow = max(len(lines) - height, 0)
        self._scrolled = min(max(self._scrolled, 0), overflow)
        shown = (lines[: self._pinned] + lines[self._pinned + self._scrolled :])[:height]
        blank: list[Styled] = [[] for _ in range(height - len(shown))]
        return [*shown, *blank, self._footer(below=overflow - self._scrolled)]

    def _footer(self, below: int) -> Styled:
        parts = ["live"]
        if self._scrolled:
            parts.append(f"↑ {self._scrolled} more")
        if below:
            parts.append(f"↓ {below} more")
        parts.append("q quits" if self._pressed_keys else "Ctrl-C quits")
        return text(" · ".join(parts), "dim")


@contextmanager
def screen(pinned: int) -> Iterator[Screen]:
    with terminal.keyboard() as pressed_keys:
        try:
            _send(_ENTER)
            yield Screen(pressed_keys, pinned)
        finally:
            with suppress(OSError):  # The terminal may be gone.
                _send(_LEAVE)


def _nothing_yet(room: int, now: float) -> list[Styled]:
    return [text("Reading…", "dim")]


def _steps(keys: str, meanings: dict[str, int]) -> int:
    return sum(keys.count(key) * step for key, step in meanings.items())


def _paint(lines: list[Styled]) -> None:
    """In one write, so that nothing flickers."""
    _send("".join(_CLEARED_ROW.format(row=row) + printing.painted(line) for row, line in enumerate(lines, 1)))


def _send(output: str) -> None:
    sys.stdout.write(output)
    sys.stdout.flush()
