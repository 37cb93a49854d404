"""What waits for a person, and what is still open: the advice's items, with those of agents and loops."""

from collections.abc import Iterable
from dataclasses import dataclass

from msd_publisher.advice.model import Advice, Item
from msd_publisher.loops import waiting
from msd_publisher.overview.model import Agent, Attention, Step
from msd_publisher.plan.text.moments import read_moment
from msd_publisher.quick import agents as sessions
from msd_publisher.quick.ledger import Ledger
from msd_publisher.snapshot.build import Built
from msd_publisher.system import clock
from msd_publisher.workspace.project import Project


@dataclass(frozen=True, kw_only=True)
class Headline:
    """The part of an overview that the watcher tells of, too."""

    step: Step
    attention: tuple[Attention, ...]
    waiting_since: str | None
    open_items: tuple[Attention, ...]
    agents: tuple[Agent, ...]


def headline(project: Project, built: Built, ledger: Ledger) -> Headline:
    """It adds to the ledger of `built` what it reads of the plan, and to `ledger` all else."""
    advice, step = built.advice, built.advice.step
    agents = agents_in(project, ledger)
    items = [*advice.attention, *_waiting_loops(project, ledger)]
    return Headline(
        step=Step(action=step.action, phase=step.phase, command=step.command, why=step.why),
        attention=(*of_agents(agents, advice), *map(_public, items)),
        waiting_since=_latest(item.since or advice.last_activity for item in items),
        open_items=tuple(map(_public, built.open_items())),
        agents=agents,
    )


def agents_in(project: Project, ledger: Ledger) -> tuple[Agent, ...]:
    """Those that ask, those that have stopped, then those that work."""
    ledger.names(sessions.events_folder(project.runtime))
    for record in sessions.own_records(project.runtime):
        ledger.follow(record)
    return _agents_now(project)


def agents_still_hold(project: Project, agents: tuple[Agent, ...]) -> bool:
    """A process that ends changes no file, so a follower must ask."""
    return _agents_now(project) == agents


def of_agents(agents: tuple[Agent, ...], advice: Advice | None) -> tuple[Attention, ...]:
    """An item for each one that waits, in their order."""
    return tuple(_of_agent(agent, advice) for agent in agents if agent.state != "working")


def _agents_now(project: Project) -> tuple[Agent, ...]:
    return tuple(
        Agent(agent=each.agent, session=each.session, state=each.state, since=clock.timestamp(each.since))
        for each in sessions.open_sessions(project.runtime)
    )


def _of_agent(agent: Agent, advice: Advice | None) -> Attention:
    phase = file = None
    if agent.state == "asking":
        message = f"{agent.agent} is asking you"
    elif advice and advice.checkpoint:
        message = f"{agent.agent} has stopped, and plan {advice.checkpoint.plan} has a checkpoint"
        phase, file = advice.step.phase, advice.checkpoint.file
    else:
        message = f"{agent.agent} has stopped"
    return Attention(kind="agent", phase=phase, message=message, file=file, line=None)


def _waiting_loops(project: Project, ledger: Ledger) -> list[Item]:
    return [
        Item("loop", None, wait.message, file=wait.file, line=None, command=wait.command, since=wait.since)
        for wait in waiting.in_project(project.folder, ledger)
    ]


def _public(item: Item) -> Attention:
    return Attention(
        kind=item.kind, phase=item.phase, message=item.message, file=item.file, line=item.line, command=item.command
    )


def _latest(times: Iterable[str | None]) -> str | None:
    moments = [moment for time in times if (moment := read_moment(time or ""))]
    return max(moments).iso() if moments else None
