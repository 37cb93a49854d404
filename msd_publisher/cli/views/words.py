"""The words and colours that the views share."""

from datetime import date, datetime
from typing import NamedTuple

from msd_publisher.cli.views.layout import Styled, text
from msd_publisher.snapshot.digest import Json


class NeedLook(NamedTuple):
    label: str
    style: str
    repeated_as: str = ""  # how the kind's messages start, which the label makes needless


KINDS = {
    "paused": NeedLook("paused", "bold yellow", repeated_as="Work is paused"),
    "blocker": NeedLook("blocker", "bold red"),
    "gaps": NeedLook("gaps", "bold red"),
    "human-check": NeedLook("check", "bold yellow"),
    "loop": NeedLook("loop", "bold yellow", repeated_as="Loop "),
    "left-behind": NeedLook("left behind", "yellow"),
}
STAGES = {
    "discussed": text("discussed", "dim"),
    "planned": text("planned", "dim"),
    "executing": text("executing", "cyan"),
    "executed": text("executed", "dim"),
    "gaps_found": text("gaps found", "red"),
    "human_check": text("your check", "yellow"),
    "verified": text("verified", "dim"),
}
_DAY = 24 * 3600
_UNITS = {"y": 365 * _DAY, "mo": 30 * _DAY, "d": _DAY, "h": 3600, "m": 60}


def need(item: Json, more: int = 0) -> Styled:
    """An item of `attention`, and how many more there are."""
    kind = KINDS[item["kind"]]
    line = text(kind.label, kind.style)
    if more:
        line += text(f" +{more}", "dim")
    if message := item["message"].removeprefix(kind.repeated_as).removeprefix(": "):
        line += text(f": {message}")
    return line


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number} {noun}s"


def age(moment: str | None, now: float) -> str:
    """How long ago a date or a time was, in a few letters."""
    if not moment:
        return ""
    if "T" in moment:
        return _rounded(now - datetime.fromisoformat(moment).timestamp()) or "<1m"
    days = (date.fromtimestamp(now) - date.fromisoformat(moment)).days
    return _rounded(days * _DAY) or "<1d"


def _rounded(seconds: float) -> str | None:
    for unit, length in _UNITS.items():
        if seconds >= length:
            return f"{int(seconds // length)}{unit}"
    return None


def root_name(overview: Json) -> Styled:
    """What follows a project's name to tell its plans apart."""
    names = filter(None, (overview["sub_project"], overview["workstream"]))
    return text("".join(f":{name}" for name in names), "cyan")
