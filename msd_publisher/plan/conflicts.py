"""Merge conflicts in a document. Of each one, our side is read."""

from collections.abc import Iterator
from typing import NamedTuple

from msd_publisher.plan.hidden import FENCES

START = "<<<<<<<"
_MIDDLES = ("=======", "|||||||")
_END = ">>>>>>>"


class _Conflict(NamedTuple):
    start: int  # the indexes of its marker lines
    middle: int
    end: int | None


def keep_our_side(lines: list[str]) -> int | None:
    """Blank out the markers and their side. Returns the number of the line where the first conflict starts."""
    conflicts = list(_conflicts(lines))
    for conflict in conflicts:
        if conflict.end is not None:
            for index in (conflict.start, *range(conflict.middle, conflict.end + 1)):
                lines[index] = ""
    if not conflicts:
        return None
    return conflicts[0].start + 1


def _conflicts(lines: list[str]) -> Iterator[_Conflict]:
    start = middle = None
    fenced = False  # A conflict that starts in a code fence is an example of one.
    for index, line in enumerate(lines):
        if start is None:
            fenced ^= line.lstrip().startswith(FENCES)
            if line.startswith(START) and not fenced:
                start = index
        elif middle is None:
            if line.startswith(_MIDDLES):
                middle = index
        elif line.startswith(_END):
            yield _Conflict(start, middle, end=index)
            start = middle = None
    if start is not None and middle is not None:
        yield _Conflict(start, middle, end=None)
