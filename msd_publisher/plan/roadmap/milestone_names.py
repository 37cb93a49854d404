"""A milestone's name, in the text that follows its version."""

import re

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.markup import from_first_word
from msd_publisher.plan.text.moments import MONTHS
from msd_publisher.plan.text.statuses import MARK_WORDS
from msd_publisher.plan.text.titles import name_in

# What follows the version in a heading about a milestone, where a name could stand.
SECTION_WORDS = (
    "milestone", "roadmap", "phase", "phases", "detail", "details", "overview", "progress", "requirement",
    "requirements", "coverage", "summary", "goal", "goals", "scope", "backlog", "status", "archive",
    "traceability", "dependencies", "execution", "order", "notes", "ideas", "candidates",
)  # fmt: skip
_ONLY_SECTION_WORDS = patterns.lazy(rf"(?:(?:{'|'.join(SECTION_WORDS)})\W*)+$", re.I)
_STATUS_WORDS = (*MARK_WORDS, "planning", "in planning", "started", "released", "upcoming", "wip")
_STATUS = "|".join(_STATUS_WORDS)
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.? "
_DATE = rf"\d{{4}}-\d\d(?:-\d\d)?|\d\d?[./]\d\d?[./]\d{{4}}|(?:\d\d? )?{_MONTH}(?:\d\d?,? )?\d{{4}}"
_PHASES = r"(?:ph|f)ase[sn]?:? \d[\d., –—-]*+|\d[\d.]*+ ?[-–—] ?\d[\d.]*+"
_NO_NAME = patterns.lazy(rf"[\W_]*+(?:(?:{_STATUS}|{_DATE}|{_PHASES})(?: on\b)?[\W_]*+){{0,4}}", re.I)
_ROADMAP_BEFORE_NAME = patterns.lazy(r"^ roadmap ?(?::|[-–—] )", re.I)
_LONGEST_TITLE = 80
_ENCLOSURES = ('""', "“”", "()")
_NAME_END = patterns.lazy(
    r"(?:\(|[-–—:,] )(?:(?:ph|f)ase[sn]?:? \w*\d|\d+ (?:ph|f)ases?\b|in planning|shipped\b)"  # (Phases 5-8)
    r"|\[(?:archive|roadmap)",
    re.I,
)


def milestone_name(text: str) -> str | None:
    name = words_after_version(_ROADMAP_BEFORE_NAME.sub(" ", text))
    if not name or _is_status_or_date(name[:_LONGEST_TITLE]) or is_section_title(name):
        return None
    return name


def _is_status_or_date(words: str) -> bool:
    """As `Shipped 2026-01-05` and `Phases 5-8` are. Most names show at their first word that they are not."""
    start = from_first_word(words).lower()
    if start[:1].isalpha() and not start.startswith((*_STATUS_WORDS, *MONTHS, "phase", "fase")):
        return False
    return _NO_NAME.fullmatch(words) is not None


def is_section_title(words: str) -> bool:
    """`v2 Requirements` has words after its version, but no name."""
    return _ONLY_SECTION_WORDS.match(words, 0, _LONGEST_TITLE) is not None


def words_after_version(text: str) -> str | None:
    if end := _NAME_END.search(text):
        text = text[: end.start()]
    words = name_in(text)
    if words and words[0] + words[-1] in _ENCLOSURES:
        return words[1:-1]
    if words and words.count("`") == 1:  # It was opened before the version.
        return words.removesuffix("`")
    return words
