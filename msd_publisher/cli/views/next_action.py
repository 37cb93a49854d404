"""`msd-state next`: the action that `state.json` recommends, and the alternatives."""

from collections.abc import Iterator

from msd_publisher.cli.views import layout
from msd_publisher.cli.views.layout import Styled, text
from msd_publisher.snapshot.digest import Json

_NARROWEST_LABEL = 16


def lines(recommended: Json, room: int) -> Iterator[Styled]:
    others = recommended["alternatives"]
    longest = max(len(action["command"]) for action in (recommended, *others))
    yield from layout.wrap(text(recommended["reason"]), room)
    yield []
    lead = text("▸  ", "green") + text(recommended["command"].ljust(longest), "bold")
    yield from _action(lead, text(recommended["label"]), room)
    for other in others:
        lead = layout.spaces(3) + text(other["command"].ljust(longest))
        yield from _action(lead, text(other["label"], "dim"), room)


def _action(command: Styled, label: Styled, room: int) -> list[Styled]:
    """A command is never broken: in a narrow terminal its label goes below it."""
    lead = command + layout.spaces(layout.GAP)
    if room - layout.width(lead) < _NARROWEST_LABEL:
        return [command, *layout.hang(layout.spaces(5), label, room)]
    return layout.hang(lead, label, room)
