"""Phases in headings, and what the lines under a heading say of its phase."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from msd_publisher.plan.roadmap.phase_mentions import PhaseMention, count_in_cell
from msd_publisher.plan.text.fields import split_field
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import plain
from msd_publisher.plan.text.statuses import Condition, read_status
from msd_publisher.plan.text.titles import MAY_BE_TITLE, name_in, read_title, title_mark

# `Phase 7 details` is about a phase, and does not open one.
TOPIC_WORDS = (
    "detail", "details", "note", "notes", "plan", "plans", "progress", "summary", "status", "requirements",
    "dependencies", "result", "results", "success criteria", "deliverables", "tasks", "completion", "verification",
)  # fmt: skip
_TOPIC = re.compile(rf"'s|’s| (?:{'|'.join(TOPIC_WORDS)})\b", re.I)
_SUMMARY_LEVEL = 3  # A <summary> counts as a heading of this level.


def from_headings(lines: list[Line], prefixed: bool) -> list[PhaseMention]:
    """Each phase's heading, with the lines under it."""
    mentions = []
    section: list[Line] | None = None  # of the last mention, while it lasts
    level = 0
    for line in lines:
        if line.kind not in ("heading", "summary", "close"):
            if section is not None:
                section.append(line)
            continue
        lines_under: list[Line] = []
        if mention := _mention(line, lines_under, prefixed):
            mentions.append(mention)
            section = lines_under
            level = line.level or _SUMMARY_LEVEL
        elif line.level <= level:
            section = None
    return mentions


def _mention(line: Line, section: list[Line], prefixed: bool) -> PhaseMention | None:
    if not MAY_BE_TITLE.match(line.text):
        return None
    text = plain(line.text)
    title = read_title(text, prefixed)
    if not title or _TOPIC.match(title.rest):
        return None
    condition = title_mark(line.text, text)
    if condition in ("pending", "planned"):  # A heading's 📋 or ⏳ is as often an ornament as a status.
        condition = None
    return PhaseMention(
        form="heading",
        number=title.number,
        name=name_in(title.rest),
        line=line.number,
        condition=condition,
        milestone=title.milestone,
        section=section,
    )


def with_section(heading: PhaseMention) -> PhaseMention:
    """A heading with the condition and the plan count that the lines under it give."""
    counts = (count_in_cell(value) for _, value in _values(heading.section, "plans"))
    plans = next(filter(None, counts), None)
    condition, line = next(_conditions(heading), (None, None))
    return replace(heading, condition=condition, condition_line=line, plans=plans, section=())


def _conditions(heading: PhaseMention) -> Iterator[tuple[Condition, int]]:
    """All that gives the phase's condition, strongest first, each with its line."""
    if heading.condition:
        yield heading.condition, heading.line
    for line, value in _values(heading.section, "status"):
        if condition := read_status(value):
            yield condition, line
    if finished_at := _all_plans_done(heading.section) or _all_boxes_ticked(heading.section):
        yield "complete", finished_at


def _all_plans_done(section: Sequence[Line]) -> int | None:
    """The line that says so. `2/2 plans executed` does not: that phase is still to be verified."""
    for line, value in _values(section, "plans"):
        if count := count_in_cell(value):
            return line if count.is_all_done and "executed" not in value.lower() else None
    return None


def _all_boxes_ticked(section: Sequence[Line]) -> int | None:
    """The line of the first."""
    boxes = [line for line in section if line.box is not None]
    if boxes and all(line.is_ticked for line in boxes):
        return boxes[0].number
    return None


def _values(section: Sequence[Line], wanted: str) -> Iterator[tuple[int, str]]:
    """The line and the value of each field with this key."""
    for line in section:
        if line.box is None and wanted in line.text[:10].lower():
            key, value = split_field(line.text)
            if key == wanted:
                yield line.number, value
