"""How phase ids and milestones' versions are spelled, and when two spellings are one."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from msd_publisher.plan.text import patterns

# As `config.json` has it. A prefixed id is `3-01`, and a custom one is a word such as `AUTH`.
IdStyle = Literal["plain", "prefixed", "custom"]

PHASE_WORDS = ("phase", "fase", "фаза", "阶段", "階段", "フェーズ")
PHASE_WORD = f"(?:{'|'.join(PHASE_WORDS)})"
_BACKLOG = ("0", "999")

_NUMBER = r"\d{1,9}[A-Za-z]?(?:\.\d{1,9}[A-Za-z]?){0,6}"  # 01, 4A, 24.3.1
_CODE = r"[A-Z]{1,8}(?:-[A-Z]{1,8}){0,3}-?"  # K, ORC-, CP-PTY-
_ID = rf"(?![Vv]\d)(?:{_CODE})?{_NUMBER}"
_LETTERS = r"(?:[A-Z]|[IVX]{2,4})(?=$|[:.)]| [-–—(])"
_PLAIN_ID = patterns.lazy(rf"(?:{_ID}|{_LETTERS})(?![A-Za-z0-9])")
_PREFIXED_ID = patterns.lazy(r"\d{1,9}(?:-\d{1,9}){1,2}(?:\.\d{1,9}){0,6}(?![A-Za-z0-9])")
# GSD makes a custom id in capitals, and keeps one that the user gives. `Phase Numbering:` is a label, and has none.
_CUSTOM_ID = patterns.lazy(
    r"(?=[\d._-]*+[A-Z])[A-Z0-9]{1,60}(?:[._-][A-Z0-9]{1,60}){0,20}(?=$|[:：,]|\. | [-–—(]| of | and )"
    r"|[a-z][a-z0-9]{0,60}(?:[._-][a-z0-9]{1,60}){0,20}(?=[:：]| \()"
)
_NOT_CUSTOM_IDS = frozenset(("none", "null", "tbd", "total", "all", "complete", "details", "numbering", "summary"))
_NEXT_IN_GROUP = patterns.lazy(r" ?[+&,] ?(?:and )?| and ")
_MORE_IDS = patterns.lazy(
    rf"(?:[-–—]|\.\.+| ?[+&,/→] ?| (?:to|and|through) ){_ID}(?!\w)"  # 1-4, 8 + 8.5, M001-M010
    r"| [-–—] [\d.]*\d(?:$|[:.] | \()"  # `1 - 4`, but not `2 - 3D views` or `2 - 10 faster loads`
    r"|\.x\b|\+"  # 5.x, 5+
)
_RANGE = patterns.lazy(
    rf"(?i:{PHASE_WORD}s? )?(?P<first>{_ID})(?: ?[-–—→] ?|\.\.+| to | through )(?P<last>{_ID})(?!\w)"
)
_PHASE_WORD = patterns.lazy(rf"{PHASE_WORD}(?![a-z]) ?#?", re.I)
_PHASES_WORD = patterns.lazy(rf"^{PHASE_WORD}s? ", re.I)
_LEADING_ZEROS = patterns.lazy(r"(?<!\d)0+(?=\d)")
_PARTS = patterns.lazy(r"\d+|[A-Z]+")

# `Post-v1.0 ideas` speaks of a time. Any other word there is a product's name, as in `depot-v1.1`.
_TIME_WORDS = ("post", "pre", "after", "before", "beyond", "since", "until", "mid", "non")
_PRODUCT = rf"(?!(?i:{'|'.join(_TIME_WORDS)})-)[A-Za-z]\w{{0,30}}(?:-[A-Za-z]\w{{0,30}}){{0,2}}-(?=[vV]\d{{1,9}}\.\d)"
_NUMBERS = r"[vV]\d{1,9}(?:\.(?:\d{1,9}[a-z]?|x)){0,4}"
_SUFFIX = r"-(?!v\d)[a-z]+\.?\d*"  # -beta, -rc.1

VERSION = patterns.lazy(rf"(?<![\w./-])(?:(?![vV]\d){_PRODUCT})?{_NUMBERS}(?:{_SUFFIX})?(?!\w)")
# GSD's bracket convention: `[KILN.02]` is the second milestone of the project KILN.
BRACKET_CODE = patterns.lazy(r"\[[A-Z][A-Z0-9_]{0,15}\.(?P<milestone>\d{1,4})\]")


class IdRange(Struct, frozen=True):
    first: str
    last: str


def single_id(text: str, id_style: IdStyle) -> str | None:
    """The id that starts `text`. None where a group of them does."""
    number = leading_id(text, id_style)
    if number is None or _MORE_IDS.match(text, len(number)):
        return None
    return number


def leading_range(text: str) -> IdRange | None:
    """From `1-4. Earlier work` or `Phases 1 to 4`."""
    if found := _RANGE.match(text):
        return IdRange(first=found["first"], last=found["last"])
    return None


def leading_id(text: str, id_style: IdStyle) -> str | None:
    """The id that starts `text`, whatever follows: `04` of `04-some-slug`."""
    if id_style == "prefixed" and (found := _PREFIXED_ID.match(text)):
        return found[0]
    if id_style == "custom" and (found := _CUSTOM_ID.match(text)) and found[0].lower() not in _NOT_CUSTOM_IDS:
        return found[0]
    found = _PLAIN_ID.match(text)
    return found[0] if found else None


def leading_group(text: str) -> list[IdRange]:
    """From `1-4. Earlier work`, `1, 2, 3` or `8 + 8.5`. A single id is a range of one."""
    group = []
    text = _PHASES_WORD.sub("", text, 1)
    while found := _RANGE.match(text) or _PLAIN_ID.match(text):
        group.append(leading_range(text) or IdRange(found[0], found[0]))
        more = _NEXT_IN_GROUP.match(text, found.end())
        text = text[more.end() :] if more else ""
    return group


def after_phase_word(text: str) -> str | None:
    if found := _PHASE_WORD.match(text):
        return text[found.end() :]
    return None


def phase_key(number: str) -> str:
    """Equal for `02` and `2`, and for `4a` and `4A`."""
    if number.isdigit():
        return number.lstrip("0") or "0"
    return _LEADING_ZEROS.sub("", number).upper()


@lru_cache(maxsize=1024)
def phase_order(number: str) -> tuple[tuple[str, int], ...]:
    """Sorts 2 < 2.1 < 2.10 < 2a < 10 < K1."""
    return tuple(map(_part_order, _PARTS.findall(number.upper())))


def _part_order(part: str) -> tuple[str, int]:
    if part.isdigit():
        return "", int(part)
    return part, 0


def whole_number(number: str) -> int:
    """3 for `03.1`, and 0 for an id without digits."""
    return next((int(part) for part in _PARTS.findall(number) if part.isdigit()), 0)


def is_backlog(number: str) -> bool:
    return number.startswith(_BACKLOG) and phase_key(number).partition(".")[0] in _BACKLOG


def is_zero(number: str) -> bool:
    return phase_key(number).partition(".")[0] == "0"


def is_inserted_under(number: str, parent: str) -> bool:
    """As 3.1 is under 3."""
    return phase_key(number).startswith(f"{phase_key(parent)}.")


def version_order(version: str) -> tuple[tuple[str, int], ...]:
    return phase_order(version_key(version))


@lru_cache(maxsize=1024)
def version_key(version: str) -> str:
    """Equal for `v0.7`, `V0.7` and `0.7.0`."""
    product, _, own = version.lower().rpartition("-v")
    numbers, dash, suffix = own.removeprefix("v").partition("-")
    while numbers.endswith(".0"):
        numbers = numbers.removesuffix(".0")
    return product + numbers + dash + suffix


def bracket_version(code: re.Match[str]) -> str:
    return f"v{int(code['milestone'])}.0"
