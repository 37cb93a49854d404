"""People's files as text."""

import re
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from msd_publisher.errors import FileError


class Decoder:
    """Decodes files, and notes those whose encoding was a guess.

    Windows-1252 is one: UTF-8 with one stray byte, GBK and cp1251 all come out as it.
    """

    def __init__(self) -> None:
        self.guessed: set[Path] = set()

    def decode(self, data: bytes, path: Path) -> str:
        match = _best_match(data, path)
        if match.encoding == "cp1252":
            self.guessed.add(path)
        return str(match)


def decode(data: bytes, name: str | Path) -> str:
    """Text as editors save it, with its line ends. `name` says in a refusal where the bytes came from."""
    return str(_best_match(data, name))


def _best_match(data: bytes, name: str | Path) -> CharsetMatch:
    # The default options misread real plans that are plain UTF-8.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100.0,
        preemptive_behaviour=False,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
    ).best()
    if match is None:
        raise FileError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as UTF-8.")
    return match


def line_end(text: str) -> str:
    """The line end that a text uses, so that what we add to it matches."""
    found = re.search(r"\r\n", text) or re.search(r"\r", text)
    return found[0] if found else "\n"
