"""A milestone's name, in the text that follows its version."""

import re

from msd_publisher.plan.names import name_in
from msd_publisher.plan.patterns import pattern

# What follows the version in a heading about a milestone, where a name could stand.
SECTION_WORDS = (
    "milestone", "roadmap", "phase", "phases", "detail", "details", "overview", "progress", "requirement",
    "requirements", "coverage", "summary", "goal", "goals", "scope", "backlog", "status", "archive",
    "traceability", "dependencies", "execution", "order", "notes", "ideas", "candidates",
)  # fmt: skip
_ONLY_SECTION_WORDS = pattern(rf"(?:(?:{'|'.join(SECTION_WORDS)})\W*)+$", re.I)
_LONGEST_SECTION_TITLE = 80
_ENCLOSURES = ('""', "“”", "()")
_NAME_END = pattern(
    r"(?:\(|[-–—:,] )(?:(?:ph|f)ase[sn]?:? \w*\d|\d+ (?:ph|f)ases?\b|in planning|shipped\b)"  # (Phases 5-8)
    r"|\[(?:archive|roadmap)",
    re.I,
)


def milestone_name(text: str) -> str | None:
    name = _words_in(text)
    if not name or _ONLY_SECTION_WORDS.match(name, 0, _LONGEST_SECTION_TITLE):
        return None
    return name


def is_section_title(text: str) -> bool:
    """`v2 Requirements` has words after its version, but no name."""
    return _words_in(text) is not None and milestone_name(text) is None


def _words_in(text: str) -> str | None:
    if end := _NAME_END.search(text):
        text = text[: end.start()]
    words = name_in(text)
    if words and words[0] + words[-1] in _ENCLOSURES:
        return words[1:-1]
    return words
