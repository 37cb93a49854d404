"""Text that runs over several lines. A scan types the first line only, and yields nothing for prose."""

import re
from bisect import bisect_left

from msd_publisher.plan.lines import Document, Line
from msd_publisher.plan.markup import plain
from msd_publisher.plan.visible import WIDTH

_MOST_LINES = 40
_LONGEST = 2 * WIDTH
_LABEL = re.compile(
    r"\*\*[^*]{1,60}(?:[:：] ?\*\*|\*\*(?: ?\([^()]*\))? ?[:：])"  # **Goal:**, **Criteria** (what must be true):
    r"|(?:[A-Z][\w-]*(?: \w+){0,2}|status)[:：](?: |$)"  # Depends on:
)
_NO_PROSE = re.compile(r"$|```|~~~|</?[a-z_]+>$|[-*_=]{3,}$|@")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)")


def with_continuation(document: Document, line: Line) -> str:
    """A field or a bullet, with the lines that it wraps onto. The markup stays."""
    return " ".join((line.text, *_prose(document, line.number + 1)))[:_LONGEST]


def paragraph_below(document: Document, number: int) -> str:
    """The first paragraph or bullet after a line, without its markup. Empty where a field or a heading comes first."""
    for following, text in enumerate(document.raw[number : number + _MOST_LINES], number + 1):
        if not _bare(text):
            continue
        line = line_at(document, following)
        if line and line.kind == "bullet" and not _is_labelled(line.text):
            return plain(with_continuation(document, line))
        return plain(" ".join(_prose(document, following))[:_LONGEST])
    return ""


def line_at(document: Document, number: int) -> Line | None:
    index = index_of(document, number)
    return next((line for line in document.lines[index : index + 1] if line.number == number), None)


def index_of(document: Document, number: int) -> int:
    """Where the typed lines reach this line's number."""
    return bisect_left(document.lines, number, key=lambda line: line.number)


def _is_labelled(text: str) -> bool:
    """`**Goal**: x` and `Purpose: x` are. A wrapped line that only has a colon somewhere is not."""
    return _LABEL.match(text) is not None


def _prose(document: Document, start: int) -> list[str]:
    texts = []
    for number, raw in enumerate(document.raw[start - 1 : start - 1 + _MOST_LINES], start):
        text = _bare(raw)
        if _NO_PROSE.match(text) or _starts_something(line_at(document, number)):
            break
        texts.append(text)
    return texts


def _bare(raw: str) -> str:
    return _COMMENT.sub("", raw[:WIDTH]).lstrip(" >").rstrip()


def _starts_something(line: Line | None) -> bool:
    return line is not None and (line.kind != "field" or _is_labelled(line.text))
