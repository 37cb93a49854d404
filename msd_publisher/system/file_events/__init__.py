"""File events for single folders, from whichever source suits this system."""

import sys

from msd_publisher.system.file_events.model import Event, EventKind, EventSource, Listener

__all__ = ["Event", "EventKind", "EventSource", "Listener", "open_source"]


def open_source(listener: Listener) -> EventSource:
    """Raises OSError when the system is out of watches, and RuntimeError when it is out of threads."""
    if sys.platform == "linux":
        from msd_publisher.system.file_events.inotify import Inotify

        return Inotify(listener)
    from msd_publisher.system.file_events.trees import Trees

    return Trees(listener)
