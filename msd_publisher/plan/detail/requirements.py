"""REQUIREMENTS.md to its requirements.

A bullet or a heading that starts with an id states one, and so does a row.
A row with a Phase or a Status column traces it.
A bullet without a box is for a later release in GSD's template, so it counts only if a phase takes it up,
or if the file has no boxes at all.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from msgspec import Struct, field

from msd_publisher.plan.detail.goals import PhaseGoal
from msd_publisher.plan.detail.model import Requirement
from msd_publisher.plan.detail.phase_references import PhaseNumbers, WideRanges
from msd_publisher.plan.model import Phase
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.lines import Document, Line
from msd_publisher.plan.text.markup import as_key, plain
from msd_publisher.plan.text.paragraphs import with_continuation
from msd_publisher.plan.text.sections import tables
from msd_publisher.plan.text.statuses import read_status

REQUIREMENTS = "REQUIREMENTS.md"

# AUTH-01, NFR-PERF-2.1, REQ-login-form, R12
_ID = patterns.lazy(
    r"(?<![\w-])(?:[A-Z][A-Z0-9]{0,15}(?:[-_][A-Za-z0-9]{1,30}){1,8}|[A-Z]{1,5}\d{1,4})(?:\.\d{1,4}){0,3}\b"
)
_PREFIX = r"(?P<prefix>[A-Z][A-Z0-9]{0,15}(?:[-_][A-Za-z0-9]{1,30}){0,7}[-_]|[A-Z]{1,5})"
_NUMBERED_ID = patterns.lazy(rf"{_PREFIX}(?P<number>\d{{1,9}})")
# HIV-01..HIV-03, HIV-01..03, HIV-01 through HIV-03. A plain hyphen needs the prefix after it.
_RANGE = patterns.lazy(
    rf"(?<![\w-]){_PREFIX}(?P<first>\d{{1,9}})"
    r"(?:(?: ?(?:\.\.+|…) ?|–)(?P=prefix)?| ?(?:[-–—~→]|to|through|thru) ?(?P=prefix))(?P<last>\d{1,9})\b"
)
_ID_COLUMNS = ("id", "req", "reqs", "req_id", "requirement", "requirements", "requirement_id", "requirement_ids")
_BEFORE_TEXT = " :：.-–—"
_TEXT_COLUMNS = ("description", "requirement", "text", "summary", "title", "name")


class _Notes(Struct):
    """What the file has said of one id so far."""

    text: str | None = None
    box: bool | None = None
    status: bool | None = None  # whether its row says that it is complete
    is_traced: bool = False
    phases: list[str] = field(default_factory=list)


class _Row(Struct, frozen=True):
    line: int
    ids: str  # the part of a cell that names requirements
    cells: list[tuple[str, str]]  # the other ones, with their labels


class _KnownIds:
    """The ids that the file has. A range names those between its ends."""

    def __init__(self, names: Iterable[str], ranges: WideRanges) -> None:
        numbered = filter(None, map(_NUMBERED_ID.fullmatch, names))
        self._in_order = sorted((found["prefix"], int(found["number"]), found[0]) for found in numbered)
        self._ranges = ranges

    def named_in(self, text: str) -> list[str]:
        names = _spelled_in(text)
        for found in _RANGE.finditer(text):
            start = bisect_left(self._in_order, (found["prefix"], int(found["first"])))
            end = bisect_left(self._in_order, (found["prefix"], int(found["last"]) + 1))
            if self._ranges.allows(found[0], end - start):
                names += [name for _, _, name in self._in_order[start:end]]
        return list(dict.fromkeys(names))


def read_requirements(
    document: Document, phases: Sequence[Phase], goals: Sequence[PhaseGoal], numbers: PhaseNumbers
) -> tuple[Requirement, ...]:
    """Where the file gives a requirement no phase, the roadmap's `Requirements:` lines may."""
    statements = list(_statements(document))
    rows = list(_rows(document))
    named = [(line.number, name) for line, name, _ in statements]
    named += [(row.line, name) for row in rows for name in _spelled_in(row.ids)]
    found = {name: _Notes() for _, name in sorted(named, key=itemgetter(0))}
    known = _KnownIds(found, numbers.wide_ranges)
    for line, name, text in statements:
        _note_statement(found[name], line, text)
    for row in rows:
        for name in known.named_in(row.ids):
            _note_row(found[name], row.cells, numbers)
    in_roadmap = _phases_by_id(phases, goals, known)
    has_boxes = any(notes.box is not None for notes in found.values())
    return tuple(
        Requirement(
            id=name,
            text=notes.text,
            complete=notes.status if notes.box is None else notes.box,
            phases=tuple(dict.fromkeys(notes.phases or in_roadmap.get(name, []))),
        )
        for name, notes in found.items()
        if notes.box is not None or notes.is_traced or name in in_roadmap or not has_boxes
    )


