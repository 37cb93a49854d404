"""The progress of a long search for projects, on stderr."""

import threading
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress

from msd_publisher.system import timing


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
