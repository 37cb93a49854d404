"""One scan of a document into typed lines that keep their numbers.

Plans are not CommonMark: a table directly under `</summary>`, or indented four spaces, is real,
and conforming parsers lose it. Fenced code, comments and prose yield no lines. A fence or a
comment that never closes hides nothing. Of a merge conflict, our side is read.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msd_publisher.plan.patterns import pattern

# No pattern sees more of a line or cell than this, which keeps the scan linear in the worst case.
WIDTH = 1000
_MOST_CELLS = 40

Kind = Literal["heading", "summary", "open", "close", "bullet", "header", "row", "field"]
Numbered = tuple[int, str]


class Line(NamedTuple):
    kind: Kind  # `open` and `close` are <details>; `header` is a table's first row
    number: int
    text: str = ""
    level: int = 0  # of a heading; a bullet's indent
    box: str | None = None  # what stands in a bullet's [ ]
    cells: tuple[str, ...] = ()


class Document(NamedTuple):
    front_matter: list[Numbered]
    lines: list[Line]
    conflict: int | None  # the line of the first conflict marker


_SPACES = "\t\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
_INVISIBLE = "\ufeff\u200b\u2060\x00\x1a"
_BULLET = pattern(r"(?:[-*+•]|\d{1,4}[.)]) +(?:\[(.?)\](?!\() *)?")
_FIELD = pattern(r"[*_]{0,2}[^\W\d][\w /()-]{0,40}[*_]{0,2} ?[:：]")
_RULE = pattern(r"\|? *:?-+:? *(?:\|[-:| ]*)?$")
_TAG = pattern(r"<(/?)(details|summary)\b[^<>]*>", re.I)
_CODE_OR_COMMENT = pattern(r"`[^`]{0,200}`|<!--")
_CELL_EDGE = pattern(r"(?<!\\)\|")
_KEY = pattern(r"[\w-]+ ?:")


def scan(text: str) -> Document:
    for odd in _SPACES:
        text = text.replace(odd, " ")
    for odd in _INVISIBLE:
        text = text.replace(odd, "")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    raw = text.split("\n")
    conflict = _drop_their_side(raw) if "<<<<<<<" in text else None
    front_matter, start = _front_matter(raw)
    return Document(front_matter, _typed(_visible(raw, start)), conflict)


def _drop_their_side(raw: list[str]) -> int | None:
    """Blank each conflict but for our side, and give the first one's line. An example is no conflict."""
    first = start = middle = None
    fenced = False
    for index, line in enumerate(raw):
        if start is None:
            fenced ^= line.lstrip().startswith(("```", "~~~"))
            if line.startswith("<<<<<<<") and not fenced:
                start = index
        elif middle is None and line.startswith(("=======", "|||||||")):
            middle = index
        elif middle is not None and line.startswith(">>>>>>>"):
            raw[start] = ""
            raw[middle : index + 1] = [""] * (index + 1 - middle)
            first, start, middle = first or start + 1, None, None
    return first or (None if start is None or middle is None else start + 1)


def _front_matter(raw: list[str]) -> tuple[list[Numbered], int]:
    """The front matter, and the index at which the body starts."""
    filled = ((index + 1, line.rstrip()) for index, line in enumerate(raw) if line.strip())
    if next(filled, (0, ""))[1].strip() != "---":
        return [], 0
    found: list[Numbered] = []
    for number, line in filled:
        if line in ("---", "..."):
            keys = (text for _, text in found if not text.startswith("#"))
            return (found, number) if _KEY.match(next(keys, "").lstrip()) else ([], 0)
        if line.startswith(("## ", "|")):  # A rule at the top, or front matter that was never closed.
            break
        found.append((number, line))
    return [], 0


