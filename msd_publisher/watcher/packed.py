"""A value at rest. For 1,000 projects, live ledgers and snapshots would take half of the watcher's memory."""

import pickle
import zlib
from typing import Generic, TypeVar

Value = TypeVar("Value")
_FASTEST = 1


class Packed(Generic[Value]):
    __slots__ = ("_data",)

    def __init__(self, value: Value) -> None:
        self._data = zlib.compress(pickle.dumps(value), _FASTEST)

    def unpack(self) -> Value:
        value: Value = pickle.loads(zlib.decompress(self._data))
        return value
