"""What a roadmap says of each phase beyond its status: its goal, what it depends on, and its requirements."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from msd_publisher.plan.detail.phase_references import PhaseNumbers, without_asides
from msd_publisher.plan.model import Phase
from msd_publisher.plan.text.fields import as_key, split_field
from msd_publisher.plan.text.lines import Document, Line
from msd_publisher.plan.text.markup import is_placeholder, plain
from msd_publisher.plan.text.paragraphs import index_of, line_at, paragraph_below, prose_below, with_continuation

_KEYS = {
    "goal": ("goal", "goals", "objective", "ziel", "objetivo", "objectif", "цель", "目标", "目標"),
    "depends_on": ("depends_on", "depends", "dependencies", "dependency", "依赖"),
    "requirements": ("requirements", "requirement"),
}
_BY_LABEL = {label: key for key, labels in _KEYS.items() for label in labels}
_STILL_TO_WRITE = re.compile(r"\[[^\[\]]*\]")  # GSD's `[To be planned]`
_NOTHING = re.compile(r"(?:nothing|none|no|nichts|keine|nada|无)\b", re.I)
# What follows these explains the dependency, or names phases that are none.
_END_OF_DEPENDENCIES = re.compile(r"\. |\b(?:independent|blocks|unblocks|parallel|not|but|before)\b", re.I)


class Aim(Struct, frozen=True):
    goal: str | None
    depends_on: tuple[str, ...] | None
    requirements: str  # as the roadmap lists them


def read_aims(roadmap: Document, phases: Sequence[Phase]) -> list[Aim]:
    """One for each phase. The lines under its heading count first, then those under its bullet, or its row."""
    numbers = PhaseNumbers(phases)
    starts = {line for phase in phases for line in (phase.heading_line, phase.source.line) if line}
    columns = _columns_by_row(roadmap)
    aims = []
    for phase in phases:
        said: dict[str, str] = {}
        for key, value in _said_of(phase, roadmap, starts, columns):
            said.setdefault(key, value)
        aims.append(
            Aim(
                goal=_goal(said.get("goal") or _opening_prose(phase, roadmap)),
                depends_on=_dependencies(said.get("depends_on", ""), phase, numbers),
                requirements=said.get("requirements", ""),
            )
        )
    return aims


def _said_of(
    phase: Phase, roadmap: Document, starts: set[int], columns: dict[int, list[str]]
) -> Iterator[tuple[str, str]]:
    for number in (phase.heading_line, phase.source.line):
        start = line_at(roadmap, number) if number else None
        if start is None:
            continue
        if start.kind == "row":
            cells = zip(columns.get(start.number, ()), start.cells, strict=False)
            yield from ((_BY_LABEL[label], plain(cell)) for label, cell in cells if label in _BY_LABEL)
        else:
            yield from _fields(roadmap, _lines_under(roadmap, start, starts))


def _columns_by_row(roadmap: Document) -> dict[int, list[str]]:
    by_row = {}
    labels: list[str] = []
    for line in roadmap.lines:
        if line.kind == "header":
            labels = [as_key(plain(cell)) for cell in line.cells]
        elif line.kind == "row":
            by_row[line.number] = labels
    return by_row


def _lines_under(roadmap: Document, start: Line, starts: set[int]) -> Iterator[Line]:
    for index in range(index_of(roadmap, start.number + 1), len(roadmap.lines)):
        line = roadmap.lines[index]
        if line.number in starts or _ends_section(line, start):
            return
        yield line


def _ends_section(line: Line, start: Line) -> bool:
    if start.kind == "bullet":
        return line.kind in ("heading", "close") or (line.kind == "bullet" and line.level <= start.level)
    if start.kind == "heading":
        return line.kind == "heading" and line.level <= start.level
    return line.kind == "close"


def _fields(roadmap: Document, lines: Iterator[Line]) -> Iterator[tuple[str, str]]:
    for line in lines:
        label, value = split_field(line.text)
        if line.kind == "heading" and not label:
            label = as_key(plain(line.text))
        if label not in _BY_LABEL or line.box is not None:
            continue
        if value:
            _, value = split_field(with_continuation(roadmap, line))
        yield _BY_LABEL[label], value or paragraph_below(roadmap, line.number)


def _opening_prose(phase: Phase, roadmap: Document) -> str:
    """GSD takes this for the goal of a phase that labels none."""
    return prose_below(roadmap, phase.heading_line) if phase.heading_line else ""


def _goal(text: str) -> str | None:
    return None if is_placeholder(text) or _STILL_TO_WRITE.fullmatch(text) else text


def _dependencies(text: str, phase: Phase, numbers: PhaseNumbers) -> tuple[str, ...] | None:
    if text.strip(" .").lower() in ("", "tbd", "?"):
        return None
    if _NOTHING.match(text):
        return ()
    statement = _END_OF_DEPENDENCIES.split(without_asides(text), maxsplit=1)[0]
    return tuple(number for number in numbers.named_in(statement) if number != phase.number)
