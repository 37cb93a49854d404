"""Version 1 files, read in version 2 form. No value is lost: what has no new home goes under `legacy`."""

import json
from typing import Any, cast, get_args

from msd_publisher.loops import checks
from msd_publisher.loops.model import PHASES, LoopError, State, Tier

_PHASES = {
    "seed": "0",
    "explore": "1 1b",
    "clarify": "2 2a",
    "research": "3 3b",
    "plan": "4",
    "gate": "5 6 6a 6b 6c 6d 7 7a",  # Approval comes in 7a.
    "execute": "7b 7c",
    "done": "shipped complete 7c-shipped aborted",
}
_PHASE_OF = {word: phase for phase, words in _PHASES.items() for word in words.split()} | {p: p for p in PHASES}
_TIER_OF = {"minimal": "quick", "tdd-only": "standard", "full": "high-risk", "hardened": "high-risk"} | {
    tier: tier for tier in get_args(Tier)
}
_STATUS_OF = {
    **dict.fromkeys(("shipped", "complete", "completed", "done"), "shipped"),
    **dict.fromkeys(("abandoned", "aborted"), "aborted"),
    **dict.fromkeys(("active", "in_progress", "in-progress"), "active"),
}
_DEBUG_SIGNS = ("bug_signature", "root_cause_hypotheses", "intensity")


def is_version_1(data: dict[str, Any]) -> bool:
    versions = [data[key] for key in ("schema_version", "version") if key in data]
    return str(versions[0]) == "1" if versions else "current_phase" in data or "phase" in data


def upgraded(data: dict[str, Any], slug: str) -> State:
    """`slug` is the file's, for a file that gives none."""
    debug = any(key in data for key in _DEBUG_SIGNS) or data.get("skill") == "loop-debug"
    step = _first(data, "current_phase", "phase") or "current_phase"
    word, phase = str(data.get(step)).lower(), _translate(data, step, _PHASE_OF)
    execution = data.get("execution")
    if debug and (
        word in ("6b", "6c") or (word == "6" and isinstance(execution, dict) and execution.get("started_at"))
    ):
        phase = "verify" if word == "6c" else "execute"
    status = "active" if phase != "done" else "aborted" if word == "aborted" else "shipped"
    rigor = _first(data, "rigor", "intensity", "tier")
    state: dict[str, Any] = {
        "schema_version": 2,
        "skill": "loop-debug" if debug else "loop-plan",
        "slug": data["slug"] if isinstance(data.get("slug"), str) else slug,
        "status": _translate(data, "completion_state", _STATUS_OF) if _first(data, "completion_state") else status,
        "phase": phase,
        "tier": _translate(data, rigor, _TIER_OF) if rigor else "standard",
    }
    core = dict(state)
    renamed = {
        "goal": data.get("task_statement"),
        "updated_at": data.get("last_update_at"),
        "hypotheses": _hypotheses(data.get("root_cause_hypotheses")),
    }
    for key in checks.fields_of(State):
        for value in (source[key] for source in (data, renamed) if source.get(key) is not None and key != "legacy"):
            if key not in state and not checks.shape_errors(core | {key: value}):
                state[key] = value
    state["legacy"] = {key: value for key, value in data.items() if key not in state or state[key] is not value}
    return cast(State, state)


def _first(data: dict[str, Any], *keys: str) -> str | None:
    return next((key for key in keys if data.get(key) is not None), None)


def _translate(data: dict[str, Any], key: str, meanings: dict[str, str]) -> str:
    word = str(data.get(key)).lower()
    if word not in meanings:
        found = json.dumps(data[key], default=str)[:60] if key in data else "missing"
        raise LoopError(f"{key} is {found}, but must be one of {', '.join(meanings)}", field=key)
    return meanings[word]


def _hypotheses(old: object) -> list[dict[str, Any]] | None:
    if not isinstance(old, list):
        return None
    found: list[dict[str, Any]] = []
    for number, item in enumerate(old, 1):
        item = item if isinstance(item, dict) else {"hypothesis": item}
        id = str(item.get("id") or f"H{number}")
        while any(other["id"] == id for other in found):
            id += "'"
        status = item.get("status") if item.get("status") in ("confirmed", "disproven") else "open"
        found.append({"id": id, "claim": str(item.get("hypothesis") or item.get("claim") or ""), "status": status})
        if isinstance(item.get("discriminator"), str):
            found[-1]["discriminator"] = item["discriminator"]
    return found
