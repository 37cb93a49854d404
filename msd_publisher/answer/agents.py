"""Joining the user's sessions to a plan's overview. So an agent's event costs no reading of a plan."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from msd_publisher.advice.model import Alternative, Attention, Recommendation, Step
from msd_publisher.answer.model import Agent, AgentNeed, Overview
from msd_publisher.sessions import listing
from msd_publisher.sessions.events import ASKING, FAILED, INTERRUPTED, PERMISSION, QUESTION, WORKING, Session
from msd_publisher.system import clock
from msd_publisher.workspace.project import PLANNING

_Commanding = TypeVar("_Commanding", Step, Attention, Recommendation, Alternative)
_WHY = {
    PERMISSION: " for permission",
    QUESTION: " a question",
    INTERRUPTED: " after an interruption",
    FAILED: " after a failure",
}


def with_its_sessions(plan: Overview) -> Overview:
    return joined(plan, listing.sessions(lambda session: listing.stands_on(session, plan.path, plan.work_tree)))


def joined(plan: Overview, sessions: Sequence[Session]) -> Overview:
    """`plan` has no agents yet."""
    here = [session for session in sessions if listing.stands_on(session, plan.path, plan.work_tree)]
    if not here:
        return plan
    root = Path(plan.root).relative_to(Path(plan.path, PLANNING)).as_posix()
    own = [each for each in here if plan.workstreams or listing.has_root(each, root, is_usual=plan.is_usual_root)]
    plan = plan if plan.is_spelling_set else _respelled(plan, here)
    return replace(
        plan,
        agents=tuple(_agent(session) for session in own if not session.has_died),
        attention=(*(_need(session, plan) for session in own if session.waits), *plan.attention),
        workstreams=tuple(joined(workstream, here) for workstream in plan.workstreams),
    )


def alarms(plan: Overview, needs: Sequence[Attention]) -> list[Attention]:
    """Those of its needs that wait for the user now. While an agent works there, the plan's own do not."""
    is_being_worked_on = any(agent.state == WORKING for agent in plan.agents)
    return [need for need in needs if isinstance(need, AgentNeed) or not is_being_worked_on]


def _agent(session: Session) -> Agent:
    return Agent(
        agent=session.agent,
        session=session.id,
        state=session.state,
        since=clock.timestamp(session.since),
        reason=session.reason,
        folder=session.folder,
        pid=session.pid,
        tty=session.tty or None,
        pane=session.pane or None,
        socket=session.socket or None,
        seen=session.seen,
        source=session,
    )


def _need(session: Session, plan: Overview) -> AgentNeed:
    phase = file = None
    why = _WHY.get(session.reason or "", "")
    if session.has_died:
        message = f"{session.agent} died in mid-turn"
    elif session.state == ASKING:
        message = f"{session.agent} is asking you{why}"
    elif plan.step and plan.checkpoint:
        message = f"{session.agent} has stopped{why}, and plan {plan.checkpoint.plan} has a checkpoint"
        phase, file = plan.step.phase, plan.checkpoint.file
    else:
        message = f"{session.agent} has stopped{why}"
    return AgentNeed(kind="agent", phase=phase, message=message, file=file, line=None, agent=_agent(session))


def _respelled(plan: Overview, sessions: list[Session]) -> Overview:
    def spelled(item: _Commanding) -> _Commanding:
        return replace(item, command=listing.respelled(item.command, sessions)) if item.command else item

    recommended = plan.next and replace(spelled(plan.next), alternatives=tuple(map(spelled, plan.next.alternatives)))
    return replace(
        plan,
        step=plan.step and spelled(plan.step),
        attention=tuple(map(spelled, plan.attention)),
        open_items=tuple(map(spelled, plan.open_items)),
        next=recommended,
    )
