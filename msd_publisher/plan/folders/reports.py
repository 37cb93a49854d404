"""What a plan, a summary, a verification, a UAT or an audit says of itself.

Its status is that of its front matter, else its first `Status:` line.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from msd_publisher.plan.folders.uat import Uat, open_rows, read_uat
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.front_matter import Value, read_front_matter
from msd_publisher.plan.text.lines import scan
from msd_publisher.plan.text.markup import WORD, is_placeholder, plain, split_field, starts_with_any, words_of
from msd_publisher.plan.text.moments import Moment, read_moment
from msd_publisher.plan.text.sections import under
from msd_publisher.plan.text.statuses import read_status
from msd_publisher.plan.text.visible import WIDTH, Numbered, split_lines, visible_lines

_MOST_CHARACTERS = 64 * 1024  # in which a line like `Status:` is sought
_BEFORE_VALUE = r"(?:[\s*_~-]|</\w+>)*+[:：]"
_WAVE = patterns.lazy(r"\d{1,6}(?!\d)")  # GSD runs `2a` in wave 2.
_CHECKPOINT_TASK = patterns.lazy(r""" *(?:<tasks> *)?<task\b[^<>]*\btype=["']?checkpoint\b""")
_YES = ("true", "yes")
_NO = ("false", "no", "null")
_TIME_KEYS = ("verified", "completed", "updated", "audited")
_NUMBERED = patterns.lazy(r"(?:test |gap )?\d+[.:)] *(?P<title>.+)", re.I)
_TITLE_KEYS = ("truth", "test", "id", "description", "issue")


class Report:
    def __init__(self, text: str) -> None:
        self.text = text
        self.front = read_front_matter(text)

    @cached_property
    def status(self) -> str:
        """In lower case, with one space between its words: `gaps found`. Empty where none can be read."""
        _, written = self._written_status
        if not WORD.search(written) and read_status(written) == "complete":  # A tick alone.
            return "complete"
        return words_of(written)

    @property
    def line(self) -> int | None:
        """Of the status, whether or not it can be read."""
        line, _ = self._written_status
        return line

    def says(self, *phrases: str) -> bool:
        return starts_with_any(self.status, phrases)

    def has_unreadable_status(self) -> bool:
        return self.line is not None and not self.status

    def written(self) -> Moment | None:
        return next((read_moment(self.front.text(key)) for key in _TIME_KEYS if key in self.front), None)

    def closes_gaps(self) -> bool:
        """A plan that was made for a report's gaps."""
        return starts_with_any(self.front.text("gap_closure"), _YES)

    def stops_for_a_person(self) -> bool:
        """A plan that has a checkpoint task, or whose `autonomous` is not true."""
        autonomous = self.front.text("autonomous")
        return (bool(autonomous) and not starts_with_any(autonomous, _YES)) or self._has_checkpoint_task

    def wave(self) -> int | None:
        digits = _WAVE.match(self.front.text("wave"))
        return int(digits[0]) if digits else None

    def field(self, key: str) -> Numbered | None:
        """The first line of the body like `Key: value` or `**Key:** value`, and its value."""
        start = self.text[:_MOST_CHARACTERS]
        if not re.search(key + _BEFORE_VALUE, start.lower()):  # Most have none, and need not be split into lines.
            return None
        lines, _ = split_lines(start)
        for number, text in visible_lines(lines, self.front.end):
            if key in text.lower() and (value := _value_in(text, key)) is not None:
                return number, value
        return None

    @cached_property
    def uat(self) -> Uat:
        return read_uat(self.text)

    def status_as_gsd_reads_it(self) -> str:
        """That of the front matter alone, letter for letter, and only under a key in lower case."""
        return self.front.text("status") if self.front.is_spelled("status") else ""

    def is_second_look(self) -> bool:
        """A verification that followed the plans for its gaps."""
        return "re_verification" in self.front and not starts_with_any(self.front.text("re_verification"), _NO)

    def has_tested(self, summary: str) -> bool:
        """A UAT lists the summaries that its tests come from."""
        name = summary.rpartition("/")[2]
        return any(name in source for source in self.front.items("source"))

    def listed_under(self, heading: str) -> list[str]:
        """The entries of a section of the body: its numbered headings, else its bullets in bold, else its open rows."""
        lines = under(scan(self.text[:_MOST_CHARACTERS]).lines, lambda line: starts_with_any(line.text, (heading,)))
        headings = (_NUMBERED.match(plain(line.text)) for line in lines if line.kind == "heading")
        bullets = (line for line in lines if line.kind == "bullet" and line.level == 0 and line.text.startswith("**"))
        titles = [found["title"] for found in headings if found] or [plain(line.text) for line in bullets]
        return titles or open_rows(lines)

    def titles(self, key: str) -> list[str]:
        """What each entry of a list in the front matter is about, as of `gaps`."""
        return [title for title in _titles(self.front.value(key)) if not is_placeholder(title)]

    @cached_property
    def _has_checkpoint_task(self) -> bool:
        if "checkpoint" not in self.text:
            return False
        lines, _ = split_lines(self.text)
        return any(_CHECKPOINT_TASK.match(text, 0, WIDTH) for _, text in visible_lines(lines, self.front.end))

    @cached_property
    def _written_status(self) -> tuple[int | None, str]:
        line = self.front.line("status")
        if self.front.is_unreadable("status"):
            return line, ""
        if status := self.front.text("status"):
            return line, status
        return self.field("status") or (line, "")


def _value_in(text: str, key: str) -> str | None:
    for line in scan(text).lines:
        label, value = split_field(line.text)
        if label == key and line.kind in ("field", "bullet", "heading"):
            return value
    return None


def _titles(value: Value | None) -> Iterator[str]:
    """An audit keeps its gaps in several lists, under one key."""
    if isinstance(value, dict):
        for group in value.values():
            yield from _titles(group)
    elif isinstance(value, list):
        yield from map(_title, value)


def _title(entry: Value) -> str:
    if not isinstance(entry, dict):
        return entry if isinstance(entry, str) else ""
    if starts_with_any(str(entry.get("status")), ("resolved", "closed", "fixed")):
        return ""
    return next((title for key in _TITLE_KEYS if isinstance(title := entry.get(key), str)), "")
