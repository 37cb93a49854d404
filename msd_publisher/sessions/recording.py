"""Storing what a hook tells of its session, and that the user has seen one. Nothing here raises.

Whoever stores also forgets, so the folder stays small with no other clean-up.
"""

import os
import time
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.freshness import finder, pointer
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.sessions import agent_process, dialects, events, listing, state, tmux
from msd_publisher.sessions.events import (
    INTERRUPTED,
    LEAD,
    MEANINGS,
    PROMPTED,
    SEEN,
    STARTED,
    STOPPED,
    Event,
    Session,
    plain,
)
from msd_publisher.sessions.payload import Payload
from msd_publisher.system import files, timing

_LATEST_KEPT = 3  # events of a session, whatever they mean: one that is still on its way may belong before them


class _CommandsEnvironment(Ledger):
    """The variables as an agent's commands get them, which are not quite those of its hooks."""

    def __init__(self, differences: dict[str, str]) -> None:
        super().__init__()
        self._differences = differences

    def variable(self, name: str) -> str:
        return self._differences.get(name, super().variable(name))


def tell(agent: str, meaning: str, pid: int, payload: Payload, plan: str) -> None:
    """`pid` is the hook's parent, and `plan` the project's folder as seen from where the agent works."""
    hook = agent_process.look_up(os.getpid())
    if not hook or not payload.session or meaning not in MEANINGS or payload.is_of_a_nameless_subagent:
        return
    session = Session(agent=plain(agent), id=plain(payload.session), pid=pid, birth="")
    # Hooks finish in the background, each at its own pace. But each is born while the agent waits.
    name = events.name_for(hook.order, hook.pid)
    told = Event(session=session, meaning=meaning, at=hook.born_at, subagent=plain(payload.subagent), name=name)
    with suppress(FileError, OSError, ValueError):
        if event := dialects.of(session).read(told, payload.fields):
            _record(event, payload, plan)


def mark_seen(session: Session) -> None:
    now = time.time()
    with suppress(FileError, OSError):
        events.store(Event(session=session, meaning=SEEN, at=now, name=events.name_for(now, os.getpid())))


def _record(event: Event, payload: Payload, plan: str) -> None:
    session = event.session
    histories = events.histories()
    earlier = _earlier_events(session, histories)
    _place(session, _working_folder(session.agent, payload), plan)
    has_a_plan = bool(session.project or session.work_tree)
    if not (has_a_plan or earlier) or not _attach(event, listing.whereabouts(earlier) if earlier else None):
        return
    opens_nothing = event.meaning == STARTED or (event.meaning == INTERRUPTED and not earlier)  # Qwen Code's /clear
    if not opens_nothing:
        events.store(event)
    if not earlier or earlier[-1].session.key != session.key:
        _forget_those_replaced_by(session, histories)
    _forget_the_past(event)


def _earlier_events(session: Session, histories: list[list[Event]]) -> list[Event]:
    """A subagent's own subagent may name that one as its session, so this may correct the id."""
    for history in reversed(histories):
        known = history[0].session
        if known.agent == session.agent and session.id in (known.id, *(event.subagent for event in history)):
            session.id = known.id
            return history
    return []


def _working_folder(agent: str, payload: Payload) -> str:
    """`cwd` follows each `cd` of the agent's shell. Only a move to another work tree of its repository counts."""
    now = os.path.realpath(payload.folders[0])
    first = os.path.realpath(os.environ.get(f"{agent.upper()}_PROJECT_DIR") or now)
    here, there = finder.work_tree_around(now), finder.work_tree_around(first)
    has_moved = here and there and here != there and finder.main_work_tree(*here) == finder.main_work_tree(*there)
    return now if has_moved else first


