"""A line's words, without the markdown and the ornaments around them."""

import re
import unicodedata

from msd_publisher.plan.text import patterns

WORD = patterns.lazy(r"[^\W_]+")
BOLD = patterns.lazy(r"\*\*(?P<text>.*?)\*\*(?!\*)")

_PLACEHOLDERS = frozenset(("", "-", "—", "–", "~", "?", "none", "null", "n/a", "tbd", "false", "no", "[]"))
# `None yet` and `No known blockers`, but not `None of the pumps work`.
_NOTHING = patterns.lazy(
    r"(?:none|nothing|n/a)(?:$|[^\w ]| [-–—(]| (?:yet|known|currently|at|so|for|right|identified|active|open)\b)"
    r"|nothing (?:is )?block"
    r"|no (?:\w+ ){0,2}(?:block|(?:concern|gap|issue)s?\b)",
    re.I,
)
_LINK = patterns.lazy(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_HTML = patterns.lazy(r"</?(?:strong|b|em|i|a|br|span|s|del|code|h[1-6])(?: [^<>]*)?/?>", re.I)
# Each branch starts with its sign and looks behind afterwards, so that a search can skip to the next sign.
_EMPHASIS = patterns.lazy(
    r"`[^`]*`"  # Code stays whole.
    r"|\*\*\*?|~~"
    r"|\*(?<![\w*].)([^\s*][^*]*)\*(?!\w)"  # `*this*`, but not `*arr`
    r"|_(?<!\w.)([^\s_][^_]*)_(?!\w)"  # `_this_`, but not `snake_case_name`
    r"|__(?<!\w..)([^_ ]+ [^_]*)__(?!\w)"  # `__two words__`, but not `__init__`
)


def plain(text: str) -> str:
    """Text without emphasis, links or HTML formatting. Most text has none, and so meets no pattern."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)  # macOS may write an accent apart from its letter.
    if "](" in text or "][" in text:
        text = _LINK.sub(r"\1", text)
    if "<" in text:
        text = _HTML.sub("", text)
    if "*" in text or "_" in text or "~~" in text:
        text = _without_emphasis(text)
    if "&" in text:
        text = text.replace("&amp;", "&").replace("&nbsp;", " ")
    if "  " in text:
        return " ".join(text.split())
    return text.strip()


def _without_emphasis(text: str) -> str:
    if "`" not in text and "***" not in text:
        text = text.replace("**", "")
    return _EMPHASIS.sub(_emphasised, text)


def _emphasised(found: re.Match[str]) -> str:
    if found.lastindex:
        return found[found.lastindex]
    return found[0] if found[0].startswith("`") else ""


def from_first_word(text: str) -> str:
    """Text without the symbols before it."""
    if text[:1].isalnum():
        return text
    if found := WORD.search(text):
        return text[found.start() :]
    return ""


def is_placeholder(value: str) -> bool:
    return value.lower().strip(" .()") in _PLACEHOLDERS


def words_of(text: str) -> str:
    """`gaps found` for `❌ GAPS_FOUND`."""
    return " ".join(WORD.findall(text.lower()))


def starts_with_any(text: str, phrases: tuple[str, ...]) -> bool:
    """By whole words, in any letter case, and whatever stands between them."""
    return f"{words_of(text)} ".startswith(tuple(f"{phrase} " for phrase in phrases))


def says_nothing(text: str) -> bool:
    return is_placeholder(text) or _NOTHING.match(from_first_word(text)) is not None


def split_field(text: str) -> tuple[str, str]:
    """`**Paused At:** x` as `paused_at` and `x`. The key is empty where there is no colon."""
    label, colon, value = plain(text).replace("：", ":").partition(":")
    if not colon:
        return "", ""
    return as_key(label), value.strip()


def as_key(label: str) -> str:
    return from_first_word(label).strip(" :").lower().replace(" ", "_").replace("-", "_")
