"""Many plans as one list: their order, which are idle, and which row tells of a need that several have."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from enum import IntEnum, auto
from pathlib import Path

from msgspec import Struct

from msd_publisher.advice.model import Attention
from msd_publisher.answer import agents
from msd_publisher.answer.model import AgentNeed, Overview
from msd_publisher.plan.text.moments import Moment, read_moment
from msd_publisher.sessions.events import WORKING
from msd_publisher.system import timing

IDLE_AFTER = timedelta(seconds=timing.IDLE_AFTER)
_LONG_AGO = Moment(start=datetime.min.replace(tzinfo=UTC), is_whole_day=False)


class _Urgency(IntEnum):
    """The least pressing first."""

    IDLE = auto()
    QUIET = auto()
    BROKEN = auto()
    WAITS = auto()
    AGENT_WAITS = auto()
    AGENT_ASKS = auto()


class Row(Struct, frozen=True, kw_only=True):
    plan: Overview
    needs: tuple[Attention, ...]  # without those that the same plan has in a worktree above
    is_idle: bool

    def alarms(self) -> list[Attention]:
        return agents.alarms(self.plan, self.needs)


def rows(plans: Iterable[Overview], now: float) -> list[Row]:
    """The most pressing first, and of those that are alike the most recent.

    The copies of a plan in several worktrees stand together, where the first of them would.
    """
    by_activity = sorted(plans, key=lambda plan: _moment(plan.last_activity), reverse=True)
    families: dict[Hashable, list[Overview]] = {}
    for plan in sorted(_with_each_need_once(by_activity), key=lambda plan: _urgency(plan, now), reverse=True):
        families.setdefault((identity(plan), is_idle(plan, now)), []).append(plan)
    return [row for family in families.values() for row in _rows_of(family, now)]


def waiting(listed: list[Row], *, idle_too: bool) -> list[Row]:
    return [row for row in listed if row.alarms() and (idle_too or not row.is_idle)]


def identity(plan: Overview) -> Hashable:
    """The same for the copies of a plan in all worktrees of its repository."""
    if plan.work_tree is None:
        return plan.root
    return plan.repository, Path(plan.root).relative_to(plan.work_tree)


def is_in_linked_worktree(plan: Overview) -> bool:
    return plan.work_tree != plan.repository


def _with_each_need_once(plans: list[Overview]) -> Iterator[Overview]:
    """An agent or a loop belongs to no one plan, so each plan around it has its need. Only the first keeps it."""
    told: set[Hashable] = set()
    for plan in plans:
        kept = tuple(item for item in plan.attention if _origin(item, plan) not in told)
        told.update(_origin(item, plan) for item in kept)
        yield replace(plan, attention=kept, waiting_since=plan.waiting_since if kept else None)


def _origin(item: Attention, plan: Overview) -> Hashable:
    if isinstance(item, AgentNeed):
        return item.agent
    if item.kind == "loop":
        return item
    return plan.root


def _urgency(plan: Overview, now: float) -> tuple[_Urgency, Moment]:
    if is_idle(plan, now):
        return _Urgency.IDLE, _moment(plan.last_activity)
    if plan.attention and isinstance(first := plan.attention[0], AgentNeed):
        return _Urgency.AGENT_ASKS if first.agent.is_asking else _Urgency.AGENT_WAITS, _moment(first.agent.since)
    if agents.alarms(plan, plan.attention):
        return _Urgency.WAITS, _moment(plan.waiting_since)
    if plan.error:
        return _Urgency.BROKEN, _moment(plan.last_activity)
    if plan.agents:
        return _Urgency.QUIET, _at(now)
    return _Urgency.QUIET, _moment(plan.last_activity)


def is_idle(plan: Overview, now: float) -> bool:
    """A plan that gives no date may be in use, and a broken one cannot say."""
    has_agent = plan.agents or any(isinstance(item, AgentNeed) for item in plan.attention)
    if has_agent or plan.error or not plan.last_activity:
        return False
    return _moment(last_sign_of_life(plan, now)).is_before(_at(now), by_more_than=IDLE_AFTER)


def last_sign_of_life(plan: Overview, now: float) -> str | None:
    """The latest of its own dates, its last change and its agents."""
    of_agents = (_at(now).iso() if agent.state == WORKING else agent.since for agent in plan.agents)
    return max(
        filter(None, (plan.last_activity, plan.waiting_since, plan.last_change, *of_agents)), key=_moment, default=None
    )


def _moment(time: str | None) -> Moment:
    return read_moment(time or "") or _LONG_AGO


def _at(seconds: float) -> Moment:
    return Moment(start=datetime.fromtimestamp(seconds, UTC), is_whole_day=False)


def _rows_of(family: list[Overview], now: float) -> Iterator[Row]:
    """The main work tree's row is first. Each agent is a need of its own, though two may say the same."""
    told: set[tuple[str, str]] = set()
    for plan in sorted(family, key=is_in_linked_worktree):
        needs = tuple(item for item in plan.attention if (item.kind, item.message) not in told)
        told.update((item.kind, item.message) for item in needs if item.kind != "agent")
        yield Row(plan=plan, needs=needs, is_idle=is_idle(plan, now))
