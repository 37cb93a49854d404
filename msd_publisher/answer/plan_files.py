"""The files of a planning root beside its two documents, read through the ledger and only when asked for.

No listing follows a link out of the plan, and nothing is searched: each path has a known depth.
"""

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from msd_publisher.answer import diagnostics
from msd_publisher.answer.parse_cache import ParseCache
from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.model import Finding, Parsed
from msd_publisher.system import paths
from msd_publisher.system.text import decode
from msd_publisher.workspace.project import WORKSTREAMS

_REPLACE_LINK = "Put what it leads to in its place."
# A report keeps its text, which takes up to four times its bytes.
_CACHE = ParseCache(capacity=8 * 2**20, largest_file=2 * 2**20)


class RootFiles:
    def __init__(self, *, root: Path, planning: Path, ledger: Ledger) -> None:
        self._root = root
        self._planning = planning
        self._ledger = ledger
        self.folder = root.parts[len(planning.parts) :]  # from `.planning/`
        self.is_workstream = self.folder[-2:-1] == (WORKSTREAMS,)
        self._listings: dict[str, list[str]] = {}
        self._stray_lines: dict[str, int] = {}  # where a file first has a byte that is not UTF-8
        self.failures: dict[str, FileError] = {}  # by path from the root

    def names(self, folder: str) -> list[str]:
        if folder not in self._listings:
            self._listings[folder] = self._list(folder)
        return self._listings[folder]

    def exists(self, path: str) -> bool:
        return self._ledger.exists(self._path(path))

    def text(self, path: str) -> str | None:
        return self.parsed(path, str)

    def parsed(self, path: str, parse: Callable[..., Parsed], *arguments: Hashable) -> Parsed | None:
        full_path = self._path(path)
        if self._leads_out(full_path):
            self._refuse_link(path, full_path)
            return None
        try:
            found = _CACHE.read(full_path, self._ledger, _decode_and_parse, parse, *arguments)
        except FileError as error:
            self.failures[path] = error
            return None
        if found is None:
            return None
        value: Parsed
        value, stray_line = found
        self.note_stray_byte(path, stray_line)
        return value

    def note_stray_byte(self, path: str, line: int | None) -> None:
        if line:
            self._stray_lines[path] = line

    def findings(self) -> list[Finding]:
        """About the files that were asked for so far."""
        unreadable = [diagnostics.unreadable_report(file, error, self._root) for file, error in self.failures.items()]
        return unreadable + [diagnostics.stray_byte(file, line) for file, line in self._stray_lines.items()]

    def way_to_planning(self) -> str:
        """What leads from the root to `.planning/`: nothing, or `../../` for a workstream."""
        return "../" * len(self.folder)

    def _list(self, folder: str) -> list[str]:
        full_path = self._path(folder)
        if self._leads_out(full_path):
            self._refuse_link(folder, full_path)
            return []
        return self._ledger.names(full_path)

    def _refuse_link(self, path: str, full_path: str) -> None:
        self._ledger.follow(full_path)  # A real file or folder may take the link's place.
        self.failures[path] = FileError(f"{full_path} is a link that leads out of the plan.", _REPLACE_LINK)

    def _path(self, path: str) -> str:
        return os.path.normpath(f"{self._root}/{path}")

    def _leads_out(self, path: str) -> bool:
        return os.path.islink(path) and paths.leads_out(Path(path), self._planning)


def _decode_and_parse(data: bytes, parse: Callable[..., Any], *arguments: Hashable) -> tuple[Any, int | None]:
    text = decode(data)
    return parse(text, *arguments), diagnostics.line_of_stray_byte(text)
