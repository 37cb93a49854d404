"""`msd-state projects`: a row for each plan.

Names, branches and milestones are cut to fit. A command never is. A column that then finds no room is left out,
but for what is going on now and the next command, which go on lines below their row.
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from msd_publisher.advice.model import Count
from msd_publisher.answer import listing
from msd_publisher.answer.listing import Row
from msd_publisher.answer.model import Overview
from msd_publisher.cli.state.views import words
from msd_publisher.cli.state.views.words import GAP, text

Cells = dict[str, Text]  # by heading

HEAD_LINES = 3  # the summary, a blank line and the headings
_NARROWEST = {"PROJECT": 24, "BRANCH": 10, "MILESTONE": 14, "NOW": 40}  # The other columns do not shrink.
_FIRST_TO_GET_ROOM = ("DONE", "NEXT", "IDLE", "MILESTONE", "BRANCH", "OPEN", "NOW")  # after the project's name
_ALWAYS_SHOWN = ("PROJECT", "NEXT", "NOW")  # though they say the same in every row
_BAR = 6
_ROOMY = 100  # columns, from which a row has a bar and its milestone's name
_INDENT = 4


def view(
    plans: Iterable[Overview], width: int, now: float, *, unfold: bool = False, only_waiting: bool = False
) -> RenderableType:
    rows = listing.rows(plans, now)
    if not rows:
        return text("No GSD project was found.")
    wanted = listing.waiting(rows, idle_too=True) if only_waiting else rows
    shown = [row for row in wanted if unfold or not row.is_idle]
    parts: list[RenderableType] = [_summary(rows)]
    if shown:
        parts += ["", _table(shown, width, now)]
    if folded := len(wanted) - len(shown):
        parts += [
            "",
            text(f"{words.count(folded, 'plan')} idle for over {listing.IDLE_AFTER.days} days; see --all", "dim"),
        ]
    return Group(*parts)


def _summary(rows: list[Row]) -> Text:
    waiting = len(listing.waiting(rows, idle_too=False))
    broken = sum(bool(row.plan.error) for row in rows)
    line = text(words.count(len(rows), "plan") + " · ", "dim")
    if waiting:
        line += text(f"{waiting} waiting for you", "bold")
    else:
        line += text("none waiting for you", "dim")
    if broken:
        line += text(" · ", "dim") + text(f"{broken} broken", "red")
    return words.on_one_line(line)


class _TableWithNotes(Struct, frozen=True):
    """A table whose rows take one line each, with notes below them. In rich, no cell can span columns."""

    table: Table
    notes: list[list[RenderableType]]  # for each row

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        headings, *lines = console.render_lines(self.table, options, pad=False, new_lines=True)
        yield from headings
        for line, notes in zip(lines, self.notes, strict=True):
            yield from line
            yield from (Padding.indent(note, _INDENT) for note in notes)


def _table(rows: list[Row], width: int, now: float) -> _TableWithNotes:
    all_cells = [_cells(row, name, width, now) for row, name in zip(rows, _names(rows), strict=True)]
    widths = _widths(all_cells, width)
    table = Table(box=None, padding=(0, GAP, 0, 0), pad_edge=False, header_style="dim")
    for heading, room in widths.items():
        table.add_column(f"  {heading}" if heading == "PROJECT" else heading, width=room, no_wrap=True)
    for cells in all_cells:
        cells["PROJECT"] = _cut_in_the_middle(cells["PROJECT"], widths["PROJECT"])
        table.add_row(*(cells[heading] for heading in widths))
    return _TableWithNotes(table, [list(_notes(*each, widths)) for each in zip(rows, all_cells, strict=True)])


def _notes(row: Row, cells: Cells, widths: dict[str, int]) -> Iterator[Text]:
    if cells["NOW"] and "NOW" not in widths:
        yield words.on_one_line(cells["NOW"])
    if row.needs and (command := words.own_command(row.plan, row.needs[0])):
        yield command
    if cells["NEXT"] and "NEXT" not in widths:
        yield cells["NEXT"]


def _names(rows: list[Row]) -> Iterator[Text]:
    """A linked worktree hangs under its repository's row. Where that is not shown, it names the repository."""
    short_names = _short_names({Path(row.plan.path) for row in rows})
    identity_above = None
    for row in rows:
        plan = row.plan
        name = text(short_names[Path(plan.path)], "bold" if row.needs or plan.error else "") + words.root_name(plan)
        if not listing.is_in_linked_worktree(plan):
            identity_above = listing.identity(plan)
            yield name
        elif listing.identity(plan) == identity_above:
            yield text("└ ", "dim") + name
        else:
            identity_above = None
            yield name + text(f" of {Path(plan.repository or '').name}", "dim")


