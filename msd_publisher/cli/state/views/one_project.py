"""`msd-state` and `msd-state next`: what needs the user, what to type, and how far the milestone is."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from msd_publisher.advice.model import Attention, Concern, Count
from msd_publisher.answer import agents, diagnostics
from msd_publisher.answer.model import Overview, StateFile
from msd_publisher.cli.state.views import many_projects, phases, words
from msd_publisher.cli.state.views.words import GAP, text
from msd_publisher.plan.model import Finding
from msd_publisher.workspace import tracked

_LABEL = len("Needs you") + GAP
_BAR = 20
_MOST_CONCERNS = 3
_NARROWEST_ACTION = 16  # for the words beside a command
_ACTION_INDENT = 5


def view(plan: Overview, width: int, now: float, *, unfold: bool = False, list_open: bool = False) -> RenderableType:
    if plan.workstreams:
        return many_projects.view(plan.workstreams, width, now, unfold=True)
    is_waiting = agents.alarms(plan, plan.attention)
    needs = _labelled("Needs you", list(_items(plan, plan.attention, now)), "bold red" if is_waiting else "dim")
    if not plan.step:
        return Group(needs, _labelled("Problem", _problem(plan), "bold red"))
    return Group(
        needs,
        _labelled("Next", [text(plan.step.command, "bold cyan"), text(plan.step.why)], "bold"),
        "",
        _title(plan),
        _progress(plan.milestone_progress),
        *phases.view(plan, width, unfold=unfold),
        "",
        _labelled("Agents", [words.agent(agent, plan, now) for agent in words.other_agents(plan)]),
        _labelled("Open", _open_items(plan, now, unfold=unfold, were_asked_for=list_open)),
        _labelled("Concerns", _concerns(plan.concerns, unfold=unfold)),
        _labelled("Loops", [text(f"{loop.slug} · {loop.phase} · next: {loop.next}") for loop in plan.loops]),
        _labelled("Activity", _activity(plan.last_activity, now)),
        _labelled("Unclear", _unclear(plan.diagnostics)),
        _labelled("File", list(_file(plan.file))),
    )


def next_step(plan: Overview, width: int, now: float) -> RenderableType:
    """A command is not squeezed: in a narrow terminal its label goes below it."""
    recommended = plan.next
    if not plan.step or not recommended:
        return view(plan, width, now)
    actions = [(text("▸  ", "green") + text(recommended.command, "bold"), text(recommended.label))]
    actions += [(text(f"   {other.command}"), text(other.label, "dim")) for other in recommended.alternatives]
    has_room_for_labels = width - GAP - max(command.cell_len for command, _ in actions) >= _NARROWEST_ACTION
    table = Table.grid(Column(no_wrap=has_room_for_labels, overflow="fold"), padding=(0, GAP))
    for command, label in actions:
        if has_room_for_labels:
            table.add_row(command, label)
        else:
            table.add_row(Group(command, Padding.indent(label, _ACTION_INDENT)))
    return Group(text(recommended.reason), "", table)


def _labelled(label: str, paragraphs: Sequence[RenderableType], style: str = "dim") -> RenderableType:
    table = Table.grid(Column(width=_LABEL, no_wrap=True), Column(overflow="fold"))
    if paragraphs:
        table.add_row(text(label, style), Group(*paragraphs))
    return table


def _problem(plan: Overview) -> list[Text]:
    """Why there is no step."""
    if plan.error:
        return [text(plan.error.message), text(plan.error.remedy, "dim")]
    refusal = diagnostics.bad_workstream_name(plan.workstream)
    return [line for found in refusal for line in (text(f"{found.message}."), text(found.fix, "dim"))]


def _items(plan: Overview, items: tuple[Attention, ...], now: float, *, in_brief: bool = False) -> Iterator[Text]:
    """A command that several items in a row share, as todos do, stands once below the last of them."""
    for _, alike in groupby(items, key=lambda item: item.command):
        for item in alike:
            label, message = words.item(plan, item, now)
            if in_brief or item.kind == "agent":
                yield words.on_one_line(label + words.linked(message, plan, item.file))
            else:
                yield label + message + _place(plan, item)
        if command := words.own_command(plan, item):
            yield command


def _place(plan: Overview, item: Attention) -> Text:
    if not item.file:
        return Text()
    place = ":".join(str(part) for part in (Path(item.file).name, item.line) if part)
    return text(" ") + words.linked(text(f"({place})", "dim"), plan, item.file)


def _open_items(plan: Overview, now: float, *, unfold: bool, were_asked_for: bool) -> list[Text]:
    """One looks through them before closing a milestone, so then they are listed unasked, a line each."""
    if not plan.open_items:
        return [text("nothing")] if were_asked_for else []
    if were_asked_for or unfold:
        return list(_items(plan, plan.open_items, now))
    if plan.step and plan.step.action == "close":
        return list(_items(plan, plan.open_items, now, in_brief=True))
    return [text(words.count(len(plan.open_items), "item")) + text("; see msd-state --open", "dim")]


def _title(plan: Overview) -> Text:
    title = text(plan.milestone or "No milestone", "bold") + text(" " * GAP)
    title += text(Path(plan.path).name, "dim") + words.root_name(plan)
    if plan.branch:
        title += text(f" on {plan.branch}", "dim")
    return title


def _progress(progress: Count) -> Text:
    if not progress.total:
        return text("No phases in this milestone yet", "dim")
    return words.bar(progress, _BAR) + text(f" {progress.done} of {words.count(progress.total, 'phase')}")


def _concerns(concerns: tuple[Concern, ...], *, unfold: bool) -> list[Text]:
    """Planners write whole paragraphs here, which would push what needs the user off the screen."""
    bullets = [text("· ", "dim") + text(concern.message) for concern in concerns]
    if unfold:
        return bullets
    lines = [words.on_one_line(bullet) for bullet in bullets]
    hidden = len(lines) - _MOST_CONCERNS
    if hidden < 2:
        return lines
    return [*lines[:_MOST_CONCERNS], text(f"and {hidden} more; see msd-state --all", "dim")]


def _activity(moment: str | None, now: float) -> list[Text]:
    if not moment:
        return []
    return [text(f"{words.age(moment, now)} ago")]


def _unclear(findings: tuple[Finding, ...]) -> list[Text]:
    lines = [f"{found.message}." for found in findings if found.code == "damaged-loop"]
    if codes := dict.fromkeys(found.code for found in findings if found.code not in ("no-roadmap", "damaged-loop")):
        lines.append(f"{', '.join(codes)}; see msd-publish --explain")
    return [text(line, "yellow") for line in lines]


def _file(file: StateFile | None) -> Iterator[Text]:
    if not file:
        return
    if not file.fresh:
        yield text(f"state.json is stale: {file.stale_because}. {file.remedy}", "yellow")
    if file.tracked:
        notice = tracked.hold_notice(Path(file.path))
        yield text(f"{notice} {notice.remedy}", "yellow")
