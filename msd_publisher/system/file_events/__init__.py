"""File events for single folders, from whichever source suits this system."""

import sys

from msd_publisher.system.file_events.model import Event, EventKind, EventSource, Listener, OpenSource

if sys.platform == "linux":
    from msd_publisher.system.file_events.inotify import Inotify as NativeSource
else:
    from msd_publisher.system.file_events.trees import Trees as NativeSource

__all__ = ["Event", "EventKind", "EventSource", "Listener", "NativeSource", "OpenSource"]
