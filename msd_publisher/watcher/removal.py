"""Keeping out of a project that is being taken away.

`rm -rf` and `git worktree remove` fail if a file appears in a folder that they have listed. So after a
deletion the watcher writes nothing until the project is quiet, and nobody is moving through its folders.
"""

from msd_publisher.system import walkers
from msd_publisher.system.walkers import Walker
from msd_publisher.workspace.project import Project

QUIET = 0.25
LONGEST_WAIT = 30.0


class Removal:
    __slots__ = ("_began_at", "_quiet_at", "_walkers")

    def __init__(self) -> None:
        self._began_at: float | None = None  # None while there is no sign of one
        self._quiet_at = 0.0
        self._walkers: frozenset[Walker] = frozenset()

    def note_sign(self, now: float) -> None:
        if self._began_at is None:
            self._began_at = now
        self._quiet_at = now + QUIET

    def note_first_sign(self, now: float) -> None:
        """For a sign that stays, such as a file that is gone. It starts a wait, and prolongs none."""
        if self._began_at is None:
            self.note_sign(now)

    def seconds_left(self, project: Project, now: float) -> float:
        """Until it is worth asking again. Zero when no removal is under way."""
        if self._began_at is None:
            return 0.0
        if now >= self._quiet_at and self._is_anyone_moving_through(project):
            self.note_sign(now)
        if now < min(self._quiet_at, self._began_at + LONGEST_WAIT):
            return self._quiet_at - now
        self._began_at = None
        self._walkers = frozenset()
        return 0.0

    def _is_anyone_moving_through(self, project: Project) -> bool:
        """Some programs keep a folder open for good. They are asleep, and where they were last time."""
        folders = [project.folder]
        if project.repository:
            folders.append(project.repository.folder)
        before, self._walkers = self._walkers, walkers.inside(folders)
        return any(not walker.is_asleep or walker not in before for walker in self._walkers)
