"""A document's lines, less what is no part of the plan.

That is stray characters, their side of a merge conflict, code fences and HTML comments.
A fence or a comment that never closes hides nothing.
"""

from collections.abc import Iterator

from msgspec import Struct

from msd_publisher.plan.text import patterns

Numbered = tuple[int, str]  # a line's number, from 1, and its text

# No pattern sees more of a line or cell than this, which keeps reading linear in the worst case.
WIDTH = 1000

_SPACES = "\t\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
_INVISIBLE = "\ufeff\u200b\u2060\x00\x1a"
_STRAY_CHARACTERS = dict.fromkeys(_SPACES, " ") | dict.fromkeys(_INVISIBLE, "")
_LINE_ENDS = ("\r\r\n", "\r\n", "\r")
_COLOUR_CODE = patterns.lazy(r"\x1b\[[\d;]{0,40}m")  # in text that was pasted from a terminal
_FENCES = ("```", "~~~")
_COMMENT_START = "<!--"
_COMMENT_END = "-->"
_CODE_OR_COMMENT = patterns.lazy(r"`[^`]{0,200}`|<!--")

CONFLICT_START = "<<<<<<<"
_CONFLICT_MIDDLES = ("=======", "|||||||")
_CONFLICT_END = ">>>>>>>"


def split_lines(text: str) -> tuple[list[str], int | None]:
    """The lines, with our side of each merge conflict; and the number of the line where the first conflict starts."""
    lines = _normalised(text).split("\n")
    if CONFLICT_START not in text:
        return lines, None
    return lines, _keep_our_side(lines)


def _normalised(text: str) -> str:
    for character, replacement in _STRAY_CHARACTERS.items():
        if character in text:  # Asking is much quicker than replacing nothing.
            text = text.replace(character, replacement)
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if "\r" in text:
        for line_end in _LINE_ENDS:
            text = text.replace(line_end, "\n")
    return text


def visible_lines(lines: list[str], start: int) -> Iterator[Numbered]:
    """The lines from index `start` on that are not blank, fenced or commented out."""
    ends = _Ends(lines)
    index = start
    while index < len(lines):
        line = lines[index]
        index += 1
        number = index
        bare = line.lstrip()
        if not bare:
            continue
        if bare[0] in "`~" and ends.opens_fence(bare):
            index = ends.after_fence(bare, index)
            continue
        if _COMMENT_START in line and _COMMENT_START not in ends.never_closed:
            line, stays_open = _without_comments(line)
            if stays_open:
                index = ends.after_comment(index)
        yield number, line


class _Ends:
    """Finds where hidden text ends. Each kind is sought in vain at most once, which keeps the scan linear."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self.never_closed: set[str] = set()

    def opens_fence(self, line: str) -> bool:
        if not line.startswith(_FENCES) or line[0] in self.never_closed:
            return False
        is_code_span = "`" in line.lstrip(line[0])
        return not is_code_span

    def after_fence(self, opening: str, start: int) -> int:
        """The index at which to read on."""
        mark = opening[0]
        fence = opening.removesuffix(opening.lstrip(mark))
        for index in range(start, len(self._lines)):
            line = self._lines[index]
            if fence in line and not line.strip().strip(mark):
                return index + 1
        self.never_closed.add(mark)
        return start

    def after_comment(self, start: int) -> int:
        """The index at which to read on. That line loses its part of the comment."""
        for index in range(start, len(self._lines)):
            _, end, rest = self._lines[index].partition(_COMMENT_END)
            if end:
                self._lines[index] = rest
                return index
        self.never_closed.add(_COMMENT_START)
        return start


def _without_comments(line: str) -> tuple[str, bool]:
    """The line less its comments, and whether the last one stays open."""
    kept = []
    kept_from = search_from = 0
    while found := _CODE_OR_COMMENT.search(line, search_from):
        search_from = found.end()
        if found[0] != _COMMENT_START:
            continue
        kept.append(line[kept_from : found.start()])
        end = line.find(_COMMENT_END, found.start() + len("<!"))  # HTML takes `<!-->` for a whole comment.
        if end < 0:
            return "".join(kept), True
        kept_from = search_from = end + len(_COMMENT_END)
    return "".join(kept) + line[kept_from:], False


class _Conflict(Struct, frozen=True):
    start: int  # the indexes of its marker lines
    middle: int
    end: int | None


def _keep_our_side(lines: list[str]) -> int | None:
    """Blank out the markers and their side. Returns the number of the line where the first conflict starts."""
    conflicts = list(_conflicts(lines))
    for conflict in conflicts:
        if conflict.end is not None:
            for index in (conflict.start, *range(conflict.middle, conflict.end + 1)):
                lines[index] = ""
    if not conflicts:
        return None
    return conflicts[0].start + 1


def _conflicts(lines: list[str]) -> Iterator[_Conflict]:
    start = middle = None
    fenced = False  # A conflict that starts in a code fence is an example of one.
    for index, line in enumerate(lines):
        if start is None:
            fenced ^= line.lstrip().startswith(_FENCES)
            if line.startswith(CONFLICT_START) and not fenced:
                start = index
        elif middle is None:
            if line.startswith(_CONFLICT_MIDDLES):
                middle = index
        elif line.startswith(_CONFLICT_END):
            yield _Conflict(start, middle, end=index)
            start = middle = None
    if start is not None and middle is not None:
        yield _Conflict(start, middle, end=None)
