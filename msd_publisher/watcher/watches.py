"""From what a job has read to the folders that are watched for it, and the events there that concern it."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct, field

from msd_publisher.freshness.ledger import FILE, FOLDER, VARIABLE, Ledger
from msd_publisher.system.file_events import Event, EventKind, OpenSource

# No file can have these names.
_ANY_NAME, _ANY_SUBFOLDER = "/any", "/subfolders"
_ARRIVAL_OF = "/arrival/"  # before a file's name

Names = frozenset[str]
Owner = TypeVar("Owner", bound=Hashable)


class Interest:
    """The names that matter to a job, in each folder."""

    def __init__(self) -> None:
        self._names: defaultdict[Path, set[str]] = defaultdict(set)

    def add_path(self, path: Path) -> None:
        self._names[path.parent].add(path.name)

    def add_arrival_of(self, path: Path) -> None:
        """For a file that we take away ourselves, which must not wake us again."""
        self._names[path.parent].add(_ARRIVAL_OF + path.name)

    def add_names_in(self, folder: Path) -> None:
        self._names[folder].add(_ANY_NAME)

    def add_subfolders_of(self, folder: Path) -> None:
        self._names[folder].add(_ANY_SUBFOLDER)

    def add_ledger(self, ledger: Ledger) -> None:
        for kind, name in ledger.entries:
            if kind == FOLDER:
                self.add_names_in(Path(name))
            elif kind != VARIABLE:
                self.add_path(Path(name))
            if kind == FILE and os.path.islink(name):
                self.add_path(Path(os.path.realpath(name)))

    def by_folder(self) -> dict[Path, Names]:
        """A folder that is not there is awaited in the nearest one above it that is."""
        present: defaultdict[Path, set[str]] = defaultdict(set)
        for folder, names in self._names.items():
            for above in (folder, *folder.parents):
                if os.path.isdir(above):
                    present[above] |= names
                    break
                names = {above.name}
        return {folder: frozenset(names) for folder, names in present.items()}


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
    return _ARRIVAL_OF + event.name in names and os.path.lexists(event.folder / event.name)


class _Watch(Struct, Generic[Owner]):
    folder: Path
    owners: dict[Owner, Names] = field(default_factory=dict)
    is_added: bool = False  # to the source
    inode: int | None = None  # of the folder that is watched; None once that is in doubt


class Watches(Generic[Owner]):
    """All the watches of one process. Those who want the same folder share one."""

    def __init__(self, open_source: OpenSource, tops: Sequence[Path], tell: Callable[[Owner, Event], None]) -> None:
        self._tell = tell
        self._lock = threading.Lock()  # The source's thread never takes it: a source may wait for that thread.
        self._watches: dict[Path, _Watch[Owner]] = {}
        self._watches_of: dict[Owner, list[_Watch[Owner]]] = {}
        self._source = open_source(self._on_event, tops)

    def keep(self, owner: Owner, wanted: dict[Path, Names]) -> bool:
        """Give an owner just these watches. True when one is new, so that a change may have been missed.

        Raises what the source raises when the system has no more of them.
        """
        with self._lock:
            for watch in self._watches_of.pop(owner, []):
                if watch.folder not in wanted:
                    self._leave(owner, watch)
            if not wanted:
                return False
            watches = [self._watches.setdefault(folder, _Watch(folder)) for folder in wanted]
            self._watches_of[owner] = watches
            are_new = [self._join(owner, watch, wanted[watch.folder]) for watch in watches]
        return any(are_new)

    def close(self) -> None:
        self._source.close()

    def _join(self, owner: Owner, watch: _Watch[Owner], names: Names) -> bool:
        has_other_names = watch.owners.get(owner) != names
        watch.owners[owner] = names
        try:
            return self._renew(watch) or has_other_names
        except (FileNotFoundError, NotADirectoryError):  # It has just gone, so the folder above must be watched.
            self._tell(owner, Event(EventKind.DOUBT, watch.folder))
        except PermissionError:
            pass  # Nothing in it can be read either, and whoever tries says so.
        return False

    def _renew(self, watch: _Watch[Owner]) -> bool:
        """A watch stays with its folder when that is renamed, and ends when it is deleted."""
        inode = watch.folder.stat().st_ino
        if watch.is_added and watch.inode == inode:
            return False
        self._stop(watch)
        watch.inode = inode  # First, since the new watch may bring a doubt at once.
        self._source.add(watch.folder)
        watch.is_added = True
        return True

    def _leave(self, owner: Owner, watch: _Watch[Owner]) -> None:
        watch.owners.pop(owner, None)
        if not watch.owners:
            self._stop(watch)
            self._watches.pop(watch.folder, None)

    def _stop(self, watch: _Watch[Owner]) -> None:
        if watch.is_added:
            self._source.remove(watch.folder)
        watch.is_added = False
        watch.inode = None

    def _on_event(self, event: Event) -> None:
        watch = self._watches.get(event.folder)
        if watch is None:
            return
        if event.kind is EventKind.DOUBT:
            watch.inode = None  # A new folder may get the same inode.
        for owner, names in watch.owners.copy().items():
            if concerns(event, names):
                self._tell(owner, event)
