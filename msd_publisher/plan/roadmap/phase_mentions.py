"""Each place where a roadmap speaks of a phase. Those in bullets and headings are found here."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import IdStyle
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import BOLD, from_first_word, plain, split_field
from msd_publisher.plan.text.sections import lines_under
from msd_publisher.plan.text.statuses import WrittenStatus, read_status
from msd_publisher.plan.text.titles import MAY_BE_TITLE, Title, name_in, read_title, title_mark

_IN_CELL = patterns.lazy(
    r"(?<![\d./-])(?P<done>\d{1,6}) ?/ ?(?P<total>\d{1,6})(?![\d/])"  # `1/3`, but not a date
    r"|^\(?(?P<only_total>\d{1,6})(?: plans?\b|$)"
)
_IN_TITLE = patterns.lazy(r"(?P<done>\d{1,6})/(?P<total>\d{1,6}) plans?\b|\((?P<only_total>\d{1,6}) plans?\b")

# Strongest first. A `row` is in a table with a Status column, and an `index` row in one without.
# An `item` is a bullet with a box or bold, and a `note` has neither.
Form = Literal["row", "item", "heading", "index", "note"]

_HALF_TICKS = ("~", "/", "🚧", "🔄")
_AFTER_ID = patterns.lazy(r"$| ?[:：–—(]|\.(?: |$)| --? ")
_DESCRIPTION = patterns.lazy(r" (?:--?|[–—]) ")

# `Phase 7 details` is about a phase, and does not open one.
TOPIC_WORDS = (
    "detail", "details", "note", "notes", "plan", "plans", "progress", "summary", "status", "requirements",
    "dependencies", "result", "results", "success criteria", "deliverables", "tasks", "completion", "verification",
)  # fmt: skip
_TOPIC = patterns.lazy(rf"'s|’s| (?:{'|'.join(TOPIC_WORDS)})\b", re.I)
_SUMMARY_LEVEL = 3  # A <summary> counts as a heading of this level.


class PlanCount(Struct, frozen=True):
    done: int | None
    total: int

    @property
    def is_all_done(self) -> bool:
        return self.done == self.total != 0


def count_in_cell(text: str) -> PlanCount | None:
    """From `1/3` or `3 plans`, in a table's cell or a `Plans:` line."""
    return _count(_IN_CELL.search(text))


def count_in_title(text: str) -> PlanCount | None:
    """From `2/2 plans` or `(3 plans)`, after a name."""
    if "plan" not in text:
        return None
    return _count(_IN_TITLE.search(text))


def _count(found: re.Match[str] | None) -> PlanCount | None:
    if not found:
        return None
    if found["only_total"]:
        return PlanCount(done=None, total=int(found["only_total"]))
    return PlanCount(done=int(found["done"]), total=int(found["total"]))


class PhaseMention(Struct, frozen=True):
    form: Form
    number: str
    name: str | None
    line: int
    status: WrittenStatus | None = None
    status_line: int | None = None  # where another line than its own gives the status
    unknown_word: str | None = None  # a status cell that says something, but nothing that we know
    plans: PlanCount | None = None
    milestone: str | None = None
    box: str | None = None
    has_ticked_plan: bool = False  # under a heading
    table: int | None = None  # for a row, the line where its table starts
    is_progress_row: bool = False  # A progress table outranks an overview.


def from_bullets(lines: list[Line], id_style: IdStyle) -> Iterator[PhaseMention]:
    """From a checklist, from plain bullets, and from lines of their own like `**Phase 2: Name**`."""
    for line in lines:
        if line.kind in ("bullet", "field") and (found := _bullet_mention(line, id_style)):
            yield found


def _bullet_mention(line: Line, id_style: IdStyle) -> PhaseMention | None:
    if not MAY_BE_TITLE.match(line.text):
        return None
    text = plain(line.text)
    title = read_title(text, id_style)
    if not title:
        return None
    bold = _bold_title(line.text, id_style)
    if _is_sentence(line, title, bold):
        return None
    plans = count_in_title(title.rest)
    return PhaseMention(
        form=_form(line, text, bold),
        number=title.number,
        name=_name(title, bold),
        line=line.number,
        status=_status(line, text, plans),
        plans=plans,
        milestone=title.milestone,
        box=line.box,
    )


def _bold_title(raw: str, id_style: IdStyle) -> Title | None:
    """The bold part that opens a line. It shows where the name ends and a description begins."""
    if raw.startswith("__"):
        raw = raw.replace("__", "**")
    bold = BOLD.search(raw)
    if not bold or from_first_word(raw[: bold.start()]):
        return None
    return read_title(plain(bold["text"]), id_style)


