"""Each line where a roadmap speaks of a milestone: its version, its name, and whether it is active or closed."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan.roadmap.milestone_names import is_section_title, milestone_name, words_after_version
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import (
    BRACKET_CODE,
    VERSION,
    after_phase_word,
    bracket_version,
    version_key,
    whole_number,
)
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import BOLD, from_first_word, plain, split_field
from msd_publisher.plan.text.sections import Table
from msd_publisher.plan.text.statuses import STATUS_SYMBOLS, WrittenStatus, read_status
from msd_publisher.plan.text.titles import MAY_BE_TITLE, read_title

MilestoneState = Literal["active", "closed", "open"]

MILESTONE_KEYS = ("milestone", "current_milestone", "active_milestone")
# The word before "Milestone".
ADJECTIVES: dict[str, MilestoneState] = {
    "current": "active",
    "active": "active",
    "previous": "closed",
    "completed": "closed",
    "shipped": "closed",
    "archived": "closed",
}
_STATES: dict[WrittenStatus | None, MilestoneState] = {"complete": "closed", "in_progress": "active"}
LATER_WORDS = ("future", "planned", "deferred", "upcoming", "later", "beyond", "next milestone", "out of scope")

_VERSION_OR_WORD = patterns.lazy(rf"v\d|V\d|ilestone|ILESTONE|{BRACKET_CODE.pattern}")
_STARTS_WITH_VERSION_OR_WORD = patterns.lazy(r"[\W_]*+(?:\w+>\W*+)?(?:(?:\w++-){0,3}v\d|(?:\w++\W++)?milestone)", re.I)
_PHASE_RANGE = patterns.lazy(
    r"\b(?:ph|f)ase[sn]?:? (?P<first>\d[\d.]{0,12})(?: ?[-–—] ?(?P<last>\d[\d.]{0,12}))?", re.I
)

_ACTIVE_SYMBOLS = STATUS_SYMBOLS["in_progress"] + "🏗"
_ACTIVE = patterns.lazy(r"[🚧🔄]|(?<!NOT )\b(?:STARTED|ACTIVE|WIP)\b|(?i:\bin[ -]progress\b|\((?:active|current)\b)")
_CLOSED = patterns.lazy(
    r"[✅🗄✓✔]|(?<!NOT )(?<!PARTIALLY )\b(?:CLOSED|ARCHIVED|ABANDONED|SHIPPED|FAILED|COMPLETED?|DONE)\b"
    r"|(?i:(?:[(\[]|[-–—] )(?:shipped|completed?|archived|closed|done)(?= *(?:$|[^\w ]|\d))|\bshipped:? \d)"
)
_COUNT = patterns.lazy(
    r"(?<![\w./-])(?P<done>\d{1,6})(?: ?/ ?| of )(?P<total>\d{1,6})(?![\w/])(?P<of_work> (?:plan|phase))?"
)
_TICK = patterns.lazy(r"[✅✓✔]|(?i:\b(?:completed?|done)\b)")
_PLANNED = patterns.lazy(r"📋|[(\[](?:planned|future|deferred|upcoming|proposed)\b", re.I)
_LATER = patterns.lazy(rf"(?:{'|'.join(LATER_WORDS)})\b", re.I)
_LABEL = patterns.lazy(
    r"(?:(?P<adjective>\w+) )?milestone\b[ :–—-]*(?:(?P<number>\d{1,4}(?:\.\d+)*|M\d{1,4})\b[ :.–—-]*)?", re.I
)
_LONGEST_NAME = 80
_DESCRIPTION = patterns.lazy(r" (?:--?|[–—]) ")
_ROADMAP_LABEL = patterns.lazy(r"roadmap[ :–—-]*(?:for )?", re.I)
_SEPARATOR = patterns.lazy(r"$| ?[:(–—]| -|\. ")
_TO_ANOTHER_VERSION = patterns.lazy(r" ?(?:[-–—→]|to|through) ?v\d")
_HISTORY = patterns.lazy(r"(?:completed?|shipped|archived|previous|past|prior) (?:milestones|releases)", re.I)

Row = dict[str, str]  # each cell's text, by its column's word in lower case


class MilestoneMention(Struct, frozen=True):
    version: str
    name: str | None
    line: Line
    state: MilestoneState
    planned: bool  # It is only foreseen.
    minor: bool  # It is inside <details>, or an aside.
    phases: range | None  # from `Phases 1-4`
    closed_by_link: bool = False  # Only its link to a roadmap under `milestones/` says that it has shipped.

    @property
    def key(self) -> str:
        return version_key(self.version)


class _VersionAndRest(Struct, frozen=True):
    version: str
    rest: str


def may_name_a_milestone(line: Line) -> bool:
    """A quick test, which spares most lines the rest. Only a heading or a <summary> may have its version anywhere."""
    if line.kind in ("bullet", "field"):
        return _STARTS_WITH_VERSION_OR_WORD.match(line.text) is not None
    return _VERSION_OR_WORD.search(line.text) is not None


def read_mention(line: Line, *, heading: str, folded: bool) -> MilestoneMention | None:
    """`heading` is the one above the line, and `folded` says that it is inside <details>."""
    if line.kind == "field" and not _is_milestone_field(line):
        return None
    text = plain(line.text)
    if _is_phase_title(line, text):
        return None
    found = _find_version(line, from_first_word(text)) or _find_bracket_code(line, text)
    if found and line.kind == "bullet":
        found = _as_list_item(line, text, found)
    if not found:
        return None
    name = milestone_name(found.rest)
    after_version = words_after_version(found.rest) or ""
    planned = _is_planned(text, after_version)
    is_aside = line.level != 1 and is_section_title(after_version)
    is_a_figure = is_aside and line.kind == "bullet"  # `**v1.3 Requirements:** all mapped ✅`
    state = "open" if is_a_figure else _state(line, _without_ticks_of_a_count(text))
    if state == "open" and not name:
        state = _STATES.get(read_status(after_version), "open")  # `v1.0 Shipped`
    may_be_past = state == "open" and not planned and line.kind == "bullet"
    closed_by_link = may_be_past and not heads_history(heading) and "](milestones/" in line.text
    if closed_by_link or (may_be_past and heads_history(heading)):
        state = "closed"
    return MilestoneMention(
        version=found.version,
        name=name,
        line=line,
        state=state,
        planned=planned,
        minor=folded or is_aside,
        phases=_phase_range(line.text),
        closed_by_link=closed_by_link,
    )


def _phase_range(text: str) -> range | None:
    found = _PHASE_RANGE.search(text)
    if not found:
        return None
    return range(whole_number(found["first"]), whole_number(found["last"] or found["first"]) + 1)


def _is_milestone_field(line: Line) -> bool:
    key, _ = split_field(line.text)
    return key in MILESTONE_KEYS


def _is_phase_title(line: Line, text: str) -> bool:
    """`v6.0 Phase 3: Name` starts with a version, but is about its phase."""
    return MAY_BE_TITLE.match(line.text) is not None and read_title(text, id_style="prefixed") is not None


def _find_bracket_code(line: Line, text: str) -> _VersionAndRest | None:
    code = BRACKET_CODE.search(text)
    if not code or line.kind not in ("heading", "summary") or from_first_word(text[: code.start()]):
        return None
    return _VersionAndRest(bracket_version(code), text[code.end() :])


def _find_version(line: Line, words: str) -> _VersionAndRest | None:
    label = _LABEL.match(words)
    before_version = label or (line.kind == "heading" and _ROADMAP_LABEL.match(words))
    version = VERSION.match(words, before_version.end() if before_version else 0)
    if not version and _may_have_version_anywhere(line, words):
        version = VERSION.search(words)
    if version:
        if _TO_ANOTHER_VERSION.match(words, version.end()):  # `v1.0 - v1.4`
            return None
        return _VersionAndRest(version[0], words[version.end() :])
    if label and label["number"] and not _is_sentence(line, words, label):
        return _VersionAndRest(label["number"], words[label.end() :])
    return None


def _is_sentence(line: Line, words: str, label: re.Match[str]) -> bool:
    """As in the bullet `Milestone 10 met its goal`."""
    return line.kind == "bullet" and not _SEPARATOR.match(words, label.end("number"))


def _may_have_version_anywhere(line: Line, words: str) -> bool:
    """The roadmap's title may, and so may a heading that says Milestone."""
    if line.kind != "heading" or after_phase_word(words) is not None:
        return False
    return line.level == 1 or "milestone" in words.lower().replace("milestones", "")


