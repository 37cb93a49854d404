"""The files that `pause-work` leaves for the next session."""

import re
from typing import Any, NamedTuple

from msd_publisher.plan.markup import plain
from msd_publisher.plan.moments import Moment, read_moment
from msd_publisher.plan.patterns import pattern
from msd_publisher.plan.topmatter import read_top

HANDOFF = "HANDOFF.json"
CONTINUE_HERE = ".continue-here.md"

_LONGEST_TEXT = 300
_DONE = ("complete", "completed", "done", "resumed")
_NEXT_ACTION = pattern(r"(?:<next_action>|^#{1,6} next (?:action|step)s?\b.*)\s*([^\s<#].*)", re.I | re.M)


class Handoff(NamedTuple):
    file: str  # from the planning root, with `/`
    phase: str  # as it is written: `3`, `03-memory`, or nothing
    written: Moment | None
    next_action: str
    is_done: bool  # by its own status
    blocking_actions: tuple[str, ...] = ()  # what only a person can do


def read_handoff(values: dict[str, Any]) -> Handoff:
    """From the object in HANDOFF.json."""
    pending = values.get("human_actions_pending")
    actions = [action for action in pending if isinstance(action, dict)] if isinstance(pending, list) else []
    blocking = [_one_line(action.get("action")) for action in actions if action.get("blocking") in (True, "true")]
    return Handoff(
        file=HANDOFF,
        phase=_one_line(values.get("phase")),
        written=read_moment(_one_line(values.get("timestamp"))),
        next_action=_one_line(values.get("next_action")),
        is_done=_one_line(values.get("status")).lower() in _DONE,
        blocking_actions=tuple(filter(None, blocking)),
    )


def read_continue_here(file: str, text: str) -> Handoff:
    top = read_top(text)
    values = {key: entry.value for key, entry in top.front.items()}
    action = _NEXT_ACTION.search(top.text)
    return Handoff(
        file=file,
        phase=values.get("phase", ""),
        written=read_moment(values.get("last_updated") or values.get("paused_at", "")),
        next_action=_one_line(action and plain(action[1][:_LONGEST_TEXT]).removesuffix("</next_action>")),
        is_done=values.get("status", "").lower() in _DONE,
    )


def _one_line(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    # JSON can spell half a surrogate pair, which no file or terminal takes.
    return " ".join(str(value).split())[:_LONGEST_TEXT].encode(errors="replace").decode()
