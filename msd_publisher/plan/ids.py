"""Phase ids and milestone versions: finding them, and telling when two spellings are one."""

import re

from msd_publisher.plan.patterns import pattern

_NUMBER = r"\d{1,9}[A-Za-z]?(?:\.\d{1,9}[A-Za-z]?){0,6}"
_ID = rf"(?![Vv]\d)(?:[A-Z]{{1,8}}(?:-[A-Z]{{1,8}}){{0,3}}-?)?{_NUMBER}"
_LETTERS = r"(?:[A-Z]|[IVX]{2,4})(?=$|[:.)]| [-–—(])"
_PLAIN_ID = pattern(rf"(?:{_ID}|{_LETTERS})(?![A-Za-z0-9])")
_PREFIXED_ID = pattern(r"\d{1,9}(?:-\d{1,9}){1,2}(?:\.\d{1,9}){0,6}(?![A-Za-z0-9])")
# `1-4`, `8 + 8.5`, `M001-M010`, `5.x`; but `2 - 3D views` and `2 - 10 faster loads` are names.
_MORE_IDS = pattern(
    rf"(?:[-–—]|\.\.+| ?[+&,/→] ?| (?:to|and|through) ){_ID}(?!\w)| [-–—] [\d.]*\d(?:$|[:.] | \()|\.x\b|\+"
)
PHASE_WORDS = "(?:phase|fase|фаза|阶段|階段|フェーズ)"
_PHASE_WORD = pattern(rf"{PHASE_WORDS} ?#?", re.I)
_LEADING_ZEROS = pattern(r"(?<!\d)0+(?=\d)")
_PARTS = pattern(r"\d+|[A-Z]+")

VERSION = pattern(r"(?<![\w./-])[vV]\d{1,9}(?:\.(?:\d{1,9}[a-z]?|x)){0,4}(?:-(?!v\d)[a-z]+\.?\d*)?(?![\w])")


def split_id(text: str, prefixed: bool) -> tuple[str, str] | None:
    """The id that starts `text`, and what follows. None for a group of phases."""
    found = (prefixed and _PREFIXED_ID.match(text)) or _PLAIN_ID.match(text)
    if not found or _MORE_IDS.match(text, found.end()):
        return None
    return found[0], text[found.end() :]


def leading_id(text: str, prefixed: bool) -> str | None:
    """The id that starts `text`, whatever follows: `04` of `04-some-slug`."""
    found = (prefixed and _PREFIXED_ID.match(text)) or _PLAIN_ID.match(text)
    return found[0] if found else None


def after_phase_word(text: str) -> str | None:
    found = _PHASE_WORD.match(text)
    return text[found.end() :] if found else None


def phase_key(number: str) -> str:
    """Equal for `02` and `2`, and for `4a` and `4A`."""
    if number.isdigit():
        return number.lstrip("0") or "0"
    return _LEADING_ZEROS.sub("", number).upper()


def phase_order(number: str) -> tuple[tuple[str, int], ...]:
    """Sorts 2 < 2.1 < 2.10 < 2a < 10 < K1."""
    return tuple(("", int(part)) if part.isdigit() else (part, 0) for part in _PARTS.findall(number.upper()))


def is_backlog(number: str) -> bool:
    return number[0] in "09" and phase_key(number).partition(".")[0] in ("0", "999")


def version_key(version: str) -> str:
    """Equal for `v0.7`, `V0.7` and `0.7.0`."""
    numbers, dash, suffix = version.lower().removeprefix("v").partition("-")
    while numbers.endswith(".0"):
        numbers = numbers[:-2]
    return numbers + dash + suffix