def _as_list_item(bullet: Line, text: str, found: _VersionAndRest) -> _VersionAndRest | None:
    """Bold shows where the name ends. None for prose that happens to start with a version."""
    bold = BOLD.search(bullet.text)
    if bold and found.version in bold["text"]:
        _, _, after_version = plain(bold["text"]).partition(found.version)
        if from_first_word(after_version):
            return replace(found, rest=after_version)
        return replace(found, rest=_without_description(plain(bullet.text[bold.end() :])))
    starts_with_symbol = not text[0].isalnum()
    if bullet.box is not None or starts_with_symbol or _PHASE_RANGE.search(text):
        return found
    return None


def _without_description(text: str) -> str:
    """In `**v1.1** Name - what it brings`, no bold shows where the name ends."""
    name, *_ = _DESCRIPTION.split(text.lstrip(" :-–—"))
    return f" {name}" if len(name) <= _LONGEST_NAME else ""


def _without_ticks_of_a_count(text: str) -> str:
    """In `2 of 9 met ✅` the tick is the count's. After `4/4 plans` it may well be the milestone's."""
    for count in _COUNT.finditer(text):
        if count["done"] != count["total"] or not count["of_work"]:
            return text[: count.end()] + _TICK.sub("", text[count.end() :])
    return text


def _state(line: Line, text: str) -> MilestoneState:
    labelled = _labelled_state(text)
    if text[0] == "✅" or labelled == "closed":
        return "closed"
    if text[0] in _ACTIVE_SYMBOLS or _ACTIVE.search(text):
        return "active"
    if _CLOSED.search(text):
        return "closed"
    if labelled == "open" and line.is_ticked:
        return "closed"
    return labelled


