"""Linux: one inotify instance and one thread, however many folders there are.

watchdog's `Observer` spends a thread on each folder, and stalls for half a second when a file is moved
out of one. So we use the layer below it.
"""

import errno
import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from watchdog.observers.inotify_c import CallbackId, InotifyEvent, InotifyFD, Mask, WatchDescriptor
from watchdog.observers.inotify_c import InotifyConstants as Flags

from msd_publisher.system.file_events.model import Event, EventKind, Listener

_ITSELF = Flags.IN_DELETE_SELF | Flags.IN_MOVE_SELF | Flags.IN_UNMOUNT
_OPEN_FOR_WRITING = Flags.IN_CREATE | Flags.IN_MODIFY
_DONE = Flags.IN_CLOSE_WRITE | Flags.IN_ATTRIB | Flags.IN_MOVE | Flags.IN_DELETE
_WANTED = Mask(_ITSELF | _OPEN_FOR_WRITING | _DONE | Flags.IN_ONLYDIR)


class Inotify:
    def __init__(self, listener: Listener, _tops: Sequence[Path]) -> None:
        self._listener = listener
        self._instance = InotifyFD()
        self._descriptors: dict[Path, tuple[WatchDescriptor, CallbackId]] = {}
        self._is_open = True
        threading.Thread(target=self._read, daemon=True).start()

    def add(self, folder: Path) -> None:
        callback = _Callback(folder, self._listener)
        identity = CallbackId(id(callback))
        descriptor = self._instance.add_callback(os.fsencode(folder), _WANTED, callback, identity)
        self._descriptors[folder] = descriptor, identity
        if descriptor == -1:  # watchdog swallows this one error.
            self.remove(folder)
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(folder))

    def remove(self, folder: Path) -> None:
        with suppress(OSError):
            self._instance.remove_callbacks([self._descriptors.pop(folder)])

    def close(self) -> None:
        self._is_open = False
        self._instance.close()

    def _read(self) -> None:
        while self._is_open:
            for event in self._instance.read_events():
                if event.is_queue_overflow:
                    self._doubt_everything()
                else:
                    self._instance.handle_event(event)

    def _doubt_everything(self) -> None:
        for folder in list(self._descriptors):
            self._listener(Event(EventKind.DOUBT, folder))


class _Callback:
    """watchdog's `WatchCallback` for one folder."""

    def __init__(self, folder: Path, listener: Listener) -> None:
        self._folder = folder
        self._listener = listener

    def on_event(self, event: InotifyEvent) -> None:
        self._listener(Event(_kind_of(event), self._folder, os.fsdecode(event.name)))

    def on_watch_deleted(self, wd: WatchDescriptor) -> None:
        """The event that ended the watch has been told already."""

    def on_queue_overflow(self) -> None:
        """`Inotify` deals with that for all folders at once."""

    on_events_lost = on_queue_overflow


def _kind_of(event: InotifyEvent) -> EventKind:
    if not event.name:
        return EventKind.DOUBT
    if event.mask & Flags.IN_ISDIR:
        return EventKind.SUBFOLDER
    if event.mask & _OPEN_FOR_WRITING:
        return EventKind.WRITING
    if event.mask & Flags.IN_CLOSE_WRITE:
        return EventKind.CLOSED
    return EventKind.CHANGED
