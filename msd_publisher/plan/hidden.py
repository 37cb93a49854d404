"""Code fences and HTML comments, which are no part of a plan. One that never closes hides nothing."""

from collections.abc import Iterator

from msd_publisher.plan.patterns import pattern

Numbered = tuple[int, str]  # a line's number, from 1, and its text

FENCES = ("```", "~~~")
_COMMENT_START = "<!--"
_COMMENT_END = "-->"
_CODE_OR_COMMENT = pattern(r"`[^`]{0,200}`|<!--")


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
        if not line.startswith(FENCES) or line[0] in self.never_closed:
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
