"""A project's log of publishes."""

import os
import time
from contextlib import suppress

from msd_publisher.system import clock, writes
from msd_publisher.system.files import AnyPath

_LIMIT = 64 * 1024
_LONGEST_LINE = 2000


def add(runtime: AnyPath, line: str) -> None:
    """Add a line. A full log becomes `log.1`, so the two stay bounded."""
    path = os.path.join(runtime, "log")
    text = "".join(char if char.isprintable() else "?" for char in line[:_LONGEST_LINE])
    with suppress(OSError):
        writes.make_plain(path)
        if os.path.exists(path) and os.path.getsize(path) > _LIMIT:
            os.replace(path, path + ".1")
        writes.append(path, f"{clock.timestamp(time.time())} [{os.getpid()}] {text}\n".encode(), mode=writes.PRIVATE)
