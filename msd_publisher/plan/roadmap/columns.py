"""A table's header: whether the table lists phases, and which column holds what."""

from msgspec import Struct

from msd_publisher.plan.text.lines import Line
from msd_publisher.plan.text.markup import plain

COLUMN_WORDS = {
    "phase": ("phase", "phases", "phase/name", "fase", "phase #", "phase id", "phase no", "фаза", "阶段", "フェーズ"),
    "number": ("#", "no", "nr", "id", "number"),
    "name": ("name", "phase name", "title", "nome", "nombre", "nom", "название", "名称", "이름"),
    "status": (
        "status", "current status", "phase status", "status/notes", "state",
        "estado", "statut", "статус", "状态", "状態", "상태",
    ),
    "plans": ("plans complete", "plans", "plans completed", "plans done", "progress", "planos"),
    "milestone": ("milestone", "version", "release"),
    "group": ("wave", "order", "track", "priority", ""),
    "requirement": ("requirement", "req", "req id", "req-id", "requirement id"),
}  # fmt: skip
_BY_WORD = {word: column for column, words in COLUMN_WORDS.items() for word in words}


class Table(Struct, frozen=True):
    line: int  # of its header
    columns: dict[str, int]  # a key of COLUMN_WORDS to the index of its first column
    tracks_progress: bool  # It is a progress table, which outranks an overview.


def is_header(line: Line) -> bool:
    """A header whose rule is missing is known by its first cell."""
    return line.kind == "header" or (line.kind == "row" and line.cells[0].lower() == "phase")


def read_header(header: Line, heading: str) -> Table | None:
    """None for a table of something else. `heading` is the one above it, in lower case."""
    kinds = [_BY_WORD.get(plain(cell).lower().strip(" .:")) for cell in header.cells]
    columns = {kind: kinds.index(kind) for kind in kinds if kind}
    if "phase" not in columns:
        stand_in = _stand_in_for_phase(header, columns, heading)
        if stand_in is None:
            return None
        columns["phase"] = columns.pop(stand_in)
    if "requirement" in columns or _has_another_subject(header, kinds, columns["phase"]):
        return None
    return Table(line=header.number, columns=columns, tracks_progress="progress" in heading or "plans" in columns)


def _stand_in_for_phase(header: Line, columns: dict[str, int], heading: str) -> str | None:
    """The column that holds the ids, in a table of phases that has no Phase column."""
    if "name" not in columns:
        return None
    names_phases = "phase" in header.cells[columns["name"]].lower()
    if "number" not in columns:
        return "name" if names_phases else None
    if names_phases or "phase" in heading or "progress" in heading:
        return "number"
    return None


def _has_another_subject(header: Line, kinds: list[str | None], phase_column: int) -> bool:
    """Where another subject comes first, the table lists those, and only names the phases of each."""
    if phase_column == 0:
        return False
    if header.cells[phase_column].lower().strip("*").endswith("phases"):
        return True
    return any(kind in (None, "plans") for kind in kinds[:phase_column])
