"""Front matter to flat text values. One bad line costs only itself, and aliases are never expanded."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msd_publisher.plan.hidden import Numbered
from msd_publisher.plan.patterns import WIDTH, pattern

Values = dict[str, Numbered]  # `status` or `progress.percent` to its line and value

# Nearly every line is this simple, and importing PyYAML costs more than the rest of a publish.
_SIMPLE_PAIR = pattern(
    r"(?P<indent> *)(?P<key>[\w-]+):"
    r"""(?: +(?:"(?P<double>[^"\\]*)"|'(?P<single>[^']*)'|(?P<bare>\w(?:[^:#]|:(?=\S)|(?<! )#)*)))?$"""
)
_ANY_PAIR = pattern(r"(?P<indent> *)(?P<key>[\w-]+) ?: *(?P<value>.*)")
_LONGEST_YAML = 8 * WIDTH


class _Pair(NamedTuple):
    line: int
    indent: int
    key: str
    value: str


def split(lines: list[str]) -> tuple[list[Numbered], int]:
    """A document's front matter, and the index at which its body starts."""
    filled = ((number, line.rstrip()) for number, line in enumerate(lines, 1) if line.strip())
    _, first = next(filled, (0, ""))
    if first.strip() != "---":
        return [], 0
    found: list[Numbered] = []
    for number, line in filled:
        if line in ("---", "..."):
            return (found, number) if _starts_with_key(found) else ([], 0)
        if line.startswith(("## ", "|")):  # A rule at the top, or front matter that was never closed.
            break
        found.append((number, line))
    return [], 0


def _starts_with_key(lines: list[Numbered]) -> bool:
    first = next((text for _, text in lines if not text.startswith("#")), "")
    return _ANY_PAIR.match(first.lstrip()) is not None


def read(lines: list[Numbered]) -> tuple[Values, list[int]]:
    """The values, two levels deep, and the lines of the entries that GSD cannot read either."""
    values: Values = {}
    bad_lines = []
    for entry in _entries(lines):
        found = _read_simple(entry)
        if found is None and sum(len(text) for _, text in entry) <= _LONGEST_YAML:
            from msd_publisher.plan.yaml_entry import read_yaml

            found = read_yaml(entry)
            if found is None and not _is_plain_text(entry):
                first_line, _ = entry[0]
                bad_lines.append(first_line)
        values |= found or _flatten(_loose_pairs(entry))
    return values, bad_lines


def _is_plain_text(entry: list[Numbered]) -> bool:
    """`stopped_at: Phase 2: done` is not valid YAML, but GSD reads it as we do."""
    _, text = entry[0]
    pair = _ANY_PAIR.match(text, 0, WIDTH)
    return len(entry) == 1 and pair is not None and pair["value"][:1].isalnum()


def _entries(lines: list[Numbered]) -> list[list[Numbered]]:
    """Each top-level key with the lines under it."""
    if not lines:
        return []
    _, first = lines[0]
    margin = " " * (len(first) - len(first.lstrip()))
    entries: list[list[Numbered]] = []
    for number, line in lines:
        text = line.removeprefix(margin)
        if entries and text[0] in " -]}":
            entries[-1].append((number, text))
        elif text[0] != "#":
            entries.append([(number, text)])
    return entries


def _read_simple(entry: list[Numbered]) -> Values | None:
    """None for an entry that needs a YAML parser."""
    pairs: list[_Pair] = []
    for number, text in entry:
        found = _SIMPLE_PAIR.match(text, 0, WIDTH)
        if not found:
            return None
        if found["indent"] and (not pairs or pairs[0].value):  # Nothing above can hold it.
            return None
        value = found["double"] or found["single"] or found["bare"] or ""
        pairs.append(_Pair(line=number, indent=len(found["indent"]), key=found["key"], value=value))
    return _flatten(pairs)


def _loose_pairs(entry: list[Numbered]) -> Iterator[_Pair]:
    """Each value is the text after the first colon."""
    for number, text in entry:
        if found := _ANY_PAIR.match(text, 0, WIDTH):
            is_alias = found["value"].startswith("*")
            value = "" if is_alias else found["value"].strip("\"'")
            yield _Pair(line=number, indent=len(found["indent"]), key=found["key"], value=value)


def _flatten(pairs: Iterable[_Pair]) -> Values:
    values: Values = {}
    parent = None
    child_indent = 0
    for pair in pairs:
        if not pair.indent:
            values[pair.key.lower()] = pair.line, pair.value
            parent = pair
        elif parent and not parent.value:
            child_indent = child_indent or pair.indent
            if pair.indent == child_indent:
                values[f"{parent.key}.{pair.key}".lower()] = pair.line, pair.value
    return values