def _is_sentence(line: Line, title: Title, bold: Title | None) -> bool:
    """As in `Phase 5 depends on phase 1`. After a box, a capital is enough to start a name."""
    has_box = line.box is not None
    if not _AFTER_ID.match((bold or title).rest):
        return not has_box or title.rest[:2].strip().islower()
    if has_box or not bold or _AFTER_ID.match(title.rest):
        return False
    return not name_in(bold.rest)  # `**Phase 5** depends on phase 1`


def _form(line: Line, text: str, bold: Title | None) -> Form:
    starts_with_symbol = not text[0].isalpha() and text[0] != "["
    if line.kind == "bullet" and (line.box is not None or bold or starts_with_symbol):
        return "item"
    return "note"


def _name(title: Title, bold: Title | None) -> str | None:
    if not bold:
        return name_in(title.rest)
    if name := name_in(bold.rest):
        return name
    name = name_in(title.rest)  # `**Phase 2**: Name - what it does`
    return name and _DESCRIPTION.split(name)[0]


def _status(line: Line, text: str, plans: PlanCount | None) -> WrittenStatus | None:
    if line.is_ticked:
        return "complete"
    mark = title_mark(line.text, text)
    if mark in ("deferred", "in_progress"):
        return mark
    if line.box in _HALF_TICKS:
        return "in_progress"
    if line.box is not None:  # A box without a tick outweighs a mark that says complete.
        return None
    if not mark and plans and plans.is_all_done:
        return "complete"
    return mark


def from_headings(lines: list[Line], id_style: IdStyle) -> Iterator[PhaseMention]:
    """Each phase's heading, with the status and the count of plans that the lines under it give."""
    headings = {
        index: mention
        for index, line in enumerate(lines)
        if line.kind in ("heading", "summary") and (mention := _heading_mention(line, id_style))
    }
    starts = {mention.line for mention in headings.values()}
    for index, mention in headings.items():
        yield _with_section(mention, list(_section_of_phase(lines, index, starts)))


def _heading_mention(line: Line, id_style: IdStyle) -> PhaseMention | None:
    if not MAY_BE_TITLE.match(line.text):
        return None
    text = plain(line.text)
    title = read_title(text, id_style)
    if not title or _TOPIC.match(title.rest):
        return None
    status = title_mark(line.text, text)
    if status in ("pending", "planned"):  # A heading's 📋 or ⏳ is as often an ornament as a status.
        status = None
    return PhaseMention(
        form="heading",
        number=title.number,
        name=name_in(title.rest),
        line=line.number,
        status=status,
        milestone=title.milestone,
    )


def _section_of_phase(lines: list[Line], index: int, starts: set[int]) -> Iterator[Line]:
    """Its fields and bullets, up to the next phase or the edge of a <details>."""
    for line in lines_under(lines, index):
        if line.kind in ("field", "bullet"):
            yield line
        elif line.number in starts or line.kind in ("summary", "close") or 0 < line.level <= _level_of(lines[index]):
            return


def _level_of(heading: Line) -> int:
    return _SUMMARY_LEVEL if heading.kind == "summary" else heading.level


def _with_section(heading: PhaseMention, section: list[Line]) -> PhaseMention:
    """The heading's own mark counts first, then a `Status:` line, then finished plans, then ticked boxes."""
    fields = [(line, *split_field(line.text)) for line in section if _may_give_progress(line)]
    counts = [(line, count) for line, key, value in fields if key == "plans" and (count := count_in_cell(value))]
    statuses = [(line, status) for line, key, value in fields if key == "status" and (status := read_status(value))]
    boxes = [line for line in section if line.box is not None]
    if counts and _says_all_plans_are_done(*counts[0]):
        statuses.append((counts[0][0], "complete"))
    if boxes and all(line.is_ticked for line in boxes):
        statuses.append((boxes[0], "complete"))

    heading = replace(
        heading, plans=counts[0][1] if counts else None, has_ticked_plan=any(line.is_ticked for line in boxes)
    )
    if heading.status or not statuses:
        return heading
    line, status = statuses[0]
    return replace(heading, status=status, status_line=line.number)


def _may_give_progress(line: Line) -> bool:
    start = line.text[:10].lower()
    return line.box is None and ("plans" in start or "status" in start)


def _says_all_plans_are_done(line: Line, count: PlanCount) -> bool:
    """`2/2 plans executed` does not: that phase is still to be verified."""
    return count.is_all_done and "executed" not in plain(line.text).lower()
