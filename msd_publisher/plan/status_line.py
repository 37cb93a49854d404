"""What STATE.md's status line says. A word inside a path or a name says nothing."""

import re
from typing import Literal

from msd_publisher.plan.model import Plan

Said = Literal["paused", "failed", "milestone_over", "planning", "executing", "verifying", "at_rest"]

# The first that is found decides.
_WORDS: dict[Said, str] = {
    "paused": r"^\W*(?:(?:work|phase \S+|execution) (?:is )?)?paused",
    "failed": r"(?:verify|verification|uat) fail\w*",
    "milestone_over": r"milestone (?:v\S+ )?(?:is )?(?:shipped|closed)|archived"
    r"|^\W*(?:v\d\S* (?:\w+ ){0,6})?shipped|awaiting (?:the )?next milestone|between milestones|no active milestone",
    "planning": r"planning(?! complete)|planned|ready to plan",
    "executing": r"execute|executing|active|in progress|building",
    "verifying": r"verify|verifying|verification|review|reviewing",
    "at_rest": r"completed?|done|shipped",
}
_PATTERNS = {said: re.compile(rf"(?<!\w)(?:{words})(?!\w)") for said, words in _WORDS.items()}
_PATH = re.compile(r"(?<!\S)(?:\S*[.`]\w+[/\\]\S*|\S*[/\\]\S*[/\\]\S*|\S+\.(?:md|json)\b\S*)")
_LONGEST = 300


def read_status_line(plan: Plan) -> Said | None:
    if plan.position.status is None:
        return None
    text = _spaced(_PATH.sub("", plan.position.status.value[:_LONGEST]))
    for name in _names(plan):
        if name != text:
            text = _spaced(text.replace(name, ""))
    return next((said for said, words in _PATTERNS.items() if words.search(text)), None)


def _names(plan: Plan) -> list[str]:
    """The names that a status line is likely to quote."""
    names = [plan.milestone and plan.milestone.name]
    if plan.current is not None:
        names.append(plan.phases[plan.current].name)
    return [_spaced(name) for name in names if name and " " in name]


def _spaced(text: str) -> str:
    return " ".join(text.lower().replace("_", " ").replace("-", " ").split())
