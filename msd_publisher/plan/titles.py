"""`Phase 2: Name`, as a bullet, a heading or a cell spells it. A tag belongs to neither the id nor the name."""

import re
from typing import NamedTuple

from msd_publisher.plan.ids import PHASE_WORD, after_phase_word, single_id
from msd_publisher.plan.markup import from_first_word
from msd_publisher.plan.memo import remembered
from msd_publisher.plan.patterns import pattern
from msd_publisher.plan.statuses import Condition, read_mark
from msd_publisher.plan.versions import BRACKET_CODE, VERSION, bracket_version

# A quick test on the raw line, which spares most lines the work of `plain`.
MAY_BE_TITLE = pattern(
    r"[\W_]*+(?:\w+>)?"  # symbols, emphasis or an HTML tag
    rf"(?:{PHASE_WORD}"
    rf"|[^\[\]]{{1,40}}+\][ *]*(?:\d|{PHASE_WORD})"  # after a tag in brackets
    rf"|(?:\w+-)?v\d[\w.-]* {PHASE_WORD})",  # after a version
    re.I,
)
_TAG_BEFORE = pattern(rf"[^\w\[]*(?P<tag>\[[^\[\]]{{1,40}}\]|{VERSION.pattern}) ?")
_TAG_AFTER = pattern(r" ?(?P<tag>\([^()]{1,60}\)|\[[^\[\]]{1,60}\])(?= ?[:：])")
_NAME_FOLLOWS = pattern(r"$| ?[:：–—]|\. | --? ")


class Title(NamedTuple):
    number: str
    rest: str  # the name, with what stands before and after it
    milestone: str | None = None  # from a tag


@remembered
def read_title(text: str, prefixed: bool) -> Title | None:
    """A title in a bullet or a heading. It needs the word Phase, or a bracket code in its place."""
    if rest := after_phase_word(from_first_word(text)):
        return _from_id(rest, prefixed)
    return _tagged_title(text, prefixed)


@remembered
def read_cell_title(text: str, prefixed: bool) -> Title | None:
    """A title in a Phase column, where the bare id will do."""
    return _from_id(from_first_word(text), prefixed) or read_title(text, prefixed)


def without_tag(text: str) -> str:
    if tagged := _TAG_BEFORE.match(text):
        return text[tagged.end() :]
    return text


def title_mark(raw: str, text: str) -> Condition | None:
    """How a title is marked. `text` is `raw` made plain."""
    is_struck_through = "~~" in raw[:4]
    if is_struck_through:
        return "deferred"
    return read_mark(text)


def _from_id(text: str, prefixed: bool) -> Title | None:
    number = single_id(text, prefixed)
    if number is None:
        return None
    if tagged := _TAG_AFTER.match(text, len(number)):
        return Title(number, text[tagged.end() :], _milestone_in(tagged["tag"]))
    return Title(number, text[len(number) :])


def _tagged_title(text: str, prefixed: bool) -> Title | None:
    tagged = _TAG_BEFORE.match(text)
    if not tagged:
        return None
    untagged = text[tagged.end() :]
    from_id = after_phase_word(untagged)
    if from_id is None and BRACKET_CODE.match(tagged["tag"]):
        from_id = untagged
    title = _from_id(from_id or "", prefixed)
    if not title or not _NAME_FOLLOWS.match(title.rest):  # `v1.1 Phase 5 (shipped)` is a milestone of one phase.
        return None
    return title._replace(milestone=_milestone_in(tagged["tag"]) or title.milestone)


def _milestone_in(tag: str) -> str | None:
    if version := VERSION.search(tag):
        return version[0]
    if code := BRACKET_CODE.match(tag):
        return bracket_version(code)
    return None
