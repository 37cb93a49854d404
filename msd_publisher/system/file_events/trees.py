"""macOS and Windows, which watch a whole tree for the price of one folder."""

import os
import sys
from contextlib import suppress
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from msd_publisher.system.file_events.model import Event, EventKind, Listener
from msd_publisher.system.paths import is_inside, upward

# Without a filter, each read of a file is two events, and a busy watcher falls behind.
_WANTED: list[type[events.FileSystemEvent]] = [
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
    events.FileAttribEvent,
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
]
_DELETED_FOLDERS_LOOK_LIKE_FILES = sys.platform == "win32"
_SIGNS_OF_A_CHECKOUT = (".git", ".planning")


class Vantage(NamedTuple):
    top: str
    is_recursive: bool


def vantage_point(folder: str) -> Vantage:
    """What is held open to watch a folder. For one in a checkout, it is just outside that checkout.

    Windows refuses to rename a folder while anything in it is open.
    """
    home = os.path.expanduser("~")
    for above in reversed(upward(folder)):
        is_checkout = any(os.path.lexists(os.path.join(above, sign)) for sign in _SIGNS_OF_A_CHECKOUT)
        if is_checkout and not is_inside(home, above):
            return Vantage(top=os.path.dirname(above), is_recursive=True)
    return Vantage(top=folder, is_recursive=False)


class Trees(events.FileSystemEventHandler):
    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._trees: dict[Vantage, ObservedWatch] = {}
        self._tree_of: dict[str, Vantage] = {}  # for each folder
        self._observer = Observer()
        self._observer.start()

    def add(self, folder: str) -> None:
        tree = vantage_point(folder)
        if tree not in self._trees:
            self._trees[tree] = self._observer.schedule(
                self, tree.top, recursive=tree.is_recursive, event_filter=_WANTED
            )
        self._tree_of[folder] = tree

    def remove(self, folder: str) -> None:
        tree = self._tree_of.pop(folder)
        if tree not in self._tree_of.values():
            with suppress(KeyError, OSError):  # The watch of a deleted folder has ended by itself.
                self._observer.unschedule(self._trees.pop(tree))

    def close(self) -> None:
        self._observer.stop()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            for folder in list(self._tree_of):
                self._listener(Event(EventKind.DOUBT, folder))
            return
        kind = EventKind.SUBFOLDER if event.is_directory else EventKind.CHANGED
        is_deletion = event.event_type == events.EVENT_TYPE_DELETED
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            folder, name = os.path.split(path)
            if path in self._tree_of:
                self._listener(Event(EventKind.DOUBT, path, is_deletion=is_deletion))
            if folder in self._tree_of:
                self._listener(Event(kind, folder, name, is_deletion=is_deletion))
            if folder in self._tree_of and is_deletion and _DELETED_FOLDERS_LOOK_LIKE_FILES:
                self._listener(Event(EventKind.SUBFOLDER, folder, name))
