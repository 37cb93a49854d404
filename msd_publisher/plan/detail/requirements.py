"""REQUIREMENTS.md to its requirements.

A bullet, a heading or a row that starts with an id states one. A row under a Phase or Status column traces it.
A bullet without a box is for a later release in GSD's template, so it counts only if a phase takes it up,
or if the file has no boxes at all.
"""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from msd_publisher.plan.detail.goals import PhaseGoal
from msd_publisher.plan.detail.model import Requirement
from msd_publisher.plan.detail.phase_references import PhaseNumbers
from msd_publisher.plan.model import Phase
from msd_publisher.plan.text.lines import Document, Line
from msd_publisher.plan.text.markup import plain
from msd_publisher.plan.text.paragraphs import with_continuation
from msd_publisher.plan.text.sections import tables
from msd_publisher.plan.text.statuses import read_status

REQUIREMENTS = "REQUIREMENTS.md"

# AUTH-01, NFR-PERF-2.1, REQ-login-form, R12
_ID = re.compile(
    r"(?<![\w-])(?:[A-Z][A-Z0-9]{0,15}(?:[-_][A-Za-z0-9]{1,30}){1,8}|[A-Z]{1,5}\d{1,4})(?:\.\d{1,4}){0,3}\b"
)
_BEFORE_TEXT = " :：.-–—"
_TEXT_COLUMNS = ("description", "requirement", "text", "summary", "title", "name")


class _Notes(Struct):
    """What the file has said of one id so far."""

    text: str | None = None
    box: bool | None = None
    status: bool | None = None  # whether its row says that it is complete
    is_traced: bool = False
    phases: list[str] = field(default_factory=list)


def read_requirements(
    document: Document, phases: Sequence[Phase], goals: Sequence[PhaseGoal], numbers: PhaseNumbers
) -> tuple[Requirement, ...]:
    """Where the file gives a requirement no phase, the roadmap's `Requirements:` lines may."""
    found = _notes_by_id(document, numbers)
    in_roadmap = _phases_by_id(phases, goals)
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


def _notes_by_id(document: Document, numbers: PhaseNumbers) -> dict[str, _Notes]:
    found: dict[str, _Notes] = {}
    table_at = {row.number: table for table in tables(document.lines) for row in table.rows}
    for line in document.lines:
        if table := table_at.get(line.number):
            for name in _ids_in(plain(line.cells[0])):
                _note_row(found.setdefault(name, _Notes()), table.cells_of(line), numbers)
        elif stated := _statement(document, line):
            name, text = stated
            _note_statement(found.setdefault(name, _Notes()), line, text)
    return found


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


def _ids_in(cell: str) -> Iterator[str]:
    for part in cell.replace("`", "").split(","):
        start = _ID.match(part.strip())
        if start is None:
            return
        if start[0] == part.strip() or _ends_in_number(start[0]):
            yield start[0]


def _note_row(notes: _Notes, cells: list[tuple[str, str]], numbers: PhaseNumbers) -> None:
    for label, cell in cells[1:]:
        if "phase" in label:
            notes.is_traced = True
            notes.phases += numbers.named_in(cell)
        elif "status" in label and notes.status is None:
            notes.is_traced = True
            status = read_status(cell)
            notes.status = None if status is None else status == "complete"
        elif label in _TEXT_COLUMNS:
            notes.text = notes.text or cell or None


def _phases_by_id(phases: Sequence[Phase], goals: Sequence[PhaseGoal]) -> dict[str, list[str]]:
    by_id: dict[str, list[str]] = {}
    for phase, goal in zip(phases, goals, strict=True):
        for name in _ID.findall(goal.requirements):
            by_id.setdefault(name, []).append(phase.number)
    return by_id
