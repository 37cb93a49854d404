"""`msd-state next`: the command to type, and the alternatives."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table

from msd_publisher.cli.views.words import GAP, text
from msd_publisher.overview.model import Recommendation

_NARROWEST_LABEL = 16
_LABEL_INDENT = 5


def view(recommended: Recommendation, width: int, now: float) -> RenderableType:
    """A command is not squeezed: in a narrow terminal its label goes below it."""
    actions = [(text("▸  ", "green") + text(recommended.command, "bold"), text(recommended.label))]
    actions += [(text(f"   {other.command}"), text(other.label, "dim")) for other in recommended.alternatives]
    has_room_for_labels = width - GAP - max(command.cell_len for command, _ in actions) >= _NARROWEST_LABEL
    table = Table.grid(Column(no_wrap=has_room_for_labels, overflow="fold"), padding=(0, GAP))
    for command, label in actions:
        if has_room_for_labels:
            table.add_row(command, label)
        else:
            table.add_row(Group(command, Padding.indent(label, _LABEL_INDENT)))
    return Group(text(recommended.reason), "", table)
