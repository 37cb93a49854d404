"""Being a project's one watcher, so that markers start no publisher."""

import os
import time
from collections.abc import Callable

from msd_publisher.errors import Error, FileError
from msd_publisher.marker import liveness
from msd_publisher.marker.leaving import DIRTY
from msd_publisher.system import bell, files
from msd_publisher.system.holds import Hold
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import Project

# `rm -rf` may be busy in the git folder for long after it took our files, and fails on any that we make again.
STAY_AWAY = 60.0


class Post:
    """Without the post, a watcher still publishes, and markers start publishers as if it were not there."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._hold: Hold | None = None
        self._announced_bell: str | None = None
        self._stay_away_until = 0.0

    def take(self, project: Project) -> Error | None:
        """Take the post, or keep it. If another watcher has the project, say which."""
        path = project.runtime_file(liveness.WATCHER)
        if self._hold:
            if self._hold.is_in_place():
                self._announce(self._hold)
                return None
            self.release()
            self._stay_away_until = self._clock() + STAY_AWAY
        if outdated := liveness.outdated_watcher_of(project):
            return outdated_watcher(project, outdated)
        if self._clock() < self._stay_away_until and not _has_had_a_marker(project):
            return None
        return self._apply_for(project, path)

    def _apply_for(self, project: Project, path: str) -> Error | None:
        try:
            runtime.prepare(project)
            runtime.make_plain(path)
            holder = liveness.holder_of(path)
            self._hold = None if holder else Hold.alone(path)
        except FileError as error:
            if files.is_denied(error):
                return None
            raise
        if self._hold is None:
            named = holder or liveness.holder_of(path) or "unknown"  # It may have come since our first look.
            return Error(f"another watcher (pid {named}) has {project.folder}, so this one leaves it alone.")
        self._announced_bell = None
        self._announce(self._hold)
        return None

    def _announce(self, hold: Hold) -> None:
        path = bell.path()
        if path != self._announced_bell:
            self._announced_bell = path
            hold.sign_anew(f"\n{path}")  # On a line of its own, which sh need not read where it has `/proc`.

    def release(self) -> None:
        if self._hold:
            self._hold.erase_all_lines()  # Without `/proc` a closed descriptor does not show to sh.
            self._hold.close()
            self._hold = None


def outdated_watcher(project: Project, pid: int) -> Error:
    return Error(
        f"a watcher from before the upgrade (pid {pid}) still has {project.folder}, and writes its old advice.",
        "Stop it, and start msd-watch again.",
    )


def _has_had_a_marker(project: Project) -> bool:
    """Someone has run a command there since, so the project is not being deleted."""
    return os.path.exists(project.runtime_file(DIRTY))
