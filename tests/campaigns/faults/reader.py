"""A program that reads state.json all the time."""

import json
import threading
from contextlib import suppress

from tests import support
from tests.campaigns.sides import Fault


class Reader:
    """It reads for as long as its `with` block lasts."""

    def __init__(self, path, *, tracked):
        self._path = path
        self._tracked = tracked
        self._schema = support.schema("state-1.0")
        self._bad = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._read)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._stop.set()
        self._thread.join()

    def check(self):
        if self._bad is not None:
            raise Fault(f"a reader saw a torn or invalid file: {self._bad[-80:]!r}")

    def _read(self):
        last = None
        while not self._stop.wait(0.005):
            with suppress(FileNotFoundError):
                data = self._path.read_bytes()
                if data != last and not self._is_sound(data):
                    self._bad = data
                last = data

    def _is_sound(self, data):
        if self._tracked and not data:
            return True  # Git writes a tracked file in place.
        try:
            return self._schema.is_valid(json.loads(data))
        except ValueError:
            return False
