"""The phases that a phrase names, such as `Phases 1-3 (the parser) and Phase 5`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from msd_publisher.plan.folders.folder_names import FolderNames
from msd_publisher.plan.model import Finding, Phase
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import PHASE_WORD, IdStyle, leading_id, leading_range, phase_key, phase_order

_WIDEST_RANGE = 200

_ASIDE = patterns.lazy(r"\([^()]*\)")
_PHASE_WORD = patterns.lazy(rf"(?<![a-z]){PHASE_WORD}[sn]?[ -]?#?", re.I)
_LIST_GOES_ON = patterns.lazy(r"(?: *(?:[,;+&/→、]|\b(?:and|und)\b))+ *", re.I)
_BARE_ID = patterns.lazy(r"\d[\w.-]* *(?:$|[,;+&/→–—:]|and\b|to\b)")  # but not `3 services`
_PREFIXED = patterns.lazy(r"\d+-\d")


class WideRanges:
    """Where each phase names all before it, spelling out every range would cost the square of the plan's size."""

    def __init__(self) -> None:
        self._first_refused = ""

    def allows(self, written: str, members: int) -> bool:
        if members > _WIDEST_RANGE:
            self._first_refused = self._first_refused or written
        return members <= _WIDEST_RANGE

    def findings(self, file: str) -> list[Finding]:
        if not self._first_refused:
            return []
        finding = Finding(
            code="range-too-wide",
            file=file,
            line=None,
            message=f"the range {self._first_refused} has more than {_WIDEST_RANGE} members",
            assumed="Such a range names only its first and its last.",
            fix="Name those that matter.",
        )
        return [finding]


class PhaseNumbers:
    """A roadmap's numbers. One that it lacks, as that of an archived phase, stays as it is written."""

    def __init__(self, phases: Sequence[Phase], id_style: IdStyle) -> None:
        self._by_key = {phase_key(phase.number): phase.number for phase in phases}
        self._in_order = sorted(self._by_key.values(), key=phase_order)
        self._id_style = id_style
        self._folder_names = FolderNames(phases, id_style)
        self.wide_ranges = WideRanges()

    def of_folder(self, path: str) -> str | None:
        """None for a name that starts with no id."""
        name = self._folder_names.read(path)
        return self._spelled(name.number) if name else None

    def named_in(self, text: str) -> tuple[str, ...]:
        text = " ".join(without_asides(text).split())
        before, *lists = _PHASE_WORD.split(text)
        if self._starts_with_bare_id(before):
            lists.insert(0, before)
        numbers = (number for listed in lists for number in self._leading_list(listed))
        return tuple(dict.fromkeys(map(self._spelled, numbers)))

    def _spelled(self, number: str) -> str:
        return self._by_key.get(phase_key(number), number)

    def _starts_with_bare_id(self, text: str) -> bool:
        number = leading_id(text, self._id_style)
        return number is not None and (phase_key(number) in self._by_key or _BARE_ID.match(text) is not None)

    def _leading_list(self, text: str) -> Iterator[str]:
        while number := leading_id(text, self._id_style):
            span = None if _PREFIXED.match(number) else leading_range(text)
            if span and phase_order(span.first) < phase_order(span.last):
                yield from self._between(span.first, span.last)
                end = text.index(span.last, len(number)) + len(span.last)
            else:
                yield number
                end = len(number)
            more = _LIST_GOES_ON.match(text, end)
            if more is None or not self._starts_with_bare_id(text[more.end() :]):
                return
            text = text[more.end() :]

    def _between(self, first: str, last: str) -> list[str]:
        start = bisect_right(self._in_order, phase_order(first), key=phase_order)
        end = bisect_left(self._in_order, phase_order(last), key=phase_order)
        if not self.wide_ranges.allows(f"{first}-{last}", end - start + 2):
            return [first, last]
        return [first, *self._in_order[start:end], last]


def without_asides(text: str) -> str:
    """Two deep, and one that the text's end has cut short."""
    return _ASIDE.sub(" ", _ASIDE.sub(" ", text)).partition("(")[0]
