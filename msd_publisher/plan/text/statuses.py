"""The words and symbols that people use for a status."""

import re
from typing import Literal

from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.markup import WORD

# What a document says of a phase. The contract's status has only the first three.
WrittenStatus = Literal["complete", "in_progress", "pending", "planned", "deferred"]

# The longest phrase at the start decides, so `planning complete` is not `complete`.
STATUS_WORDS: dict[WrittenStatus, tuple[str, ...]] = {
    "complete": (
        "complete", "completed", "done", "shipped", "implemented", "verified", "finished", "merged",
        "delivered", "closed", "released", "passed", "archived", "validated", "deployed", "100",
        "published", "resolved",
        "completo", "completa", "completado", "completada", "concluído", "concluída", "concluido",
        "concluida", "terminé", "terminée", "abgeschlossen", "fertig", "erledigt", "завершено",
        "завершена", "готово", "完成", "已完成", "完了", "완료",
    ),
    "in_progress": (
        "in progress", "inprogress", "executing", "executed", "partial", "partially",
        "plans complete", "gap closure", "gaps found", "active", "started", "wip", "ongoing",
        "underway", "under way", "in flight", "in execution", "in development", "in review",
        "needs review", "verifying", "in verification", "awaiting verification", "code complete",
        "current",
        "mostly", "nearly", "almost", "needs human", "human needed", "human verification", "needs verification",
        "needs uat", "awaiting uat", "awaiting human", "awaiting review", "under review", "in uat", "in testing",
        "em andamento", "em progresso", "en progreso", "en curso", "en cours", "in arbeit",
        "в работе", "进行中", "進行中", "진행 중", "진행중",
    ),
    "planned": ("planned",),
    "pending": (
        "not started", "not yet", "not planned", "unstarted", "unplanned", "pending", "planning",
        "in planning", "ready", "next", "up next", "upcoming", "queued", "todo", "to do", "tbd",
        "backlog", "future", "open", "blocked", "waiting", "on hold", "paused", "proposed", "draft",
        "discussed", "researched", "context",
        "pendente", "pendiente", "não iniciado", "não iniciada", "offen", "未开始", "待开始", "未着手", "대기",
    ),
    "deferred": (
        "deferred", "cancelled", "canceled", "superseded", "dropped", "skipped", "abandoned",
        "removed", "obsolete", "descoped", "postponed", "withdrawn", "absorbed", "merged into",
        "folded into", "moved", "renumbered", "out of scope", "won t",
    ),
}  # fmt: skip
STATUS_SYMBOLS: dict[WrittenStatus, str] = {
    "complete": "✅✓✔☑",
    "in_progress": "🚧🔄🔨◆◐▶🟡",
    "pending": "📋⏳⬜☐○◻🔲🔜❌⏸",
}
# The words that may mark a title. They are fewer, because most status words are also found in names.
MARK_WORDS = (
    "completed", "complete", "done", "shipped", "closed", "archived",
    "in progress", "in-progress", "active", "current",
    "not started", "pending", "planned",
    "deferred", "cancelled", "canceled", "superseded", "dropped", "skipped", "renumbered",
)  # fmt: skip

_BY_PHRASE = {phrase: status for status, phrases in STATUS_WORDS.items() for phrase in phrases}
_BY_SYMBOL = {symbol: status for status, symbols in STATUS_SYMBOLS.items() for symbol in symbols}
_LONGEST_PHRASE = 3  # in words
_MARK_WORD = "|".join(MARK_WORDS)

SYMBOLS = "".join(_BY_SYMBOL)
_SYMBOL = patterns.lazy(f"[{SYMBOLS}]")
# A status after a dash, in brackets or in capitals; `— Complete rewrite` and `(active learning)` are names.
MARK = patterns.lazy(
    r"(?:[(\[]|(?<= )(?:[-–—]|--) |[–—])"
    rf"(?P<set_off>(?:{_MARK_WORD})(?= *(?:$|[^\w ]|\d|(?:on|to|by|in|until) ))[^()\[\]]*)"
    rf"| (?P<capitals>(?-i:{_MARK_WORD.upper()}))(?= *(?:$|[(\d]))",
    re.I,
)
# Most titles hold none of the characters or capitals that a mark or a tail needs.
MAY_BE_MARKED = patterns.lazy(r"[^ -'*-,.-;=-Z^-~]|[A-Z]{4}")


def read_status(text: str) -> WrittenStatus | None:
    """What a status cell or line says: its leading words, else its tick or symbol."""
    lower = text.lower()
    if status := _BY_PHRASE.get(lower) or _leading_phrase(lower):
        return status
    if "[x]" in lower:
        return "complete"
    return _first_symbol(text)


def read_mark(title: str) -> WrittenStatus | None:
    """The status that marks a title, before or after its name."""
    if MAY_BE_MARKED.search(title) and (mark := MARK.search(title)):
        return read_status(mark["set_off"] or mark["capitals"])
    return _first_symbol(title)


def _leading_phrase(text: str) -> WrittenStatus | None:
    words = WORD.findall(text.replace("[x]", "✓")[:60])
    for length in range(_LONGEST_PHRASE, 0, -1):
        if status := _BY_PHRASE.get(" ".join(words[:length])):
            return status
    return None


def _first_symbol(text: str) -> WrittenStatus | None:
    if not text.isascii() and (symbol := _SYMBOL.search(text)):
        return _BY_SYMBOL[symbol[0]]
    return None
