"""The loop behind the watcher and every follower: it decides when each job looks at its files.

A job looks after an event that concerns it, when it has asked to, and now and then in case events were lost.
Where there are no events it is polled. Each look gets a thread, so a slow git delays no other project, and no
job is in two looks at once. All else happens on the thread that calls `step`.
"""

import math
import queue
import random
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Protocol

from msgspec import Struct, field

from msd_publisher.errors import Error
from msd_publisher.system import file_events, timing
from msd_publisher.system.file_events import Event, EventKind, OpenSource
from msd_publisher.watcher.watches import Interest, Watches

# With many jobs the pauses stretch, to hold all their looks together to these rates.
_POLLS_A_SECOND, _SAFETY_LOOKS_A_SECOND = 100, 2
_SHARE_FOR_ASKING_GIT = 1 / 400  # of the time
_LOOKS_AT_ONCE, _MOST_THREADS = 2, 32  # A look that hangs counts only toward the second.


class Cause(IntEnum):
    """Why a job looks: the weightiest reason since its last look."""

    TIMER = 0
    CHANGE = 1
    SAVE = 2  # A writer has closed its file.


class Look(Struct, frozen=True):
    """What came of a look."""

    again_in: float = math.inf  # seconds, though no event comes
    has_new_interest: bool = False


class Job(Protocol):
    def look(self, cause: Cause) -> Look:
        """Do what is due."""

    def interest(self) -> Interest: ...


class WatchOptions(Struct, frozen=True, kw_only=True):
    poll: bool = False
    interval: float = timing.POLL_INTERVAL
    clock: Callable[[], float] = time.monotonic
    open_source: OpenSource | None = None  # in place of the system's own


class Schedule(Struct):
    """When a job looks next. Pure: the time is passed in."""

    due: float = -math.inf
    cause: Cause = Cause.TIMER
    first_event_at: float = math.inf  # of those that no look has answered yet
    open_files: set[tuple[Path, str]] = field(default_factory=set)

    def note(self, event: Event, now: float) -> None:
        """Wait for a moment of quiet, or for open files to be closed. Neither wait outlasts its ceiling."""
        self.first_event_at = min(self.first_event_at, now)
        self.cause = max(self.cause, Cause.SAVE if event.kind is EventKind.CLOSED else Cause.CHANGE)
        if event.kind is EventKind.WRITING:
            self.open_files.add((event.folder, event.name))
        else:
            self.open_files.discard((event.folder, event.name))
        if self.open_files:
            self.due = self.first_event_at + timing.OPEN_FILE_CEILING
        else:
            self.due = min(now + timing.EVENT_QUIET, self.first_event_at + timing.EVENT_CEILING)

    def set_timer(self, at: float) -> None:
        """An event that came during the last look goes first."""
        if self.cause is Cause.TIMER:
            self.due = at


class _Entry(Struct, eq=False):
    """All that the loop knows of a job."""

    job: Job
    is_polled: bool
    schedule: Schedule = field(default_factory=Schedule)
    last_cause: Cause = Cause.TIMER
    watches_in_doubt: bool = True
    after_removal: Callable[[], None] | None = None


