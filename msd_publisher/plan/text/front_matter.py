"""The YAML at the top of any file of a plan.

People and agents write it by hand, so each top-level entry is parsed by itself, and a bad one costs only itself.
Every scalar stays text, so that `5.10` is not 5.1. Keys are in lower case. An alias is never expanded.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import yaml
from msgspec import Struct

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.visible import CONFLICT_START, WIDTH, Numbered, split_lines

Value = str | list["Value"] | dict[str, "Value"]

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # PyYAML may be built without libyaml.
_DEEPEST = 20
_PAIR = patterns.lazy(r"""(?P<indent> *)["']?(?P<key>[\w-]+)["']? ?: *(?P<value>.*)""")
_CLOSING_RULE = patterns.lazy(r"\n--- *\r?\n.*")  # with the next line, which may close a code fence
_FENCE = patterns.lazy(r"```(?:ya?ml|markdown|md)?")
_ALIAS = patterns.lazy(r"\*[\w-]+")


class _Entry(Struct, frozen=True, dict=True):
    """A top-level key with the lines under it."""

    key: str | None  # None where the first line is no `key: value`
    line: int
    texts: list[str]

    def value(self) -> Value:
        parsed = self._as_yaml
        return self._as_loose_pairs() if parsed is None else parsed

    def is_bad(self) -> bool:
        """Whether GSD cannot read it either."""
        return self._as_yaml is None and not self._is_plain_text()

    def is_alias(self) -> bool:
        _, _, written = self.texts[0].partition(":")
        return _ALIAS.fullmatch(written.strip()) is not None

    @cached_property
    def _as_yaml(self) -> Value | None:
        try:
            parsed = _next_value(yaml.parse("\n".join(self.texts), _LOADER))
        except (yaml.YAMLError, ValueError):
            return None
        return next(iter(parsed.values()), None) if isinstance(parsed, dict) else None

    def _is_plain_text(self) -> bool:
        """`stopped_at: Phase 2: done` is not valid YAML, but GSD reads it as we do."""
        pair = _PAIR.match(self.texts[0], 0, WIDTH)
        return len(self.texts) == 1 and pair is not None and pair["value"][:1].isalnum()

    def _as_loose_pairs(self) -> Value:
        """The text after the first colon; else the pairs one level down, read the same way."""
        first, *below = (pair for text in self.texts if (pair := _PAIR.match(text, 0, WIDTH)))
        if first["value"] or not below:
            return _loose_text(first)
        return {pair["key"].lower(): _loose_text(pair) for pair in below if pair["indent"] == below[0]["indent"]}


class FrontMatter:
    """A key may go down through mappings, as `progress.percent` does. Of a repeated key, the last counts."""

    def __init__(self, lines: list[Numbered], end: int) -> None:
        self.end = end  # the number of its closing line; 0 where a file has no front matter
        self._entries = _entries(lines)
        self._by_key = {entry.key: entry for entry in self._entries if entry.key}

    def __contains__(self, key: str) -> bool:
        return self.value(key) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_key)

    def value(self, key: str) -> Value | None:
        top, *below = key.split(".")
        value = self._by_key[top].value() if top in self._by_key else None
        for part in below:
            value = value.get(part) if isinstance(value, dict) else None
        return value

    def text(self, key: str) -> str:
        """Empty where the key is missing, or holds a list or a mapping."""
        value = self.value(key)
        return value if isinstance(value, str) else ""

    def items(self, key: str) -> list[str]:
        """The texts in a list. A single text is a list of one."""
        value = self.value(key)
        values = value if isinstance(value, list) else [value]
        return [item for item in values if isinstance(item, str) and item]

    def line(self, key: str) -> int | None:
        """Where the top-level entry that holds the key starts."""
        entry = self._by_key.get(key.partition(".")[0])
        return entry.line if entry else None

    def is_spelled(self, key: str) -> bool:
        """Whether this top-level key is written in just these letters."""
        entry = self._by_key.get(key)
        return entry is not None and entry.texts[0].lstrip("\"'").startswith(key)

    def is_unreadable(self, key: str) -> bool:
        """Whether this top-level key is there, and holds something other than a text."""
        entry = self._by_key.get(key)
        return entry is not None and (entry.is_bad() or not isinstance(entry.value(), str) or entry.is_alias())

    def bad_lines(self) -> list[int]:
        return [entry.line for entry in self._entries if entry.is_bad()]


