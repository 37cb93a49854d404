"""The loop behind the watcher and every follower: it decides when each job looks at its files.

A job is looked at after an event that concerns it, when it asks to be, and now and then in case events
were lost. Where there are no events it is polled. Each look gets a thread, so a slow git delays no other
project, and no job is in two looks at once. All else happens on the thread that calls `step`.
"""

import math
import queue
import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Protocol

from msd_publisher.errors import Error
from msd_publisher.system import file_events
from msd_publisher.system.file_events import Event, EventKind, EventSource, Listener
from msd_publisher.watcher.interest import Interest
from msd_publisher.watcher.schedule import Prompt, Schedule
from msd_publisher.watcher.watches import Watches

POLL_INTERVAL = 0.5
SAFETY_INTERVAL = 5.0
# With many jobs both intervals stretch, to hold all their looks together to these rates.
_POLLS_A_SECOND, _SAFETY_LOOKS_A_SECOND = 100, 2
# Looks run a few at a time. One that hangs stops counting after a moment.
_LOOKS_AT_ONCE, _HUNG_AFTER, _MOST_THREADS = 2, 0.25, 32
# A signal's handler runs only when the loop wakes. A signal that comes just before a wait, or on another
# thread, or on Windows, does not end that wait.
LONGEST_WAIT = 1.0

Clock = Callable[[], float]


class Look(NamedTuple):
    """What came of a look."""

    again_in: float = math.inf  # seconds, though no event comes
    has_new_interest: bool = False


class Job(Protocol):
    def look(self, prompt: Prompt) -> Look:
        """Do what is due."""

    def interest(self) -> Interest: ...


class WatchOptions(NamedTuple):
    poll: bool = False
    interval: float = POLL_INTERVAL
    clock: Clock = time.monotonic
    open_source: Callable[[Listener], EventSource] = file_events.open_source


class _Seat:
    """A job's place in the loop."""

    __slots__ = ("is_polled", "job", "schedule", "watches_in_doubt")

    def __init__(self, job: Job, *, is_polled: bool) -> None:
        self.job = job
        self.schedule = Schedule()
        self.is_polled = is_polled
        self.watches_in_doubt = True


