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
    def __init__(self, spans: list[RangeRow]) -> None:
        self._spans = sorted(spans, key=lambda span: phase_order(span.ids.first))
        self._starts = [phase_order(span.ids.first) for span in self._spans]

    def covering(self, mention: PhaseMention) -> RangeRow | None:
        if not self._spans:
            return None
        order = phase_order(mention.number)
        begun = bisect_right(self._starts, order)
        for span in reversed(self._spans[max(begun - _MOST_OVERLAPS, 0) : begun]):
            if order <= phase_order(span.ids.last) and _may_share_a_milestone(span, mention):
                return span
        return None


def _may_share_a_milestone(span: RangeRow, mention: PhaseMention) -> bool:
    if not (span.milestone and mention.milestone):
        return True
    return version_key(span.milestone) == version_key(mention.milestone)
