"""Being a project's one watcher, so that markers start no publisher."""

import os
import time
from collections.abc import Callable
from contextlib import suppress

from msd_publisher.errors import Error, FileError, LocksUnsupportedError
from msd_publisher.marker import liveness
from msd_publisher.system import bell, files, locks
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import Project

# `rm -rf` may be busy in the git folder for long after it took our files, and fails on any that we make again.
STAY_AWAY = 60.0


class Post:
    """Without the post, a watcher still publishes, and markers start publishers as if it were not there."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._descriptor: int | None = None
        self._path = ""
        self._announced = b""
        self._stay_away_until = 0.0

    def take(self, project: Project) -> Error | None:
        """Take the post, or keep it. If another watcher has the project, say which."""
        path = project.runtime_file(liveness.WATCHER)
        if self._descriptor is not None:
            if files.is_open_as(self._descriptor, path):
                self._announce(self._descriptor)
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
            project.prepare()
            runtime.make_plain(path)
            self._descriptor = _lock_or_open(path)
        except FileError as error:
            if files.is_denied(error):
                return None
            raise
        if self._descriptor is None:
            holder = liveness.holder_of(path) or "unknown"
            return Error(f"another watcher (pid {holder}) has {project.folder}, so this one leaves it alone.")
        self._path, self._announced = path, b""
        self._announce(self._descriptor)
        return None

    def _announce(self, descriptor: int) -> None:
        line = os.fsencode(f"{os.getpid()} {descriptor} {bell.path()}\n")
        if line != self._announced:
            with suppress(OSError):  # On a full disk we work unannounced.
                os.lseek(descriptor, 0, os.SEEK_SET)
                os.ftruncate(descriptor, os.write(descriptor, line))
            self._announced = line

    def release(self) -> None:
        if self._descriptor is not None:
            with suppress(OSError):  # Without `/proc` a closed descriptor does not show to sh, so the name goes too.
                os.ftruncate(self._descriptor, 0)
            os.close(self._descriptor)
            self._descriptor = None


def outdated_watcher(project: Project, pid: int) -> Error:
    return Error(
        f"a watcher from before the upgrade (pid {pid}) still has {project.folder}, and writes its old advice.",
        "Stop it, and start msd-watch again.",
    )


def _has_had_a_marker(project: Project) -> bool:
    """Someone has run a command there since, so the project is not being deleted."""
    return os.path.exists(project.runtime_file("dirty"))


def _lock_or_open(path: str) -> int | None:
    try:
        return locks.try_lock(path)
    except LocksUnsupportedError:
        if liveness.holder_of(path):
            return None
        return files.open_regular(path, os.O_RDWR)
