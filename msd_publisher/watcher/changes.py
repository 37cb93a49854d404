"""What changed in a planning root, as events for a dashboard and as a line for a person."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from msd_publisher.answer import agents
from msd_publisher.answer.contract import Content as Json
from msd_publisher.answer.model import Overview
from msd_publisher.plan.text.ids import phase_key
from msd_publisher.sessions.events import Session

_EVENT_FOR_STATUS = {"complete": "phase_completed", "in_progress": "phase_started", "pending": "phase_reset"}
_WORD_FOR_EVENT = {
    "phase_added": "added",
    "phase_completed": "complete",
    "phase_removed": "removed",
    "phase_renamed": "renamed",
    "phase_reset": "pending",
    "phase_started": "started",
}
_OVERVIEW_KEYS = ("step", "attention", "open_items", "agents")  # each as in `msd-state --json`
_MOST_NAMED = 5


class PlanState(Struct, frozen=True, kw_only=True):
    """Where a planning root stands."""

    snapshot: Json  # what its `state.json` holds
    overview: Overview  # its row


class Update(Struct, frozen=True, kw_only=True):
    project: Path
    path: Path  # of the `state.json`
    old: PlanState | None  # None the first time
    new: PlanState


Plans = dict[Path, PlanState]  # those of a project, by the path of each `state.json`


class Updates:
    """Joins the sessions to each project's plans, and makes an update of each difference."""

    def __init__(self, tell: Callable[[Update], None], sessions: Sequence[Session]) -> None:
        self._tell = tell
        self._sessions = sessions
        self._read: dict[Path, Plans] = {}
        self._told: dict[Path, Plans] = {}  # A plan that goes stays here, since a checkout may bring it back.

    def set_plans(self, project: Path, plans: Plans) -> None:
        self._read[project] = plans
        if plans:
            self._tell_of(project)

    def set_sessions(self, sessions: Sequence[Session]) -> None:
        self._sessions = sessions
        for project in self._present():
            self._tell_of(project)

    def forget(self, project: Path) -> None:
        self._read.pop(project, None)
        self._told.pop(project, None)

    def overviews(self) -> list[Overview]:
        return [plan.overview for project in self._present() for plan in self._told[project].values()]

    def _present(self) -> list[Path]:
        return [project for project, plans in self._read.items() if plans]

    def _tell_of(self, project: Path) -> None:
        before, self._told[project] = self._told.get(project, {}), {}
        for path, plan in self._read[project].items():
            new = PlanState(snapshot=plan.snapshot, overview=agents.joined(plan.overview, self._sessions))
            self._told[project][path] = new
            if new != before.get(path):
                self._tell(Update(project=project, path=path, old=before.get(path), new=new))


def first(state: PlanState) -> Json:
    return {"event": "watching", "snapshot": state.snapshot} | {
        key: getattr(state.overview, key) for key in _OVERVIEW_KEYS
    }


def between(old: PlanState, new: PlanState) -> list[Json]:
    changes = [
        *_value_change("milestone_changed", old.snapshot["milestone"], new.snapshot["milestone"]),
        *_phase_changes(old.snapshot["phases"], new.snapshot["phases"]),
        *_value_change("next_changed", old.snapshot["next"], new.snapshot["next"]),
    ]
    for key in _OVERVIEW_KEYS:
        changes += _value_change(f"{key}_changed", getattr(old.overview, key), getattr(new.overview, key))
    return changes


def _value_change(event: str, old: object, new: object) -> list[Json]:
    if old == new:
        return []
    return [{"event": event, "from": old, "to": new}]


def _phase_changes(old: list[Json], new: list[Json]) -> list[Json]:
    before, after = _by_id(old), _by_id(new)
    changes = [{"event": "phase_removed", "phase": phase} for key, phase in before.items() if key not in after]
    for key, phase in after.items():
        changes += ({"event": event, "phase": phase} for event in _phase_events(before.get(key), phase))
    return changes


def _phase_events(old: Json | None, new: Json) -> list[str]:
    if old is None:
        return ["phase_added"]
    events = []
    if new["name"] != old["name"]:
        events.append("phase_renamed")
    if new["status"] != old["status"]:
        events.append(_EVENT_FOR_STATUS[new["status"]])
    return events


def _by_id(phases: list[Json]) -> dict[tuple[str, int], Json]:
    """An id may come back in another milestone, so each is numbered."""
    seen: Counter[str] = Counter()
    keyed = {}
    for phase in phases:
        key = phase_key(phase["number"])
        seen[key] += 1
        keyed[key, seen[key]] = phase
    return keyed


def in_words(old: PlanState, new: PlanState) -> str:
    """`phase 3 complete · next: /gsd-plan-phase 4`. Empty when nothing changed that a person would mind."""
    parts = _plan_words(old, new)
    before, after = old.snapshot["next"], new.snapshot["next"]
    if after and not parts and after != before:
        parts.append(after["reason"])
    if after and parts:
        parts.append(f"next: {after['command']}")
    return " · ".join(parts + attention_words(old.overview, new.overview))


def attention_words(old: Overview | None, new: Overview) -> list[str]:
    before, after = agents.alarms(old, old.attention) if old else [], agents.alarms(new, new.attention)
    if before and not after:
        return ["nothing needs you now"]
    known = {item.message for item in before}
    return _shortened([f"needs you: {item.message}" for item in after if item.message not in known])


def _plan_words(old: PlanState, new: PlanState) -> list[str]:
    parts = []
    if new.snapshot["milestone"] != old.snapshot["milestone"]:
        parts.append(f"milestone: {new.snapshot['milestone'] or 'none'}")
    for change in _phase_changes(old.snapshot["phases"], new.snapshot["phases"]):
        parts.append(f"phase {change['phase']['number']} {_WORD_FOR_EVENT[change['event']]}")
    return _shortened(parts)


def _shortened(parts: list[str]) -> list[str]:
    if len(parts) <= _MOST_NAMED + 1:
        return parts
    return [*parts[:_MOST_NAMED], f"{len(parts) - _MOST_NAMED} more changes"]