def _spelled_in(text: str) -> list[str]:
    """Of a range, only its ends."""
    return _ID.findall(_RANGE.sub(r"\g<prefix>\g<first> \g<prefix>\g<last>", text))


def _statements(document: Document) -> Iterator[tuple[Line, str, str]]:
    for line in document.lines:
        if stated := _statement(document, line):
            yield line, *stated


def _rows(document: Document) -> Iterator[_Row]:
    """The ids stand under a header that says so, else in the first column."""
    for table in tables(document.lines):
        columns = [index for index, label in enumerate(table.labels) if as_key(label) in _ID_COLUMNS]
        for row in table.rows:
            for column in (*columns, 0):
                if column < len(row.cells) and (ids := _leading_ids(plain(row.cells[column]))):
                    cells = table.cells_of(row)
                    yield _Row(row.number, ids, cells[:column] + cells[column + 1 :])
                    break


def _statement(document: Document, line: Line) -> tuple[str, str] | None:
    """The id that starts a line, and the text after it."""
    start = _ID.match(plain(line.text).lstrip("`"))
    if start is None or not _is_id(start[0], line):
        return None
    whole = line.text if line.kind == "heading" else with_continuation(document, line)
    return start[0], plain(whole).partition(start[0])[2].removeprefix("`").lstrip(_BEFORE_TEXT)


def _is_id(word: str, line: Line) -> bool:
    """`AI-assisted` and `V2` only look like ids, so it takes a box and bold, or a number after a dash."""
    is_set_off = line.box is not None and (line.text.startswith("**") or f"{word}:" in line.text)
    return is_set_off or _ends_in_number(word)


def _ends_in_number(word: str) -> bool:
    _, dash, last = word.rpartition("-")
    return bool(dash) and any(map(str.isdigit, last))


def _note_statement(notes: _Notes, line: Line, text: str) -> None:
    """The first line with a box counts, else the first line."""
    if line.box is not None and notes.box is None:
        notes.box = line.is_ticked
        notes.text = text or notes.text
    notes.text = notes.text or text or None


def _leading_ids(cell: str) -> str:
    """`A-01, B-02..B-04` of `A-01, B-02..B-04 (see C-01)`."""
    ids = []
    for part in map(str.strip, cell.replace("`", "").split(",")):
        start = _RANGE.match(part) or _ID.match(part)
        if start is None:
            break
        if start[0] == part or _ends_in_number(start[0]):
            ids.append(start[0])
    return ", ".join(ids)


def _note_row(notes: _Notes, cells: list[tuple[str, str]], numbers: PhaseNumbers) -> None:
    for label, cell in cells:
        if "phase" in label:
            notes.is_traced = True
            notes.phases += numbers.named_in(cell)
        elif "status" in label and notes.status is None:
            notes.is_traced = True
            status = read_status(cell)
            notes.status = None if status is None else status == "complete"
        elif label in _TEXT_COLUMNS:
            notes.text = notes.text or cell or None


def _phases_by_id(phases: Sequence[Phase], goals: Sequence[PhaseGoal], known: _KnownIds) -> dict[str, list[str]]:
    by_id: dict[str, list[str]] = {}
    for phase, goal in zip(phases, goals, strict=True):
        for name in known.named_in(goal.requirements):
            by_id.setdefault(name, []).append(phase.number)
    return by_id