def _labelled_state(text: str) -> MilestoneState:
    label = _LABEL.match(from_first_word(text))
    if label and label["adjective"]:
        return ADJECTIVES.get(label["adjective"].lower(), "open")
    return "open"


def _is_planned(text: str, after_version: str) -> bool:
    return bool(_PLANNED.search(text) or _LATER.match(from_first_word(text)) or _LATER.match(after_version))


def heads_history(heading: str) -> bool:
    return _HISTORY.search(heading) is not None


def mentions_in_tables(tables: list[Table], elsewhere: list[MilestoneMention]) -> Iterator[MilestoneMention]:
    """From a table of milestones, or a Milestone column. Only for the milestones that no other line gives a name."""
    named = {mention.key for mention in elsewhere if mention.name}
    for table in tables:
        if "milestone" not in table.labels and table.labels[:2] != ["version", "name"]:
            continue
        for line in table.rows:
            row = dict(table.cells_of(line))
            found = _version_of_row(row)
            if found is None or version_key(found.version) in named:
                continue
            if mention := _row_mention(line, row, found, is_alone=not elsewhere):
                yield mention


def _version_of_row(row: Row) -> _VersionAndRest | None:
    words = from_first_word(f"{row.get('version', '')} {row.get('milestone', '')}")
    version = VERSION.match(words)
    return _VersionAndRest(version[0], words[version.end() :]) if version else None


def _row_mention(line: Line, row: Row, found: _VersionAndRest, *, is_alone: bool) -> MilestoneMention | None:
    is_about_a_milestone = next(iter(row)) in ("milestone", "version") and "phase" not in row
    name_cell = row.get("name", "") if is_about_a_milestone else ""
    name = milestone_name(f" {name_cell}") or milestone_name(found.rest)
    if not name:
        return None
    status = read_status(row.get("status", ""))
    if is_about_a_milestone:
        state = _STATES.get(status, "open")
    else:  # The status is a phase's. Where nothing else tells, the first open phase shows the current milestone.
        state = "active" if is_alone and "phase" in row and status not in ("complete", "deferred") else "open"
    text = _as_a_bullet(row) if is_about_a_milestone else ""
    return MilestoneMention(
        version=found.version,
        name=name,
        line=replace(line, text=text),
        phases=_phase_range(text),
        state=state,
        planned=status in ("planned", "deferred"),
        minor=not is_about_a_milestone,
    )


def _as_a_bullet(row: Row) -> str:
    """So that its range of phases and its date are found as in any other line."""
    return "; ".join(f"{column} {cell}" for column, cell in row.items())
