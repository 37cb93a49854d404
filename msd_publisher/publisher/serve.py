"""The detached publisher: it answers markers until there are none. See `marker` for the protocol.

Most markers follow no change, so the reader and its libraries load only when the stamps call for them.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress

from msd_publisher.errors import Error
from msd_publisher.marker import liveness
from msd_publisher.marker.inbox import GIVE_UP, Inbox
from msd_publisher.snapshot import freshness
from msd_publisher.system import detaching, paths
from msd_publisher.workspace import log, runtime
from msd_publisher.workspace.project import Project

_SOON, _LATER = 0.005, 0.1  # seconds


def serve(folder: str) -> None:
    """Become the project's publisher."""
    with suppress(Error, OSError):  # The runtime folder is gone or closed, so there is nowhere to say it.
        server = Server(Project(paths.real(folder)))
        runtime.refuse_links(server.project)
        server.announce()
        detaching.let_go_of_caller(keeping=server.presence.hold.token if server.presence else None)
        server.run()


class Server:
    """Each step of the protocol is a method, so that a test can interleave markers with them."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.inbox = Inbox(project)
        self.presence: liveness.Presence | None = None
        self._owed = "mark"  # We were started for a marker, even if a full disk kept it from being written.
        self._busy_since: float | None = None

    def announce(self) -> None:
        """Answer as alive, again if the file was deleted. Its folder we never make: it may be on its way out."""
        if self.presence and self.presence.is_heard():
            return
        if self.presence:
            self.presence.hold.close()
            self.presence = None
        if os.path.isfile(self.project.runtime_file(liveness.ALIVE)) or self.inbox.has_marker():
            self.presence = liveness.Presence(self.project)

    def claim(self, now: float) -> None:
        self.inbox.collect(now)
        if self.inbox.is_waiting():
            self._owed = ""

    def publish(self, now: float) -> bool:
        """Answer what is claimed. False when someone is in the way, and we should try again."""
        cause = self.inbox.cause() or self._owed
        if cause and not _refresh(self.project, cause):
            self._busy_since = self._busy_since or now
            if now - self._busy_since < GIVE_UP:
                return False
        self._owed, self._busy_since = "", None
        self.inbox.answered()
        return True

    def withdraw(self) -> None:
        if self.presence:
            self.presence.withdraw()
            self.presence = None

    def step(self, now: float) -> float | None:
        """One round. Gives the pause before the next, or None when it is time to exit."""
        if not os.path.isdir(self.project.folder):
            return None
        self.announce()
        self.claim(now)
        if not self.publish(now):
            return _LATER
        if self.inbox.has_marker():
            return 0
        if self.inbox.is_waiting():
            return _SOON if self.inbox.is_counting_down() else _LATER
        self.withdraw()
        return 0 if self.inbox.has_marker() else None

    def run(self) -> None:
        try:
            while (pause := self.step(time.monotonic())) is not None:
                time.sleep(pause)
        finally:
            self.withdraw()


def _refresh(project: Project, cause: str) -> bool:
    """False when it is worth another try in a moment."""
    if not os.path.isdir(project.planning):
        return True
    if freshness.recall(project):
        log.add(project, f"{cause} -> nothing has changed")
        return True

    from msd_publisher.publisher.background import in_background

    report, _ = in_background(project, cause)
    return report is None or not report.is_busy()
