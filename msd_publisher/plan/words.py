"""The words and symbols that people use for a status, and names without them."""

import re
from functools import lru_cache
from typing import Literal

from msd_publisher.plan.patterns import pattern

Reading = Literal["complete", "in_progress", "pending", "planned", "deferred"]

# The longest phrase at the start decides, so `planning complete` is not `complete`.
STATUS_WORDS: dict[Reading, str] = {
    "complete": "complete, completed, done, shipped, implemented, verified, finished, merged, delivered,"
    " closed, released, passed, archived, validated, deployed, 100, completo, completa, completado,"
    " completada, concluído, concluída, concluido, concluida, terminé, terminée, abgeschlossen, fertig,"
    " erledigt, завершено, завершена, готово, 完成, 已完成, 完了, 완료",
    "in_progress": "in progress, inprogress, executing, executed, partial, partially, plans complete,"
    " gap closure, gaps found, active, started, wip, ongoing, underway, under way, in flight, in execution,"
    " in development, in review, needs review, verifying, in verification, awaiting verification,"
    " code complete, current, em andamento, em progresso, en progreso, en curso, en cours, in arbeit,"
    " в работе, 进行中, 進行中, 진행 중, 진행중",
    "planned": "planned",
    "pending": "not started, not yet, not planned, unstarted, unplanned, pending, planning, in planning,"
    " ready, next, up next, upcoming, queued, todo, to do, tbd, backlog, future, open, blocked, waiting,"
    " on hold, paused, proposed, draft, discussed, researched, context, pendente, pendiente, não iniciado,"
    " não iniciada, offen, 未开始, 待开始, 未着手, 대기",
    "deferred": "deferred, cancelled, canceled, superseded, dropped, skipped, abandoned, removed, obsolete,"
    " descoped, postponed, withdrawn, absorbed, merged into, folded into, moved, out of scope, won t",
}
STATUS_SYMBOLS: dict[Reading, str] = {
    "complete": "✅✓✔☑",
    "in_progress": "🚧🔄🔨◆◐▶🟡",
    "pending": "📋⏳⬜☐○◻🔲🔜❌⏸",
}

_BY_PHRASE = {phrase: reading for reading, words in STATUS_WORDS.items() for phrase in words.split(", ")}
_BY_SYMBOL = {symbol: reading for reading, symbols in STATUS_SYMBOLS.items() for symbol in symbols}
_SYMBOL = pattern(f"[{''.join(_BY_SYMBOL)}]")
_WORD = pattern(r"[^\W_]+")
_LINK = pattern(r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])")
_HTML = pattern(r"</?(?:strong|b|em|i|a|br|span|s|del|code|h[1-6])(?: [^<>]*)?/?>", re.I)
_EMPHASIS = pattern(
    r"(`[^`]*`)|\*\*\*?|~~|(?<![\w*])\*([^\s*][^*]*)\*(?!\w)|(?<!\w)_([^\s_][^_]*)_(?!\w)"
    r"|(?<!\w)__([^_ ]+ [^_]*)__(?!\w)"
)
_MARKS = (
    r"completed?|done|shipped|in[ -]progress|deferred|cancell?ed|superseded|dropped|skipped"
    r"|not started|pending|planned|active|current|closed|archived"
)
# A status after a dash or in brackets; `— Complete rewrite` and `(active learning)` are names.
_MARK = pattern(
    rf"(?:[(\[]|(?<= )(?:[-–—]|--) |[–—])((?:{_MARKS})(?= *(?:$|[^\w ]|\d|(?:on|to|by|in|until) ))[^()\[\]]*)"
    rf"| ((?-i:{_MARKS.upper()}))(?= *(?:$|[(\d]))",
    re.I,
)
_TAIL = pattern(
    rf"[(\[](?:\d+|TBD)(?:/[\d?]+)? (?:\w+ )?plans?\b|\(\d+/\d+\)|(?:[-–—] |\()\d{{4}}-\d\d-\d\d"
    rf"|[-–—] \d+(?:/\d+)? plans?\b|←|<-|{_SYMBOL.pattern}"
)
# Most names hold none of the characters or capitals that a mark or a tail needs.
_MAY_HAVE_TAIL = pattern(r"[^ -'*-,.-;=-Z^-~]|[A-Z]{4}")
_PLANS = pattern(r"(?<![\d./-])(\d{1,6}) ?/ ?(\d{1,6})(?![\d/])|^\(?(\d{1,6})(?: plans?\b|$)")
# What stands before a name. After a space, the dot of `.NET` and the dashes of `--force` belong to it.
_SEPARATOR = pattern(rf"^[.:：),–—-]*(?:[ :：–—·|\ufe0f{''.join(_BY_SYMBOL)}]|(?<= )[.-]+(?= |$))*")
_PLACEHOLDERS = frozenset(("", "-", "—", "–", "~", "?", "none", "null", "n/a", "tbd", "false", "no", "[]"))


def plain(text: str) -> str:
    """Text without emphasis, links or HTML formatting."""
    if "[" in text:
        text = _LINK.sub(r"\1", text)
    if "<" in text:
        text = _HTML.sub("", text)
    if "`" not in text and "***" not in text:
        text = text.replace("**", "")
    if "*" in text or "_" in text or "~" in text:
        text = _EMPHASIS.sub(lambda found: found[found.lastindex] if found.lastindex else "", text)
    if "&" in text:
        text = text.replace("&amp;", "&").replace("&nbsp;", " ")
    return " ".join(text.split()) if "  " in text else text.strip()


def from_first_word(text: str) -> str:
    """Text without the symbols before it."""
    if text[:1].isalnum():
        return text
    found = _WORD.search(text)
    return text[found.start() :] if found else ""


def is_placeholder(value: str) -> bool:
    return value.lower().strip(" .()") in _PLACEHOLDERS


def read_status(text: str) -> Reading | None:
    """What a status cell or line says: its leading words, else its symbol."""
    lower = text.lower()
    if known := _BY_PHRASE.get(lower):
        return known
    words = _WORD.findall(lower.replace("[x]", "✓")[:60])
    for count in (3, 2, 1):
        if known := _BY_PHRASE.get(" ".join(words[:count])):
            return known
    return "complete" if "[x]" in lower else _symbol(text)


def _symbol(text: str) -> Reading | None:
    found = None if text.isascii() else _SYMBOL.search(text)
    return _BY_SYMBOL[found[0]] if found else None


def read_mark(text: str) -> Reading | None:
    """The status that marks a title, before or after its name."""
    found = _MARK.search(text) if _MAY_HAVE_TAIL.search(text) else None
    return read_status(found[1] or found[2]) if found else _symbol(text)


@lru_cache(256)
def read_plans(text: str) -> tuple[int | None, int | None]:
    """Plans done and in all, from `1/3` or `3 plans`."""
    found = _PLANS.search(text)
    if not found:
        return None, None
    return (None, int(found[3])) if found[3] else (int(found[1]), int(found[2]))


def name_in(text: str) -> str | None:
    """The name in the plain text after an id or a version, without its marks and its tail."""
    text = _SEPARATOR.sub("", text, 1)
    for ending in (_TAIL, _MARK) if _MAY_HAVE_TAIL.search(text) else ():
        if found := ending.search(text):
            text = text[: found.start()]
    text = text.rstrip(" :,|-–—·(")
    if text.count("(") > text.count(")"):  # The tail began inside brackets.
        text = text[: text.rindex("(")].rstrip()
    return None if is_placeholder(text) or text.lower() in ("[name]", "[phase name]") else text
