"""How many of a phase's plans are done, as the roadmap counts them."""

import re
from typing import NamedTuple

from msd_publisher.plan.memo import remembered
from msd_publisher.plan.patterns import pattern

_IN_CELL = pattern(
    r"(?<![\d./-])(?P<done>\d{1,6}) ?/ ?(?P<total>\d{1,6})(?![\d/])"  # `1/3`, but not a date
    r"|^\(?(?P<only_total>\d{1,6})(?: plans?\b|$)"
)
_IN_TITLE = pattern(r"(?P<done>\d{1,6})/(?P<total>\d{1,6}) plans?\b|\((?P<only_total>\d{1,6}) plans?\b")


class PlanCount(NamedTuple):
    done: int | None
    total: int

    @property
    def is_all_done(self) -> bool:
        return self.done == self.total != 0


@remembered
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
