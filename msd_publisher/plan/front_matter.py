"""Front matter to flat text values. One bad line costs only itself, and aliases are never expanded."""

from msd_publisher.plan.lines import WIDTH, Numbered
from msd_publisher.plan.patterns import pattern

Values = dict[str, tuple[int, str]]  # `status` or `progress.percent` to its line and value

# Nearly every line is this simple, and importing PyYAML costs more than the rest of a publish.
_SIMPLE = pattern(
    r"""( *)([\w-]+):(?: +(?:"([^"\\]*)"|'([^']*)'|(\w(?:[^:#]|:(?=\S)|(?<! )#)*)))?$""",
)
_LOOSE = pattern(r"( *)([\w-]+) ?: *(.*)")
_LONGEST_ENTRY = 8 * WIDTH


def read(lines: list[Numbered]) -> tuple[Values, list[int]]:
    """The values, two levels deep, and the lines of the entries that are not valid YAML."""
    values: Values = {}
    bad: list[int] = []
    for entry in _entries(lines):
        found = _by_line(entry, strict=True)
        if found is None and sum(len(text) for _, text in entry) <= _LONGEST_ENTRY:
            found = _by_yaml(entry)
            if found is None:
                bad.append(entry[0][0])
        values |= found or _by_line(entry, strict=False) or {}
    return values, bad


def _entries(lines: list[Numbered]) -> list[list[Numbered]]:
    """Each top-level key with the lines under it."""
    entries: list[list[Numbered]] = []
    margin = len(lines[0][1]) - len(lines[0][1].lstrip()) if lines else 0
    for number, text in lines:
        text = text.removeprefix(" " * margin)
        if entries and text[0] in " -]}":
            entries[-1].append((number, text))
        elif text[0] != "#":
            entries.append([(number, text)])
    return entries


def _by_line(entry: list[Numbered], *, strict: bool) -> Values | None:
    values: Values = {}
    parent, depth = "", 0
    for number, text in entry:
        found = (_SIMPLE if strict else _LOOSE).match(text[:WIDTH])
        if strict and (not found or (found[1] and not parent)):
            return None
        if not found:
            continue
        value = found[found.lastindex] if found.lastindex and found.lastindex > 2 else ""
        if not strict:
            value = "" if value.startswith("*") else value.strip("\"'")
        if not found[1]:
            values[found[2].lower()] = number, value
            parent = "" if value else found[2]
        elif parent and len(found[1]) == (depth := depth or len(found[1])):
            values[f"{parent}.{found[2]}".lower()] = number, value
    return values


def _by_yaml(entry: list[Numbered]) -> Values | None:
    import yaml

    values: Values = {}
    keys: list[str | None] = []  # for each open collection, the key whose value comes next; "" in a list
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        for event in yaml.parse("\n".join(text for _, text in entry), loader):
            if isinstance(event, yaml.CollectionStartEvent):
                keys.append(None if isinstance(event, yaml.MappingStartEvent) else "")
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                keys.pop()
            elif isinstance(event, yaml.ScalarEvent):
                if not keys:
                    return None
                if keys[-1] is None:
                    keys[-1] = event.value or "?"
                    continue
                if len(keys) <= 2 and all(keys):
                    text = " ".join(event.value.split())[:WIDTH]
                    values[".".join(map(str, keys)).lower()] = entry[0][0], text
            if keys and keys[-1]:
                keys[-1] = None
    except (yaml.YAMLError, UnicodeError):
        return None
    return values
