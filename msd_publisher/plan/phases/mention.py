"""One place where a roadmap speaks of a phase."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msd_publisher.plan.lines import Line
from msd_publisher.plan.phases.columns import Table
from msd_publisher.plan.phases.counts import PlanCount
from msd_publisher.plan.statuses import Condition

# Strongest first. A `row` is in a table with a Status column, and an `index` row in one without.
# An `item` is a bullet with a box or bold, and a `note` has neither.
Form = Literal["row", "item", "heading", "index", "note"]


class PhaseMention(NamedTuple):
    form: Form
    number: str
    name: str | None
    line: int
    condition: Condition | None = None
    condition_line: int | None = None  # where another line than its own gives the condition
    unknown_word: str | None = None  # a status cell that says something, but nothing that we know
    plans: PlanCount | None = None
    milestone: str | None = None
    box: str | None = None
    table: Table | None = None
    section: Sequence[Line] = ()  # the lines under a heading, until `with_section` has read them

    @property
    def is_progress_row(self) -> bool:
        return self.table is not None and self.table.tracks_progress
