"""The open sessions of coding agents in a work tree, and whether each is working, asking or stopped.

Nothing here writes or raises. A session whose process is gone is not listed, whatever was left behind.
"""

import time

from msd_publisher.errors import FileError
from msd_publisher.sessions import agent_events, agent_process
from msd_publisher.sessions.agent_events import ASKING, ENDED, STOPPED, WORKING, Event, events_folder
from msd_publisher.system import files, timing
from msd_publisher.system.files import AnyPath

__all__ = ["ASKING", "STOPPED", "WORKING", "Session", "events_folder", "open_sessions", "own_records"]

_MOST_PRESSING_FIRST = (ASKING, STOPPED, WORKING)
# At `shell` the turn is over, and a command still runs in the background.
_CLAUDES_STATUSES = {"busy": WORKING, "waiting": ASKING, "idle": STOPPED, "shell": STOPPED}
_USERS_OWN_DIALOG = "dialog open"  # such as /model, which says nothing of the turn
_LARGEST_RECORD = 65536

State = tuple[str, float]  # and since when, in seconds from the epoch


class Session:
    def __init__(self, *, agent: str, session: str, state: str, since: float) -> None:
        self.agent = agent
        self.session = session
        self.state = state
        self.since = since

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Session) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Session({vars(self)})"

    @property
    def waits(self) -> bool:
        return self.state != WORKING


def open_sessions(runtime: AnyPath) -> list[Session]:
    """For the work tree of the project with this runtime folder. The most pressing first, then the oldest."""
    histories = agent_events.by_session(runtime)
    sessions = [session for events in histories if (session := session_of(events, histories))]
    return sorted(sessions, key=lambda session: (_MOST_PRESSING_FIRST.index(session.state), session.since))


def own_records(runtime: AnyPath) -> list[str]:
    """What a follower must watch beside the names in `events_folder`. An ending process shows in neither."""
    last_events = [events[-1] for events in agent_events.by_session(runtime)]
    return sorted({event.own_record for event in last_events if event.own_record and _process_of(event)})


def state_of(events: list[Event]) -> State | None:
    """What one session's events say. None before its first prompt, and after its end."""
    strands: dict[str, str] = {}
    state: State | None = None
    for event in events:
        if event.meaning in (WORKING, ASKING):
            strands[event.strand] = event.meaning
        elif event.strand:  # However a strand finishes, the rest goes on.
            strands.pop(event.strand, None)
        elif event.meaning == STOPPED and strands:
            strands = {"": STOPPED}
        elif event.meaning == ENDED:
            strands = {}
        now = next((meaning for meaning in (ASKING, WORKING, STOPPED) if meaning in strands.values()), None)
        if now is None:
            state = None
        elif state is None or state[0] != now:
            state = now, event.seconds
    return state


def session_of(events: list[Event], histories: list[list[Event]]) -> Session | None:
    """The session with these events, if it is open. `histories` has the events of all in its work tree."""
    last = events[-1]
    state = state_of(events)
    process = state and _process_of(last)
    if not state or not process:
        return None
    if own_word := claudes_word(last):
        state = own_word
    elif process.has_terminal:
        if state[0] == STOPPED and _is_replaced(last, histories):
            return None
    elif last.age() > timing.AGENT_SILENCE:
        return None
    return Session(agent=last.agent, session=last.session, state=state[0], since=state[1])


def claudes_word(event: Event) -> State | None:
    """What Claude Code's own record says. It is internal, so None for anything that we do not know."""
    if not event.own_record:
        return None
    import json

    try:
        record = json.loads(files.read(event.own_record, _LARGEST_RECORD) or b"")
        if record["sessionId"] != event.session or record.get("waitingFor") == _USERS_OWN_DIALOG:
            return None
        state, since = _CLAUDES_STATUSES[record["status"]], record["statusUpdatedAt"] / 1000
    except (FileError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return None
    return (state, since) if 0 < since < time.time() + timing.AGENT_SILENCE else None


def _process_of(event: Event) -> agent_process.Process | None:
    process = agent_process.look_up(event.pid)
    return process if process and process.birth == event.birth else None


def _is_replaced(last: Event, histories: list[list[Event]]) -> bool:
    """Whether its terminal has since begun another session. Codex and OpenCode do not end the old one."""
    firsts = [events[0] for events in histories]
    return any((first.pid, first.birth) == (last.pid, last.birth) and first.at > last.at for first in firsts)
