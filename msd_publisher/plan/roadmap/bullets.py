"""Phases in a checklist, in plain bullets, and on lines of their own like `**Phase 2: Name**`."""

import re
from collections.abc import Iterator

from msd_publisher.plan.roadmap.phase_mentions import Form, PhaseMention, PlanCount, count_in_title
from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import BOLD, from_first_word, plain
from msd_publisher.plan.text.statuses import Condition
from msd_publisher.plan.text.titles import MAY_BE_TITLE, Title, name_in, read_title, title_mark

_HALF_TICKS = ("~", "/", "🚧", "🔄")
_SEPARATOR = re.compile(r"$| ?[:：–—(]|\.(?: |$)| --? ")
_DESCRIPTION = re.compile(r" (?:--?|[–—]) ")


def from_bullets(lines: list[Line], prefixed: bool) -> Iterator[PhaseMention]:
    for line in lines:
        if line.kind in ("bullet", "field") and MAY_BE_TITLE.match(line.text) and (found := _mention(line, prefixed)):
            yield found


def _mention(line: Line, prefixed: bool) -> PhaseMention | None:
    text = plain(line.text)
    title = read_title(text, prefixed)
    if not title:
        return None
    bold = _bold_title(line.text, prefixed)
    if _is_sentence(line, title, bold):
        return None
    plans = count_in_title(title.rest)
    return PhaseMention(
        form=_form(line, text, bold),
        number=title.number,
        name=_name(title, bold),
        line=line.number,
        condition=_condition(line, text, plans),
        plans=plans,
        milestone=title.milestone,
        box=line.box,
    )


def _bold_title(raw: str, prefixed: bool) -> Title | None:
    """The bold part that opens a line. It shows where the name ends and a description begins."""
    if raw.startswith("__"):
        raw = raw.replace("__", "**")
    bold = BOLD.search(raw)
    if not bold or from_first_word(raw[: bold.start()]):
        return None
    return read_title(plain(bold["text"]), prefixed)


def _is_sentence(line: Line, title: Title, bold: Title | None) -> bool:
    """As in `Phase 5 depends on phase 1`. After a box, a capital is enough to start a name."""
    has_box = line.box is not None
    if not _SEPARATOR.match((bold or title).rest):
        return not has_box or title.rest[:2].strip().islower()
    if has_box or not bold or _SEPARATOR.match(title.rest):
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


def _condition(line: Line, text: str, plans: PlanCount | None) -> Condition | None:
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
