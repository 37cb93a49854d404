"""Which milestone each part of a roadmap belongs to."""

from bisect import bisect_right

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan.roadmap.milestone_mentions import (
    MilestoneMention,
    may_name_a_milestone,
    mentions_in_tables,
    read_mention,
)
from msd_publisher.plan.text.ids import whole_number
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.sections import Table

_STRUCTURE = ("heading", "summary", "open", "close")
_DETAILS = 0  # the level of a <details>, which no heading inside it ends


class _Range(Struct, frozen=True, order=True):
    """From `v1.0 — Phases 1-4`."""

    first: int
    last: int
    version: str


class _Section(Struct, frozen=True):
    level: int
    version: str | None


class Outline(Struct, frozen=True):
    mentions: list[MilestoneMention]
    starts: list[int]  # From each of these lines on, the text belongs to…
    versions: list[str | None]  # …this milestone.
    ranges: list[_Range]  # sorted

    def version_at(self, line: int) -> str | None:
        return self.versions[bisect_right(self.starts, line) - 1]

    def version_of(self, phase_id: str) -> str | None:
        """The milestone whose range of phases holds this id."""
        if not self.ranges or not phase_id[0].isdigit():
            return None
        number = whole_number(phase_id)
        begun = bisect_right(self.ranges, number, key=lambda each: each.first)
        if begun and number <= self.ranges[begun - 1].last:
            return self.ranges[begun - 1].version
        return None


def read_outline(lines: list[Line], tables: list[Table]) -> Outline:
    mentions = []
    sections = _Sections()
    for line in lines:
        mention = None
        if may_name_a_milestone(line):
            mention = read_mention(line, heading=sections.heading, folded=sections.folds > 0)
        if mention:
            mentions.append(mention)
        if line.kind in _STRUCTURE:
            sections.follow(line, mention)
    mentions += mentions_in_tables(tables, elsewhere=mentions)
    return Outline(mentions=mentions, starts=sections.starts, versions=sections.versions, ranges=_ranges(mentions))


class _Sections:
    """Follows the headings and <details> that are open. Each belongs to its own milestone, else to its parent's."""

    def __init__(self) -> None:
        self.heading = ""  # the latest
        self.folds = 0  # how many <details> are open
        self.starts = [0]
        self.versions: list[str | None] = [None]
        self._open: list[_Section] = []

    def follow(self, line: Line, mention: MilestoneMention | None) -> None:
        if line.kind == "heading":
            self._open_heading(line)
        elif line.kind == "open":
            self._open_details()
        elif line.kind == "close":
            self._close_details()
        is_title = line.level == 1  # It names the current milestone, yet earlier ones stand under it.
        if mention and self._open and not is_title:
            self._open[-1] = replace(self._open[-1], version=mention.version)
        version = self._version()
        if version != self.versions[-1]:
            self.starts.append(line.number)
            self.versions.append(version)

    def _version(self) -> str | None:
        return self._open[-1].version if self._open else None

    def _open_heading(self, line: Line) -> None:
        self.heading = line.text
        while self._open and self._open[-1].level >= line.level:
            self._open.pop()
        self._open.append(_Section(line.level, self._version()))

    def _open_details(self) -> None:
        self.folds += 1
        self._open.append(_Section(_DETAILS, self._version()))

    def _close_details(self) -> None:
        if not self.folds:
            return
        self.folds -= 1
        while self._open[-1].level != _DETAILS:
            self._open.pop()
        self._open.pop()


def _ranges(mentions: list[MilestoneMention]) -> list[_Range]:
    ranges = set()
    for mention in mentions:
        if phases := mention.phases:
            ranges.add(_Range(first=phases.start, last=phases.stop - 1, version=mention.version))
    return sorted(ranges)
