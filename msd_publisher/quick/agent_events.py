"""What coding agents' hooks have told of their sessions: one small file for each event, in `msd/agents/`.

1. While the agent waits, its hook creates an empty ticket, `event.PID`. The ticket's time is the event's, and
   fixes its place among the others. Within one tick of the clock, the hooks' pids do.
2. In the background, the ticket is filled in and renamed into the folder. So events may arrive in any order,
   each is whole, and none ever changes. No lock is needed.

An event holds names, numbers and the path of the agent's own record. It never holds the user's text.
"""

import os
import time

from msd_publisher.errors import FileError
from msd_publisher.system import files

TICKET = "event."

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


class Event:
    """A strand is what goes on beside the session's own turn: a subagent, or one of OpenCode's dialogs."""

    def __init__(
        self,
        *,
        at: int,
        agent: str,
        session: str,
        pid: int,
        birth: str,
        meaning: str,
        strand: str = "",
        own_record: str = "",
        file: str = "",
    ) -> None:
        self.at = at  # nanoseconds since the epoch
        self.agent = plain(agent)
        self.session = plain(session)
        self.pid = pid
        self.birth = birth
        self.meaning = meaning
        self.strand = plain(strand)
        self.own_record = own_record  # where the agent itself keeps the session's state, if it does
        self.file = file

    @property
    def seconds(self) -> float:
        return self.at / 1e9

    def age(self) -> float:
        return time.time() - self.seconds


def plain(name: str) -> str:
    """Names end up in terminals and in notifications."""
    return "".join(
        char if char.isascii() and (char.isalnum() or char in "._-") else "_" for char in name[:_LONGEST_NAME]
    )


def work_tree_runtime(runtime: str | os.PathLike[str]) -> str:
    """`msd/`, also for a plan in a subfolder, whose own files are in `msd/@apps/@web/`."""
    folder = os.fspath(runtime)
    while os.path.basename(folder).startswith("@"):
        folder = os.path.dirname(folder)
    return folder


def events_folder(runtime: str | os.PathLike[str]) -> str:
    """The same for all plans of one work tree. It need not exist."""
    return os.path.join(work_tree_runtime(runtime), _FOLDER)


def by_session(runtime: str | os.PathLike[str]) -> list[list[Event]]:
    """Each session's events, the earliest first."""
    folder = events_folder(runtime)
    sessions: dict[object, list[Event]] = {}
    for name in _names_in(folder):
        if event := _load(folder, name):
            sessions.setdefault((event.agent, event.session, event.pid, event.birth), []).append(event)
    return list(sessions.values())


def store(event: Event, ticket: str) -> None:
    """Raises OSError."""
    runtime, name = os.path.split(ticket)
    folder = events_folder(runtime)
    if os.path.islink(folder):
        os.unlink(folder)
    if not os.path.isdir(folder):
        _make(folder)
    fields = (event.agent, event.session, str(event.pid), event.birth, event.meaning, event.strand, event.own_record)
    with open(files.open_regular(ticket, os.O_WRONLY | os.O_TRUNC), "wb") as file:
        file.write(os.fsencode("\n".join(fields)))
    hook_pid = name.removeprefix(TICKET)
    os.replace(ticket, os.path.join(folder, f"{event.at:020}-{hook_pid:0>10}"))


def _make(folder: str) -> None:
    """Never its parents, which may have just been deleted."""
    try:
        os.mkdir(folder)
    except FileExistsError:
        return


def _names_in(folder: str) -> list[str]:
    return [] if os.path.islink(folder) else files.names_in(folder)


def _load(folder: str, name: str) -> Event | None:
    file = os.path.join(folder, name)
    try:
        text = os.fsdecode(files.read(file, _LARGEST_EVENT, follow=False) or b"")
        agent, session, pid, birth, meaning, strand, own_record = text.split("\n", 6)
        if meaning not in MEANINGS:
            return None
        return Event(
            at=int(name[:20]),
            agent=agent,
            session=session,
            pid=int(pid),
            birth=birth,
            meaning=meaning,
            strand=strand,
            own_record=own_record,
            file=file,
        )
    except (FileError, ValueError):
        return None
