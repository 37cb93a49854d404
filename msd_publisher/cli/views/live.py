"""A view that fills the terminal and stays up to date. The terminal is as it was afterwards."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, ScreenContext
from rich.text import Text

from msd_publisher.cli.views import printing
from msd_publisher.cli.views.layout import Line, text
from msd_publisher.system import terminal

Draw = Callable[[int, float], list[Line]]  # from a width and the time to the lines

_AGES_LAST = 20  # seconds, after which "5m ago" is worked out again
_LINE_KEYS = {"j": 1, "\x1b[B": 1, "\x1bOB": 1, "k": -1, "\x1b[A": -1, "\x1bOA": -1}
_PAGE_KEYS = {" ": 1, "\x1b[6~": 1, "b": -1, "\x1b[5~": -1}


class Screen:
    def __init__(self, display: ScreenContext, pressed_keys: Callable[[], str] | None, pinned: int) -> None:
        self._display = display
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
        self._scrolled += _steps(keys, _LINE_KEYS) + _steps(keys, _PAGE_KEYS) * (size.lines - 2)
        wanted = (self._draw, size, time.monotonic() // _AGES_LAST)
        if keys or wanted != self._drawn:
            self._drawn = wanted
            self._display.console.size = (size.columns, size.lines)
            lines = self._draw(size.columns, time.time())
            self._display.update(_as_rich(self._visible(lines, size.lines - 1)))
        return "q" not in keys

    def _visible(self, lines: list[Line], height: int) -> list[Line]:
        overflow = max(len(lines) - height, 0)
        self._scrolled = min(max(self._scrolled, 0), overflow)
        shown = (lines[: self._pinned] + lines[self._pinned + self._scrolled :])[:height]
        blank: list[Line] = [[] for _ in range(height - len(shown))]
        return [*shown, *blank, self._footer(below=overflow - self._scrolled)]

    def _footer(self, below: int) -> Line:
        parts = ["live"]
        if self._scrolled:
            parts.append(f"↑ {self._scrolled} more")
        if below:
            parts.append(f"↓ {below} more")
        parts.append("q quits" if self._pressed_keys else "Ctrl-C quits")
        return text(" · ".join(parts), "dim")


@contextmanager
def screen(pinned: int) -> Iterator[Screen]:
    with terminal.keyboard() as pressed_keys, Console().screen() as display:
        yield Screen(display, pressed_keys, pinned)


def _nothing_yet(room: int, now: float) -> list[Line]:
    return [text("Reading…", "dim")]


def _steps(keys: str, meanings: dict[str, int]) -> int:
    return sum(keys.count(key) * step for key, step in meanings.items())


def _as_rich(lines: list[Line]) -> Text:
    whole = Text(no_wrap=True, overflow="crop")
    for line in lines:
        for span in line:
            whole.append(printing.printable(span.text), span.style)
        whole.append("\n")
    return whole
