"""What every source of file events offers."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from msgspec import Struct


class EventKind(Enum):
    WRITING = auto()  # A file is open and may be half written. Only a source that tells of `CLOSED` tells of this.
    CLOSED = auto()  # Its writer is done with it.
    CHANGED = auto()  # Anything else that happens to a file.
    SUBFOLDER = auto()  # A subfolder came or went.
    DOUBT = auto()  # Events were lost, or the folder itself went. Its watch may be dead.


class Event(Struct, frozen=True):
    kind: EventKind
    folder: Path
    name: str = ""


Listener = Callable[[Event], None]  # called on a thread of the source


class EventSource(Protocol):
    def add(self, folder: Path) -> None:
        """Tell of what happens directly in a folder. Raises OSError, or RuntimeError for want of a thread."""

    def remove(self, folder: Path) -> None: ...

    def close(self) -> None: ...


# It gets the tops: the folders that the user named, below which most watches will lie. It raises as `add` does.
OpenSource = Callable[[Listener, Sequence[Path]], EventSource]
