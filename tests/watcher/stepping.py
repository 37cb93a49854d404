"""A watcher in this process, stepped by the test, on a clock that the test can move."""

import time

from msd_publisher.overview import needs
from msd_publisher.overview.model import as_json
from msd_publisher.watcher.loop import WatchOptions
from msd_publisher.watcher.service import Service
from tests.support import wait_for


class Silent:
    """A source of events on a mount that gives none."""

    def __init__(self, _listener):
        self.add = self.remove = lambda _folder: None
        self.close = lambda: None


class Stepped:
    def __init__(self, *projects, under=(), **options):
        self.updates = []
        self.warnings = []
        self._skipped = 0.0
        self.service = Service(
            named=list(map(str, projects)),
            under=list(map(str, under)),
            tell=self.updates.append,
            warn=lambda notice: self.warnings.append(str(notice)),
            describe=lambda *read: as_json(needs.headline(*read)),
            options=WatchOptions(clock=lambda: time.monotonic() + self._skipped, **options),
        )

    def until(self, condition):
        def holds():
            self.service.loop.step(0.005)
            return condition()

        wait_for(holds)

    def skip(self, seconds):
        """Let time pass, and carry out the looks that are then due."""
        self.service.loop.finish_looks()
        self._skipped += seconds
        self.service.loop.step(0)
        self.service.loop.finish_looks()

    def close(self):
        self.service.let_go()
        self.service.loop.close()
