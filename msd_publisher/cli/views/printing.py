"""Views to stdout, and a long scan's progress to stderr."""

import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, Progress
from rich.segment import Segment, SegmentLines

from msd_publisher.system import timing

View = Callable[[int, float], RenderableType]  # given the width and the time
Line = list[Segment]

_NARROWEST = 20
_UNLIMITED = 10_000
_ASCII = str.maketrans("✓▸○–█░━─└·—…↑↓", "x>o-#.#.`--~^v")


class Output(Console):
    """In colour only in a terminal, and in ASCII where that has no Unicode."""

    def __init__(self) -> None:
        has_a_width = sys.stdout.isatty() or "COLUMNS" in os.environ  # In a pipe nothing is cut or wrapped.
        super().__init__(
            width=None if has_a_width else _UNLIMITED,
            color_system=None if os.environ.get("NO_COLOR") else "auto",
        )

    def lines(self, view: View, now: float) -> list[Line]:
        width = max(self.width, _NARROWEST)
        drawn = self.render_lines(view(width, now), self.options.update_width(width), pad=False)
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


class ScanBar:
    """It appears only in a terminal, and only once the block has lasted a while. It leaves nothing behind."""

    def __init__(self) -> None:
        stderr = Console(stderr=True)
        self._progress = Progress(
            "{task.description}",
            BarColumn(),
            MofNCompleteColumn(),
            console=stderr,
            transient=True,
            redirect_stdout=False,
            disable=not stderr.is_interactive,
        )
        self._task = self._progress.add_task("Looking for projects", total=None)
        self._delay = threading.Timer(timing.PROGRESS_DELAY, self._progress.start)

    def __enter__(self) -> None:
        self._delay.start()

    def __exit__(self, *_: object) -> None:
        self._delay.cancel()
        self._delay.join()
        if self._progress.live.is_started:
            self._progress.stop()

    def count_folder(self, _: Path) -> None:
        self._progress.advance(self._task)

    def update(self, done: int, total: int | None) -> None:
        """Folders that were searched, while there is no total; then projects that were read."""
        description = None if total is None else "Reading projects"
        self._progress.update(self._task, completed=done, total=total, description=description)
