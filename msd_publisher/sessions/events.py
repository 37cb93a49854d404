"""Sessions and their events, and how they are stored: one small file for each event, in the user's state folder.

An event is whole and never changes, so no lock is needed. It holds names, numbers and paths, and never the user's text.
"""

import os
import time
from contextlib import suppress
from types import SimpleNamespace

from msd_publisher.errors import FileError
from msd_publisher.system import files, variables, writes

WORKING, ASKING, STOPPED = "working", "asking", "stopped"
PERMISSION, QUESTION = "permission", "question"
DONE, INTERRUPTED, FAILED = "done", "interrupted", "failed"
STARTED = "started"  # It opens no session: before its first prompt, nobody waits for one.
PROMPTED = "prompted"
ENDED = "ended"
SEEN = "seen"

# What an event can mean for the lead or the subagent that it comes from. Installed hooks name these.
STATE_AFTER = {
    **dict.fromkeys((PROMPTED, WORKING), WORKING),
    **dict.fromkeys((ASKING, PERMISSION, QUESTION), ASKING),
    **dict.fromkeys((STOPPED, DONE, INTERRUPTED, FAILED), STOPPED),
}
MEANINGS = (*STATE_AFTER, STARTED, ENDED, SEEN)
LEAD = ""  # in place of a subagent's id

_LONGEST_NAME = 100
_LARGEST_EVENT = 32768
_LAST_MOMENT = 2**33
_SESSION_TEXTS = (
    "agent", "id", "birth", "tty", "pane", "socket", "folder", "project", "root", "work_tree", "repository"
)  # fmt: skip


class Session(SimpleNamespace):
    """A text is empty where it is unknown."""

    agent: str
    id: str
    pid: int
    birth: str  # With the pid, it tells the process from any other.
    tty: str = ""
    pane: str = ""  # in tmux, such as `%3`
    socket: str = ""  # of that tmux server
    sets_title: bool = False  # We have seen it tell its state in its terminal's title.

    folder: str = ""  # where it works
    project: str = ""  # whose plan it stands on; none where the plans are all in folders below it
    root: str = ""  # the workstream that it has chosen, as a path from `.planning/`
    work_tree: str = ""  # the one that has that plan
    repository: str = ""  # the main work tree

    # `listing` adds these.
    state: str = ""
    reason: str | None = None
    since: float = 0.0
    seen_at: float = 0.0  # when the user saw that it had stopped
    has_died: bool = False  # in mid-turn
    own_record: str = ""  # the file in which the agent itself keeps that state

    @property
    def key(self) -> tuple[str, str, int, str]:
        return self.agent, self.id, self.pid, self.birth

    @property
    def seen(self) -> bool:
        return self.seen_at > 0

    @property
    def works(self) -> bool:
        return self.state == WORKING and not self.has_died

    @property
    def waits(self) -> bool:
        return not self.works and not self.seen

    def changed(self, **fields: object) -> "Session":
        return Session(**(vars(self) | fields))


class Event(SimpleNamespace):
    session: Session
    meaning: str
    at: float  # seconds since the epoch
    subagent: str = LEAD
    stops_subagents: bool = False
    record: str = ""  # the file in which the agent itself keeps the state of that lead or subagent
    name: str = ""  # of its file; none for an event that we have from such a record

    def age(self) -> float:
        return time.time() - self.at


def folder() -> str:
    """It need not exist."""
    return os.path.join(variables.our_state_folder(), "sessions")


def name_for(order: float, pid: int) -> str:
    """Names sort as their events do. Within one tick of the clock, the pids give the order."""
    return f"{order:020.6f}-{pid:010}"


def plain(name: str) -> str:
    """Names end up in terminals and in notifications."""
    return "".join(
        char if char.isascii() and (char.isalnum() or char in "._-") else "_" for char in name[:_LONGEST_NAME]
    )


def store(event: Event) -> None:
    """Raises FileError and OSError."""
    session = event.session
    flags = "".join("01"[flag] for flag in (event.stops_subagents, session.sets_title))
    texts = [event.meaning, repr(event.at), event.subagent, event.record, flags, str(session.pid)]
    texts += [getattr(session, name) for name in _SESSION_TEXTS]
    os.makedirs(folder(), mode=0o700, exist_ok=True)
    writes.atomic(os.path.join(folder(), event.name), os.fsencode("\0".join(texts)), mode=writes.PRIVATE)


def forget(names: list[str]) -> None:
    for name in names:
        writes.remove(os.path.join(folder(), name))


def histories() -> list[list[Event]]:
    """The events of each session, the earliest first."""
    by_session: dict[object, list[Event]] = {}
    for event in _all_in(folder()):
        by_session.setdefault(event.session.key, []).append(event)
    return list(by_session.values())


def _all_in(place: str) -> list[Event]:
    """A hook stores its event before it forgets the earlier ones. So if one has gone, there is a new one to read."""
    loaded: dict[str, Event | None] = {}
    while True:
        names = [name for name in files.names_in(place) if name[-10:].isdecimal()]
        if loaded.keys() >= set(names):
            return [event for name in names if (event := loaded[name])]
        loaded |= {name: _load(place, name) for name in names if name not in loaded}


def _load(place: str, name: str) -> Event | None:
    with suppress(FileError, ValueError):
        text = os.fsdecode(files.read(os.path.join(place, name), _LARGEST_EVENT, follow=False) or b"")
        meaning, at, subagent, record, flags, pid, *texts = text.split("\0")
        stops_subagents, sets_title = (flag == "1" for flag in flags)
        session = Session(pid=int(pid), sets_title=sets_title, **dict(zip(_SESSION_TEXTS, texts, strict=True)))
        if meaning in MEANINGS and 0 < float(at) < _LAST_MOMENT:
            return Event(
                session=session,
                meaning=meaning,
                at=float(at),
                subagent=subagent,
                stops_subagents=stops_subagents,
                record=record,
                name=name,
            )
    return None
