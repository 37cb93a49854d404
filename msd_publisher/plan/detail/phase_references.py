"""The phases that a phrase names, such as `Phases 1-3 (the parser) and Phase 5`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from msd_publisher.plan.folders.folder_names import read_folder_name
from msd_publisher.plan.model import Finding, Phase
from msd_publisher.plan.text.ids import PHASE_WORD, leading_id, leading_range, phase_key, phase_order

# Where each phase names all before it, spelling out every range would make the answer grow with the square of the plan.
WIDEST_RANGE = 200

_ASIDE = re.compile(r"\([^()]*\)")
_PHASE_WORD = re.compile(rf"(?<![a-z]){PHASE_WORD}[sn]?[ -]?#?", re.I)
_LIST_GOES_ON = re.compile(r"(?: *(?:[,;+&/→、]|\b(?:and|und)\b))+ *", re.I)
_BARE_ID = re.compile(r"\d[\w.-]* *(?:$|[,;+&/→–—:]|and\b|to\b)")  # but not `3 services`
_PREFIXED = re.compile(r"\d+-\d")


class PhaseNumbers:
    """A roadmap's numbers. One that it lacks, as that of an archived phase, stays as it is written."""

    def __init__(self, phases: Sequence[Phase]) -> None:
        self._by_key = {phase_key(phase.number): phase.number for phase in phases}
        self._in_order = sorted(self._by_key.values(), key=phase_order)
        self._prefixed = any(map(_PREFIXED.match, self._in_order))
        self._too_wide = ""  # the first range that `named_in` has not spelled out

    def of_folder(self, path: str) -> str | None:
        """None for a name that starts with no id."""
        name = read_folder_name(path, prefixed_ids=self._prefixed)
        return self._spelled(name.number) if name else None

    def named_in(self, text: str) -> tuple[str, ...]:
        text = " ".join(without_asides(text).split())
        before, *lists = _PHASE_WORD.split(text)
        if self._starts_with_bare_id(before):
            lists.insert(0, before)
        numbers = (number for listed in lists for number in self._leading_list(listed))
        return tuple(dict.fromkeys(map(self._spelled, numbers)))

    def findings(self, file: str) -> list[Finding]:
        """About the phrases of this file that were read so far."""
        if not self._too_wide:
            return []
        finding = Finding(
            code="range-too-wide",
            file=file,
            line=None,
            message=f"the range {self._too_wide} has more than {WIDEST_RANGE} phases between its ends",
            assumed="Such a range names only its first and its last phase.",
            fix="Name the phases that matter.",
        )
        return [finding]

    def _spelled(self, number: str) -> str:
        return self._by_key.get(phase_key(number), number)

    def _starts_with_bare_id(self, text: str) -> bool:
        number = leading_id(text, self._prefixed)
        return number is not None and (phase_key(number) in self._by_key or _BARE_ID.match(text) is not None)

    def _leading_list(self, text: str) -> Iterator[str]:
        while number := leading_id(text, self._prefixed):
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
        if end - start > WIDEST_RANGE:
            self._too_wide = self._too_wide or f"{first}-{last}"
            return [first, last]
        return [first, *self._in_order[start:end], last]


def without_asides(text: str) -> str:
    """Two deep, and one that the text's end has cut short."""
    return _ASIDE.sub(" ", _ASIDE.sub(" ", text)).partition("(")[0]
