"""A watcher in this process, stepped by the test, on a clock that the test can move."""

import time

from msd_publisher.watcher.loop import WatchOptions
from msd_publisher.watcher.watcher import Watcher
from tests.support import wait_for


class Silent:
    """A source of events on a mount that gives none."""

    def __init__(self, _listener, _tops):
        self.add = self.remove = lambda _folder: None
        self.close = lambda: None


class Stepped:
    def __init__(self, *projects, under=(), **options):
        self.updates = []
        self.warnings = []
        self._skipped = 0.0
        self.watcher = Watcher(
            named=projects,
            under=under,
            tell=self.updates.append,
            warn=lambda notice: self.warnings.append(str(notice)),
            options=WatchOptions(clock=lambda: time.monotonic() + self._skipped, **options),
        )

    def until(self, condition):
        def holds():
            self.watcher.loop.step(0.005)
            return condition()

        wait_for(holds)

    def skip(self, seconds):
        """Let time pass, and carry out the looks that are then due."""
        self.watcher.loop.finish_looks()
        self._skipped += seconds
        self.watcher.loop.step(0)
        self.watcher.loop.finish_looks()

    def close(self):
        self.watcher.let_go()
        self.watcher.loop.close()
