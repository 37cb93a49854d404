"""`msd-state projects`: a row for each plan.

Names, branches and milestones shrink to fit. A command is never cut. What then finds no room in the
row goes on lines below it: first what needs a person, then the command.
"""

import os
from collections import Counter
from collections.abc import Iterator

from msd_publisher.cli.views import layout, words
from msd_publisher.cli.views.layout import Styled, text
from msd_publisher.snapshot.digest import Json

Cells = dict[str, Styled]  # by heading

HEAD_LINES = 3  # the summary, a blank line and the headings
_HEADINGS = ("PROJECT", "BRANCH", "MILESTONE", "DONE", "IDLE", "NEXT", "NEEDS YOU")
_NARROWEST = {"PROJECT": 18, "BRANCH": 8, "MILESTONE": 14, "NEEDS YOU": 40}
_BAR = 6
_ROOMY = 100  # columns, from which a row has a bar and its milestone's name
_INDENT = 4


def lines(overviews: list[Json], room: int, now: float) -> list[Styled]:
    if not overviews:
        return layout.wrap(text("No GSD project was found."), room)
    return [layout.cut(_summary(overviews), room), [], *_table(overviews, room, now)]


def _table(overviews: list[Json], room: int, now: float) -> list[Styled]:
    names = _short_names({overview["path"] for overview in overviews})
    rows = [_row(overview, names[overview["path"]], room, now) for overview in overviews]
    headings = {heading: text(heading, "dim") for heading in _HEADINGS}
    headings["PROJECT"] = layout.spaces(2) + headings["PROJECT"]
    widths = _widths(rows, headings, room)
    made = [_in_columns(headings, widths)]
    for row in rows:
        made += [_in_columns(row, widths), *_below(row, widths, room)]
    return [layout.cut(line, room) for line in made]


def _summary(overviews: list[Json]) -> Styled:
    waiting = sum(bool(overview["attention"]) for overview in overviews)
    broken = sum(bool(overview["error"]) for overview in overviews)
    line = text(words.count(len(overviews), "plan") + " · ", "dim")
    if waiting:
        line += text(f"{waiting} waiting for you", "bold")
    else:
        line += text("none waiting for you", "dim")
    if broken:
        line += text(" · ", "dim") + text(f"{broken} broken", "red")
    return line


def _short_names(paths: set[str]) -> dict[str, str]:
    """Each folder's name, with as many of its parents as tell it from the others."""
    names: dict[str, str] = {}
    depth = 1
    while len(names) < len(paths):
        tails = {path: os.sep.join(path.split(os.sep)[-depth:]) for path in paths - names.keys()}
        uses = Counter(tails.values())
        names |= {path: tail for path, tail in tails.items() if uses[tail] == 1}
        depth += 1
    return names


def _row(overview: Json, name: str, room: int, now: float) -> Cells:
    step = overview["step"] or {}
    return {
        "PROJECT": _name(overview, name),
        "BRANCH": text(overview["branch"], "dim"),
        "MILESTONE": _milestone(overview["milestone"] or "", room),
        "DONE": _progress(overview["milestone_progress"], room),
        "IDLE": text(words.age(overview["last_activity"], now), "dim"),
        "NEXT": text(step.get("command"), "cyan"),
        "NEEDS YOU": _need(overview),
    }


def _name(overview: Json, name: str) -> Styled:
    if overview["error"]:
        return text("x ", "bold red") + text(name, "bold") + words.root_name(overview)
    if overview["attention"]:
        style = words.KINDS[overview["attention"][0]["kind"]].style
        return text("! ", style) + text(name, "bold") + words.root_name(overview)
    return layout.spaces(2) + text(name) + words.root_name(overview)


def _milestone(milestone: str, room: int) -> Styled:
    version, _, name = milestone.partition(" — ")
    if room < _ROOMY or not name:
        return text(version)
    return text(version) + text(f" {name}", "dim")


def _progress(progress: Json, room: int) -> Styled:
    done, total = progress["done"], progress["total"]
    if not total:
        return []
    if room < _ROOMY:
        return text(f"{done}/{total}")
    return layout.bar(done, total, _BAR, full="━", empty="─") + text(f" {done}/{total}")


def _need(overview: Json) -> Styled:
    if error := overview["error"]:
        message = error["message"].replace(overview["path"] + os.sep, "")
        return text("broken", "bold red") + text(f": {message}")
    if not overview["attention"]:
        return []
    first, *others = overview["attention"]
    return words.need(first, more=len(others))


def _widths(rows: list[Cells], headings: Cells, room: int) -> dict[str, int]:
    """The width of each column that stays in the row."""
    widths = {}
    for heading in _HEADINGS:
        if widest := max(layout.width(row[heading]) for row in rows):
            widths[heading] = max(widest, layout.width(headings[heading]))
    for heading in ("NEEDS YOU", "NEXT", "IDLE", "BRANCH", "MILESTONE"):
        least = [min(width, _NARROWEST.get(name, width)) for name, width in widths.items()]
        if layout.total(least) > room:
            widths.pop(heading, None)
    return _shrunk(widths, room)


def _shrunk(wanted: dict[str, int], room: int) -> dict[str, int]:
    """Take from the column that has most to spare, until the row fits."""
    widths = {heading: min(width, room) for heading, width in wanted.items()}
    flexible = [heading for heading in _NARROWEST if heading in widths]
    for _ in range(layout.total(list(widths.values())) - room):
        roomiest = max(flexible, key=lambda heading: widths[heading] / _NARROWEST[heading])
        widths[roomiest] -= 1
    return widths


def _in_columns(row: Cells, widths: dict[str, int]) -> Styled:
    cells = row | {"PROJECT": _keeping_the_end(row["PROJECT"], widths["PROJECT"])}
    return layout.beside([cells[heading] for heading in widths], list(widths.values()))


def _keeping_the_end(name: Styled, room: int) -> Styled:
    """Worktrees and workstreams differ at the end of their names, so the cut is in the middle."""
    if layout.width(name) <= room:
        return name
    end = layout.tail(name, (room - 2) // 2)
    return layout.cut(name, room - layout.width(end)) + end


def _below(row: Cells, widths: dict[str, int], room: int) -> Iterator[Styled]:
    for heading in ("NEEDS YOU", "NEXT"):
        if heading not in widths and layout.width(row[heading]):
            yield layout.cut(layout.spaces(_INDENT) + row[heading], room)
