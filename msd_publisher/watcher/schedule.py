"""When a job is next looked at. Pure: the time is passed in."""

import math

from msd_publisher.system.file_events import Event, Kind

QUIET = 0.002  # after an event, for those that belong to it
CEILING = 0.1  # Steady writes cannot put a look off for longer.
OPEN_FILE_WAIT = 0.5  # the longest wait for a writer to close its file


class Schedule:
    __slots__ = ("_first_event", "_open_files", "due")

    def __init__(self) -> None:
        self.due = -math.inf
        self._first_event: float | None = None  # of those that no look has answered yet
        self._open_files: frozenset[tuple[str, str]] = frozenset()

    @property
    def is_prompted(self) -> bool:
        return self._first_event is not None

    def note(self, event: Event, now: float) -> None:
        if self._first_event is None:
            self._first_event = now
        file = (event.folder, event.name)
        if event.kind is Kind.WRITING:
            self._open_files |= {file}
        else:
            self._open_files -= {file}
        if self._open_files:
            self.due = self._first_event + OPEN_FILE_WAIT
        else:
            self.due = min(now + QUIET, self._first_event + CEILING)

    def begin_look(self) -> None:
        self._first_event = None
        self._open_files = frozenset()

    def end_look(self, again_at: float) -> None:
        """An event that came during the look goes before the timer."""
        if not self.is_prompted:
            self.due = again_at
