"""What changed between two snapshots, for a dashboard and for a person."""

from collections import Counter
from typing import Any

from msd_publisher.plan.ids import phase_key

Change = dict[str, Any]

_BY_STATUS = {"complete": "phase_completed", "in_progress": "phase_started", "pending": "phase_reset"}
_WORDS = {"phase_completed": "complete", "phase_reset": "pending"}
_MOST_NAMED = 5


def between(old: dict[str, Any], new: dict[str, Any]) -> list[Change]:
    before, after = _by_id(old["phases"]), _by_id(new["phases"])
    found: list[Change] = []
    if old["milestone"] != new["milestone"]:
        found.append({"event": "milestone_changed", "from": old["milestone"], "to": new["milestone"]})
    found += [{"event": "phase_removed", "phase": phase} for key, phase in before.items() if key not in after]
    for key, phase in after.items():
        if key not in before:
            found.append({"event": "phase_added", "phase": phase})
            continue
        if phase["name"] != before[key]["name"]:
            found.append({"event": "phase_renamed", "phase": phase})
        if phase["status"] != before[key]["status"]:
            found.append({"event": _BY_STATUS[phase["status"]], "phase": phase})
    if old["next"] != new["next"]:
        found.append({"event": "next_changed", "from": old["next"], "to": new["next"]})
    return found


def _by_id(phases: list[dict[str, Any]]) -> dict[tuple[str, int], dict[str, Any]]:
    """An id may come back in another milestone, so each is numbered."""
    seen: Counter[str] = Counter()
    keyed = {}
    for phase in phases:
        key = phase_key(phase["number"])
        seen[key] += 1
        keyed[key, seen[key]] = phase
    return keyed


def in_words(changes: list[Change], new: dict[str, Any]) -> str:
    """`phase 3 complete · next: /gsd:progress --next`"""
    parts = []
    for change in changes:
        event = change["event"]
        if "phase" in change:
            parts.append(f"phase {change['phase']['number']} {_WORDS.get(event, event.removeprefix('phase_'))}")
        elif event == "milestone_changed":
            parts.append(f"milestone: {change['to'] or 'none'}")
    if len(parts) > _MOST_NAMED + 1:
        parts[_MOST_NAMED:] = [f"{len(parts) - _MOST_NAMED} more changes"]
    if step := new["next"]:
        parts = [*(parts or [step["reason"]]), f"next: {step['command']}"]
    return " · ".join(parts)
