"""The list of phases, by milestone."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from msd_publisher.advice.model import Stage
from msd_publisher.cli.views import words
from msd_publisher.cli.views.words import GAP, text
from msd_publisher.overview.model import Overview, PhaseDetail
from msd_publisher.plan.ids import version_key

_STAGES: dict[Stage | None, Text] = {
    "discussed": text("discussed", "dim"),
    "planned": text("planned", "dim"),
    "executing": text("executing", "cyan"),
    "executed": text("executed", "dim"),
    "gaps_found": text("gaps found", "red"),
    "human_check": text("your check", "yellow"),
    "verified": text("verified", "dim"),
}
_WIDTH_FOR_STAGES = 38
_WIDTH_FOR_COUNTS = 50


def view(plan: Overview, width: int, *, unfold: bool) -> Iterator[RenderableType]:
    groups = _by_milestone(plan.phases)
    names = {version_key(known.version): known.name for known in plan.milestones}
    current = version_key(plan.current_milestone.version if plan.current_milestone else "")
    if groups:
        yield ""
    for key, members in groups.items():
        title = " ".join(filter(None, (members[0].milestone, names.get(key)))) or "Other phases"
        is_current = key == current or (not key and len(groups) == 1)
        if not unfold and not is_current and all(map(_is_settled, members)):
            yield _folded(title, len(members), width)
            continue
        if len(groups) > 1:
            yield text(title, "bold")
        yield _table(members, width)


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


def _table(phases: list[PhaseDetail], width: int) -> Table:
    """A long name wraps. A narrow terminal loses the count of plans, and then the stage."""
    numbers, names, stages, counts = zip(*map(_cells, phases), strict=True)
    least_widths = ((stages, _WIDTH_FOR_STAGES), (counts, _WIDTH_FOR_COUNTS))
    details = [cells for cells, least in least_widths if any(cells) and width >= least]
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, GAP))
    for _ in details:
        table.add_column(no_wrap=True)
    for row in zip(numbers, names, *details, strict=True):
        table.add_row(*row)
    return table


def _cells(phase: PhaseDetail) -> tuple[Text, Text, Text, Text]:
    style = "bold" if phase.at_hand else ""
    name = text(phase.name, style)
    if phase.deferred:
        name += text(" (deferred)", "dim")
    number = text("  ") + _mark(phase) + text(f" {phase.number}", style)
    return number, name, _STAGES.get(phase.stage, Text()), text(_count_of_plans(phase), "dim")


def _mark(phase: PhaseDetail) -> Text:
    """The arrow is for the phase at hand alone, whatever else the roadmap has in progress."""
    if phase.at_hand:
        return text("▸", "bold cyan")
    if phase.deferred:
        return text("–", "dim")
    if phase.status == "complete" or phase.stage == "verified":
        return text("✓", "green")
    return text("○")


def _count_of_plans(phase: PhaseDetail) -> str:
    if not phase.plans_total:
        return ""
    if phase.plans_done is None:
        return words.count(phase.plans_total, "plan")
    return f"{phase.plans_done}/{phase.plans_total} plans"
