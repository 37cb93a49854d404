"""One call of a coding agent's hook: store what it tells, and say which plans may have changed. Mostly none has.

The sh marker starts this process while the agent waits, and does not wait for it.
"""

import os
from contextlib import suppress

from msd_publisher.freshness import claims, finder, record
from msd_publisher.sessions import agent_process, payload, recording


def answer(plan: str, agent: str = "", meaning: str = "", pid: str = "", *_: str) -> list[str]:
    """Gives the projects that need a marker. `plan` is the project's folder, seen from where the agent works."""
    if claims.is_switched_off():
        return []
    given = payload.read()
    if meaning:
        recording.tell(agent, meaning, int(pid) if pid.isdecimal() else agent_process.above_our_shell(), given, plan)
    projects = dict.fromkeys(_project_at(folder, plan) for folder in [os.curdir, *given.folders])
    return [project for project in projects if project and not record.is_current(project, finder.runtime_of(project))]


def _project_at(folder: str, plan: str) -> str | None:
    with suppress(OSError, ValueError):  # The folder is gone, or its name cannot be one.
        named = os.path.join(folder, plan)
        start = os.path.realpath(named if os.path.isdir(named) else folder)
        return finder.nearest_project(start, finder.has_plan_or_leftovers)
    return None
