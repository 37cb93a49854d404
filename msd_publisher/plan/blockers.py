"""What STATE.md says stands in the way."""

import re
from collections.abc import Iterable, Iterator

from msd_publisher.plan.fields import as_key
from msd_publisher.plan.lines import Line
from msd_publisher.plan.markup import from_first_word, is_placeholder, plain
from msd_publisher.plan.model import STATE, Field, Source
from msd_publisher.plan.patterns import pattern

# `None yet` and `No known blockers`, but not `None of the pumps work`.
_NOTHING = pattern(
    r"(?:none|nothing|n/a)(?:$|[^\w ]| [-–—(]| (?:yet|known|currently|at|so|for|right|identified|active|open)\b)"
    r"|nothing (?:is )?block"
    r"|no (?:\w+ ){0,2}block",
    re.I,
)


def read_blockers(lines: list[Line]) -> tuple[Field, ...]:
    return tuple(_items(_under_blockers(lines)))


def _under_blockers(lines: list[Line]) -> Iterator[Line]:
    inside = False
    for line in lines:
        if line.kind == "heading" and line.level <= 2:
            inside = line.level == 2 and as_key(plain(line.text)) == "blockers"
        elif inside:
            yield line


def _items(section: Iterable[Line]) -> Iterator[Field]:
    for bullet in _outer_bullets(section):
        text = plain(bullet.text)
        if not _says_nothing(text):
            yield Field(text, Source(STATE, bullet.number))


def _outer_bullets(section: Iterable[Line]) -> Iterator[Line]:
    """What is indented further only explains the bullet above it."""
    margin = None
    for line in section:
        if line.kind == "bullet" and (margin is None or line.level <= margin):
            margin = line.level
            yield line


def _says_nothing(text: str) -> bool:
    return is_placeholder(text) or _NOTHING.match(from_first_word(text)) is not None
