"""The detached publisher: it answers markers until there are none. See `marker` for the protocol."""

import os
import time
from contextlib import suppress

from msd_publisher.errors import Error
from msd_publisher.marker import leaving as marker
from msd_publisher.marker.inbox import Inbox
from msd_publisher.publisher.publish import Request, in_background
from msd_publisher.system import files, processes
from msd_publisher.workspace.project import Project

_SOON, _LATER = 0.005, 0.1


class Server:
    """Each step of the protocol is a method, so that a test can interleave markers with them."""

    def __init__(self, project: Project, alive: int | None = None) -> None:
        self.project = project
        self.inbox = Inbox(project)
        self._alive = alive
        self._owed = "mark"  # We were started for a marker, even if a full disk kept it from being written.

    def claim(self) -> None:
        now = time.monotonic()
        self.inbox.adopt_orphans(now)
        self.inbox.collect(now)
        if self.inbox.is_waiting():
            self._owed = ""

    def publish(self) -> bool:
        """Answer what is claimed. False when git or a hook runner is in the way."""
        cause = self.inbox.cause() or self._owed
        if cause:
            report, _ = in_background(self.project, cause, Request(background=True))
            if report and any(outcome.result == "busy" for outcome in report.outcomes):
                return False
        self._owed = ""
        self.inbox.answered()
        return True

    def announce(self) -> None:
        """Answer as alive, also after `git clean` took the file."""
        if self._alive is None or not files.is_open_as(self._alive, self.project.runtime_file(marker.ALIVE)):
            self.withdraw()
            if os.path.isdir(self.project.runtime):
                self.project.prepare()
                self._alive = marker.open_alive(self.project)

    def withdraw(self) -> None:
        if self._alive is not None:
            processes.withdraw(self._alive, self.project.runtime_file(marker.ALIVE))
            os.close(self._alive)
            self._alive = None

    def step(self) -> float | None:
        """One round. Gives the pause before the next, or None when it is time to exit."""
        if not self.project.has_plan() and not (self.inbox.is_counting_down() and os.path.isdir(self.project.folder)):
            # A checkout that brings the plan back leaves a marker of its own.
            self.withdraw()
            self.inbox.hand_back()
            return 0 if self.project.has_plan() else None
        self.announce()
        self.claim()
        if not self.publish():
            return _LATER
        if self.inbox.has_marker():
            return 0
        if self.inbox.is_waiting():
            return _SOON if self.inbox.is_counting_down() else _LATER
        self.withdraw()
        return 0 if self.inbox.has_marker() else None

    def run(self) -> None:
        with suppress(Error, OSError):  # The runtime folder is gone or closed, so there is nowhere to say it.
            while (pause := self.step()) is not None:
                time.sleep(pause)
