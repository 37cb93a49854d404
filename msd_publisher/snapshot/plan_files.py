"""The files of a planning root beside its two documents, read through the ledger and only when asked for.

No listing follows a link out of the plan, and nothing is searched: each path has a known depth.
"""

import os

from msd_publisher.errors import FileError
from msd_publisher.plan.model import Finding
from msd_publisher.snapshot import troubles
from msd_publisher.system.paths import is_inside
from msd_publisher.system.text import decode
from msd_publisher.workspace.ledger import Ledger

_LARGEST = 2 * 1024 * 1024
_REPLACE_LINK = "Put the file itself in its place."


class RootFiles:
    def __init__(self, *, root: str, planning: str, ledger: Ledger) -> None:
        self._root = root
        self._planning = planning
        self._ledger = ledger
        self.failures: dict[str, FileError] = {}  # by path from the root

    def names(self, folder: str) -> list[str]:
        path = self._path(folder)
        if self._leads_out(path):
            self._ledger.follow(path)  # A real folder may take the link's place.
            return []
        return self._ledger.names(path)

    def holds(self, path: str) -> bool:
        return self._ledger.exists(self._path(path))

    def text(self, path: str) -> str | None:
        full_path = self._path(path)
        if self._leads_out(full_path):
            self._ledger.follow(full_path)
            self.failures[path] = FileError(f"{full_path} is a link that leads out of the plan.", _REPLACE_LINK)
            return None
        try:
            data = self._ledger.read(full_path, _LARGEST)
            return None if data is None else decode(data, full_path)
        except FileError as error:
            self.failures[path] = error
            return None

    def findings(self) -> list[Finding]:
        """About the files that were asked for so far."""
        return [troubles.unreadable_report(file, error, self._root) for file, error in self.failures.items()]

    def _path(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._root, *path.split("/")))

    def _leads_out(self, path: str) -> bool:
        return os.path.islink(path) and not is_inside(os.path.realpath(path), os.path.realpath(self._planning))
