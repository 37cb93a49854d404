"""What coding agents' hooks have told of their sessions: one small file for each event, in `msd/agents/`.

An event is named after the birth of its hook's process, which is started while the agent waits. So the names
give the order, though hooks finish in the background and at their own pace. Each event is whole and never
changes, so no lock is needed.

An event holds names, numbers and the path of the agent's own record. It never holds the user's text.
"""

import os
import time

from msd_publisher.errors import FileError
from msd_publisher.system import files
from msd_publisher.system.files import AnyPath

# What an event can mean. Each agent's entry in `install/agents/catalog.py` says which means what.
WORKING = "working"
ASKING = "asking"
STOPPED = "stopped"
ENDED = "ended"
DONE = "done"  # of a strand: the rest of the session goes on
MEANINGS = (WORKING, ASKING, STOPPED, ENDED, DONE)

_FOLDER = "agents"
_LONGEST_NAME = 100
_LARGEST_EVENT = 8192
_LAST_MOMENT = 2**63


class Event:
    """A strand is what goes on beside the session's own turn: a subagent, or one of OpenCode's dialogs."""

    def __init__(
        self,
        *,
        name: str,
        at: int,
        agent: str,
        session: str,
        pid: int,
        birth: str,
        meaning: str,
        strand: str = "",
        own_record: str = "",
    ) -> None:
        self.name = name
        self.at = at  # nanoseconds since the epoch
        self.agent = plain(agent)
        self.session = plain(session)
        self.pid = pid
        self.birth = birth
        self.meaning = meaning
        self.strand = plain(strand)
        self.own_record = own_record  # where the agent itself keeps the session's state, if it does

    @property
    def seconds(self) -> float:
        return self.at / 1e9

    def age(self) -> float:
        return time.time() - self.seconds

    def encode(self) -> bytes:
        fields = (self.at, self.agent, self.session, self.pid, self.birth, self.meaning, self.strand, self.own_record)
        return os.fsencode("\n".join(map(str, fields)))


def name_for(birth: float, pid: int) -> str:
    """Within one tick of the clock, the pids give the order."""
    return f"{birth:020.6f}-{pid:010}"


def plain(name: str) -> str:
    """Names end up in terminals and in notifications."""
    return "".join(
        char if char.isascii() and (char.isalnum() or char in "._-") else "_" for char in name[:_LONGEST_NAME]
    )


def _work_tree_runtime(runtime: AnyPath) -> str:
    """`msd/`, also for a plan in a subfolder, whose own files are in `msd/@apps/@web/`."""
    folder = os.fspath(runtime)
    while os.path.basename(folder).startswith("@"):
        folder = os.path.dirname(folder)
    return folder


def events_folder(runtime: AnyPath) -> str:
    """The same for all plans of one work tree. It need not exist."""
    return os.path.join(_work_tree_runtime(runtime), _FOLDER)


def by_session(runtime: AnyPath) -> list[list[Event]]:
    """Each session's events, the earliest first."""
    folder = events_folder(runtime)
    sessions: dict[object, list[Event]] = {}
    for name in _names_in(folder):
        if event := _load(folder, name):
            sessions.setdefault((event.agent, event.session, event.pid, event.birth), []).append(event)
    return list(sessions.values())


def _names_in(folder: str) -> list[str]:
    return [] if os.path.islink(folder) else files.names_in(folder)


def _load(folder: str, name: str) -> Event | None:
    if not name[-10:].isdecimal():
        return None
    try:
        text = os.fsdecode(files.read(os.path.join(folder, name), _LARGEST_EVENT, follow=False) or b"")
        at, agent, session, pid, birth, meaning, strand, own_record = text.split("\n", 7)
        if meaning not in MEANINGS or not 0 < int(at) < _LAST_MOMENT:
            return None
        return Event(
            name=name,
            at=int(at),
            agent=agent,
            session=session,
            pid=int(pid),
            birth=birth,
            meaning=meaning,
            strand=strand,
            own_record=own_record,
        )
    except (FileError, ValueError):
        return None
