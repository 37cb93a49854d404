"""The list of phases, by milestone."""

import math
from collections.abc import Iterator
from itertools import groupby

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from msd_publisher.advice.model import Stage
from msd_publisher.answer.model import Overview, PhaseDetail
from msd_publisher.cli.state.views import words
from msd_publisher.cli.state.views.words import GAP, text
from msd_publisher.plan.detail.model import PlanDetail
from msd_publisher.plan.text.ids import version_key

Cells = tuple[Text, Text, Text, Text]  # a number, a name, a stage and a count of plans

_STAGES: dict[Stage | None, Text] = {
    "discussed": text("discussed", "dim"),
    "planned": text("planned", "dim"),
    "executing": text("executing", "cyan"),
    "executed": text("executed", "dim"),
    "gaps_found": text("gaps found", "red"),
    "human_check": text("your check", "yellow"),
    "verified": text("verified", "dim"),
}
# Once work has moved on, these are open items, and must not look like alarms.
_STAGES_PASSED = _STAGES | {
    "executing": text("executing", "dim"),
    "gaps_found": text("gaps open", "dim"),
    "human_check": text("check open", "dim"),
}
_STAGES_BEFORE_THE_END = ("discussed", "planned", "executing")
_NARROWEST_NAME = 16
_LONGEST_PLAN = 100
_MOST_FINISHED = 3  # milestones that get a line each


def view(plan: Overview, width: int, *, unfold: bool) -> Iterator[RenderableType]:
    groups = _by_milestone(plan.phases)
    names = {version_key(known.version): known.name for known in plan.milestones}
    titles = {key: _title(members[0].milestone, names.get(key)) for key, members in groups.items()}
    finished = [] if unfold else _finished(plan, groups)
    if groups:
        yield ""
    if len(finished) > _MOST_FINISHED:
        yield _folded(f"{len(finished)} finished milestones", sum(len(groups[key]) for key in finished), width)
    for key, members in groups.items():
        if key not in finished:
            if len(groups) > 1:
                yield text(titles[key], "bold")
            yield from _rows(plan, members, width)
        elif len(finished) <= _MOST_FINISHED:
            yield _folded(titles[key], len(members), width)


def _title(version: str | None, name: str | None) -> str:
    return " ".join(filter(None, (version, name))) or "Other phases"


def _finished(plan: Overview, groups: dict[str, list[PhaseDetail]]) -> list[str]:
    """Never the current milestone, nor the phases of a roadmap without milestones."""
    if list(groups) == [""]:
        return []
    current = version_key(plan.current_milestone.version if plan.current_milestone else "")
    return [key for key, members in groups.items() if key != current and all(map(_is_settled, members))]


def _by_milestone(phases: tuple[PhaseDetail, ...]) -> dict[str, list[PhaseDetail]]:
    groups: dict[str, list[PhaseDetail]] = {}
    for phase in phases:
        groups.setdefault(version_key(phase.milestone or ""), []).append(phase)
    return groups


def _is_settled(phase: PhaseDetail) -> bool:
    return not phase.at_hand and (phase.status == "complete" or phase.deferred)


def _folded(title: str, phases: int, width: int) -> Text:
    count = text(f" · {words.count(phases, 'phase')}", "dim")
    line = text("✓ ", "green") + text(title, "dim")
    line.truncate(width - count.cell_len, overflow="ellipsis")
    return line + count


def _rows(plan: Overview, phases: list[PhaseDetail], width: int) -> Iterator[RenderableType]:
    """A row for each phase, in which a long name wraps. Below it stand its plans, if they were read."""
    rows = [_cells(phase) for phase in phases]
    widths = _widths(rows, width)
    for phase, cells in zip(phases, rows, strict=True):
        yield _row([(cell, room) for cell, room in zip(cells, widths, strict=True) if room])
        yield from (Padding.indent(line, widths[0] + GAP) for line in _plans(plan, phase.plans or ()))


def _row(cells: list[tuple[Text, int]]) -> RenderableType:
    """Only a row that wraps needs a table."""
    if all(cell.cell_len <= room for cell, room in cells):
        return words.in_columns(cells)
    table = Table.grid(*(Column(width=room, overflow="fold") for _, room in cells), padding=(0, GAP))
    table.add_row(*(cell for cell, _ in cells))
    return table


def _widths(rows: list[Cells], width: int) -> list[int]:
    """Where the name would have too little room, the count of plans goes, and then the stage."""
    number, name, *details = (max(cell.cell_len for cell in column) for column in zip(*rows, strict=True))

    def room_for_name() -> int:
        return width - sum(room + GAP for room in (number, *details) if room)

    for leaving in reversed(range(len(details))):
        if room_for_name() < min(name, _NARROWEST_NAME):
            details[leaving] = 0
    return [number, max(min(name, room_for_name()), 2), *details]


def _plans(overview: Overview, plans: tuple[PlanDetail, ...]) -> Iterator[Text]:
    """By wave, which is named at its first plan."""
    by_wave = sorted(plans, key=lambda plan: math.inf if plan.wave is None else plan.wave)
    label_width = max((len(_wave_label(plan)) for plan in plans), default=0)
    for label, members in groupby(by_wave, key=_wave_label):
        for plan in members:
            yield words.on_one_line(text(label.ljust(label_width), "dim") + _plan(overview, plan))
            label = ""


def _wave_label(plan: PlanDetail) -> str:
    return "" if plan.wave is None else f"wave {plan.wave}  "


def _plan(overview: Overview, plan: PlanDetail) -> Text:
    name = words.linked(text(plan.id), overview, plan.file)
    if plan.superseded:
        return text("– ", "dim") + name + text("  superseded", "dim")
    line = (text("✓ ", "green") if plan.done else text("○ ")) + name
    if not plan.done and not plan.autonomous:
        line += text("  stops for you", "yellow")
    line += text(f"  {plan.objective or ''}", "dim")
    line.truncate(_LONGEST_PLAN, overflow="ellipsis")
    return line


def _cells(phase: PhaseDetail) -> Cells:
    style = "bold" if phase.at_hand else ""
    name = text(phase.name, style)
    if phase.deferred:
        name += text(" (deferred)", "dim")
    number = text("  ") + _mark(phase) + text(f" {phase.number}", style)
    return number, name, _stage(phase), text(_count_of_plans(phase), "dim")


def _stage(phase: PhaseDetail) -> Text:
    """A complete phase is not said to be under way. Its count of plans shows what did not run."""
    if phase.at_hand:
        return _STAGES.get(phase.stage, Text())
    if phase.status == "complete" and phase.stage in _STAGES_BEFORE_THE_END:
        return Text()
    return _STAGES_PASSED.get(phase.stage, Text())


def _mark(phase: PhaseDetail) -> Text:
    """A tick is for each phase that the bar counts, and dim where the roadmap does not call it complete."""
    is_complete = phase.status == "complete" or phase.stage == "verified"
    if phase.counts_as_done:
        return text("✓", "green" if is_complete else "dim")
    if phase.at_hand:
        return text("▸", "bold cyan")
    if phase.deferred:
        return text("–", "dim")
    return text("✓", "green") if is_complete and phase.counts_as_done is None else text("○")


def _count_of_plans(phase: PhaseDetail) -> str:
    if not phase.plans_total:
        return ""
    if phase.plans_done is None:
        return words.count(phase.plans_total, "plan")
    return f"{phase.plans_done}/{phase.plans_total} plans"
