"""Many plans as one list: their order, which are idle, and which row tells of a need that several have."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from msd_publisher.overview.model import Attention, Overview
from msd_publisher.system import timing


@dataclass(frozen=True, kw_only=True)
class Row:
    plan: Overview
    needs: tuple[Attention, ...]  # without those that a row above has
    is_idle: bool


def rows(plans: Iterable[Overview], now: float) -> list[Row]:
    """The most recent need first, then the broken, then the rest, and the idle last.

    The copies of a plan in several worktrees stand together, where the first of them would.
    """
    by_activity = sorted(plans, key=_last_sign_of_life, reverse=True)
    families: dict[Hashable, list[Overview]] = {}
    for plan in sorted(_with_each_loop_once(by_activity), key=lambda plan: _rank(plan, now)):
        families.setdefault((identity(plan), _is_idle(plan, now)), []).append(plan)
    return [row for family in families.values() for row in _rows_of(family, now)]


def waiting(listed: list[Row], *, idle_too: bool) -> list[Row]:
    return [row for row in listed if row.needs and (idle_too or not row.is_idle)]


def identity(plan: Overview) -> Hashable:
    """The same for the copies of a plan in all worktrees of its repository."""
    if plan.work_tree is None:
        return plan.root
    return plan.repository, Path(plan.root).relative_to(plan.work_tree)


def is_in_linked_worktree(plan: Overview) -> bool:
    return plan.work_tree != plan.repository


def _with_each_loop_once(plans: list[Overview]) -> Iterator[Overview]:
    """A loop belongs to no one plan, so each plan around it has it. Only the first keeps the need."""
    told: set[Attention] = set()
    for plan in plans:
        yield replace(plan, attention=tuple(item for item in plan.attention if item not in told))
        told.update(item for item in plan.attention if item.kind == "loop")


def _rank(plan: Overview, now: float) -> tuple[int, float]:
    if _is_idle(plan, now):
        return 4, 0
    if plan.attention:
        return 1, -_seconds(plan.waiting_since)
    if plan.error:
        return 2, 0
    return 3, 0


def _is_idle(plan: Overview, now: float) -> bool:
    """A plan that gives no date may be in use, and a broken one cannot say."""
    if plan.error or not plan.last_activity:
        return False
    return now - _last_sign_of_life(plan) > timing.IDLE_AFTER


def _last_sign_of_life(plan: Overview) -> float:
    return max(_seconds(plan.last_activity), _seconds(plan.waiting_since))


def _seconds(moment: str | None) -> float:
    return datetime.fromisoformat(moment).timestamp() if moment else 0


def _rows_of(family: list[Overview], now: float) -> Iterator[Row]:
    told: set[tuple[str, str]] = set()
    for plan in sorted(family, key=is_in_linked_worktree):
        needs = tuple(item for item in plan.attention if (item.kind, item.message) not in told)
        told.update((item.kind, item.message) for item in needs)
        yield Row(plan=plan, needs=needs, is_idle=_is_idle(plan, now))
