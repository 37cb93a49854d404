"""What every source of file events offers."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, Protocol


class EventKind(Enum):
    WRITING = auto()  # A file is open and may be half written. Only a source that tells of `CLOSED` tells of this.
    CLOSED = auto()  # Its writer is done with it.
    CHANGED = auto()  # Anything else that happens to a file.
    SUBFOLDER = auto()  # A subfolder came or went.
    DOUBT = auto()  # Events were lost, or the folder itself went. Its watch may be dead.


class Event(NamedTuple):
    kind: EventKind
    folder: str
    name: str = ""
    is_deletion: bool = False


Listener = Callable[[Event], None]  # called on a thread of the source


class EventSource(Protocol):
    def add(self, folder: str) -> None:
        """Tell of what happens directly in a folder. Raises OSError, or RuntimeError for want of a thread."""

    def remove(self, folder: str) -> None: ...

    def close(self) -> None: ...
