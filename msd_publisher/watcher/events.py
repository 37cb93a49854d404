"""File events: which folders we watch, and which events mean "look again"."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from msd_publisher.marker import leaving as marker
from msd_publisher.workspace import project

# `settled`: a file is complete. `moving`: it may still be open. `doubt`: the watches may be dead.
Signal = Literal["settled", "moving", "doubt"]
Listener = Callable[[Signal], None]
Role = Literal["plan", "around", "git", "settings"]

_FOLDERS: list[type[events.FileSystemEvent]] = [
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]
# Without a filter, each read of a file is two events, and a busy watcher falls behind.
_FILES = [
    *_FOLDERS,
    events.FileAttribEvent,
    events.FileClosedEvent,
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
]
_INPUTS = frozenset((*project.DOCUMENTS, project.SNAPSHOT, project.SETTINGS, project.HOST_CONFIG, "active-workstream"))


class Watch(NamedTuple):
    path: str
    role: Role
    recursive: bool = False


def meaning(watch: Watch, event: events.FileSystemEvent) -> Signal | None:
    if isinstance(event, events.EventsLostEvent):
        return "doubt"
    paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
    if watch.path in paths:
        return "doubt"
    inner = [path[len(watch.path) + 1 :].split(os.sep) for path in paths]
    if watch.role == "around":
        return "doubt" if any(parts[-1] in (project.PLANNING, ".git") for parts in inner) else None
    if watch.role == "git":
        matters = not all(parts[-1].endswith(".lock") for parts in inner)
    else:
        matters = watch.role == "settings" or any(_is_of_the_plan(parts, event) for parts in inner)
    if not matters:
        return None
    return "moving" if isinstance(event, events.FileModifiedEvent | events.FileCreatedEvent) else "settled"


def _is_of_the_plan(parts: list[str], event: events.FileSystemEvent) -> bool:
    name = parts[-1]
    if parts[0] == ".cache":
        if event.event_type == "deleted":
            return name in (".cache", "msd", "watcher")
        return name == marker.DIRTY and event.event_type != "moved"
    return event.is_directory or name in _INPUTS or name.endswith((".md", "HANDOFF.json"))


class _Subscription(events.FileSystemEventHandler):
    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self.listeners: frozenset[Listener] = frozenset()  # replaced whole, since another thread reads it
        self.scheduled: ObservedWatch | None = None
        self.identity: tuple[int, int] | None = None  # of the folder; None once the watch is in doubt

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if signal := meaning(self.watch, event):
            if os.fsdecode(event.src_path) == self.watch.path and event.event_type in ("deleted", "moved"):
                self.identity = None  # A new folder may get the same inode.
            for listener in self.listeners:
                listener(signal)


class _Shortage(logging.Handler):
    """When inotify runs out below a recursive watch, watchdog only logs it."""

    def __init__(self, report: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._report = report

    def emit(self, record: logging.LogRecord) -> None:
        if "limit reached" in (message := record.getMessage()):
            self._report(message)


class Watches:
    """All watches of one process. Projects in one repository share those on its git folder."""

    def __init__(self, on_shortage: Callable[[str], None]) -> None:
        self._observer = Observer()
        self._observer.start()
        self._lock = threading.Lock()
        self._subscriptions: dict[Watch, _Subscription] = {}
        logging.getLogger("watchdog").addHandler(_Shortage(on_shortage))

    def keep(self, listener: Listener, old: list[Watch], new: list[Watch]) -> bool:
        """Move a listener to the `new` watches, and renew any whose folder was replaced.

        True when one has just begun, so that something may have been missed. Raises OSError when the
        system has no more watches.
        """
        begun = False
        with self._lock:
            for watch in set(old) - set(new):
                if subscription := self._subscriptions.get(watch):
                    subscription.listeners -= {listener}
                    if not subscription.listeners:
                        self._stop(self._subscriptions.pop(watch))
            for watch in new:
                subscription = self._subscriptions.setdefault(watch, _Subscription(watch))
                begun |= listener not in subscription.listeners
                subscription.listeners |= {listener}
                begun |= self._renew(subscription)
        return begun

    def _renew(self, subscription: _Subscription) -> bool:
        watch = subscription.watch
        try:
            info = os.stat(watch.path)
            if subscription.identity == (info.st_dev, info.st_ino):
                return False
            self._stop(subscription)
            subscription.identity = info.st_dev, info.st_ino
            wanted = _FOLDERS if watch.role == "around" else _FILES
            subscription.scheduled = self._observer.schedule(
                subscription, watch.path, recursive=watch.recursive, event_filter=wanted
            )
        except OSError as error:
            self._stop(subscription)
            if isinstance(error, FileNotFoundError | NotADirectoryError | PermissionError):
                return False
            raise
        return True

    def _stop(self, subscription: _Subscription) -> None:
        if subscription.scheduled:
            with suppress(KeyError, OSError):
                self._observer.unschedule(subscription.scheduled)
        subscription.scheduled = subscription.identity = None
