"""What a roadmap says of each phase beyond its status: its goal, what it depends on, and its requirements."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec import Struct

from msd_publisher.plan.detail.phase_references import PhaseNumbers, without_asides
from msd_publisher.plan.model import Phase
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.lines import Document, Line
from msd_publisher.plan.text.markup import as_key, is_placeholder, plain, split_field
from msd_publisher.plan.text.paragraphs import index_of, paragraph_below, prose_below, with_continuation
from msd_publisher.plan.text.sections import Table, lines_under, tables

_KEYS = {
    "goal": ("goal", "goals", "objective", "ziel", "objetivo", "objectif", "цель", "目标", "目標"),
    "depends_on": ("depends_on", "depends", "dependencies", "dependency", "依赖"),
    "requirements": ("requirements", "requirement"),
}
_BY_LABEL = {label: key for key, labels in _KEYS.items() for label in labels}
_STILL_TO_WRITE = patterns.lazy(r"\[[^\[\]]*\]")  # GSD's `[To be planned]`
_NOTHING = patterns.lazy(r"(?:nothing|none|no|nichts|keine|nada|无)\b", re.I)
# What follows these explains the dependency, or names phases that are none.
_END_OF_DEPENDENCIES = patterns.lazy(r"\. |\b(?:independent|blocks|unblocks|parallel|not|but|before)\b", re.I)


class PhaseGoal(Struct, frozen=True):
    text: str | None
    depends_on: tuple[str, ...] | None
    requirements: str  # as the roadmap lists them


def read_goals(roadmap: Document, phases: Sequence[Phase], numbers: PhaseNumbers) -> list[PhaseGoal]:
    """One for each phase. The lines under its heading count first, then those under its bullet, or its row."""
    starts = {line for phase in phases for line in (phase.heading_line, phase.source.line) if line}
    table_at = {row.number: table for table in tables(roadmap.lines) for row in table.rows}
    goals = []
    for phase in phases:
        fields: dict[str, str] = {}
        for key, value in _fields_of(phase, roadmap, starts, table_at):
            fields.setdefault(key, value)
        goals.append(
            PhaseGoal(
                text=_goal(fields.get("goal") or _opening_prose(phase, roadmap)),
                depends_on=_dependencies(fields.get("depends_on", ""), phase, numbers),
                requirements=fields.get("requirements", ""),
            )
        )
    return goals


def _fields_of(
    phase: Phase, roadmap: Document, starts: set[int], table_at: dict[int, Table]
) -> Iterator[tuple[str, str]]:
    """`starts` has the first line of every phase, and `table_at` the table of every row."""
    for number in filter(None, (phase.heading_line, phase.source.line)):
        index = index_of(roadmap, number)
        if table := table_at.get(number):
            cells = ((as_key(label), text) for label, text in table.cells_of(roadmap.lines[index]))
            yield from ((_BY_LABEL[label], text) for label, text in cells if label in _BY_LABEL)
        else:
            own_lines = takewhile(lambda line: line.number not in starts, lines_under(roadmap.lines, index))
            yield from _fields(roadmap, own_lines)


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