def _place(session: Session, folder: str, plan: str) -> None:
    """It stands on the plan of its work tree, else on that of the main one."""
    session.folder = folder
    places = [folder]
    if work_tree := finder.work_tree_around(folder):
        session.repository = finder.main_work_tree(*work_tree)
        places.append(os.path.join(session.repository, os.path.relpath(folder, work_tree[0])))
    for place in dict.fromkeys(map(os.path.normpath, places)):
        named = os.path.realpath(os.path.join(place, plan))
        if project := finder.nearest_project(named if os.path.isdir(named) else place, finder.has_plan):
            around = finder.work_tree_around(project)
            session.project, session.work_tree = project, around[0] if around else ""
            session.root = pointer.root_meant(project, _CommandsEnvironment(dialects.of(session).variables(session)))
            return
        if (around := finder.work_tree_around(place)) and finder.has_published_below(*around):
            session.work_tree = around[0]
            return


def _attach(event: Event, before: Session | None) -> bool:
    """Give the session its process and terminal. False when there is none."""
    session = event.session
    process = agent_process.look_up(session.pid)
    environment = dict(os.environ)
    if process and _is_a_daemon(process, session):
        is_from_the_user = event.meaning == PROMPTED and event.subagent == LEAD
        if before and not is_from_the_user:
            process = None
        elif client := agent_process.client_in(session.folder, session.agent):
            process, environment = agent_process.look_up(client[0]), client[1]
        else:
            process, environment = None if before else process, {}  # Its variables are those of its first terminal.
    if process:
        session.pid, session.birth, session.tty = process.pid, process.birth, process.tty
        session.pane, session.socket = tmux.pane_and_socket(environment)
    elif before:  # An agent may also have left by the time that its last hook looks.
        for name in ("pid", "birth", "tty", "pane", "socket"):
            setattr(session, name, getattr(before, name))
    session.sets_title = bool(before and before.key == session.key and before.sets_title) or _shows_a_title(session)
    return bool(session.birth)


def _is_a_daemon(process: agent_process.Process, session: Session) -> bool:
    argument = dialects.of(session).daemon_argument
    return bool(argument) and not process.tty and argument in agent_process.arguments_of(process.pid)


def _shows_a_title(session: Session) -> bool:
    return dialects.of(session).state_in(listing.title_of(session, tmux.Servers()) or "") is not None


def _forget_those_replaced_by(new: Session, histories: list[list[Event]]) -> None:
    """One that has died in its work tree, or has stopped in its terminal: Codex and OpenCode never end those."""
    for history in histories:
        old = listing.whereabouts(history)
        if (old.pid, old.birth) == (new.pid, new.birth):
            now = state.state_of(dialects.of(old).with_log(history))
            is_replaced = bool(new.tty) and old.id != new.id and now is not None and now[0] == STOPPED
        else:
            is_replaced = _top_of(old) == _top_of(new) and not listing.is_running(old)
        if is_replaced:
            events.forget([event.name for event in history])


def _top_of(session: Session) -> str:
    work_tree = finder.work_tree_around(session.folder)
    return work_tree[0] if work_tree else session.project


def _forget_the_past(latest: Event) -> None:
    histories = events.histories()
    for history in histories:
        session = listing.whereabouts(history)
        if _is_over(history):
            events.forget([event.name for event in history])
        elif session.key == latest.session.key:
            has_new_turn = latest.meaning == PROMPTED  # Only the log may tell that the last one's subagents are gone.
            kept = state.deciding(dialects.of(session).with_log(history) if has_new_turn else history)
            events.forget([event.name for event in history[:-_LATEST_KEPT] if event.name not in kept])
    strays = set(files.names_in(events.folder())) - {event.name for history in histories for event in history}
    events.forget([name for name in strays if _age_of(name) > timing.LATEST_EVENT])  # such as a killed hook's


def _is_over(history: list[Event]) -> bool:
    silence = min(event.age() for event in history)
    if silence < timing.LATEST_EVENT:
        return False
    session, now = listing.whereabouts(history), state.state_of(history)
    is_running = listing.is_running(session)
    if now is None or (now[0] == STOPPED and not is_running):
        return True
    return silence > timing.AGENT_SILENCE and not (is_running and session.tty)


def _age_of(name: str) -> float:
    stamp = files.stamp(os.path.join(events.folder(), name))
    return time.time() - files.modified_at(stamp) / 1e9 if stamp else 0.0
