"""Events of coding agents, recorded as their hooks would record them."""

import itertools
import os
import time

from msd_publisher.sessions import agent_events, agent_process, agent_store
from tests.support import runtime

_hook_pids = itertools.count(1)


def tell(project, agent, *meanings, session="s1", pid=None, ago=0.0, strand="", own_record=""):
    """One event for each meaning, `ago` seconds back. A session is listed once it has worked or asked."""
    pid = pid or os.getpid()
    runtime(project).mkdir(parents=True, exist_ok=True)
    for meaning in meanings:
        at = time.time_ns() - int(ago * 1e9)
        event = agent_events.Event(
            name=agent_events.name_for(at / 1e9, next(_hook_pids)),
            at=at,
            agent=agent,
            session=session,
            pid=pid,
            birth=agent_process.look_up(pid).birth,
            meaning=meaning,
            strand=strand,
            own_record=str(own_record),
        )
        agent_store.add(runtime(project), event)
