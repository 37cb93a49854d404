"""A FIFO that this process keeps open for reading, so that sh can tell with builtins alone that it lives.

macOS has no `/proc` to show who holds a file. But a write to a FIFO fails when nobody reads it.
The bell is in the temporary folder: in a project, it would hang `grep -R`.
"""

import atexit
import os
import sys
from functools import cache

from msd_publisher.system import writes


def path() -> str:
    """Empty where there can be none."""
    if not os.path.exists(_made()):  # Never made, or swept out of the temporary folder.
        _made.cache_clear()
    return _made()


@cache
def _made() -> str:
    if sys.platform == "win32":
        return ""
    import tempfile

    try:
        bell = os.path.join(tempfile.gettempdir(), f"msd-bell.{os.urandom(8).hex()}")
        os.mkfifo(bell, 0o600)
        os.open(bell, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return ""
    atexit.register(writes.remove, bell)
    return bell
