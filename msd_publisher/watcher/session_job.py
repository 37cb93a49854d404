"""The job that keeps the list of the user's sessions up to date. No plan is read for it."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msd_publisher.sessions import events, listing, tmux, visits
from msd_publisher.sessions.events import STOPPED, Session
from msd_publisher.system import timing
from msd_publisher.watcher.loop import Cause, Look, WatchLoop
from msd_publisher.watcher.watches import Interest


class SessionJob:
    def __init__(self, loop: WatchLoop, on_change: Callable[[], None], *, marks_seen: bool) -> None:
        """`on_change` is called on the loop's thread. With `marks_seen`, a visit in tmux ends a stop's alarm."""
        self.sessions = listing.sessions()
        self._latest = self.sessions  # on the thread of the look
        self._loop = loop
        self._on_change = on_change
        self._marks_seen = marks_seen

    def look(self, cause: Cause) -> Look:
        servers = tmux.Servers()
        before, self._latest = self._latest, listing.sessions(servers=servers)
        if self._latest != before:
            self._loop.call(partial(self._change, self._latest))
        for session in self._latest:
            if self._marks_seen and _is_being_seen(session, servers):
                visits.mark_seen(session)
        pause = timing.AGENT_RECHECK if self._latest else math.inf
        return Look(again_in=pause, has_new_interest=_own_records(self._latest) != _own_records(before))

    def interest(self) -> Interest:
        interest = Interest()
        interest.add_names_in(Path(events.folder()))
        for record in _own_records(self._latest):
            interest.add_path(Path(record))
        return interest

    def _change(self, sessions: list[Session]) -> None:
        self.sessions = sessions
        self._on_change()


def _is_being_seen(session: Session, servers: tmux.Servers) -> bool:
    """When one died we cannot know, so only the user's own word clears it."""
    return session.state == STOPPED and not session.seen and visits.last_input(session, servers) > session.since


def _own_records(sessions: list[Session]) -> set[str]:
    return {session.own_record for session in sessions if session.own_record}
