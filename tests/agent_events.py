"""Events of coding agents, stored as their hooks would store them."""

import itertools
import os
import time

from msd_publisher.freshness import finder
from msd_publisher.sessions import agent_process, events, listing
from msd_publisher.sessions.events import Event, Session

_hook_pids = itertools.count(1)


def tell(project, agent, *meanings, session="s1", pid=None, ago=0.0, subagent="", record="", **facts):
    """One event for each meaning, `ago` seconds back. `facts` are further fields of the session."""
    process = agent_process.look_up(pid or os.getpid())
    folder = os.path.realpath(project)
    around = finder.work_tree_around(folder)
    place = {"folder": folder, "project": folder}
    if around:
        place |= {"work_tree": around[0], "repository": finder.main_work_tree(*around)}
    known = Session(agent=agent, id=session, pid=process.pid, birth=process.birth, **(place | facts))
    for meaning in meanings:
        at = time.time() - ago
        name = events.name_for(at, next(_hook_pids))
        events.store(Event(session=known, meaning=meaning, at=at, subagent=subagent, record=str(record), name=name))


def shown():
    """Each session as `name state/reason`, the most pressing first."""
    return [
        f"{each.id} {'died' if each.has_died else '/'.join(filter(None, (each.state, each.reason)))}"
        for each in listing.sessions()
    ]
