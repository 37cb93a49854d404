"""Reading the files in which agents keep their own state. They are internal, so what we do not know is passed over."""

import os
import time
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.system import files, timing

_TAIL = 128 * 1024
_LARGEST_RECORD = 65536


def whole(path: str) -> object:
    """The JSON in a small file, or None."""
    try:
        return _parsed(files.read(path, _LARGEST_RECORD) or b"")
    except FileError:
        return None


def last_lines(path: str, *words: str) -> list[object]:
    """From the end of a log, the JSON of each line that holds one of these words."""
    tail = b""
    with suppress(OSError, ValueError), open(files.open_regular(path, os.O_RDONLY, follow=True), "rb") as log:
        log.seek(max(os.fstat(log.fileno()).st_size - _TAIL, 0))
        tail = log.read(_TAIL)
    lines = {}
    for word in map(str.encode, words):
        end = 0
        while (found := tail.find(word, end)) >= 0 and (end := tail.find(b"\n", found)) >= 0:
            lines[end] = tail[tail.rfind(b"\n", 0, found) + 1 : end]
    return [_parsed(lines[end]) for end in sorted(lines)]


def is_long(path: str) -> bool:
    """Whether a log has more than we read of it."""
    stamp = files.stamp(path)
    return stamp is not None and files.size_of(stamp) > _TAIL


def field(value: object, *keys: str) -> object:
    """What stands under these keys, one inside the other; None if nothing does."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: object, *keys: str) -> str:
    found = field(value, *keys)
    return found if isinstance(found, str) else ""


def moment(value: object) -> float | None:
    """Seconds since the epoch, from ISO 8601 or from milliseconds."""
    seconds = 0.0
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            from datetime import datetime

            seconds = datetime.fromisoformat(value).timestamp()
        elif isinstance(value, int | float):
            seconds = value / 1000
    return seconds if 0 < seconds < time.time() + timing.AGENT_SILENCE else None


def _parsed(data: bytes) -> object:
    from msd_publisher.system import json_files  # Loading it takes a line longer than all else.

    return json_files.parse(data)