class WatchLoop:
    def __init__(self, warn: Callable[[Error], None], options: WatchOptions) -> None:
        self.clock = options.clock
        self._warn = warn
        self._interval = options.interval
        self._calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._seats: dict[Job, _Seat] = {}
        self._looking: dict[_Seat, float] = {}  # with the time at which each began
        self._leaving: dict[_Seat, Callable[[], None]] = {}  # removed during a look
        self._has_told_of_shortage = False
        self._watches: Watches[_Seat] | None = None
        if not options.poll:
            self._open_watches(options)

    def __len__(self) -> int:
        return len(self._seats)

    def add(self, job: Job) -> None:
        self._seats[job] = _Seat(job, is_polled=self._watches is None)

    def remove(self, job: Job, then: Callable[[], None] = lambda: None) -> None:
        """Look at a job no more. `then` is called once no look of it is under way."""
        seat = self._seats.pop(job)
        if seat in self._looking:
            self._leaving[seat] = then
        else:
            self._unwatch(seat)
            then()

    def call(self, function: Callable[[], None]) -> None:
        """Have `step` call a function. Safe on any thread, and in a signal handler."""
        self._calls.put(function)

    def wake(self) -> None:
        self.call(lambda: None)

    def look_at_all(self) -> None:
        for seat in self._seats.values():
            seat.schedule.due = -math.inf

    def finish_looks(self) -> None:
        """Wait for the looks that are under way, and start no other."""
        self._receive(0)
        while self._looking:
            self._receive(LONGEST_WAIT)

    def step(self, longest_wait: float = LONGEST_WAIT) -> None:
        """Start the looks that are due, then wait for something to happen. Raises what a look raised."""
        now = self.clock()
        self._start_due_looks(now)
        self._receive(min(self._next_start(now) - now, longest_wait, LONGEST_WAIT))

    def close(self) -> None:
        if self._watches:
            self._watches.close()

    def _open_watches(self, options: WatchOptions) -> None:
        try:
            self._watches = Watches(options.open_source, self._on_event)
        except (OSError, RuntimeError) as error:
            self._tell_of_shortage(error)

    def _waiting(self) -> list[_Seat]:
        return [seat for seat in self._seats.values() if seat not in self._looking]

    def _room(self, now: float) -> int:
        """How many more looks may start."""
        lively = sum(now - began < _HUNG_AFTER for began in self._looking.values())
        return max(min(_LOOKS_AT_ONCE - lively, _MOST_THREADS - len(self._looking)), 0)

    def _start_due_looks(self, now: float) -> None:
        due = [seat for seat in self._waiting() if seat.schedule.due <= now]
        due.sort(key=lambda seat: (not seat.schedule.prompt, seat.schedule.due))
        for seat in due[: self._room(now)]:
            self._start(seat, now)

    def _next_start(self, now: float) -> float:
        if not self._room(now):
            return now + _HUNG_AFTER
        return min((seat.schedule.due for seat in self._waiting()), default=math.inf)

    def _receive(self, timeout: float) -> None:
        with suppress(queue.Empty):
            self._calls.get(timeout=max(timeout, 0))()
        for _ in range(self._calls.qsize()):
            self._calls.get_nowait()()

    def _start(self, seat: _Seat, now: float) -> None:
        look = partial(self._look, seat, prompt=seat.schedule.prompt, rewatch=seat.watches_in_doubt)
        seat.schedule.begin_look()
        seat.watches_in_doubt = False
        self._looking[seat] = now
        try:
            threading.Thread(target=look, daemon=True).start()
        except RuntimeError as error:
            self._tell_of_shortage(error)
            look()

    def _look(self, seat: _Seat, *, prompt: Prompt, rewatch: bool) -> None:
        again_in = math.inf
        try:
            look = seat.job.look(prompt)
            again_in = look.again_in
            if (rewatch or look.has_new_interest) and self._rewatch(seat):
                self._on_event(seat, Event(EventKind.CHANGED, ""))
        except Exception as error:
            self.call(partial(_raise, error))
        finally:
            self.call(partial(self._end_look, seat, again_in))

    def _rewatch(self, seat: _Seat) -> bool:
        """Bring a job's watches up to date. True when it may have missed an event."""
        if self._watches is None or seat.is_polled:
            return False
        try:
            return self._watches.keep(seat, seat.job.interest().by_folder())
        except (OSError, RuntimeError) as error:
            seat.is_polled = True
            self._unwatch(seat)
            self.call(partial(self._tell_of_shortage, error))
            return True

    def _unwatch(self, seat: _Seat) -> None:
        if self._watches:
            self._watches.keep(seat, {})

    def _end_look(self, seat: _Seat, again_in: float) -> None:
        del self._looking[seat]
        if then := self._leaving.pop(seat, None):
            self._unwatch(seat)
            then()
        seat.schedule.end_look(self.clock() + min(again_in, self._routine_pause(seat)))

    def _routine_pause(self, seat: _Seat) -> float:
        if seat.is_polled:
            return max(self._interval, len(self) / _POLLS_A_SECOND)
        spread = random.uniform(0.5, 1.5)  # so that many jobs do not all come due together
        return max(SAFETY_INTERVAL, len(self) / _SAFETY_LOOKS_A_SECOND) * spread

    def _on_event(self, seat: _Seat, event: Event) -> None:
        self.call(partial(self._note, seat, event))

    def _note(self, seat: _Seat, event: Event) -> None:
        seat.schedule.note(event, self.clock())
        if event.kind in (EventKind.SUBFOLDER, EventKind.DOUBT):
            seat.watches_in_doubt = True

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
    return Error(
        f"no file events for some folders ({error.strerror or error}); polling every {interval:g} s instead.",
        "On Linux, raise fs.inotify.max_user_watches and max_user_instances with sysctl, then start again.",
    )
