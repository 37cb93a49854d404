"""Every place where a roadmap speaks of a phase: its bullets and headings here, its rows in `tables`."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msd_publisher.plan.ids import PHASE_WORDS, after_phase_word, split_id
from msd_publisher.plan.lines import Line
from msd_publisher.plan.patterns import pattern
from msd_publisher.plan.position import split_field
from msd_publisher.plan.words import Reading, from_first_word, name_in, plain, read_mark, read_plans, read_status

# A `row` has a status and an `index` row has none. An `item` has a box or bold, a `note` neither.
Form = Literal["row", "item", "heading", "index", "note"]


class Mention(NamedTuple):
    form: Form
    number: str
    name: str | None
    line: int
    reading: Reading | None = None
    reading_line: int | None = None
    plans: tuple[int | None, int | None] = (None, None)
    milestone: str | None = None
    box: str | None = None
    table: int = 0  # the line of its table's header
    rules: bool = False  # Its table is the progress table, which outranks an overview.
    unknown_word: str | None = None
    section: Sequence[Line] = ()  # the lines under a heading, until `with_section` has read them


_BOXES: dict[str, Reading] = {"x": "complete", "X": "complete", "✓": "complete", "~": "in_progress", "/": "in_progress"}
_MAY_BE_PHASE = pattern(rf"[\W_]*(?:<\w+>)?{PHASE_WORDS}", re.I)
_SEPARATED = pattern(r"$| ?[:：–—(]|\.(?: |$)| --? ")
_DESCRIPTION = pattern(r" (?:--?|[–—]) ")
_PLAN_COUNT = pattern(r"(\d{1,6})/(\d{1,6}) plans?\b|\((\d{1,6}) plans?\b")
_ABOUT_A_PHASE = pattern(
    r"(?:'s|’s| (?:details?|notes?|plans?|progress|summary|status|requirements|dependencies|results?"
    r"|success criteria|deliverables|tasks|completion|verification)\b)",
    re.I,
)


def _titled(text: str, prefixed: bool) -> tuple[str, str] | None:
    """The id and the rest of `Phase 2: Name`."""
    rest = after_phase_word(from_first_word(text))
    return split_id(rest, prefixed) if rest else None


def from_bullet(line: Line, prefixed: bool) -> Mention | None:
    """A bullet, or a line of its own like `**Phase 2: Name**`, which is only a note."""
    if not _MAY_BE_PHASE.match(line.text):
        return None
    whole = plain(line.text)
    found = _titled(whole, prefixed)
    if not found:
        return None
    number, rest = found
    parts = line.text.replace("__", "**").split("**") if line.text[:2] == "__" else line.text.split("**")
    inside = _titled(plain(parts[1]), prefixed) if len(parts) > 2 and not from_first_word(parts[0]) else None
    if not _SEPARATED.match(inside[1] if inside else rest) and (line.box is None or rest[:2].strip().islower()):
        return None  # A sentence: `Phase 5 depends on phase 1`.
    name = name_in(inside[1]) if inside else name_in(rest)
    if inside and not name:
        if line.box is None and not _SEPARATED.match(rest):
            return None
        name = name_in(rest)
        name = name and _DESCRIPTION.split(name)[0]
    plans: tuple[int | None, int | None] = (None, None)
    if "plan" in rest and (count := _PLAN_COUNT.search(rest)):
        plans = (None, int(count[3])) if count[3] else (int(count[1]), int(count[2]))
    reading = _BOXES.get(line.box or "")
    if reading != "complete":
        mark = "deferred" if "~~" in line.text[:4] else read_mark(whole)
        if line.box is None:
            reading = mark or ("complete" if plans[0] and plans[0] == plans[1] else None)
        elif mark in ("deferred", "in_progress"):
            reading = mark
    marked = line.kind == "bullet" and (line.box is not None or inside or not whole[0].isalpha())
    return Mention("item" if marked else "note", number, name, line.number, reading, line.number, plans, box=line.box)


def from_headings(lines: list[Line], prefixed: bool) -> Iterator[Mention]:
    """Each phase's heading, with the lines under it."""
    opened: tuple[Mention, int] | None = None
    section: list[Line] = []
    for line in lines:
        if line.kind not in ("heading", "summary", "close"):
            if opened:
                section.append(line)
            continue
        mention = _from_title(line, prefixed)
        if opened and (mention or line.kind != "heading" or line.level <= opened[1]):
            yield opened[0]._replace(section=section)
            opened, section = None, []
        if mention:
            opened = mention, line.level or 3
    if opened:
        yield opened[0]._replace(section=section)


def _from_title(line: Line, prefixed: bool) -> Mention | None:
    if not _MAY_BE_PHASE.match(line.text):
        return None
    whole = plain(line.text)
    found = _titled(whole, prefixed)
    if not found or _ABOUT_A_PHASE.match(found[1]):
        return None
    mark = "deferred" if "~~" in line.text[:4] else read_mark(whole)
    # A heading's 📋 or ⏳ is as often an ornament as a status.
    reading = None if mark in ("pending", "planned") else mark
    return Mention("heading", found[0], name_in(found[1]), line.number, reading, line.number)


def with_section(heading: Mention) -> Mention:
    """A heading with the status and the plan count that the lines under it give."""
    section = heading.section
    said: list[tuple[Reading | None, int]] = [(heading.reading, heading.line)]
    counted: list[tuple[Reading | None, int]] = []
    plans = heading.plans
    boxes = [line for line in section if line.box is not None]
    for line in section:
        start = line.text[:10].lower()
        if line.box is not None or ("status" not in start and "plans" not in start):
            continue
        key, value = split_field(line.text)
        if key == "status":
            said.append((read_status(value), line.number))
        elif key == "plans" and plans[1] is None:
            plans = read_plans(value)
            if plans[0] and plans[0] == plans[1] and "executed" not in value.lower():
                counted.append(("complete", line.number))
    if boxes and all(line.box in ("x", "X") for line in boxes):
        counted.append(("complete", boxes[0].number))
    reading, at = next((pair for pair in said + counted if pair[0]), (None, None))
    return heading._replace(reading=reading, reading_line=at, plans=plans, section=())
