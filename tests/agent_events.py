"""Events of coding agents, recorded as their hooks would record them."""

import itertools
import os
import time

from msd_publisher.quick import agent_events, agent_process
from tests.support import runtime

_hook_pids = itertools.count(1)


def tell(project, agent, *meanings, session="s1", pid=None, ago=0.0, strand="", own_record=""):
    """One event for each meaning, `ago` seconds back. A session is listed once it has worked or asked."""
    pid = pid or os.getpid()
    for meaning in meanings:
        ticket = runtime(project) / f"{agent_events.TICKET}{next(_hook_pids)}"
        ticket.parent.mkdir(parents=True, exist_ok=True)
        ticket.touch()
        event = agent_events.Event(
            at=time.time_ns() - int(ago * 1e9),
            agent=agent,
            session=session,
            pid=pid,
            birth=agent_process.look_up(pid).birth,
            meaning=meaning,
            strand=strand,
            own_record=str(own_record),
        )
        agent_events.store(event, str(ticket))
