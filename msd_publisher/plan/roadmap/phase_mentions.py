"""One place where a roadmap speaks of a phase, and the count of plans that it may give."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from msd_publisher.plan.roadmap.columns import Table
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.statuses import Condition

_IN_CELL = re.compile(
    r"(?<![\d./-])(?P<done>\d{1,6}) ?/ ?(?P<total>\d{1,6})(?![\d/])"  # `1/3`, but not a date
    r"|^\(?(?P<only_total>\d{1,6})(?: plans?\b|$)"
)
_IN_TITLE = re.compile(r"(?P<done>\d{1,6})/(?P<total>\d{1,6}) plans?\b|\((?P<only_total>\d{1,6}) plans?\b")

# Strongest first. A `row` is in a table with a Status column, and an `index` row in one without.
# An `item` is a bullet with a box or bold, and a `note` has neither.
Form = Literal["row", "item", "heading", "index", "note"]


class PlanCount(Struct, frozen=True):
    done: int | None
    total: int

    @property
    def is_all_done(self) -> bool:
        return self.done == self.total != 0


def count_in_cell(text: str) -> PlanCount | None:
    """From `1/3` or `3 plans`, in a table's cell or a `Plans:` line."""
    return _count(_IN_CELL.search(text))


def count_in_title(text: str) -> PlanCount | None:
    """From `2/2 plans` or `(3 plans)`, after a name."""
    if "plan" not in text:
        return None
    return _count(_IN_TITLE.search(text))


def _count(found: re.Match[str] | None) -> PlanCount | None:
    if not found:
        return None
    if found["only_total"]:
        return PlanCount(done=None, total=int(found["only_total"]))
    return PlanCount(done=int(found["done"]), total=int(found["total"]))


class PhaseMention(Struct, frozen=True):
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
