"""Version 1 files. They are read in version 2 form, and their first change backs them up and upgrades them.

No value is lost: what has no new home goes under `legacy`.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast, get_args

from msd_publisher.loops import checks
from msd_publisher.loops.codec import whole_numbers
from msd_publisher.loops.model import DEBUG_PHASES, PHASES, LoopError, Phase, State, Tier
from msd_publisher.loops.shapes import quoted
from msd_publisher.system import writes

_STEPS = {
    "seed": ("0",),
    "explore": ("1", "1b"),
    "clarify": ("2", "2a"),
    "research": ("3", "3b"),
    "plan": ("4",),
    "gate": ("5", "6", "6a", "6b", "6c", "6d", "7", "7a"),  # Approval comes in 7a.
    "execute": ("7b", "7c"),
    "done": ("shipped", "complete", "7c-shipped", "aborted"),
}
_PHASE_WORDS: dict[str, str] = {
    **{step: phase for phase, steps in _STEPS.items() for step in steps},
    **{phase: phase for phase in PHASES},
}
_DEBUG_PHASE_WORDS = {**_PHASE_WORDS, **DEBUG_PHASES, "6b": "execute", "6c": "verify"}
_TIER_WORDS = {
    "minimal": "quick",
    "tdd-only": "standard",
    "full": "high-risk",
    "hardened": "high-risk",
    **{tier: tier for tier in get_args(Tier)},
}
_STATUS_WORDS = {
    **dict.fromkeys(("shipped", "complete", "completed", "done"), "shipped"),
    **dict.fromkeys(("abandoned", "aborted"), "aborted"),
    **dict.fromkeys(("active", "in_progress", "in-progress"), "active"),
}
_DEBUG_KEYS = ("bug_signature", "root_cause_hypotheses", "intensity")

JsonObject = dict[str, Any]


def is_version_1(old: JsonObject) -> bool:
    for key in ("schema_version", "version"):
        if key in old:
            return str(whole_numbers(old[key])) == "1"
    return "current_phase" in old or "phase" in old


def upgraded(old: JsonObject, slug_of_file: str) -> State:
    old = whole_numbers(old)
    required = _required_fields(old, slug_of_file)
    renamed = {
        "goal": old.get("task_statement"),
        "updated_at": old.get("last_update_at"),
        "hypotheses": _hypotheses(old.get("root_cause_hypotheses")),
        "iteration": _count_in(old.get("iteration")),
        "fix_attempts": _count_in(old.get("fix_attempts")),
    }
    state = dict(required)
    for key in State.__annotations__:
        for value in (old.get(key), renamed.get(key)):
            if key not in state and _has_a_home(required, key, value):
                state[key] = value
    state["legacy"] = {key: value for key, value in old.items() if key not in state or state[key] is not value}
    return cast(State, state)


def back_up(path: Path, data: bytes, mode: int) -> None:
    backup = writes.unused_name(f"{path}.v1.bak")
    writes.atomic(backup, data, mode=mode, durable=True, via=path)


def phase_to_reopen_in(state: State) -> Phase:
    """Version 1 did not keep an aborted loop's phase, and it may never have passed the gate."""
    return "plan" if state["phase"] == "done" else state["phase"]


def _count_in(text: object) -> int | None:
    """Version 1 has no schema, so a count may be written as text."""
    if isinstance(text, str) and re.fullmatch(r" *[0-9]{1,9} *", text):
        return int(text)
    return None


def _has_a_home(required: JsonObject, key: str, value: object) -> bool:
    return value is not None and key != "legacy" and not checks.shape_errors(required | {key: value})


def _required_fields(old: JsonObject, slug_of_file: str) -> JsonObject:
    slug = old.get("slug")
    phase = _phase(old)
    return {
        "schema_version": 2,
        "skill": "loop-debug" if _is_debug(old) else "loop-plan",
        "slug": slug if isinstance(slug, str) else slug_of_file,
        "status": _status(old, phase),
        "phase": phase,
        "tier": _tier(old),
    }


def _is_debug(old: JsonObject) -> bool:
    return old.get("skill") == "loop-debug" or any(key in old for key in _DEBUG_KEYS)


def _phase_key(old: JsonObject) -> str:
    return _first_given(old, "current_phase", "phase") or "current_phase"


def _phase(old: JsonObject) -> str:
    key = _phase_key(old)
    if not _is_debug(old):
        return _meaning(old, key, _PHASE_WORDS)
    execution = old.get("execution")
    has_started = isinstance(execution, dict) and execution.get("started_at")
    if _word(old, key) == "6" and has_started:
        return "execute"
    return _meaning(old, key, _DEBUG_PHASE_WORDS)


def _status(old: JsonObject, phase: str) -> str:
    if _first_given(old, "completion_state"):
        return _meaning(old, "completion_state", _STATUS_WORDS)
    if phase != "done":
        return "active"
    if _word(old, _phase_key(old)) == "aborted":
        return "aborted"
    return "shipped"


def _tier(old: JsonObject) -> str:
    if key := _first_given(old, "rigor", "intensity", "tier"):
        return _meaning(old, key, _TIER_WORDS)
    return "standard"


def _first_given(old: JsonObject, *keys: str) -> str | None:
    return next((key for key in keys if old.get(key) is not None), None)


def _word(old: JsonObject, key: str) -> str:
    return str(old.get(key)).lower()


def _meaning(old: JsonObject, key: str, meanings: Mapping[str, str]) -> str:
    word = _word(old, key)
    if word not in meanings:
        found = quoted(old[key]) if key in old else "missing"
        raise LoopError(f"{key} is {found}, but must be one of {', '.join(meanings)}", field=key)
    return meanings[word]


def _hypotheses(items: object) -> list[JsonObject] | None:
    if not isinstance(items, list):
        return None
    by_id: dict[str, JsonObject] = {}
    for number, item in enumerate(items, start=1):
        if not isinstance(item, dict):
            item = {"hypothesis": item}
        id = str(item.get("id") or f"H{number}")
        while id in by_id:
            id += "'"
        by_id[id] = _hypothesis(id, item)
    return list(by_id.values())


def _hypothesis(id: str, item: JsonObject) -> JsonObject:
    claim = item.get("hypothesis") or item.get("claim") or ""
    hypothesis = {"id": id, "claim": str(claim), "status": "open"}
    if item.get("status") in ("confirmed", "disproven"):
        hypothesis["status"] = item["status"]
    if isinstance(item.get("discriminator"), str):
        hypothesis["discriminator"] = item["discriminator"]
    return hypothesis
