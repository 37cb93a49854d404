"""The detached publisher: it answers markers until there are none. See `marker` for the protocol."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.freshness import claims, log, record
from msd_publisher.marker.inbox import Inbox
from msd_publisher.marker.liveness import Presence
from msd_publisher.publisher import guard
from msd_publisher.publisher.attempts import in_background
from msd_publisher.system import detaching, paths, timing
from msd_publisher.workspace import repository, runtime
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.repository import Repository

Refresh = Callable[[str], bool]  # It takes the cause, and is False when it is worth another try in a moment.


def main(words: list[str]) -> int:
    flag, folder = words
    if flag == "--serve-subfolders":
        serve_subfolders(folder)
    else:
        serve(folder)
    return 0


def serve(folder: str) -> None:
    """Become the project's publisher."""
    with suppress(Error, OSError):  # The runtime folder is gone or closed, so there is nowhere to say it.
        project = Project(paths.real(folder))
        runtime.refuse_links(project)
        _take_over(server_of(project), project.folder)


def serve_subfolders(top: str) -> None:
    """Become the one publisher of all the plans in subfolders of a work tree."""
    with suppress(Error, OSError):
        if around := repository.find(paths.real(top)):
            server = Server(runtime.prepare_for_subfolders(around), partial(_refresh_subfolders, around))
            _take_over(server, around.top)


def _take_over(server: "Server", folder: Path) -> None:
    """We let go of the marker's descriptors only once we answer as alive through one of our own."""
    server.announce()
    detaching.let_go_of_caller(keeping=server.presence.hold.token if server.presence else None)
    server.run(folder)


def server_of(project: Project) -> "Server":
    return Server(project.runtime, partial(_refresh, project))


class Server:
    """Each step of the protocol is a method, so that a test can interleave markers with them."""

    def __init__(self, runtime_folder: Path, refresh: Refresh) -> None:
        self.inbox = Inbox(runtime_folder)
        self.presence: Presence | None = None
        self._runtime = runtime_folder
        self._refresh = refresh
        self._owed = "mark"  # We were started for a marker, even if a full disk kept it from being written.
        self._busy_since: float | None = None

    def announce(self) -> None:
        """Answer as alive, again if the file was deleted. Its folder we never make: it may be on its way out."""
        if self.presence and self.presence.is_heard():
            return
        if self.presence:
            self.presence.hold.close()
            self.presence = None
        if os.path.isfile(self._runtime / claims.ALIVE) or self.inbox.has_marker():
            self.presence = Presence(self._runtime)

    def claim(self, now: float) -> None:
        self.inbox.collect(now)
        if self.inbox.is_waiting():
            self._owed = ""

    def publish(self, now: float) -> bool:
        """Answer what is claimed. False when someone is in the way, and we should try again."""
        cause = self.inbox.cause() or self._owed
        if cause and not self._refresh(cause):
            self._busy_since = self._busy_since or now
            if now - self._busy_since < timing.GIVE_UP:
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
        self.announce()
        self.claim(now)
        if not self.publish(now):
            return timing.LOOK_LATER
        if self.inbox.has_marker():
            return 0
        if self.inbox.is_waiting():
            return timing.LOOK_SOON if self.inbox.is_counting_down() else timing.LOOK_LATER
        self.withdraw()
        return 0 if self.inbox.has_marker() else None

    def run(self, folder: Path) -> None:
        """Until no marker is left, or the folder that we serve has gone."""
        try:
            while os.path.isdir(folder) and (pause := self.step(time.monotonic())) is not None:
                time.sleep(pause)
        finally:
            self.withdraw()


def _refresh(project: Project, cause: str) -> bool:
    if project.is_gone():
        return True
    if guard.reading_would_hinder_git(project):
        return False
    if record.is_current(project.folder, project.runtime):
        log.add(project.runtime, f"{cause} -> {claims.NOTHING_CHANGED}")
        return True
    is_quiet = guard.wait_for_quiet(project)
    report, _ = in_background(project, cause, waits_for_quiet=is_quiet)
    return report is None or not report.is_busy()


def _refresh_subfolders(around: Repository, cause: str) -> bool:
    projects = runtime.projects_in_subfolders(around)
    for project in projects:
        if not os.path.isdir(project.runtime) and not guard.is_being_removed(project):  # as in a new worktree
            with suppress(Error):
                runtime.prepare(project)
    are_done = [_refresh(project, cause) for project in projects]
    return all(are_done)
