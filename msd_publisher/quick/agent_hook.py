"""One call of a coding agent's hook. Most follow no change to the plan, and those end here.

The sh marker starts this process while the agent waits, and does not wait for it.
"""

import os
import time
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.freshness import claims, finder, record
from msd_publisher.sessions import agent_events, agent_process, agent_store, payload
from msd_publisher.sessions.agent_events import MEANINGS, STOPPED, WORKING, Event
from msd_publisher.system.files import AnyPath


class Call:
    """`plan` is the project's folder, seen from where the agent works. The hooks of earlier releases give no more."""

    def __init__(self, plan: str, agent: str = "", meaning: str = "", pid: str = "", *_: str) -> None:
        self._plan = plan
        self.agent = agent
        self.meaning = meaning
        self._pid = pid  # the agent's, where sh could tell
        self._at = time.time_ns()
        self.payload = payload.read()

    def folders(self) -> list[str]:
        """Where a plan may have changed."""
        return [os.curdir, *self.payload.folders]

    def place_of_plan(self, folder: str) -> str:
        """Where the search for the plan starts, if the agent works in `folder`."""
        named = os.path.join(folder, self._plan)
        return named if os.path.isdir(named) else folder

    def sessions_folder(self) -> str:
        """Where the session was started. Claude Code's `cwd` follows a `cd`, but its variable stays."""
        return os.environ.get(f"{self.agent.upper()}_PROJECT_DIR") or self.payload.folders[0]

    def tell(self, runtime: AnyPath) -> None:
        """Store what the call says of its session, in a runtime folder that is there. It never raises."""
        if not self.payload.session or self._is_borrowed():
            return
        with suppress(FileError, OSError):
            if self.meaning in MEANINGS and (event := self._event()):
                agent_store.add(runtime, event)

    def _is_borrowed(self) -> bool:
        """Copilot CLI and Cursor also run the hooks in Claude Code's files."""
        return self.agent == "claude" and ("COPILOT_PROJECT_DIR" in os.environ or self.payload.is_cursors)

    def _event(self) -> Event | None:
        pid = int(self._pid) if self._pid.isdecimal() else agent_process.above_our_shell()
        agent, hook = agent_process.look_up(pid), agent_process.look_up(os.getpid())
        if agent is None or hook is None:
            return None
        # Claude Code says `Stop` while its subagents work in the background, and their end wakes it.
        goes_on = self.meaning == STOPPED and self.payload.has_subagents_at_work
        return Event(
            name=agent_events.name_for(float(hook.birth), os.getpid()),
            at=self._at,
            agent=self.agent,
            session=self.payload.session,
            pid=pid,
            birth=agent.birth,
            meaning=WORKING if goes_on else self.meaning,
            strand=self.payload.strand,
            own_record=_claudes_record(pid) if self.agent == "claude" else "",
        )


def answer_if_quiet(call: Call) -> bool:
    """Do all that the call asks, if no plan has changed. Else do nothing, and leave it to the ordinary code."""
    if claims.is_switched_off():
        return True
    try:
        start = os.path.realpath(call.place_of_plan(call.sessions_folder()))
        own_project = _nearest_plan(start)
        projects = {own_project, *(_nearest_plan(call.place_of_plan(folder)) for folder in call.folders())}
    except (OSError, ValueError):  # A folder is gone, or its name cannot be one.
        return False
    if not all(_is_quiet(project) for project in projects if project):
        return False
    runtime = finder.runtime_of(own_project) if own_project else runtime_of_work_tree(call)
    if runtime:
        call.tell(runtime)
    return True


def runtime_of_work_tree(call: Call) -> str | None:
    """For a session that has no plan at or above it, in a work tree whose plans are all in subfolders."""
    work_tree = finder.work_tree_around(os.path.realpath(call.sessions_folder()))
    runtime = os.path.join(work_tree[1], finder.RUNTIME) if work_tree else None
    return runtime if runtime and os.path.isdir(runtime) and not finder.is_behind_a_link(runtime) else None


def _nearest_plan(start: str) -> str | None:
    return finder.nearest_project(os.path.realpath(start), finder.has_plan_or_leftovers)


def _is_quiet(project: str) -> bool:
    return record.is_current(project, finder.runtime_of(project))


def _claudes_record(pid: int) -> str:
    """Only the agent's own environment tells: people run several, each with its CLAUDE_CONFIG_DIR."""
    folder = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.join(os.path.expanduser("~"), ".claude")
    return os.path.abspath(os.path.join(folder, "sessions", f"{pid}.json"))
