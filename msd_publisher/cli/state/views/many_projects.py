"""`msd-state projects`: the lines of the list of plans, which the board shows too.

A plan has one line, and one more for each further agent or need. Names, branches and milestones are cut to fit.
A command never is: where its column finds no room, it goes on a line of its own.
"""

import math
import os
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

from msgspec import Struct
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from msd_publisher.advice.model import Attention, Count
from msd_publisher.answer import listing
from msd_publisher.answer.listing import Row
from msd_publisher.answer.model import Agent, AgentNeed, Overview
from msd_publisher.cli.state.views import words
from msd_publisher.cli.state.views.printing import ViewEntry
from msd_publisher.cli.state.views.words import GAP, text

Cells = dict[str, Text]  # by heading

HEAD_LINES = 3  # the summary, a blank line and the headings
_NARROWEST = {"PROJECT": 18, "NOW": 30, "BRANCH": 10, "MILESTONE": 14}  # The other columns do not shrink.
_FIRST_TO_GET_ROOM = ("NOW", "NEXT", "DONE", "IDLE", "MILESTONE", "BRANCH", "OPEN")  # after the project's name
_ALWAYS_SHOWN = ("PROJECT", "NEXT", "NOW")  # though they say the same in every row
_BAR = 6
_ROOMY = 140  # columns, from which a row has a bar and its milestone's name
_INDENT = 4


class _Item(Struct, frozen=True):
    """One thing that is going on in a plan."""

    cell: Text
    agent: Agent | None = None
    command: Text | None = None  # where it is not the plan's step


def view(plans: Iterable[Overview], width: int, now: float, **choices: bool) -> RenderableType:
    return Group(*(entry.shown for entry in entries(plans, width, math.inf, now, **choices)))


def entries(
    plans: Iterable[Overview],
    width: int,
    height: float,
    now: float,
    *,
    unfold: bool = False,
    only_waiting: bool = False,
) -> list[ViewEntry]:
    """Where they would not fit in `height`, each plan shows only the first of its own needs."""
    rows = listing.rows(plans, now)
    if not rows:
        return [ViewEntry(text("No GSD project was found."))]
    wanted = listing.waiting(rows, idle_too=True) if only_waiting else rows
    active = [row for row in wanted if unfold or not row.is_idle]
    head, foot = [ViewEntry(_summary(rows))], []
    if idle := len(wanted) - len(active):
        note = f"{words.count(idle, 'plan')} idle for over {listing.IDLE_AFTER.days} days; see --all"
        foot = [ViewEntry(Text()), ViewEntry(text(note, "dim"))]
    if not active:
        return head + foot
    shown = [(row, 0) for row in active] if unfold else list(_with_quiet_worktrees_folded(active))
    table = _table(shown, width, now, all_needs=True)
    if len(head + table + foot) > height:
        table = _table(shown, width, now, all_needs=False)
    return head + table + foot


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


def _with_quiet_worktrees_folded(rows: list[Row]) -> Iterator[tuple[Row, int]]:
    """Each row that stays, with the number of folded worktrees that follow it."""
    for _, (first, *others) in groupby(rows, key=lambda row: listing.identity(row.plan)):
        *leading, last = first, *(row for row in others if not _is_a_quiet_worktree(row))
        yield from ((row, 0) for row in leading)
        yield last, len(others) - len(leading)


def _is_a_quiet_worktree(row: Row) -> bool:
    return listing.is_in_linked_worktree(row.plan) and not (row.needs or row.plan.agents or row.plan.error)


def _table(shown: list[tuple[Row, int]], width: int, now: float, *, all_needs: bool) -> list[ViewEntry]:
    rows = [row for row, _ in shown]
    items = [_items(row, now, all_needs=all_needs) or [_Item(Text())] for row in rows]
    all_cells = [_cells(row, name, width, now) for row, name in zip(rows, _names(rows), strict=True)]
    widths = _widths(all_cells, [item.cell for each in items for item in each], width)
    headings = {heading: text(f"  {heading}" if heading == "PROJECT" else heading, "dim") for heading in widths}
    table = [ViewEntry(Text()), ViewEntry(_line(headings, widths))]
    for (row, folded), cells, own_items in zip(shown, all_cells, items, strict=True):
        table += _entries_of(row.plan, cells, own_items, widths)
        if folded:
            table.append(ViewEntry(words.on_one_line(text(f"  └ {words.count(folded, 'quiet worktree')}", "dim"))))
    return table


