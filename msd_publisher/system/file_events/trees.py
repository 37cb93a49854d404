"""macOS and Windows, where a stream of events covers a whole tree, and streams are scarce.

FSEvents has 1,024 of them for the whole machine, and each is recursive whatever we ask for. On Windows a stream
keeps its folder open, and no folder above that can be renamed. So there is one stream for each top, and none on
the home folder. The few folders that lie in no top, such as that of the user's settings, are polled.
"""

import errno
import os
import queue
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct, field
from watchdog import events
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

from msd_publisher.system import timing
from msd_publisher.system.file_events.model import Event, EventKind, Listener

if sys.platform == "win32":
    from watchdog.observers import winapi
    from watchdog.observers.read_directory_changes import WindowsApiObserver

    def _native_observer() -> BaseObserver:
        """By default a read is an event too, so each of our looks would bring the next."""
        without_reads = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return WindowsApiObserver(notify_filter=without_reads)

else:
    from watchdog.observers import Observer as _native_observer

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


class _Stream(Struct):
    observer: BaseObserver
    watch: ObservedWatch
    inode: int | None  # of the folder that it was opened on; None once that is in doubt
    folders: set[Path] = field(default_factory=set)


class Trees(events.FileSystemEventHandler):
    def __init__(self, listener: Listener, tops: Sequence[Path]) -> None:
        self._listener = listener
        self._tops = frozenset(tops)
        home = Path.home().resolve()
        self._home_and_above = frozenset((home, *home.parents))
        self._streams: dict[Path, _Stream] = {}  # by the folder that each is opened on
        self._origin_of: dict[Path, Path] = {}  # for each watched folder, that of its stream
        self._native = _native_observer()
        self._polling = PollingObserver(timeout=timing.POLL_INTERVAL)
        self._native.start()
        self._polling.start()

    def add(self, folder: Path) -> None:
        top = self._top_of(folder)
        origin = top or folder
        inode = origin.stat().st_ino
        if origin not in self._streams or self._streams[origin].inode != inode:
            self._open(origin, inode, is_top=top is not None)
        self._streams[origin].folders.add(folder)
        self._origin_of[folder] = origin

    def remove(self, folder: Path) -> None:
        origin = self._origin_of.pop(folder)
        stream = self._streams[origin]
        stream.folders.remove(folder)
        if not stream.folders:
            _end(self._streams.pop(origin))

    def close(self) -> None:
        self._native.stop()
        self._polling.stop()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._doubt(list(self._origin_of))
            return
        for path in filter(None, (event.src_path, event.dest_path)):
            self._tell(event, Path(os.fsdecode(path)))

    def _top_of(self, folder: Path) -> Path | None:
        """The outermost, so that no stream lies within another. No stream tells of what lies behind a link."""
        if os.path.realpath(folder) != str(folder):
            return None
        return next(filter(self._is_top, (*reversed(folder.parents), folder)), None)

    def _is_top(self, folder: Path) -> bool:
        if folder in self._home_and_above:
            return False
        stands_in_for_home = folder.parent in self._home_and_above and not self._tops.isdisjoint(folder.parents)
        is_repository = os.path.lexists(folder / ".git")  # A worktree's markers arrive in the one it belongs to.
        return folder in self._tops or stands_in_for_home or is_repository

    def _open(self, origin: Path, inode: int, *, is_top: bool) -> None:
        """A stream ends with its folder, so one that was made again needs a new stream."""
        folders: set[Path] = set()
        if ended := self._streams.get(origin):
            _end(ended)
            folders = ended.folders
        observer = self._native if is_top else self._polling
        try:
            watch = observer.schedule(self, str(origin), recursive=is_top, event_filter=_WANTED)
        except (SystemError, queue.Empty) as error:  # watchdog's words for a refusal, on macOS and on Windows
            raise OSError(errno.EMFILE, "the system refused another stream of events") from error
        self._streams[origin] = _Stream(observer=observer, watch=watch, inode=inode, folders=folders)
        self._doubt(list(folders))

    def _tell(self, event: events.FileSystemEvent, path: Path) -> None:
        is_deletion = event.event_type == events.EVENT_TYPE_DELETED
        if is_deletion and (stream := self._streams.get(path)):
            stream.inode = None
            self._doubt(list(stream.folders))
        elif path in self._origin_of:
            self._doubt([path])
        if path.parent not in self._origin_of:
            return
        may_be_a_folder = event.is_directory or (is_deletion and _DELETED_FOLDERS_LOOK_LIKE_FILES)
        self._listener(Event(EventKind.SUBFOLDER if may_be_a_folder else EventKind.CHANGED, path.parent, path.name))

    def _doubt(self, folders: list[Path]) -> None:
        for folder in folders:
            self._listener(Event(EventKind.DOUBT, folder))


def _end(stream: _Stream) -> None:
    with suppress(KeyError, OSError):  # That of a deleted folder has ended by itself.
        stream.observer.unschedule(stream.watch)
