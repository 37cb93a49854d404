"""A view that fills the terminal and stays up to date. With rows in it, it is a board with a cursor.

The terminal is as it was afterwards.
"""

import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress

from blessed import Terminal
from rich.live import Live
from rich.segment import Segment, SegmentLines
from rich.style import Style

from msd_publisher.cli.state.views.printing import Line, Output, ViewEntry
from msd_publisher.cli.state.views.words import on_one_line, text
from msd_publisher.sessions import tmux, visits
from msd_publisher.system import timing

Content = Callable[[int, int, float], list[ViewEntry]]  # given the width, the height and the time

_STEPS = {
    "j": 1,
    "KEY_DOWN": 1,
    "k": -1,
    "KEY_UP": -1,
    "G": 10**6,
    "KEY_END": 10**6,
    "g": -(10**6),
    "KEY_HOME": -(10**6),
}
_PAGES = {" ": 1, "KEY_PGDOWN": 1, "b": -1, "KEY_PGUP": -1}
_HELP = """\
↑ ↓  j k     move
space  b     a page down, or up
g  G         to the top, or the end
Enter        go to this row's agent, in tmux
s            mark this row's stopped agent as seen
?            show or hide these keys
q            quit"""
_CURSOR = Style(reverse=True)


class Screen:
    def __init__(self, output: Output, live: Live, keys: "queue.SimpleQueue[str]", pinned: int) -> None:
        self._output = output
        self._live = live
        self._keys = keys
        self._pinned = pinned  # lines at the top that do not scroll
        self._scrolled = 0
        self._lines: list[Line] = []
        self._rows: list[tuple[int, ViewEntry]] = []  # where the cursor can rest, each with its line
        self._cursor = 0  # among those
        self._chosen: tuple[Hashable, ...] = ()  # the keys of its row
        self._drawn: object = None  # all that the lines depend on
        self._message = ""
        self._shows_help = False
        self._is_over = False

    def refresh(self, content: Content) -> bool:
        """Answer the keys, and draw again if anything calls for it. False once the user is done."""
        keys = [self._keys.get() for _ in range(self._keys.qsize())]
        for key in keys:  # First, since they were meant for the rows as they were shown.
            self._press(key)
        wanted = (content, self._output.size, time.monotonic() // timing.AGES_LAST)
        if is_outdated := wanted != self._drawn:
            self._drawn = wanted
            self._lay_out(content(self._output.room, self._height(), time.time()))
        if keys or is_outdated:
            self._live.update(SegmentLines(self._visible(), new_lines=True), refresh=True)
        return not self._is_over

    def _height(self) -> int:
        """Above the footer."""
        return self._output.size.height - 1

    def _lay_out(self, entries: list[ViewEntry]) -> None:
        self._lines, self._rows = [], []
        for entry in entries:
            if entry.keys:
                self._rows.append((len(self._lines), entry))
            self._lines += self._output.lines_of(entry.shown) or [[]]
        matches = (index for key in self._chosen for index, (_, entry) in enumerate(self._rows) if key in entry.keys)
        self._move_to(next(matches, self._cursor))

    def _move_to(self, index: int) -> None:
        self._cursor = max(min(index, len(self._rows) - 1), 0)
        self._chosen = self._rows[self._cursor][1].keys if self._rows else ()

    def _press(self, key: str) -> None:
        self._message = ""
        was_showing_help, self._shows_help = self._shows_help, False
        page = _PAGES.get(key, 0) * max(self._height() - self._pinned, 1)
        steps = _STEPS.get(key, 0) + page
        if key == "q":
            self._is_over = True
        elif was_showing_help or key == "?":
            self._shows_help = not was_showing_help
        elif not self._rows:
            self._scrolled += steps
        elif key in ("KEY_ENTER", "s"):
            self._act(self._rows[self._cursor][1], is_jump=key != "s")
        else:
            self._scrolled += page
            self._move_to(self._cursor + steps)

    def _act(self, row: ViewEntry, *, is_jump: bool) -> None:
        if row.session is None:
            self._message = "No agent is open there."
        elif not is_jump:
            self._message = "" if visits.mark_seen(row.session) else "Only a stop that you have not seen can be marked."
        elif visits.go_to(row.session, tmux.Servers()):
            self._is_over = "TMUX" in os.environ and "TMUX_PANE" not in os.environ  # A popup would cover the agent.
        else:
            self._message = visits.where(row.session)

    def _visible(self) -> list[Line]:
        height, lines = self._height(), list(self._lines)
        overflow = max(len(lines) - height, 0)
        if self._rows:
            at = self._rows[self._cursor][0]
            lines[at] = self._under_cursor(lines[at])
            lowest = overflow if self._cursor == len(self._rows) - 1 else at - height + 1
            self._scrolled = min(max(self._scrolled, lowest), at - self._pinned)
        self._scrolled = min(max(self._scrolled, 0), overflow)
        shown = lines[: self._pinned] + lines[self._pinned + self._scrolled :]
        if self._shows_help:
            shown = [line for words in _HELP.splitlines() for line in self._output.lines_of(text(words))]
        blank: list[Line] = [[] for _ in range(height - len(shown))]
        return [*shown[:height], *blank, *self._footer(below=overflow - self._scrolled)]

    def _under_cursor(self, line: Line) -> Line:
        """Without colours, a sign in the margin shows it."""
        mark, _, rest = Segment.divide(line, [1, 2, self._output.room])
        [[sign]] = self._output.lines_of(text("▸"))
        whole = Segment.adjust_line_length([*mark, sign, *rest], self._output.room)
        return list(Segment.apply_style(Segment.strip_styles(whole), _CURSOR))

    def _footer(self, below: int) -> list[Line]:
        parts = ["live"]
        if self._scrolled:
            parts.append(f"↑ {self._scrolled} more")
        if below:
            parts.append(f"↓ {below} more")
        if not sys.stdin.isatty():
            parts.append("Ctrl-C quits")
        else:
            parts += ["Enter goes there", "s marks seen", "? keys", "q quits"] if self._rows else ["q quits"]
        footer = text(self._message, "bold") if self._message else text(" · ".join(parts), "dim")
        return self._output.lines_of(on_one_line(footer))


@contextmanager
def screen(output: Output, pinned: int, on_key: Callable[[], None]) -> Iterator[Screen]:
    """`on_key` is called on another thread."""
    terminal = Terminal()
    keys: queue.SimpleQueue[str] = queue.SimpleQueue()

    def read_keys() -> None:
        with suppress(EOFError, OSError):
            while key := terminal.inkey():
                keys.put(key.name if key.is_sequence and key.name else str(key))
                on_key()

    with terminal.cbreak(), Live(console=output, screen=True, auto_refresh=False) as live:
        if sys.stdin.isatty():
            threading.Thread(target=read_keys, daemon=True).start()
        yield Screen(output, live, keys, pinned)
