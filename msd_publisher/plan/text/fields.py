"""A document's `key: value` pairs: those of its front matter, and those in the lines and tables of its body."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from msd_publisher.plan.model import STATE, Field, Source
from msd_publisher.plan.text.front_matter import FrontMatter
from msd_publisher.plan.text.lines import Document, Line, scan
from msd_publisher.plan.text.markup import WORD, from_first_word, is_placeholder, plain
from msd_publisher.plan.text.visible import Numbered

_PAST_WORDS = frozenset(("archive", "archived", "history", "historical"))
_NESTED_KEYS = ("progress.total_phases", "progress.percent")
_LONGEST_KEY = 50
# Every key that is read from the body has one of these words. Most lines have none, and are passed over.
_KEY_WORD = re.compile("status|paused|stopped|last|phase|plan|progress|milestone")


class Fields(Struct, frozen=True):
    """STATE.md's fields, by keys like `paused_at`."""

    front: dict[str, Field]
    body: dict[str, Field]

    def filled(self, *keys: str) -> Iterator[Field]:
        """The fields with these keys that say something, the front matter's first."""
        for fields in (self.front, self.body):
            for key in keys:
                field = fields.get(key)
                if field and not is_placeholder(field.value):
                    yield field

    def first(self, *keys: str) -> Field | None:
        return next(self.filled(*keys), None)


def read_fields(state: Document) -> Fields:
    return Fields(front=_front_fields(state.front_matter), body=_body_fields(state.lines))


def first_field(body: Iterable[Numbered], key: str) -> Numbered | None:
    """The first of these lines like `Key: value` or `**Key:** value`, and its value."""
    for number, text in body:
        if key not in text.lower():
            continue
        for line in scan(text).lines:
            label, value = split_field(line.text)
            if label == key and line.kind in ("field", "bullet", "heading"):
                return number, value
    return None


def split_field(text: str) -> tuple[str, str]:
    """`**Paused At:** x` as `paused_at` and `x`. The key is empty where there is no colon."""
    label, colon, value = plain(text).replace("：", ":").partition(":")
    if not colon:
        return "", ""
    return as_key(label), value.strip()


def as_key(label: str) -> str:
    return from_first_word(label).strip(" :").lower().replace(" ", "_").replace("-", "_")


def _front_fields(front: FrontMatter) -> dict[str, Field]:
    keys = (*front, *(key for key in _NESTED_KEYS if key in front))
    return {key: Field(front.text(key), Source(STATE, front.line(key))) for key in keys}


def _body_fields(lines: list[Line]) -> dict[str, Field]:
    """The first field with each key, but one under `Current Position` wins over any other."""
    in_position: dict[str, Field] = {}
    elsewhere: dict[str, Field] = {}
    fields = elsewhere
    for line in present_lines(lines):
        if line.kind == "heading":
            fields = in_position if "position" in line.text.lower() else elsewhere
        elif pair := _pair_in(line):
            key, value = pair
            fields.setdefault(key, Field(value, Source(STATE, line.number)))
    return elsewhere | in_position


def _pair_in(line: Line) -> tuple[str, str] | None:
    if line.kind == "row" and len(line.cells) > 1:
        return as_key(plain(line.cells[0])), plain(line.cells[1])
    if line.kind in ("field", "bullet") and _may_have_known_key(line.text):
        return split_field(line.text)
    return None


def _may_have_known_key(text: str) -> bool:
    label, colon, _ = text[:_LONGEST_KEY].replace("：", ":").partition(":")
    return bool(colon and _KEY_WORD.search(label.lower()))


def present_lines(lines: list[Line]) -> Iterator[Line]:
    """The lines that are in no archive or history section."""
    past: Line | None = None  # the heading of such a section, while it lasts
    for line in lines:
        if line.kind == "heading" and (past is None or line.level <= past.level):
            past = line if _heads_the_past(line) else None
        if past is None:
            yield line


def _heads_the_past(heading: Line) -> bool:
    return heading.level > 1 and not _PAST_WORDS.isdisjoint(WORD.findall(heading.text.lower()))
