"""From what was read to the folders to watch, and the names in each that matter."""

import os
import sys
from collections import defaultdict
from functools import lru_cache

from msd_publisher.system.file_events import Event, EventKind
from msd_publisher.system.paths import upward
from msd_publisher.workspace.ledger import FILE, FOLDER, VARIABLE, Ledger

# No file can have these names.
_ANY_NAME, _ANY_SUBFOLDER = "/any", "/subfolders"
_ARRIVAL_OF = "/arrival/"  # before a file's name

Names = frozenset[str]


class Interest:
    def __init__(self) -> None:
        self._names: defaultdict[str, set[str]] = defaultdict(set)

    def add_path(self, path: str) -> None:
        folder, name = os.path.split(path)
        self._names[folder].add(name)

    def add_arrival_of(self, path: str) -> None:
        """For a file that we take away ourselves, which must not wake us again."""
        folder, name = os.path.split(path)
        self._names[folder].add(_ARRIVAL_OF + name)

    def add_subfolders_of(self, folder: str) -> None:
        self._names[folder].add(_ANY_SUBFOLDER)

    def add_ledger(self, ledger: Ledger) -> None:
        for kind, path in ledger.entries:
            if kind == FOLDER:
                self._names[path].add(_ANY_NAME)
            elif kind != VARIABLE:
                self.add_path(path)
            if kind == FILE and os.path.islink(path):
                self.add_path(os.path.realpath(path))

    def by_folder(self) -> dict[str, Names]:
        """A folder that is not there is awaited in the nearest one above it that is."""
        present: defaultdict[str, set[str]] = defaultdict(set)
        for folder, names in self._names.items():
            for above in upward(folder):
                if os.path.isdir(above):
                    present[sys.intern(above)] |= names
                    break
                names = {os.path.basename(above)}
        return {folder: _shared(frozenset(names)) for folder, names in present.items()}


def concerns(event: Event, names: Names) -> bool:
    if event.kind is EventKind.DOUBT or event.name in names:
        return True
    if event.kind is EventKind.SUBFOLDER and _ANY_SUBFOLDER in names:
        return True
    # For the rest only the names count, so a file that is open need not be waited for.
    if event.kind is EventKind.WRITING:
        return False
    if _ANY_NAME in names:
        return True
    return _ARRIVAL_OF + event.name in names and os.path.lexists(os.path.join(event.folder, event.name))


@lru_cache(maxsize=1024)
def _shared(names: Names) -> Names:
    """Most projects want the same names. One copy of each set saves megabytes."""
    return names
