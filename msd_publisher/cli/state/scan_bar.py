"""The progress of a long search for projects, on stderr."""

import sys
import threading
from pathlib import Path
from typing import Self

from msd_publisher.system import timing


class ScanBar:
    """It appears only in a terminal, and only once the block has lasted a while. It leaves nothing behind."""

    def __init__(self) -> None:
        self._done = 0
        self._total: int | None = None
        self._has_ended = threading.Event()
        self._drawing = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> Self:
        self._drawing.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._has_ended.set()
        self._drawing.join()

    def count_folder(self, _: Path) -> None:
        self._done += 1

    def update(self, done: int, total: int | None) -> None:
        """Folders that were searched, while there is no total; then projects that were read."""
        self._done, self._total = done, total

    def _draw(self) -> None:
        if self._has_ended.wait(timing.PROGRESS_DELAY) or not sys.stderr.isatty():
            return
        # Most searches have ended by now, and never load these.
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress

        columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("Looking for projects", total=None)
            while not self._has_ended.wait(timing.LOOK_LATER):
                description = None if self._total is None else "Reading projects"
                bar.update(task, completed=self._done, total=self._total, description=description)