def _entries_of(plan: Overview, cells: Cells, items: list[_Item], widths: dict[str, int]) -> Iterator[ViewEntry]:
    """The cursor can rest on the plan's first line, and on that of each further agent."""
    cells = cells | {"PROJECT": _cut_in_the_middle(cells["PROJECT"], widths["PROJECT"])}
    for index, item in enumerate(items):
        keys: list[Hashable] = [(item.agent.agent, item.agent.session, plan.root)] if item.agent else []
        keys += [plan.root] if keys or not index else []
        session = item.agent.source if item.agent else None
        if "NOW" in widths:
            yield ViewEntry(_line({**({} if index else cells), "NOW": item.cell}, widths), tuple(keys), session)
        elif index:
            yield ViewEntry(_below(words.on_one_line(item.cell)), tuple(keys), session)
        else:
            yield ViewEntry(_line(cells, widths), tuple(keys), session)
            yield from [ViewEntry(_below(words.on_one_line(item.cell)))] if item.cell else []
        if item.command:
            yield ViewEntry(_below(item.command))
    if cells["NEXT"] and "NEXT" not in widths:
        yield ViewEntry(_below(cells["NEXT"]))


def _line(cells: Cells, widths: dict[str, int]) -> Text:
    return words.in_columns((cells.get(heading, Text()), room) for heading, room in widths.items())


def _below(note: Text) -> RenderableType:
    return Padding.indent(note, _INDENT)


def _names(rows: list[Row]) -> Iterator[Text]:
    """A linked worktree hangs under its repository's row. Where that is not shown, it names the repository."""
    short_names = _short_names({Path(row.plan.path) for row in rows})
    identity_above = None
    for row in rows:
        plan = row.plan
        name = text(short_names[Path(plan.path)], "bold" if row.alarms() or plan.error else "") + words.root_name(plan)
        if not listing.is_in_linked_worktree(plan):
            identity_above = listing.identity(plan)
            yield name
        elif listing.identity(plan) == identity_above:
            yield text("└ ", "dim") + name
        else:
            identity_above = None
            repository = Path(plan.repository or "").name
            yield name if name.plain.startswith(repository) else name + text(f" of {repository}", "dim")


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
        "NOW": Text(),  # Each of its lines has its own.
        "NEXT": text(plan.step.command if plan.step else "", "cyan"),
        "DONE": _progress(plan.milestone_progress, width),
        "MILESTONE": _milestone(plan, width),
        "BRANCH": text(plan.branch, "dim"),
        "OPEN": text(str(len(plan.open_items) or ""), "dim"),
        "IDLE": text(words.age(listing.last_sign_of_life(plan, now), now), "dim"),
    }


def _mark(row: Row) -> Text:
    if row.plan.error:
        return text("x ", "bold red")
    if (alarms := row.alarms()) and not row.is_idle:
        return text("! ", words.KINDS[alarms[0].kind].style)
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


def _items(row: Row, now: float, *, all_needs: bool) -> list[_Item]:
    """The agents that wait, then those that work, what is wrong with the plan, and the agents that were seen."""
    plan = row.plan
    waiting = [_need(plan, need, now) for need in row.needs if isinstance(need, AgentNeed)]
    others = [_Item(words.agent(agent, plan, now), agent) for agent in words.other_agents(plan)]
    own = [need for need in row.needs if not isinstance(need, AgentNeed)]
    needs = (
        [_need(plan, need, now) for need in own]
        if all_needs
        else [_need(plan, need, now, more=len(own) - 1) for need in own[:1]]
    )
    if plan.error:
        problem = plan.error.message.replace(plan.path + os.sep, "")
        needs = [_Item(text("broken", "bold red") + text(f": {problem}"))]
    seen = [item for item in others if item.agent and item.agent.seen]
    return [*waiting, *(item for item in others if item not in seen), *needs, *seen]


def _need(plan: Overview, need: Attention, now: float, more: int = 0) -> _Item:
    label, message = words.item(plan, need, now)
    cell = words.linked(label + text(f" +{more}" if more else "", "dim") + message, plan, need.file)
    return _Item(cell, need.agent if isinstance(need, AgentNeed) else None, words.own_command(plan, need))


def _widths(rows: list[Cells], going_on: list[Text], width: int) -> dict[str, int]:
    """The width of each column that stays in the row."""
    columns = {heading: [cells[heading] for cells in rows] for heading in rows[0]} | {"NOW": going_on}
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
