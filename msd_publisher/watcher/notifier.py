"""Deciding when to tell the user of a need: once, after it has lasted, and not while they are looking at it.

It works on a thread of its own, so nothing here delays a publish. What has been told is kept in the user's state
folder, as checksums, so that neither a restart nor a second watcher repeats it.
"""

import hashlib
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msd_publisher.advice.model import Attention
from msd_publisher.answer import listing
from msd_publisher.answer.model import AgentNeed, Overview
from msd_publisher.errors import Error
from msd_publisher.sessions import tmux, visits
from msd_publisher.system import json_files, locks, timing, variables, writes
from msd_publisher.watcher import running
from msd_publisher.watcher.notifications import Notice

_MOST_APART = 3  # More at once make one notification.

Told = dict[str, str]  # for the key of each need, its planning root


class Notifier:
    def __init__(self, send: Callable[[list[Notice]], None], warn: Callable[[Error], None]) -> None:
        """`send` makes one notification of its notices, and returns at once."""
        self._send = send
        self._warn = warn
        self._is_first_start = not os.path.exists(running.notified_file())
        self._told = {key: root for key, root in _stored().items() if os.path.isdir(root)}
        self._came_at: dict[str, float] = {}  # of each need that is still to be told
        self._went_at: dict[str, float] = {}  # of each told one that is gone
        self._lock = threading.Lock()  # for the next two
        self._plans: list[Overview] = []
        self._found_at_start: list[Overview] = []
        self._has_news = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def note(self, plans: list[Overview], as_at_start: Path | None = None) -> None:
        """All plans as they are now. `as_at_start` is a project that has just been read for the first time."""
        with self._lock:
            self._plans = plans
            if self._is_first_start and as_at_start:
                self._found_at_start += [plan for plan in plans if plan.path == str(as_at_start)]
        self._has_news.set()

    def step(self, now: float) -> float:
        """Tell what is due, and give the seconds until more may be."""
        with self._lock:
            plans, found_at_start, self._found_at_start = self._plans, self._found_at_start, []
        present = {_key(plan, need): plan.root for plan in plans for need in plan.attention}
        over = self._long_gone(present, {plan.root for plan in plans}, now)
        old = {_key(plan, need): plan.root for plan in found_at_start for need in plan.attention}
        if over or old or (found_at_start and not os.path.exists(running.notified_file())):
            self._change_told(add=old, remove=over)
        untold = {key: notice for key, notice in _notices(plans).items() if key not in self._told}
        self._came_at = {key: self._came_at.get(key, now) for key in untold}
        due_at = min(self._came_at.values(), default=math.inf) + timing.NEED_HOLDS + timing.NEEDS_GATHER
        if now >= due_at:
            self._tell({key: untold[key] for key, at in self._came_at.items() if now - at >= timing.NEED_HOLDS}, untold)
            self._came_at = {key: at for key, at in self._came_at.items() if key not in self._told}
        return self._pause(now)

    def _run(self) -> None:
        pause = math.inf
        while True:
            if self._has_news.wait(None if pause == math.inf else pause):
                time.sleep(timing.NEEDS_GATHER / 2)  # A burst over many projects is looked at once.
            self._has_news.clear()
            try:
                pause = self.step(time.monotonic())
            except Exception as error:  # One plan's trouble must not end all notifications.
                self._warn(Error(f"internal error while notifying: {error!r}."))
                pause = math.inf

    def _pause(self, now: float) -> float:
        times = [at + timing.NEED_HOLDS + timing.NEEDS_GATHER for at in self._came_at.values()]
        times += [at + timing.NEED_HOLDS for at in self._went_at.values()]
        return min((at - now if at > now else timing.AGENT_RECHECK for at in times), default=math.inf)

    def _long_gone(self, present: Told, roots: set[str], now: float) -> set[str]:
        """A need is away for a moment while a file is saved or git rebases, and is then no news."""
        gone = [key for key, root in self._told.items() if root in roots and key not in present]
        self._went_at = {key: self._went_at.get(key, now) for key in gone}
        over = {key for key, at in self._went_at.items() if now - at >= timing.NEED_HOLDS}
        self._went_at = {key: at for key, at in self._went_at.items() if key not in over}
        return over

    def _tell(self, due: dict[str, Notice], untold: dict[str, Notice]) -> None:
        """The stop of an agent speaks for the needs of its plan, so those wait for it, and are told with it."""
        stopped = {notice.plan.root for notice in untold.values() if notice.is_a_stop()}
        servers = tmux.Servers()
        chosen = {
            key: notice
            for key, notice in due.items()
            if (notice.agent or notice.plan.root not in stopped) and not _has_the_user(notice, servers)
        }
        if not chosen:
            return
        spoken_for = {
            _key(notice.plan, need): notice.plan.root for notice in chosen.values() for need in notice.plans_needs()
        }
        known = self._change_told(add={key: notice.plan.root for key, notice in chosen.items()} | spoken_for)
        notices = [notice for key, notice in chosen.items() if key not in known]
        for together in [notices] if len(notices) > _MOST_APART else [[notice] for notice in notices]:
            self._send(together)

    def _change_told(self, *, add: Told, remove: set[str] | None = None) -> set[str]:
        """Gives those of `add` that another watcher has told already."""
        known: set[str] = set()
        self._told = {key: root for key, root in self._told.items() if key not in (remove or ())} | add
        try:
            with _changing_stored() as stored:
                known = stored.keys() & add.keys()
                for key in [key for key, root in stored.items() if key in (remove or ()) or not os.path.isdir(root)]:
                    del stored[key]
                stored.update(add)
        except Error as error:
            self._warn(Error(f"{error} So a restart may repeat a notification.", error.remedy))
        return known


def _notices(plans: list[Overview]) -> dict[str, Notice]:
    rows = listing.waiting(listing.rows(plans, time.time()), idle_too=False)
    return {_key(row.plan, need): Notice(row.plan, need) for row in rows for need in row.alarms()}


def _key(plan: Overview, need: Attention) -> str:
    """The same in each worktree, and whatever line the need has moved to."""
    what: object = (str(listing.identity(plan)), need.kind, need.message)
    if isinstance(need, AgentNeed):
        agent = need.agent
        what = (agent.agent, agent.session, agent.state, agent.has_died, agent.source and agent.source.since)
    elif need.kind == "loop":
        what = (need.file, need.message)
    return hashlib.sha256(ascii(what).encode()).hexdigest()[:32]


def _has_the_user(notice: Notice, servers: tmux.Servers) -> bool:
    session = notice.agent.source if notice.agent else None
    return session is not None and time.time() - visits.last_input(session, servers) < timing.USER_IS_THERE


def _stored() -> Told:
    return {
        key: root
        for key, root in json_files.as_object(json_files.load(running.notified_file())).items()
        if isinstance(root, str)
    }


@contextmanager
def _changing_stored() -> Iterator[Told]:
    with suppress(OSError):  # The lock then says what is wrong.
        os.makedirs(variables.our_state_folder(), exist_ok=True)
    with locks.locked(f"{running.notified_file()}.lock"):
        stored = _stored()
        yield stored
        writes.atomic(running.notified_file(), json_files.dump(stored), mode=writes.PRIVATE)
