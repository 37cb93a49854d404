"""The list of phases, by milestone."""

from collections.abc import Iterator

from msd_publisher.cli.views import layout, words
from msd_publisher.cli.views.layout import Styled, text
from msd_publisher.plan.ids import version_key
from msd_publisher.snapshot.digest import Json

_NARROWEST_NAME = 16


def lines(overview: Json, room: int, *, unfold: bool) -> Iterator[Styled]:
    groups = _by_milestone(overview["phases"])
    names = {version_key(known["version"]): known["name"] for known in overview["milestones"]}
    current = version_key((overview["milestone"] or "").partition(" — ")[0])
    if groups:
        yield []
    for key, members in groups.items():
        title = " ".join(filter(None, (members[0]["milestone"], names.get(key)))) or "Other phases"
        is_current = key == current or (not key and len(groups) == 1)
        if not unfold and not is_current and all(map(_is_settled, members)):
            yield _folded(title, len(members), room)
            continue
        if len(groups) > 1:
            yield from layout.wrap(text(title, "bold"), room)
        yield from _table(members, room)


def _by_milestone(phases: list[Json]) -> dict[str, list[Json]]:
    groups: dict[str, list[Json]] = {}
    for phase in phases:
        groups.setdefault(version_key(phase["milestone"] or ""), []).append(phase)
    return groups


def _is_settled(phase: Json) -> bool:
    return not phase["at_hand"] and (phase["status"] == "complete" or phase["deferred"])


def _folded(title: str, phases: int, room: int) -> Styled:
    count = text(f" · {words.count(phases, 'phase')}", "dim")
    return layout.cut(text("✓ ", "green") + text(title, "dim"), room - layout.width(count)) + count


def _table(phases: list[Json], room: int) -> Iterator[Styled]:
    """A long name wraps. Where even that leaves it too little room, the plans go, and then the stage."""
    rows = [_cells(phase) for phase in phases]
    number_width, name_width, *details = layout.widest(rows)
    for dropped in reversed(range(len(details))):
        if layout.total([number_width, min(name_width, _NARROWEST_NAME), *details]) > room:
            details[dropped] = 0
    name_width = max(min(name_width, room - layout.total([number_width, *details]) - layout.GAP), 2)
    for number, name, *detail_cells in rows:
        first, *rest = layout.wrap(name, name_width)
        yield layout.beside([number, first, *detail_cells], [number_width, name_width, *details])
        for more in rest:
            yield layout.spaces(number_width + layout.GAP) + more


def _cells(phase: Json) -> list[Styled]:
    style = "bold" if phase["at_hand"] else ""
    name = text(phase["name"], style)
    if phase["deferred"]:
        name += text(" (deferred)", "dim")
    number = layout.spaces(2) + _mark(phase) + text(f" {phase['number']}", style)
    return [number, name, words.STAGES.get(phase["stage"], []), text(_plans(phase), "dim")]


def _mark(phase: Json) -> Styled:
    """The arrow is for the phase at hand alone, whatever else the roadmap has in progress."""
    if phase["at_hand"]:
        return text("▸", "bold cyan")
    if phase["deferred"]:
        return text("–", "dim")
    if phase["status"] == "complete" or phase["stage"] == "verified":
        return text("✓", "green")
    return text("○")


def _plans(phase: Json) -> str:
    done, total = phase["plans_done"], phase["plans_total"]
    if not total:
        return ""
    if done is None:
        return words.count(total, "plan")
    return f"{done}/{total} plans"
