"""`Phase 2: Name`, as a bullet, a heading or a cell spells it, and the name in a phase's or a milestone's title.

A tag belongs to neither the id nor the name.
"""

import re

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import (
    BRACKET_CODE,
    PHASE_WORD,
    VERSION,
    IdStyle,
    after_phase_word,
    bracket_version,
    single_id,
)
from msd_publisher.plan.text.markup import from_first_word, is_placeholder
from msd_publisher.plan.text.statuses import MARK, MAY_BE_MARKED, SYMBOLS, WrittenStatus, read_mark

# A quick test on the raw line, which spares most lines the work of `plain`.
MAY_BE_TITLE = patterns.lazy(
    r"[\W_]*+(?:\w+>)?"  # symbols, emphasis or an HTML tag
    rf"(?:{PHASE_WORD}"
    rf"|[^\[\]]{{1,40}}+\][ *]*(?:\d|{PHASE_WORD})"  # after a tag in brackets
    rf"|(?:\w+-)?v\d[\w.-]* {PHASE_WORD})",  # after a version
    re.I,
)
_TAG_BEFORE = patterns.lazy(rf"[^\w\[]*(?P<tag>\[[^\[\]]{{1,40}}\]|{VERSION.pattern}) ?")
_TAG_AFTER = patterns.lazy(r" ?(?P<tag>\([^()]{1,60}\)|\[[^\[\]]{1,60}\])(?= ?[:：])")
_NAME_FOLLOWS = patterns.lazy(r"$| ?[:：–—]|\. | --? ")

_WARNING_SIGNS = "⚠❗‼🚨⛔"
_TEMPLATE_NAMES = ("[name]", "[phase name]")
# After a space, the dot of `.NET` and the dashes of `--force` belong to the name.
_SEPARATOR = patterns.lazy(rf"^[.:：),–—-]*(?:[ :：–—·|\ufe0f{SYMBOLS}{_WARNING_SIGNS}]|(?<= )[.-]+(?= |$))*")
_TAIL = patterns.lazy(
    r"[(\[](?:\d+|TBD)(?:/[\d?]+)? (?:\w+ )?plans?\b"  # (2 plans)
    r"|\(\d+/\d+\)"
    r"|(?:[-–—] |\()\d{4}-\d\d-\d\d"
    r"|[-–—] \d+(?:/\d+)? plans?\b"
    r"|[(\[](?:[~≈]|(?i:est\.?|estimated?:?|about|approx\.?) )? ?\d[\d.,]*+(?: ?(?:[-–]|to) ?\d[\d.,]*+)?\+? ?"
    r"(?:[hdw]|(?i:hrs?|hours?|days?|wks?|weeks?|months?|mins?|minutes?))(?: est\w*\.?)?[)\],;]"  # (3-5 days)
    rf"|←|<-|[{SYMBOLS}{_WARNING_SIGNS}]"
)


class Title(Struct, frozen=True):
    number: str
    rest: str  # the name, with what stands before and after it
    milestone: str | None = None  # from a tag


def read_title(text: str, id_style: IdStyle) -> Title | None:
    """A title in a bullet or a heading. It needs the word Phase, or a bracket code in its place."""
    if rest := after_phase_word(from_first_word(text)):
        return _from_id(rest, id_style)
    return _tagged_title(text, id_style)


def read_cell_title(text: str, id_style: IdStyle) -> Title | None:
    """A title in a Phase column, where the bare id will do."""
    return _from_id(from_first_word(text), id_style) or read_title(text, id_style)


def without_tag(text: str) -> str:
    if tagged := _TAG_BEFORE.match(text):
        return text[tagged.end() :]
    return text


def title_mark(raw: str, text: str) -> WrittenStatus | None:
    """How a title is marked. `text` is `raw` made plain."""
    is_struck_through = "~~" in raw[:4]
    if is_struck_through:
        return "deferred"
    return read_mark(text)


def _from_id(text: str, id_style: IdStyle) -> Title | None:
    number = single_id(text, id_style)
    if number is None:
        return None
    if tagged := _TAG_AFTER.match(text, len(number)):
        return Title(number, text[tagged.end() :], _milestone_in(tagged["tag"]))
    return Title(number, text[len(number) :])


def _tagged_title(text: str, id_style: IdStyle) -> Title | None:
    tagged = _TAG_BEFORE.match(text)
    if not tagged:
        return None
    untagged = text[tagged.end() :]
    from_id = after_phase_word(untagged)
    if from_id is None and BRACKET_CODE.match(tagged["tag"]):
        from_id = untagged
    title = _from_id(from_id or "", id_style)
    if not title or not _NAME_FOLLOWS.match(title.rest):  # `v1.1 Phase 5 (shipped)` is a milestone of one phase.
        return None
    return replace(title, milestone=_milestone_in(tagged["tag"]) or title.milestone)


def _milestone_in(tag: str) -> str | None:
    if version := VERSION.search(tag):
        return version[0]
    if code := BRACKET_CODE.match(tag):
        return bracket_version(code)
    return None


def name_in(text: str) -> str | None:
    """The name in the plain text that follows an id or a version."""
    name = _SEPARATOR.sub("", text, 1)
    if MAY_BE_MARKED.search(name):
        name = _before_tail(name)
    name = name.rstrip(" :,|-–—·(")
    if name.count("(") > name.count(")"):  # The tail began inside brackets.
        name = name[: name.rindex("(")].rstrip()
    if is_placeholder(name) or name.lower() in _TEMPLATE_NAMES:
        return None
    return name


def _before_tail(name: str) -> str:
    for ending in (_TAIL, MARK):
        if found := ending.search(name):
            name = name[: found.start()]
    return name
