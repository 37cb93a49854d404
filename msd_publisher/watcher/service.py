"""The watcher's loop: it decides when each project is looked at, and each look gets a thread.

Only this loop's thread touches the schedule. Events, finished looks and signal handlers reach it
through one queue, so a slow git or a broken project delays no other.
"""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msd_publisher.errors import Error
from msd_publisher.watcher.events import Signal, Watches
from msd_publisher.watcher.tenant import Shared, Tenant, Update, shortage
from msd_publisher.workspace.project import Project

# A file that was closed or renamed is whole. One that is still being written gets longer.
QUIET: dict[Signal, float] = {"settled": 0.002, "doubt": 0.002, "moving": 0.01}
CEILING = 0.1  # Steady writes cannot put a publish off for longer.
SAFETY = 5.0  # between looks that no event asked for, for up to 12 projects
# Looks that no event asked for run a few at a time. One that hangs stops counting after a moment.
_ROUTINE_LOOKS, _HUNG = 3, 0.25
# A signal's handler runs only when the loop wakes. One that comes just before a wait, or on another thread, or on
# Windows, does not end that wait.
_LONGEST_WAIT = 1.0


class _Slot:
    """A project's place in the schedule."""

    def __init__(self, project: Project, shared: Shared, on_event: Callable[["_Slot", Signal], None]) -> None:
        self.tenant = Tenant(project, shared, partial(on_event, self))
        self.look_at = 0.0
        self.prompted: float | None = None  # when the oldest unanswered event came
        self.quiet_at = 0.0
        self.started: float | None = None  # of the look that is under way

    def due(self) -> float:
        return self.look_at if self.prompted is None else min(self.quiet_at, self.prompted + CEILING)


class Service:
    def __init__(
        self, projects: list[Project], tell: Callable[[Update | Error], None], *, poll: bool, interval: float
    ) -> None:
        self._calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._tell, self._interval = tell, interval
        self._stopping = False
        watches = None if poll else Watches(lambda cause: self._calls.put(partial(self._poll_all, cause)))
        shared = Shared(watches, self._tell_later, interval, SAFETY * max(1, len(projects) / 12), len(projects))
        self._slots = [_Slot(project, shared, self._on_event) for project in projects]

    def rivals(self) -> list[Error]:
        """One notice for each project, if other watchers have them all; else none."""
        found = []
        for slot in self._slots:
            try:
                rival = slot.tenant.rival() if slot.tenant.project.has_plan() else None
            except Error:
                rival = None  # Its first look reports that.
            if rival is None:
                return []
            found.append(rival)
        return found

    def stop(self) -> None:
        """Make `run` return. Safe in a signal handler."""
        self._stopping = True
        self._calls.put(lambda: None)

    def run(self) -> None:
        """Keep the projects fresh until `stop`; then flush, and let go of them."""
        try:
            while not self._stopping:
                self._receive(self._start_due())
        finally:
            self._flush()
            self._stopping = False

    def _start_due(self) -> float:
        """Start each look that is due, and give the seconds until the next."""
        now = time.monotonic()
        free = _ROUTINE_LOOKS - sum(slot.started is not None and now - slot.started < _HUNG for slot in self._slots)
        soonest = now + _LONGEST_WAIT
        for slot in self._slots:
            if slot.started is not None:
                continue
            due = slot.due()
            if due > now:
                soonest = min(soonest, due)
            elif slot.prompted is None and free <= 0:
                soonest = min(soonest, now + _HUNG)
            else:
                free -= 1
                self._start(slot, slot.tenant.look)
        return soonest - now

    def _start(self, slot: _Slot, job: Callable[[bool], float | None]) -> None:
        prompted, slot.prompted, slot.started = slot.prompted is not None, None, time.monotonic()

        def work() -> None:
            pause: float | None = 30.0
            try:
                pause = job(prompted)
            except Exception as error:  # One project's trouble must not end the watcher.
                self._tell_later(Error(f"internal error in {slot.tenant.project.folder}: {error!r}."))
            self._calls.put(partial(self._finished, slot, pause or 0.0))

        threading.Thread(target=work, daemon=True).start()

    def _finished(self, slot: _Slot, pause: float) -> None:
        slot.started, slot.look_at = None, time.monotonic() + pause

    def _receive(self, timeout: float) -> None:
        with suppress(queue.Empty):
            self._calls.get(timeout=timeout)()
            for _ in range(1000):
                self._calls.get_nowait()()

    def _flush(self) -> None:
        left = list(self._slots)
        while left or any(slot.started is not None for slot in self._slots):
            for slot in [slot for slot in left if slot.started is None]:
                left.remove(slot)
                self._start(slot, slot.tenant.finish)
            self._receive(_LONGEST_WAIT)

    def _tell_later(self, news: Update | Error) -> None:
        self._calls.put(partial(self._tell, news))

    def _on_event(self, slot: _Slot, signal: Signal) -> None:
        self._calls.put(partial(self._prompt, slot, signal, time.monotonic()))

    def _prompt(self, slot: _Slot, signal: Signal, at: float) -> None:
        slot.prompted, slot.quiet_at = slot.prompted or at, at + QUIET[signal]

    def _poll_all(self, cause: str) -> None:
        if not all(slot.tenant.polled for slot in self._slots):
            self._tell(shortage("some folders", cause, self._interval))
            for slot in self._slots:
                slot.tenant.polled = True
                self._prompt(slot, "doubt", time.monotonic())
