"""The files of a planning root beside its two documents, read through the ledger and only when asked for.

No listing follows a link out of the plan, and nothing is searched: each path has a known depth.
"""

import os
from pathlib import Path

from msd_publisher.answer import diagnostics
from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.model import Finding
from msd_publisher.system import paths
from msd_publisher.system.text import decode

_LARGEST = 2 * 1024 * 1024
_REPLACE_LINK = "Put the file itself in its place."


class RootFiles:
    def __init__(self, *, root: Path, planning: Path, ledger: Ledger) -> None:
        self._root = root
        self._planning = planning
        self._ledger = ledger
        self._with_stray_bytes: list[Finding] = []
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
        except FileError as error:
            self.failures[path] = error
            return None
        return None if data is None else self.decoded(path, data)

    def decoded(self, path: str, data: bytes) -> str:
        text = decode(data)
        self._with_stray_bytes += diagnostics.stray_bytes(path, text)
        return text

    def findings(self) -> list[Finding]:
        """About the files that were asked for so far."""
        unreadable = [diagnostics.unreadable_report(file, error, self._root) for file, error in self.failures.items()]
        return unreadable + list(dict.fromkeys(self._with_stray_bytes))

    def way_to_planning(self) -> str:
        """What leads from the root to `.planning/`: nothing, or `../../` for a workstream."""
        return "../" * len(self._root.relative_to(self._planning).parts)

    def _path(self, path: str) -> Path:
        return Path(os.path.normpath(self._root / path))

    def _leads_out(self, path: Path) -> bool:
        return os.path.islink(path) and paths.leads_out(path, self._planning)
