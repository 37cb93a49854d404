"""How much of a terminal's line a text takes. Prompts import this, so it loads nothing slow."""

ELLIPSIS = "…"
_FIRST_ODD_CHARACTER = "\u0300"
_EMOJI_SELECTOR = "\ufe0f"  # It makes the narrow symbol before it wide.


def of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(map(_of_character, text))


def head(text: str, room: int) -> str:
    """The longest start of a text that fits."""
    for index, character in enumerate(text):
        room -= _of_character(character)
        if room >= 0:
            continue
        if character == _EMOJI_SELECTOR:
            return text[: max(index - 1, 0)]
        return text[:index]
    return text


def cut(texts: list[str], room: int) -> list[str]:
    """The pieces of one line, ending in an ellipsis if they do not fit."""
    if sum(map(of, texts)) <= room:
        return texts
    kept = []
    room -= len(ELLIPSIS)
    for text in texts:
        if of(text) > room:
            kept.append(head(text, room) + ELLIPSIS)
            break
        kept.append(text)
        room -= of(text)
    return kept


def _of_character(character: str) -> int:
    if character < _FIRST_ODD_CHARACTER or character == _EMOJI_SELECTOR:
        return 1

    import unicodedata

    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in ("W", "F"):
        return 2
    return 1
