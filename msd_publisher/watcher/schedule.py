"""When a job is next looked at. Pure: the time is passed in."""

import math
from enum import IntEnum

from msd_publisher.system.file_events import Event, EventKind

QUIET = 0.001  # after an event, for those that belong to it
CEILING = 0.1  # Steady writes cannot put a look off for longer.
OPEN_FILE_WAIT = 0.5  # the longest wait for a writer to close its file


class Prompt(IntEnum):
    """The weightiest event since the last look."""

    NONE = 0
    CHANGE = 1
    SAVE = 2  # A writer has closed its file.
    DELETION = 3


class Schedule:
    __slots__ = ("_first_event", "_open_files", "due", "prompt")

    def __init__(self) -> None:
        self.due = -math.inf
        self.prompt = Prompt.NONE
        self._first_event: float | None = None  # of those that no look has answered yet
        self._open_files: frozenset[tuple[str, str]] = frozenset()

    def note(self, event: Event, now: float) -> None:
        if self._first_event is None:
            self._first_event = now
        self.prompt = max(self.prompt, _prompt_of(event))
        file = (event.folder, event.name)
        if event.kind is EventKind.WRITING:
            self._open_files |= {file}
        else:
            self._open_files -= {file}
        if self._open_files:
            self.due = self._first_event + OPEN_FILE_WAIT
        else:
            self.due = min(now + QUIET, self._first_event + CEILING)

    def begin_look(self) -> None:
        self.prompt = Prompt.NONE
        self._first_event = None
        self._open_files = frozenset()

    def end_look(self, again_at: float) -> None:
        """An event that came during the look goes before the timer."""
        if not self.prompt:
            self.due = again_at


def _prompt_of(event: Event) -> Prompt:
    """Editors and GSD delete their locks and backups at each save. That is no sign of a plan that is going."""
    is_part_of_a_plan = event.kind is not EventKind.CHANGED or event.name.endswith(".md")
    if event.is_deletion and is_part_of_a_plan:
        return Prompt.DELETION
    if event.kind is EventKind.CLOSED:
        return Prompt.SAVE
    return Prompt.CHANGE
