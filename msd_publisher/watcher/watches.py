"""All the watches of one process. Those who want the same folder share one."""

import os
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from msd_publisher.system.file_events import Event, EventKind, EventSource, Listener
from msd_publisher.watcher.interest import Names, concerns

Owner = TypeVar("Owner", bound=Hashable)


class _Watch(Generic[Owner]):
    __slots__ = ("inode", "is_added", "owners")

    def __init__(self) -> None:
        self.owners: dict[Owner, Names] = {}
        self.is_added = False  # to the source
        self.inode: int | None = None  # of the folder that is watched; None once that is in doubt


class Watches(Generic[Owner]):
    def __init__(self, open_source: Callable[[Listener], EventSource], tell: Callable[[Owner, Event], None]) -> None:
        self._tell = tell
        self._lock = threading.Lock()  # The source's thread never takes it: a source may wait for that thread.
        self._watches: dict[str, _Watch[Owner]] = {}
        self._folders_of: dict[Owner, list[str]] = {}
        self._source = open_source(self._on_event)

    def keep(self, owner: Owner, wanted: dict[str, Names]) -> bool:
        """Give an owner just these watches. True when one is new, so that a change may have been missed.

        Raises what the source raises when the system has no more of them.
        """
        with self._lock:
            for folder in self._folders_of.pop(owner, []):
                if folder not in wanted:
                    self._leave(owner, folder)
            if wanted:
                self._folders_of[owner] = list(wanted)
            begun = [self._join(owner, folder, names) for folder, names in wanted.items()]
        return any(begun)

    def close(self) -> None:
        self._source.close()

    def _join(self, owner: Owner, folder: str, names: Names) -> bool:
        watch = self._watches.setdefault(folder, _Watch())
        is_news = watch.owners.get(owner) != names
        watch.owners[owner] = names
        try:
            return self._renew(folder, watch) or is_news
        except (FileNotFoundError, NotADirectoryError):
            self._tell(owner, Event(EventKind.DOUBT, folder))  # It has just gone, so the folder above must be watched.
        except PermissionError:
            pass  # Nothing in it can be read either.
        return False

    def _renew(self, folder: str, watch: _Watch[Owner]) -> bool:
        """A watch stays with its folder when that is renamed, and ends when it is deleted."""
        inode = os.stat(folder).st_ino
        if watch.inode == inode:
            return False
        self._stop(folder, watch)
        self._source.add(folder)
        watch.is_added = True
        watch.inode = inode
        return True

    def _leave(self, owner: Owner, folder: str) -> None:
        if watch := self._watches.get(folder):
            watch.owners.pop(owner, None)
            if not watch.owners:
                self._stop(folder, self._watches.pop(folder))

    def _stop(self, folder: str, watch: _Watch[Owner]) -> None:
        if watch.is_added:
            self._source.remove(folder)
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
