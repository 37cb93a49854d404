"""The words and colours that the views share.

Every text goes through `text`, which makes it inert and takes none of it for markup. So no plan can steer the terminal.
"""

from collections.abc import Iterable
from datetime import date, datetime
from pathlib import Path

from msgspec import Struct
from rich.style import Style
from rich.text import Text

from msd_publisher.advice.model import Attention, Count
from msd_publisher.answer import agents
from msd_publisher.answer.model import Agent, AgentNeed, Overview
from msd_publisher.freshness import finder
from msd_publisher.sessions.events import DONE, WORKING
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


def in_columns(cells: Iterable[tuple[Text, int]]) -> Text:
    """One line, with each cell cut or padded to its width. Rich's tables take much longer to draw."""
    fitted = []
    for cell, room in cells:
        fitted.append(cell.copy())
        fitted[-1].truncate(room, overflow="ellipsis", pad=True)
    return on_one_line(Text(" " * GAP).join(fitted))


def linked(label: Text, plan: Overview, file: str | None) -> Text:
    """A terminal opens the plan's file on a click."""
    if file:
        label.stylize(Style(link=Path(plan.root, file).as_uri()))
    return label


def item(plan: Overview, need: Attention, now: float) -> tuple[Text, Text]:
    """Its label, and what follows that."""
    if isinstance(need, AgentNeed):
        checkpoint = f"{Path(need.file).name} has a checkpoint" if need.file else ""
        label, message = agent(need.agent, plan, now), ", ".join(filter(None, (_why(need.agent), checkpoint)))
    else:
        kind = KINDS[need.kind]
        is_quiet = need in plan.attention and not agents.alarms(plan, [need])
        label = text(kind.label, "dim" if is_quiet else kind.style)
        message = need.message.removeprefix(kind.repeated_as).removeprefix(": ")
    return label, text(message and f": {message}")


def _why(session: Agent) -> str:
    if session.has_died:
        return "in mid-turn"
    return "" if session.reason == DONE else session.reason or ""


def own_command(plan: Overview, item: Attention) -> Text | None:
    """What deals with an item, to stand below it. None where that is the next step anyway."""
    if not item.command or (plan.step and item.command == plan.step.command):
        return None
    return text(f"  {item.command}", "cyan")


def agent(session: Agent, plan: Overview, now: float) -> Text:
    """`claude asking 2m`, with its work tree if that is not the plan's."""
    style = KINDS["agent"].style
    if not session.has_died and (session.seen or session.state == WORKING):
        style = "dim" if session.seen else "green"
    label = text(f"{session.agent} {'died' if session.has_died else session.state}", style) + text(
        f" {age(session.since, now)}"
    )
    around = finder.work_tree_around(session.folder) if session.folder else None
    if around and around[0] != plan.work_tree:
        label += text(f" in {Path(around[0]).name}", "dim")
    return label


def other_agents(plan: Overview) -> list[Agent]:
    """Those that do not wait for the user."""
    return [session for session in plan.agents if session.seen or session.state == WORKING]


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
