"""The user's open sessions, each with its state. Nothing here writes or raises.

The agent's own word beats its last hook: its log, then its terminal's title, then a command that it has started.
"""

import os
import time
from collections.abc import Callable

from msd_publisher.freshness import finder
from msd_publisher.sessions import agent_process, dialects, events, state, tmux
from msd_publisher.sessions.events import ASKING, LEAD, PERMISSION, SEEN, STOPPED, WORKING, Event, Session
from msd_publisher.system import timing

_GSD_PREFIXES = ("gsd-", "gsd:", "msd-", "msd:")  # after the agent's sign


def sessions(wanted: Callable[[Session], bool] = lambda _: True, servers: tmux.Servers | None = None) -> list[Session]:
    """Those that ask, those that wait otherwise, then the rest; within each, the longest first."""
    servers = tmux.Servers() if servers is None else servers
    histories = [history for history in events.histories() if wanted(whereabouts(history))]
    return sorted(filter(None, (session_of(history, servers) for history in histories)), key=urgency)


def urgency(session: Session) -> tuple[bool, bool, float]:
    return session.state != ASKING or session.has_died, not session.waits, session.since


def whereabouts(history: list[Event]) -> Session:
    """A subagent may work in a work tree of its own, which does not move the session."""
    told = [event for event in history if event.meaning != SEEN] or history
    return next((event for event in reversed(told) if event.subagent == LEAD), told[-1]).session


def stands_on(session: Session, project: str, work_tree: str | None) -> bool:
    return session.project == project if session.project else session.work_tree == work_tree


def has_root(session: Session, root: str, *, is_usual: bool) -> bool:
    """`root` is a plan's path from `.planning/`. A session that has chosen none stands on the usual ones."""
    return session.root == root if session.root else is_usual


def respelled(command: str, open_here: list[Session]) -> str:
    """A GSD command as it is typed into the agent that is open, if there is one kind."""
    signs = {dialects.of(session).command_sign for session in open_here if not session.has_died}
    if len(signs) != 1 or command[:1] in signs or not command[1:].startswith(_GSD_PREFIXES):
        return command
    return f"{signs.pop()}{command[1:4]}-{command[5:]}"


def in_words(session: Session) -> str:
    """`codex asking`"""
    return f"{session.agent} {'died' if session.has_died else session.state}"


def name_of(session: Session) -> str:
    """That of the folder that its plan is in."""
    return os.path.basename(session.project or session.work_tree or session.folder)


def is_running(session: Session) -> bool:
    process = agent_process.look_up(session.pid)
    return process is not None and process.birth == session.birth


def session_of(history: list[Event], servers: tmux.Servers) -> Session | None:
    """The session with these events, if it is open, or has died and nobody has seen that."""
    session = _on_a_present_root(whereabouts(history))
    dialect = dialects.of(session)
    told = dialect.with_log(history) if state.runs_in(history) else []  # Its log does not open an ended session again.
    by_events = state.state_of(told)
    if by_events is None:
        return None
    own_state = dialect.own_state(history)
    now, reason, since = own_state or by_events
    last_word_at = max(since, *(event.at for event in told if event.meaning != SEEN))
    is_silent = time.time() - last_word_at > timing.AGENT_SILENCE
    if not is_running(session):
        has_died = now != STOPPED and dialect.has_known_process
        is_news = has_died and not is_silent and state.seen_at(history) < last_word_at
        return session.changed(state=now, since=last_word_at, has_died=True) if is_news else None
    if own_state is None:
        if is_silent and not session.tty:  # It may be a daemon, which outlives its sessions.
            return None
        signs = _signs_since(told, history, servers, last_word_at)
        now, reason, since = state.state_of([*told, *signs]) or by_events
    seen_at = state.seen_at(history) if now == STOPPED and state.seen_at(history) >= since else 0.0
    record = dialects.record_of(history) if own_state else ""
    return session.changed(state=now, reason=reason, since=since, seen_at=seen_at, own_record=record)


def _on_a_present_root(session: Session) -> Session:
    """As in GSD, the choice of a workstream that is gone is no choice."""
    root = os.path.join(session.project, finder.PLANNING, session.root)
    is_gone = session.root and not any(os.path.exists(os.path.join(root, name)) for name in finder.DOCUMENTS)
    return session.changed(root="") if is_gone else session


def title_of(session: Session, servers: tmux.Servers) -> str | None:
    """None unless the pane is its own. An agent that another has started has that one's variables."""
    if not session.pane or not dialects.of(session).sets_title:
        return None
    pane = servers[session.socket].panes.get(session.pane)
    return pane.title if pane and pane.tty == session.tty else None


def _signs_since(told: list[Event], history: list[Event], servers: tmux.Servers, at: float) -> list[Event]:
    """The events that must have happened since the last one, by the title or by a new command."""
    session, runs = whereabouts(history), state.runs_in(told)
    asking = state.those_in(ASKING, runs)
    answered = [Event(meaning=WORKING, at=at, subagent=run[0].subagent) for run in asking]
    shown = _state_in_title(history, servers)
    if shown is None:
        return answered if _has_started_the_command(session, runs) else []
    if shown == ASKING:
        return [] if asking else [Event(meaning=ASKING, at=at)]
    return [*answered, Event(meaning=shown, at=at)]  # It shows the lead's state, whatever subagents do.


def _state_in_title(history: list[Event], servers: tmux.Servers) -> str | None:
    session = whereabouts(history)
    title = title_of(session, servers)
    if title is None:
        return None
    has_set_one = any(event.session.sets_title for event in history)
    return dialects.of(session).state_in(title) or (STOPPED if has_set_one else None)


def _has_started_the_command(session: Session, runs: state.Runs) -> bool:
    """A child that is younger than the dialog, and lives on, is the approved command. Hooks and git polls are brief."""
    busy = state.those_in(ASKING, runs) + state.those_in(WORKING, runs)
    if not dialects.of(session).hides_approval or len(busy) != 1 or busy[0][-1].meaning != PERMISSION:
        return False
    earliest, latest = busy[0][-1].at + timing.COMMAND_PROOF, time.time() - timing.COMMAND_PROOF
    return any(
        earliest < child.born_at < latest and not (child.tty and child.tty == session.tty)  # as an editor would be
        for child in agent_process.commands_of(session.pid)
    )
