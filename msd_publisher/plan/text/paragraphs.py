"""Text that runs over several lines. A scan types the first line only, and yields nothing for prose."""

from bisect import bisect_left

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.lines import Document, Line
from msd_publisher.plan.text.markup import plain
from msd_publisher.plan.text.visible import WIDTH

_MOST_LINES = 40
_LABEL = patterns.lazy(
    r"\*\*[^*]{1,60}(?:[:：] ?\*\*|\*\*(?: ?\([^()]*\))? ?[:：])"  # **Goal:**, **Criteria** (what must be true):
    r"|(?:[A-Z][\w-]*(?: \w+){0,2}|status)[:：](?: |$)"  # Depends on:
)
_NO_PROSE = patterns.lazy(r"$|```|~~~|</?[a-z_]+>$|[-*_=]{3,}$|@\S+$")  # `@path` has GSD load a file.
_COMMENT = patterns.lazy(r"<!--.*?(?:-->|$)")


def with_continuation(document: Document, line: Line) -> str:
    """A field or a bullet, with the lines that it wraps onto. The markup stays."""
    return _joined([line.text, *_prose(document, line.number + 1)])


def paragraph_below(document: Document, number: int) -> str:
    """The prose or the bullet that follows a line, without its markup. Empty where anything else does."""
    line = line_at(document, _next_filled(document, number))
    if line and line.kind == "bullet" and not _is_labelled(line.text):
        return plain(with_continuation(document, line))
    return prose_below(document, number)


def prose_below(document: Document, number: int) -> str:
    return plain(_joined(_prose(document, _next_filled(document, number))))


def line_at(document: Document, number: int) -> Line | None:
    index = index_of(document, number)
    return next((line for line in document.lines[index : index + 1] if line.number == number), None)


def index_of(document: Document, number: int) -> int:
    """Where the typed lines reach this line's number."""
    return bisect_left(document.lines, number, key=lambda line: line.number)


def _is_labelled(text: str) -> bool:
    """`**Goal**: x` and `Purpose: x` are. A wrapped line that only has a colon somewhere is not."""
    return _LABEL.match(text) is not None


def _joined(texts: list[str]) -> str:
    """The scan has cut each line at `WIDTH`, so text of that length says that it goes on."""
    text = " ".join(texts)
    return text if len(text) < WIDTH else text[: WIDTH - 1] + "…"


def _next_filled(document: Document, number: int) -> int:
    following = enumerate(document.raw[number : number + _MOST_LINES], number + 1)
    return next((filled for filled, text in following if _bare(text)), number + 1)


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
