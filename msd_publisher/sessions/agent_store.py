"""Storing what agents' hooks tell. Whoever stores also forgets, so it stays bounded with no other clean-up."""

import os
import time
from contextlib import suppress
from itertools import groupby

from msd_publisher.sessions import agent_events, agents
from msd_publisher.sessions.agent_events import ENDED, STOPPED, WORKING, Event
from msd_publisher.system import files, timing, writes
from msd_publisher.system.files import AnyPath

MOST_EVENTS = 64  # of one session


def add(runtime: AnyPath, event: Event) -> None:
    """Raises FileError and OSError."""
    folder = agent_events.events_folder(runtime)
    _make(folder)
    writes.atomic(os.path.join(folder, event.name), event.encode())
    _forget(runtime)


def worth_keeping(events: list[Event]) -> list[Event]:
    """Those of a session that decide its state, also once a latecomer has arrived."""
    latest_turn = events[_end_of_previous_turn(events) :]
    thinned = [event for _, stretch in groupby(latest_turn, _ends_a_turn) for event in _ends_of_runs(list(stretch))]
    own_last = [event for event in thinned if not event.strand][-2:]  # which a crowd of subagents must not push out
    return [event for event in thinned if event in thinned[-MOST_EVENTS:] or event in own_last]


def _ends_of_runs(events: list[Event]) -> list[Event]:
    """Of a strand's run of like events, the first gives its beginning, and the last outweighs a latecomer."""
    strands: dict[str, list[Event]] = {}
    for event in events:
        strand = strands.setdefault(event.strand, [])
        if [earlier.meaning for earlier in strand[-2:]] == [event.meaning] * 2:
            strand.pop()
        strand.append(event)
    return [event for event in events if event in strands[event.strand]]


def _ends_a_turn(event: Event) -> bool:
    return event.meaning in (STOPPED, ENDED) and not event.strand


def _end_of_previous_turn(events: list[Event]) -> int:
    previous = latest = 0
    for index, event in enumerate(events):
        if _ends_a_turn(event):
            latest = index
        elif event.meaning == WORKING and not event.strand:
            previous = latest
    return previous


def _forget(runtime: AnyPath) -> None:
    folder = agent_events.events_folder(runtime)
    histories = agent_events.by_session(runtime)
    for events in histories:
        is_over = events[-1].age() > timing.LATEST_EVENT and agents.session_of(events, histories) is None
        kept = [] if is_over else worth_keeping(events)
        for event in events:
            if event not in kept:
                writes.remove(os.path.join(folder, event.name))
    known = {event.name for events in histories for event in events}
    for name in set(files.names_in(folder)) - known:  # such as a killed hook's temporary file
        if _age_of(os.path.join(folder, name)) > timing.LATEST_EVENT:
            writes.remove(os.path.join(folder, name))


def _make(folder: str) -> None:
    """Never its parents, which may have just been deleted."""
    if os.path.islink(folder):
        os.unlink(folder)
    with suppress(FileExistsError):
        os.mkdir(folder)
        writes.give_folder_back(folder)


def _age_of(path: str) -> float:
    try:
        return time.time() - os.lstat(path).st_mtime
    except OSError:
        return 0
