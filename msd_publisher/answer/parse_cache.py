"""What files were parsed into, kept for the next look. A watcher so parses only the file that was edited.

A value is kept with the ledger of its one file, and is used again only while that ledger shows no change.
So it is never older than the file, and the ledger of each look still lists that file.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

from msgspec import Struct

from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.model import Parsed

_ENTRY_BYTES = 4096  # about what the smallest file costs to keep


class _Kept(Struct, frozen=True):
    value: Any
    ledger: Ledger
    size: int


class ParseCache:
    """Threads may share it. It keeps the values of the files that were used last, up to `capacity` bytes of files."""

    def __init__(self, *, capacity: int, largest_file: int) -> None:
        self._capacity = capacity
        self._largest_file = largest_file
        self._lock = threading.Lock()
        self._kept: OrderedDict[Hashable, _Kept] = OrderedDict()  # the least recently used first
        self._size = 0

    def read(self, path: str, ledger: Ledger, parse: Callable[..., Parsed], *arguments: Hashable) -> Parsed | None:
        """`parse(data, *arguments)`, or None when there is no such file. Raises FileError."""
        key = (path, parse, arguments)
        kept = self._get(key)
        if kept is None or kept.ledger.has_changed():
            own = Ledger()
            try:
                data = own.read(path, self._largest_file)
            finally:
                ledger.absorb(own)
            if data is None:
                return None
            kept = _Kept(parse(data, *arguments), own, size=len(data) + _ENTRY_BYTES)
            if kept.size <= self._capacity:
                self._put(key, kept)
        ledger.absorb(kept.ledger)
        value: Parsed = kept.value
        return value

    def _get(self, key: Hashable) -> _Kept | None:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def _put(self, key: Hashable, kept: _Kept) -> None:
        with self._lock:
            if replaced := self._kept.pop(key, None):
                self._size -= replaced.size
            self._kept[key] = kept
            self._size += kept.size
            while self._size > self._capacity:
                _, oldest = self._kept.popitem(last=False)
                self._size -= oldest.size
