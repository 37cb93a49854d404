"""The words and colours that the views share.

Every text goes through `text`, which makes it inert and takes none of it for markup. So no plan can steer the terminal.
"""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from pathlib import Path

from msgspec import Struct
from rich.style import Style
from rich.text import Text

from msd_publisher.advice.model import Attention, Count
from msd_publisher.answer.model import Agent, Overview
from msd_publisher.system import streams

GAP = 2  # between two columns


class Kind(Struct, frozen=True):
    label: str
    style: str
    repeated_as: str = ""  # how the kind's messages start, which the label makes needless


KINDS = {
    "agent": Kind("agent", "bold magenta"),
    "paused": Kind("paused", "bold yellow", repeated_as="Work is paused"),
    "blocker": Kind("blocker", "bold red"),
    "gaps": Kind("gaps", "bold red"),
    "human-check": Kind("check", "bold yellow"),
    "loop": Kind("loop", "bold yellow", repeated_as="Loop "),
    "left-behind": Kind("left behind", "yellow"),
    "debug": Kind("debug", "yellow"),
    "quick-task": Kind("quick task", "yellow", repeated_as="Quick task "),
    "todo": Kind("todo", "yellow"),
    "deferred-item": Kind("deferred", "yellow"),
}
_DAY = 24 * 3600
_UNITS = {"y": 365 * _DAY, "mo": 30 * _DAY, "d": _DAY, "h": 3600, "m": 60}


def text(value: str | None, style: str = "") -> Text:
    return Text.assemble((streams.inert(value or ""), style))


def on_one_line(line: Text) -> Text:
    line.no_wrap, line.overflow = True, "ellipsis"
    return line


def linked(label: Text, plan: Overview, file: str | None) -> Text:
    """A terminal opens the plan's file on a click."""
    if file:
        label.stylize(Style(link=Path(plan.root, file).as_uri()))
    return label


def items(plan: Overview, listed: Iterable[Attention], now: float) -> Iterator[tuple[Text, Text]]:
    """For each item its label, and what follows that."""
    sessions = iter(plan.agents)
    for item in listed:
        kind = KINDS[item.kind]
        if item.kind == "agent":
            label = agent(next(sessions), now)
            message = f"{Path(item.file).name} has a checkpoint" if item.file else ""
        else:
            label = text(kind.label, kind.style)
            message = item.message.removeprefix(kind.repeated_as).removeprefix(": ")
        yield label, text(message and f": {message}")


def own_command(plan: Overview, item: Attention) -> Text | None:
    """What deals with an item, to stand below it. None where that is the next step anyway."""
    if not item.command or (plan.step and item.command == plan.step.command):
        return None
    return text(f"  {item.command}", "cyan")


def agent(session: Agent, now: float) -> Text:
    """`claude asking 2m`"""
    style = "green" if session.state == "working" else KINDS["agent"].style
    return text(f"{session.agent} {session.state}", style) + text(f" {age(session.since, now)}")


def root_name(plan: Overview) -> Text:
    """What follows a project's name to tell its plans apart."""
    names = filter(None, (plan.sub_project, plan.workstream))
    return text("".join(f":{name}" for name in names), "cyan")


def bar(progress: Count, size: int, *, full: str = "█", empty: str = "░") -> Text:
    """Full only when all is done, and empty only when nothing is. Unlike rich's own, it reads without colour."""
    filled = 0
    if progress.done:
        filled = max(size * progress.done // progress.total, 1)
    return text(full * filled, "green") + text(empty * (size - filled), "dim")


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
