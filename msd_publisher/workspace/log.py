"""The project's log of publishes. Quiet markers import this."""

import os
import time
from contextlib import suppress

from msd_publisher.system import clock, writes
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import Project

_LIMIT = 64 * 1024
_LONGEST_LINE = 2000


def add(project: Project, line: str) -> None:
    """Add a line. A full log becomes `log.1`, so the two stay bounded."""
    if runtime.is_being_pruned(project):
        return
    path = project.runtime_file("log")
    text = "".join(char if char.isprintable() else "?" for char in line[:_LONGEST_LINE])
    with suppress(OSError):
        runtime.make_plain(path)
        if os.path.exists(path) and os.path.getsize(path) > _LIMIT:
            os.replace(path, path + ".1")
        writes.append(path, f"{clock.timestamp(time.time())} [{os.getpid()}] {text}\n".encode())
