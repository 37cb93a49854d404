"""The snapshot's shape and bytes, and telling whose a `state.json` is."""

import json
import re
from typing import Any

import orjson

from msd_publisher.plan.model import Finding, MilestoneTitle, Phase
from msd_publisher.system.clock import timestamp
from msd_publisher.workspace.settings import CONTRACTS, PREFIXES

Content = dict[str, Any]  # a snapshot as JSON values, in the contract's order

STATUSES = ("complete", "in_progress", "pending")
_START = '{"contract":"1.'


def content(
    version: str,
    milestone: str | None,
    phases: list[Content],
    step: dict[str, str] | None,
    findings: list[Finding],
    now: float,
) -> Content:
    """`phases` come from `phase_entry` or from an earlier snapshot, of either version."""
    snapshot: Content = {
        "contract": CONTRACTS[version],
        "flavor": "core",
        "milestone": milestone,
        "phases": [{"number": phase["number"], "name": phase["name"], "status": phase["status"]} for phase in phases],
        "next": step and {key: step[key] for key in ("command", "label", "reason")},
        "updated_at": timestamp(now),
    }
    if version == "1.1":
        for entry, phase in zip(snapshot["phases"], phases, strict=True):
            entry.update(deferred=bool(phase.get("deferred")), milestone=phase.get("milestone"))
        snapshot["diagnostics"] = [
            {"code": found.code, "message": found.message, "file": found.file, "line": found.line} for found in findings
        ]
    return snapshot


def phase_entry(phase: Phase) -> Content:
    return {
        "number": phase.number,
        "name": phase.name,
        "status": phase.status,
        "deferred": phase.deferred,
        "milestone": phase.milestone,
    }


def encode(snapshot: Content) -> bytes:
    return orjson.dumps(snapshot, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def same(one: Content | None, other: Content) -> bool:
    """Equal in everything but `updated_at`."""
    return one is not None and one | {"updated_at": None} == other | {"updated_at": None}


def milestone_in(snapshot: Content) -> MilestoneTitle | None:
    if not snapshot["milestone"]:
        return None
    version, _, name = snapshot["milestone"].partition(" — ")
    return MilestoneTitle(version, name or None)


def prefix_in(snapshot: Content | None) -> str | None:
    start = snapshot["next"]["command"][:5] if snapshot and snapshot["next"] else None
    return start if start in PREFIXES else None


def decode(data: bytes) -> tuple[Content | None, str | None]:
    """A valid snapshot; else why the file is someone else's; else neither, for a damaged one of ours."""
    try:
        value = json.loads(data)  # orjson refuses a file that an editor has saved with a BOM or in UTF-16.
    except (ValueError, RecursionError):
        text = data.decode("ascii", "ignore").replace("\0", "")
        start = "".join(text[:200].split())
        ours = _START.startswith(start) or re.search(r'"contract":\s*"1\.', text)
        return None, None if ours else "it is not JSON"
    if not isinstance(value, dict) or "contract" not in value:
        return None, 'it has no "contract" key'
    version = value["contract"]
    if not isinstance(version, str) or version.partition(".")[0] != "1":
        return None, f"its contract is {json.dumps(version)[:40]}, and we know only 1.x"
    return (value if _is_valid(value) else None), None


def _is_valid(snapshot: Content) -> bool:
    try:
        step, phases = snapshot["next"], snapshot["phases"]
        texts = [snapshot["flavor"], snapshot["updated_at"], _or_empty(snapshot["milestone"])]
        texts += [] if step is None else [step["command"], step["label"], step["reason"]]
        for phase in phases:
            texts += [phase["number"], _or_empty(phase["name"]), _or_empty(phase.get("milestone"))]
        for found in snapshot.get("diagnostics", ()):
            texts += [found["code"], found["message"], _or_empty(found["file"])]
        "".join(texts).encode()  # All are text, and none holds half a surrogate pair.
        return (
            isinstance(phases, list)
            and all(phase["status"] in STATUSES and phase.get("deferred") in (None, True, False) for phase in phases)
            and bool(re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", snapshot["updated_at"]))
        )
    except (KeyError, TypeError, AttributeError, UnicodeError):
        return False


def _or_empty(value: str | None) -> str:
    return "" if value is None else value