def _short_names(paths: set[Path]) -> dict[Path, str]:
    """Each folder's name, with as many of its parents as tell it from the others."""
    names: dict[Path, str] = {}
    depth = 1
    while len(names) < len(paths):
        tails = {path: str(Path(*path.parts[-depth:])) for path in paths - names.keys()}
        uses = Counter(tails.values())
        names |= {path: tail for path, tail in tails.items() if uses[tail] == 1}
        depth += 1
    return names


def _cells(row: Row, name: Text, width: int, now: float) -> Cells:
    plan = row.plan
    return {
        "PROJECT": _mark(row) + name,
        "BRANCH": text(plan.branch, "dim"),
        "MILESTONE": _milestone(plan, width),
        "DONE": _progress(plan.milestone_progress, width),
        "OPEN": text(str(len(plan.open_items) or ""), "dim"),
        "IDLE": text(words.age(plan.last_activity, now), "dim"),
        "NEXT": text(plan.step.command if plan.step else "", "cyan"),
        "NOW": text(" · ", "dim").join(filter(None, (_at_work(plan, now), _need(row, now)))),
    }


def _mark(row: Row) -> Text:
    if row.plan.error:
        return text("x ", "bold red")
    if row.needs and not row.is_idle:
        return text("! ", words.KINDS[row.needs[0].kind].style)
    return text("  ")


def _milestone(plan: Overview, width: int) -> Text:
    if not (milestone := plan.current_milestone):
        return Text()
    if width < _ROOMY or not milestone.name:
        return text(milestone.version)
    return text(milestone.version) + text(f" {milestone.name}", "dim")


def _progress(progress: Count, width: int) -> Text:
    if not progress.total:
        return Text()
    fraction = text(f"{progress.done}/{progress.total}")
    if width < _ROOMY:
        return fraction
    return words.bar(progress, _BAR, full="━", empty="─") + text(" ") + fraction


def _at_work(plan: Overview, now: float) -> Text:
    working = [agent for agent in plan.agents if agent.state == "working"]
    if not working:
        return Text()
    cell = words.agent(working[0], now)
    return cell + _more(len(working) - 1)


def _more(number: int) -> Text:
    return text(f" +{number}" if number else "", "dim")


def _need(row: Row, now: float) -> Text:
    has_waiting_agent = any(item.kind == "agent" for item in row.needs)
    if (error := row.plan.error) and not has_waiting_agent:
        problem = error.message.replace(row.plan.path + os.sep, "")
        return text("broken", "bold red") + text(f": {problem}")
    if not row.needs:
        return Text()
    label, message = next(words.items(row.plan, row.needs, now))
    return words.linked(label + _more(len(row.needs) - 1) + message, row.plan, row.needs[0].file)


def _widths(rows: list[Cells], width: int) -> dict[str, int]:
    """The width of each column that stays in the row."""
    columns = {heading: [cells[heading] for cells in rows] for heading in rows[0]}
    wanted = {
        heading: max(len(heading), *(cell.cell_len for cell in column))
        for heading, column in columns.items()
        if _tells_something(heading, column)
    }
    wanted["PROJECT"] = min(max(wanted["PROJECT"], len("  PROJECT")), width)
    least = {heading: min(room, _NARROWEST.get(heading, room)) for heading, room in wanted.items()}
    kept = ["PROJECT"]
    for heading in _FIRST_TO_GET_ROOM:
        if heading in wanted and _total(least[each] for each in (*kept, heading)) <= width:
            kept.append(heading)
    return _shrunk({heading: room for heading, room in wanted.items() if heading in kept}, width)


def _tells_something(heading: str, column: list[Text]) -> bool:
    if heading in _ALWAYS_SHOWN or len(column) == 1:
        return any(column)
    return len({cell.plain for cell in column}) > 1


def _shrunk(widths: dict[str, int], width: int) -> dict[str, int]:
    """Take from the column that has most to spare, until the row fits."""
    flexible = [heading for heading in _NARROWEST if heading in widths]
    for _ in range(_total(widths.values()) - width):
        roomiest = max(flexible, key=lambda heading: widths[heading] / _NARROWEST[heading])
        widths[roomiest] -= 1
    return widths


def _total(widths: Iterable[int]) -> int:
    return sum(room + GAP for room in widths) - GAP


def _cut_in_the_middle(name: Text, room: int) -> Text:
    """Worktrees and workstreams differ at the end of their names."""
    if name.cell_len <= room:
        return name
    end = name[-(room // 2 - 1) :]
    while end.cell_len >= room // 2:
        end = end[1:]
    name.truncate(room - end.cell_len, overflow="ellipsis")
    return name + end
