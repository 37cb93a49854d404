"""The files that `pause-work` leaves for the next session."""

import re
from typing import Any

from msgspec import Struct

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.front_matter import find_front_matter
from msd_publisher.plan.text.ids import VERSION
from msd_publisher.plan.text.markup import plain
from msd_publisher.plan.text.moments import Moment, read_moment
from msd_publisher.plan.text.visible import split_lines

HANDOFF = patterns.lazy(r"HANDOFF(?:\.[\w.-]+)?\.json")  # Newer GSD adds a role or a session.
CONTINUE_HERE = ".continue-here.md"

_SHARED_HANDOFF = "HANDOFF.json"
_CLAIMED = "HANDOFF.claimed."  # A resume renames the file so.
_MOST_CHARACTERS = 64 * 1024
_LONGEST_TEXT = 300
_DONE = ("complete", "completed", "done", "resumed")
_NEXT_ACTION = patterns.lazy(r"(?:<next_action>|^#{1,6} next (?:action|step)s?\b.*)\s*([^\s<#].*)", re.I | re.M)


class Handoff(Struct, frozen=True):
    file: str  # from the planning root, with `/`
    phase: str  # as it is written: `3`, `03-memory`, or nothing
    plan: str  # likewise: `2`, `03-02`, or nothing
    written: Moment | None
    next_action: str
    is_done: bool  # by its own status, or since a resume has claimed it
    blocking_actions: tuple[str, ...] = ()  # what only a person can do
    came_with_json: bool = False  # a `.continue-here.md` in the form that GSD writes beside HANDOFF.json
    is_at_task_zero: bool = False
    milestone: str = ""  # a version, where it names one
    phase_folder: str = ""  # from the project, as it is written

    @property
    def is_json(self) -> bool:
        return self.file.endswith(".json")

    @property
    def is_of_one_role(self) -> bool:
        """Or of one session. The others go on writing STATE.md."""
        return self.is_json and not self.file.endswith(_SHARED_HANDOFF)


def read_handoff(file: str, values: dict[str, Any]) -> Handoff:
    """From the object in HANDOFF.json."""
    pending = values.get("human_actions_pending")
    actions = [action for action in pending if isinstance(action, dict)] if isinstance(pending, list) else []
    blocking = [_one_line(action.get("action")) for action in actions if action.get("blocking") in (True, "true")]
    return Handoff(
        file=file,
        phase=_one_line(values.get("phase")),
        plan=_one_line(values.get("plan")),
        written=read_moment(_one_line(values.get("timestamp"))),
        next_action=_one_line(values.get("next_action")),
        is_done=_is_done(_one_line(values.get("status"))) or _CLAIMED in file,
        milestone=_version_in(_one_line(values.get("milestone"))),
        phase_folder=_one_line(values.get("phase_dir")).replace("\\", "/"),
        is_at_task_zero=_one_line(values.get("task")) == "0",
        blocking_actions=tuple(filter(None, blocking)),
    )


def read_continue_here(file: str, text: str) -> Handoff:
    lines, _ = split_lines(text[:_MOST_CHARACTERS])
    front = find_front_matter(lines)
    action = _NEXT_ACTION.search("\n".join(lines))
    return Handoff(
        file=file,
        phase=front.text("phase"),
        plan=front.text("plan"),
        is_at_task_zero=front.text("task") == "0",
        came_with_json="context" in front,
        written=read_moment(front.text("last_updated") or front.text("paused_at")),
        next_action=_one_line(action and plain(action[1][:_LONGEST_TEXT]).removesuffix("</next_action>")),
        is_done=_is_done(front.text("status")),
        milestone=_version_in(front.text("milestone")),
    )


def _is_done(status: str) -> bool:
    return status.lower() in _DONE


def _version_in(text: str) -> str:
    version = VERSION.search(text)
    return version[0] if version else ""


def _one_line(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    # JSON can spell half a surrogate pair, which no file or terminal takes.
    return " ".join(str(value).split())[:_LONGEST_TEXT].encode(errors="replace").decode()
