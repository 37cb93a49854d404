"""A view that fills the terminal and stays up to date. The terminal is as it was afterwards."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.live import Live
from rich.segment import SegmentLines
from rich.text import Text

from msd_publisher.cli.state.views.printing import Line, Output, View
from msd_publisher.cli.state.views.words import text
from msd_publisher.system import terminal, timing

_LINE_KEYS = {"j": 1, "\x1b[B": 1, "\x1bOB": 1, "k": -1, "\x1b[A": -1, "\x1bOA": -1}
_PAGE_KEYS = {" ": 1, "\x1b[6~": 1, "b": -1, "\x1b[5~": -1}


class Screen:
    def __init__(self, output: Output, live: Live, pressed_keys: Callable[[], str] | None, pinned: int) -> None:
        self._output = output
        self._live = live
        self._pressed_keys = pressed_keys
        self._pinned = pinned  # lines at the top that do not scroll
        self._scrolled = 0
        self._lines: list[Line] = []
        self._drawn: object = None  # all that the lines depend on

    def refresh(self, view: View) -> bool:
        """Draw again if anything calls for it. False once the user has asked to quit."""
        keys = self._pressed_keys() if self._pressed_keys else ""
        size = self._output.size
        height = size.height - 1
        page = max(height - self._pinned, 1)
        self._scrolled += _steps(keys, _LINE_KEYS) + _steps(keys, _PAGE_KEYS) * page
        wanted = (view, size, time.monotonic() // timing.AGES_LAST)
        if is_outdated := wanted != self._drawn:
            self._drawn = wanted
            self._lines = self._output.lines(view, time.time())
        if keys or is_outdated:
            self._live.update(SegmentLines(self._visible(height), new_lines=True), refresh=True)
        return "q" not in keys

    def _visible(self, height: int) -> list[Line]:
        overflow = max(len(self._lines) - height, 0)
        self._scrolled = min(max(self._scrolled, 0), overflow)
        shown = (self._lines[: self._pinned] + self._lines[self._pinned + self._scrolled :])[:height]
        blank: list[Line] = [[] for _ in range(height - len(shown))]
        footer = self._footer(below=overflow - self._scrolled)
        return [*shown, *blank, *self._output.lines(lambda *_: footer, time.time())]

    def _footer(self, below: int) -> Text:
        parts = ["live"]
        if self._scrolled:
            parts.append(f"↑ {self._scrolled} more")
        if below:
            parts.append(f"↓ {below} more")
        parts.append("q quits" if self._pressed_keys else "Ctrl-C quits")
        return text(" · ".join(parts), "dim")


@contextmanager
def screen(output: Output, pinned: int) -> Iterator[Screen]:
    with terminal.keyboard() as pressed_keys, Live(console=output, screen=True, auto_refresh=False) as live:
        yield Screen(output, live, pressed_keys, pinned)


def _steps(keys: str, meanings: dict[str, int]) -> int:
    return sum(keys.count(key) * step for key, step in meanings.items())