def read_front_matter(text: str) -> FrontMatter:
    lines, _ = split_lines(_top_of(text))
    return find_front_matter(lines)


def _top_of(text: str) -> str:
    """As much as may be front matter. A merge conflict there may end anywhere below."""
    opening = text.find("---", 0, WIDTH)
    if opening < 0:
        return ""
    closing = _CLOSING_RULE.search(text, opening)
    if closing is None or CONFLICT_START in text[: closing.end()]:
        return text
    return text[: closing.end()]


def find_front_matter(lines: list[str]) -> FrontMatter:
    """What was copied from a chat may still have its code fence, around the rules or between them."""
    filled = ((number, line.rstrip()) for number, line in enumerate(lines, 1) if line.strip())
    unfenced = ((number, line) for number, line in filled if not _FENCE.fullmatch(line))
    start, first = next(unfenced, (0, ""))
    if first.strip() == "---" and (closed := _until_closed(unfenced)):
        *inside, (end, _) = closed
        if _starts_with_key(inside):
            return FrontMatter(inside, end + 1 if _is_fenced(lines, start, end) else end)
    return FrontMatter([], end=0)


def _is_fenced(lines: list[str], start: int, end: int) -> bool:
    """Whether a fence opens before the line with the number `start`, and closes right after `end`."""
    opens = any(line.strip() for line in lines[: start - 1])
    return opens and end < len(lines) and lines[end].rstrip() == "```"


def _until_closed(lines: Iterable[Numbered]) -> list[Numbered]:
    """With the closing line. Nothing for a rule at the top, or for front matter that was never closed."""
    found = []
    for number, line in lines:
        found.append((number, line))
        if line in ("---", "..."):
            return found
        if line.startswith(("## ", "|")):
            break
    return []


def _starts_with_key(lines: list[Numbered]) -> bool:
    first = next((text for _, text in lines if not text.startswith("#")), "")
    return _PAIR.match(first.lstrip(), 0, WIDTH) is not None


def _entries(lines: list[Numbered]) -> list[_Entry]:
    if not lines:
        return []
    _, first = lines[0]
    margin = " " * (len(first) - len(first.lstrip()))
    entries: list[_Entry] = []
    for number, line in lines:
        text = line.removeprefix(margin)
        if entries and text[0] in " -]}":
            entries[-1].texts.append(text)
        elif text[0] != "#":
            pair = _PAIR.match(text, 0, WIDTH)
            entries.append(_Entry(key=pair["key"].lower() if pair else None, line=number, texts=[text]))
    return entries


def _loose_text(pair: re.Match[str]) -> str:
    return "" if _ALIAS.fullmatch(pair["value"]) else pair["value"].strip("\"' ")


def _next_value(events: Iterator[yaml.Event], depth: int = 0) -> Value | None:
    """None at the end of the collection that is being read. Raises ValueError for one that is nested too deeply."""
    if depth > _DEEPEST:
        raise ValueError("nested too deeply")
    for event in events:
        if isinstance(event, yaml.ScalarEvent):
            return " ".join(event.value.split())[:WIDTH]
        if isinstance(event, yaml.AliasEvent):
            return ""
        if isinstance(event, yaml.CollectionEndEvent):
            break
        if isinstance(event, yaml.CollectionStartEvent):
            members = list(iter(lambda: _next_value(events, depth + 1), None))
            return members if isinstance(event, yaml.SequenceStartEvent) else _paired(members)
    return None


def _paired(members: list[Value]) -> dict[str, Value]:
    return {str(key).lower(): value for key, value in zip(members[::2], members[1::2], strict=True)}
