"""Rows that stand for several phases, like `1-4. Earlier work`. Such a row is no phase, but speaks for those in it."""

from bisect import bisect_right
from typing import NamedTuple

from msd_publisher.plan.ids import IdRange, phase_order, version_key
from msd_publisher.plan.phases.mention import PhaseMention
from msd_publisher.plan.statuses import Condition

# Ranges overlap where ids start again in each milestone. Only this many are tried for one phase.
_MOST_OVERLAPS = 32


class RangeRow(NamedTuple):
    ids: IdRange
    condition: Condition
    milestone: str | None
    line: int


class RangeRows:
    def __init__(self, rows: list[RangeRow]) -> None:
        self._rows = sorted(rows, key=lambda row: phase_order(row.ids.first))
        self._starts = [phase_order(row.ids.first) for row in self._rows]

    def covering(self, mention: PhaseMention) -> RangeRow | None:
        if not self._rows:
            return None
        order = phase_order(mention.number)
        begun = bisect_right(self._starts, order)
        for row in reversed(self._rows[max(begun - _MOST_OVERLAPS, 0) : begun]):
            if order <= phase_order(row.ids.last) and _may_share_a_milestone(row, mention):
                return row
        return None


def _may_share_a_milestone(row: RangeRow, mention: PhaseMention) -> bool:
    if not (row.milestone and mention.milestone):
        return True
    return version_key(row.milestone) == version_key(mention.milestone)
