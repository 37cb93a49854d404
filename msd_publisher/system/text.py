"""People's files as text."""

import re

from charset_normalizer import from_bytes

from msd_publisher.errors import FileError


def decode(data: bytes, name: str) -> str:
    """Text as editors save it, with its line ends. `name` says in a refusal where the bytes came from."""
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
    return str(match)


def line_end(text: str) -> str:
    """The line end that a text uses, so that what we add to it matches."""
    found = re.search(r"\r\n", text) or re.search(r"\r", text)
    return found[0] if found else "\n"
