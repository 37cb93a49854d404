"""A document's parts: the lines under a heading, and the rows under a table's header."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import plain

HeadingTest = Callable[[Line], bool]


class Section(Struct, frozen=True):
    """A heading, and the lines up to the next heading of any level."""

    heading: Line
    lines: list[Line]


class Table(Struct, frozen=True):
    labels: list[str]  # the header's words, in lower case; none for rows that have no header
    rows: list[Line]
    heading: str  # the one above it

    def cells_of(self, row: Line) -> list[tuple[str, str]]:
        """Each cell's label, and its plain text."""
        return list(zip(self.labels, map(plain, row.cells), strict=False))


def lines_under(lines: list[Line], index: int) -> Iterator[Line]:
    """What belongs to the line at this index: a heading's section, a bullet's indented lines, or a <details>."""
    start = lines[index]
    for later in range(index + 1, len(lines)):
        line = lines[later]
        if _ends(start, line):
            return
        yield line


def _ends(start: Line, line: Line) -> bool:
    if start.kind == "heading":
        return line.kind == "heading" and line.level <= start.level
    if start.kind == "bullet":
        return line.kind in ("heading", "close") or (line.kind == "bullet" and line.level <= start.level)
    return line.kind == "close"


def under(lines: list[Line], is_wanted: HeadingTest) -> list[Line]:
    """The lines under each wanted heading, with its subsections."""
    inside, _ = _partition(lines, is_wanted)
    return inside


def outside(lines: list[Line], is_unwanted: HeadingTest) -> list[Line]:
    """The lines without each unwanted heading, and without all that is under it."""
    _, rest = _partition(lines, is_unwanted)
    return rest


def _partition(lines: list[Line], test: HeadingTest) -> tuple[list[Line], list[Line]]:
    inside: list[Line] = []
    rest: list[Line] = []
    done = 0
    for index, line in enumerate(lines):
        if line.kind == "heading" and index >= done and test(line):
            section = list(lines_under(lines, index))
            rest += lines[done:index]
            inside += section
            done = index + 1 + len(section)
    return inside, rest + lines[done:]


def sections(lines: list[Line]) -> list[Section]:
    """The first is what stands before any heading. Its own heading is empty, and of level 0."""
    found = [Section(Line("heading", 0), [])]
    for line in lines:
        if line.kind == "heading":
            found.append(Section(line, []))
        else:
            found[-1].lines.append(line)
    return found


def tables(lines: list[Line]) -> list[Table]:
    """A table lasts until the next header, so a blank line or `...` inside one does not end it."""
    found = [Table(labels=[], rows=[], heading="")]
    heading = ""
    for line in lines:
        if line.kind == "heading":
            heading = line.text
        elif not line.cells:
            continue
        elif _is_header(line):
            found.append(Table(labels=list(map(_label, line.cells)), rows=[], heading=heading))
        else:
            found[-1].rows.append(line)
    return [table for table in found if table.rows]


def _is_header(line: Line) -> bool:
    """A header whose rule is missing is known by its first cell."""
    return line.kind == "header" or line.cells[0].lower() == "phase"


def _label(cell: str) -> str:
    return plain(cell).lower().strip(" .:")