class WatchLoop:
    def __init__(self, tops: Sequence[Path], warn: Callable[[Error], None], options: WatchOptions) -> None:
        """`tops` are the folders that the user named."""
        self.clock = options.clock
        self._warn = warn
        self._interval = options.interval
        self._calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._entries: dict[Job, _Entry] = {}
        self._looking: dict[_Entry, float] = {}  # with the time at which each began
        self._has_told_of_shortage = False
        self._watches = None if options.poll else self._open_watches(options.open_source, tops)

    def __len__(self) -> int:
        return len(self._entries)

    def step(self, longest_wait: float = math.inf) -> None:
        """Start the looks that are due, then wait for something to happen. Raises what a look raised."""
        now = self.clock()
        due = [entry for entry in self._idle() if entry.schedule.due <= now]
        due.sort(key=lambda entry: (entry.schedule.cause is Cause.TIMER, entry.schedule.due))
        for entry in due[: self._room(now)]:
            self._start_look(entry, now)
        if self._room(now):
            next_start = min((entry.schedule.due for entry in self._idle()), default=math.inf)
        else:
            next_start = now + timing.LOOK_HANGS_AFTER
        self._run_calls(min(next_start - now, longest_wait))

    def add(self, job: Job) -> None:
        self._entries[job] = _Entry(job, is_polled=self._watches is None)

    def remove(self, job: Job, then: Callable[[], None]) -> None:
        """A job looks no more. `then` is called once no look of it is under way."""
        entry = self._entries.pop(job)
        entry.after_removal = then
        if entry not in self._looking:
            self._unwatch(entry)
            then()

    def call(self, function: Callable[[], None]) -> None:
        """Have `step` call a function. Safe on any thread, and in a signal handler."""
        self._calls.put(function)

    def wake(self) -> None:
        self.call(lambda: None)

    def look_at_all(self) -> None:
        for entry in self._entries.values():
            entry.schedule.due = -math.inf

    def has_events_to_answer(self) -> bool:
        """Whether a look that an event has asked for is under way, or is about to begin."""
        soon = self.clock() + timing.EVENT_QUIET
        is_prompted = (entry.schedule.cause is not Cause.TIMER and entry.schedule.due <= soon for entry in self._idle())
        return any(entry.last_cause is not Cause.TIMER for entry in self._looking) or any(is_prompted)

    def finish_looks(self) -> None:
        """Wait for the looks that are under way, and start no other."""
        self._run_calls(0)
        while self._looking:
            self._run_calls(math.inf)

    def pause_before_asking_git(self, cost: float) -> float:
        """No event tells that a work tree has turned dirty. A slow git or many projects stretch the pause."""
        for_each_job = min(cost / _SHARE_FOR_ASKING_GIT, timing.LONGEST_RETRY)
        return max(timing.WORK_TREE_INTERVAL, len(self) * for_each_job)

    def close(self) -> None:
        if self._watches:
            self._watches.close()

    def _idle(self) -> list[_Entry]:
        return [entry for entry in self._entries.values() if entry not in self._looking]

    def _room(self, now: float) -> int:
        """How many more looks may start."""
        lively = sum(now - began < timing.LOOK_HANGS_AFTER for began in self._looking.values())
        return max(min(_LOOKS_AT_ONCE - lively, _MOST_THREADS - len(self._looking)), 0)

    def _run_calls(self, longest_wait: float) -> None:
        with suppress(queue.Empty):
            self._calls.get(timeout=max(min(longest_wait, timing.SIGNAL_DELAY), 0))()
        for _ in range(self._calls.qsize()):
            self._calls.get_nowait()()

    def _start_look(self, entry: _Entry, now: float) -> None:
        look = partial(self._look, entry, entry.schedule.cause, watches_in_doubt=entry.watches_in_doubt)
        entry.last_cause, entry.schedule = entry.schedule.cause, Schedule()
        entry.watches_in_doubt = False
        self._looking[entry] = now
        try:
            threading.Thread(target=look, daemon=True).start()
        except RuntimeError as error:
            self._tell_of_shortage(error)
            look()

    def _look(self, entry: _Entry, cause: Cause, *, watches_in_doubt: bool) -> None:
        again_in = math.inf
        try:
            look = entry.job.look(cause)
            again_in = look.again_in
            if (watches_in_doubt or look.has_new_interest) and self._rewatch(entry):
                self._on_event(entry, Event(EventKind.CHANGED, Path()))
        except Exception as error:
            self.call(partial(_raise, error))
        finally:
            self.call(partial(self._end_look, entry, again_in))

    def _end_look(self, entry: _Entry, again_in: float) -> None:
        del self._looking[entry]
        entry.schedule.set_timer(self.clock() + min(again_in, self._routine_pause(entry)))
        if entry.after_removal:
            self._unwatch(entry)
            entry.after_removal()

    def _routine_pause(self, entry: _Entry) -> float:
        if entry.is_polled:
            return max(self._interval, len(self) / _POLLS_A_SECOND)
        spread = random.uniform(0.5, 1.5)  # so that many jobs do not all come due together
        return max(timing.SAFETY_INTERVAL, len(self) / _SAFETY_LOOKS_A_SECOND) * spread

    def _open_watches(self, open_source: OpenSource | None, tops: Sequence[Path]) -> Watches[_Entry] | None:
        try:
            return Watches(open_source or file_events.NativeSource, tops, self._on_event)
        except (OSError, RuntimeError) as error:
            self._tell_of_shortage(error)
            return None

    def _rewatch(self, entry: _Entry) -> bool:
        """Bring a job's watches up to date. True when it may have missed an event."""
        if self._watches is None or entry.is_polled:
            return False
        try:
            return self._watches.keep(entry, entry.job.interest().by_folder())
        except (OSError, RuntimeError) as error:
            entry.is_polled = True
            self._unwatch(entry)
            self.call(partial(self._tell_of_shortage, error))
            return True

    def _unwatch(self, entry: _Entry) -> None:
        if self._watches:
            self._watches.keep(entry, {})

    def _on_event(self, entry: _Entry, event: Event) -> None:
        self.call(partial(self._note, entry, event))

    def _note(self, entry: _Entry, event: Event) -> None:
        entry.schedule.note(event, self.clock())
        if event.kind in (EventKind.SUBFOLDER, EventKind.DOUBT):
            entry.watches_in_doubt = True

    def _tell_of_shortage(self, error: OSError | RuntimeError) -> None:
        if not self._has_told_of_shortage:
            self._has_told_of_shortage = True
            self._warn(_shortage(error, self._interval))


def _raise(error: Exception) -> None:
    raise error


def _shortage(error: OSError | RuntimeError, interval: float) -> Error:
    if isinstance(error, RuntimeError):
        return Error(
            f"no more threads ({error}); looking at projects in turn, and polling every {interval:g} s where needed.",
            "Raise the limit on processes (ulimit -u, or TasksMax for a service), then start again.",
        )
    remedy = "Close other programs that watch files, then start again."
    if sys.platform == "linux":
        remedy = "Raise fs.inotify.max_user_watches and max_user_instances with sysctl, then start again."
    cause = error.strerror or error
    return Error(f"no file events for some folders ({cause}); polling every {interval:g} s instead.", remedy)