def _visible(raw: list[str], index: int) -> Iterator[Numbered]:
    """The lines that are not blank, fenced or commented out."""
    never_closed: set[str] = set()
    while index < len(raw):
        line = raw[index]
        index += 1
        number, bare = index, line.lstrip()
        if not bare:
            continue
        if bare[0] in "`~" and bare.startswith(("```", "~~~")) and bare[0] not in never_closed:
            info = bare.lstrip(bare[0])
            if "`" not in info:
                end = _fence_end(raw, index, bare[: len(bare) - len(info)])
                if end is None:
                    never_closed.add(bare[0])
                index = end or index
                continue
        if "<!--" in line and "<" not in never_closed:
            line, opened = _without_comments(line)
            if opened:
                end = next((at for at in range(index, len(raw)) if "-->" in raw[at]), None)
                if end is None:
                    never_closed.add("<")
                else:
                    raw[end] = raw[end].partition("-->")[2]
                    index = end
        yield number, line


def _fence_end(raw: list[str], start: int, fence: str) -> int | None:
    for index in range(start, len(raw)):
        if fence in raw[index] and not raw[index].strip().strip(fence[0]):
            return index + 1
    return None


def _without_comments(line: str) -> tuple[str, bool]:
    """The line less its comments, and whether the last one stays open."""
    kept, start, at = [], 0, 0
    while found := _CODE_OR_COMMENT.search(line, at):
        at = found.end()
        if found[0] == "<!--":
            kept.append(line[start : found.start()])
            start = at = line.find("-->", at - 2) + 3
            if at == 2:
                return "".join(kept), True
    return "".join(kept) + line[start:], False


def _typed(visible: Iterator[Numbered]) -> list[Line]:
    lines: list[Line] = []
    before = (0, "")
    in_summary = False
    for number, line in visible:
        text = line.strip(" >") if line[:1] == ">" else line.strip()
        if not text:
            continue
        first = text[0]
        above, before = before, (number, text)
        if in_summary or (first == "<" and _TAG.search(text, 0, WIDTH)) or text[-10:] == "</summary>":
            in_summary = _add_tags(lines, number, text[:WIDTH], in_summary)
        elif first in "|-:" and text[-1] in "|-:" and "|" in text and _RULE.match(text[:WIDTH]):
            if "|" in above[1]:
                _replace_line(lines, Line("header", above[0], cells=_cells(above[1])))
        elif first == "|" or ("|" in text and first not in "#-" and _follows_row(lines, number)):
            lines.append(Line("row", number, cells=_cells(text)))
        elif first == "#":
            title = text.lstrip("#")
            level = len(text) - len(title)
            if level <= 6 and (title[:1] == " " or (level > 1 and title)):
                lines.append(Line("heading", number, title[:WIDTH].strip().removesuffix(" " + "#" * level), level))
        elif first == "=" and above[0] == number - 1 and not text.strip("="):
            _replace_line(lines, Line("heading", above[0], above[1][:WIDTH], 1))
        elif bullet := _BULLET.match(text):
            start = bullet.end()
            lines.append(Line("bullet", number, text[start : start + WIDTH], line.find(first), bullet[1]))
        elif text[:2] == "**" or _FIELD.match(text):
            lines.append(Line("field", number, text[:WIDTH]))
    return lines


def _replace_line(lines: list[Line], line: Line) -> None:
    if lines and lines[-1].number == line.number:
        lines.pop()
    lines.append(line)


def _follows_row(lines: list[Line], number: int) -> bool:
    """A table may leave out its outer bars. Its header has the rule between it and the first row."""
    return bool(lines) and (lines[-1].kind, number - lines[-1].number) in (("row", 1), ("header", 2))


def _cells(text: str) -> tuple[str, ...]:
    text = text.removeprefix("|").removesuffix("|")
    if "\\|" in text:
        parts = [part.replace("\\|", "|") for part in _CELL_EDGE.split(text, _MOST_CELLS)]
    else:
        parts = text.split("|", _MOST_CELLS)
    return tuple([part.strip()[:WIDTH] for part in parts])


def _add_tags(lines: list[Line], number: int, text: str, in_summary: bool) -> bool:
    """Add a line's <details> and <summary> parts. True when a summary's text is still to come."""
    parts = _TAG.split(text)
    for index in range(0, len(parts), 3):
        if index:
            closing, tag = parts[index - 2], parts[index - 1].lower()
            in_summary = tag == "summary" and not closing
            if tag == "details":
                lines.append(Line("close" if closing else "open", number))
        if in_summary and parts[index].strip():
            lines.append(Line("summary", number, parts[index].strip()))
            in_summary = False
    return in_summary
