"""Tables of phases: telling them from other tables, and reading each row as it was meant."""

from collections.abc import Iterator
from typing import NamedTuple

from msd_publisher.plan.ids import VERSION, after_phase_word, split_id
from msd_publisher.plan.lines import Line
from msd_publisher.plan.mentions import Mention
from msd_publisher.plan.patterns import pattern
from msd_publisher.plan.words import from_first_word, is_placeholder, name_in, plain, read_plans, read_status

COLUMN_WORDS = {
    "phase": ("phase", "phases", "phase/name", "fase", "phase #", "phase id", "phase no", "фаза", "阶段", "フェーズ"),
    "number": ("#", "no", "nr", "id", "number"),
    "name": ("name", "phase name", "title", "nome", "nombre", "nom", "название", "名称", "이름"),
    "status": (
        "status",
        "current status",
        "phase status",
        "status/notes",
        "state",
        "estado",
        "statut",
        "статус",
        "状态",
        "状態",
        "상태",
    ),
    "plans": ("plans complete", "plans", "plans completed", "plans done", "progress", "planos"),
    "milestone": ("milestone", "version", "release"),
    "group": ("wave", "order", "track", "priority", ""),
    "requirement": ("requirement", "req", "req id", "req-id", "requirement id"),
}
_COLUMNS = {word: column for column, words in COLUMN_WORDS.items() for word in words}
_COUNT = pattern(r"[\d?]+ ?/ ?[\w?]+$")


class Table(NamedTuple):
    line: int
    columns: dict[str, int]
    rules: bool


def from_tables(lines: list[Line], prefixed: bool) -> Iterator[Mention]:
    """A table lasts until the next header, so a blank line or `...` inside one does not end it."""
    table, heading = None, ""
    for line in lines:
        if line.kind == "heading":
            heading = line.text.lower()
        elif line.kind == "header" or (line.kind == "row" and line.cells[0].lower() == "phase"):
            table = _table(line, heading)
        elif line.kind == "row" and table and (mention := _row(line, table, prefixed)):
            yield mention


def _table(header: Line, heading: str) -> Table | None:
    kinds = [_COLUMNS.get(plain(cell).lower().strip(" .:")) for cell in header.cells]
    columns = {kind: index for index, kind in reversed(list(enumerate(kinds))) if kind}
    if "phase" not in columns and "number" in columns and "name" in columns:
        if "phase" in heading or "progress" in heading or "phase" in header.cells[columns["name"]].lower():
            columns["phase"] = columns.pop("number")
    elif "phase" not in columns and "phase" in header.cells[columns.get("name", 0)].lower() and "name" in columns:
        columns["phase"] = columns.pop("name")
    lists_milestones = columns.get("phase") and header.cells[columns["phase"]].lower().strip("*").endswith("phases")
    if "phase" not in columns or "requirement" in columns or lists_milestones:
        return None
    # Where another subject comes first, the table lists those, and only names each one's phase.
    if any(kind in (None, "plans") for kind in kinds[: columns["phase"]]):
        return None
    return Table(header.number, columns, "progress" in heading or "plans" in columns)


def _row(line: Line, table: Table, prefixed: bool) -> Mention | None:
    def cell(column: str, shift: int = 0) -> str:
        index = table.columns.get(column, -2) + shift
        return plain(line.cells[index]) if 0 <= index < len(line.cells) else ""

    text = from_first_word(cell("phase"))
    found = split_id(after_phase_word(text) or text, prefixed)
    if "number" in table.columns and (numbered := split_id(cell("number"), prefixed)):
        if not found or not (after_phase_word(text) or found[1][:1] in ".:"):
            found = numbered[0], " " + cell("phase")
        elif not numbered[0][0].isdigit():
            return None  # `| REQ-01 | Phase 1 |`
    if not found:
        return None
    number, name = found[0], name_in(found[1])
    if not name and not _COUNT.match(named := cell("name")):
        name = name_in(" " + named)
    version = VERSION.search(cell("milestone"))
    milestone = version[0] if version else None
    if "status" not in table.columns:
        return Mention("index", number, name, line.number, milestone=milestone, table=table.line)

    word, shift = cell("status"), 0
    reading = read_status(word)
    if reading is None or (word[:1].isdigit() and word[:4] != "100%"):
        # A row one cell short, or one cell long, has its status beside the Status column.
        beside = [step for step in (-1, 1) if table.columns["status"] + step != table.columns["phase"]]
        if not word[:1].isalpha() or VERSION.match(word):
            shift = next((step for step in beside if read_status(cell("status", step))), 0)
        reading = read_status(cell("status", shift)) if shift else reading
    plans = read_plans(cell("plans", shift) if "plans" in table.columns else "")
    if plans[1] is None and _COUNT.match(beside_status := cell("status", shift - 1)):
        plans = read_plans(beside_status)
    if reading == "planned":
        reading = "in_progress" if (plans[0] is not None and plans[1]) else "pending"
    if reading != "complete" and line.cells[table.columns["phase"] % len(line.cells)].startswith("~~"):
        reading = "deferred"
    unknown = word if reading is None and not is_placeholder(word) else None
    return Mention(
        "row", number, name, line.number, reading, line.number, plans, milestone, None, table.line, table.rules, unknown
    )
