"""Registering as a project's one watcher, so that markers start no publisher."""

from msd_publisher.errors import Error, FileError
from msd_publisher.marker import liveness
from msd_publisher.system import files, writes
from msd_publisher.system.holds import Hold
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import Project


class Registration:
    """Without it, a watcher still publishes, and markers start publishers as if it were not there."""

    def __init__(self) -> None:
        self._hold: Hold | None = None

    def is_held(self) -> bool:
        """False too once its file was deleted."""
        return self._hold is not None and self._hold.is_in_place()

    def take(self, project: Project) -> Error | None:
        """Register, or stay registered. If another watcher has the project, say which.

        This makes the runtime folder, so the project must not be on its way out.
        """
        if self.is_held():
            return None
        self.release()
        return self._register(project)

    def _register(self, project: Project) -> Error | None:
        path = project.runtime / liveness.WATCHER
        try:
            runtime.prepare(project)
            writes.make_plain(path)
            holder = liveness.holder_of(path)
            self._hold = None if holder else Hold.alone(path)
        except FileError as error:
            if files.is_denied(error):
                return None
            raise
        if self._hold is None:
            named = holder or liveness.holder_of(path) or "unknown"  # It may have come since our first look.
            return Error(f"another watcher (pid {named}) has {project.folder}, so this one leaves it alone.")
        self._hold.erase_all_lines()
        self._hold.sign()
        return None

    def release(self) -> None:
        if self._hold:
            self._hold.erase_all_lines()  # Without `/proc` a closed descriptor does not show to sh.
            self._hold.close()
            self._hold = None
