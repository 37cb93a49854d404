"""People's files as text: UTF-8, or what a BOM says."""

import re

import webencodings

from msd_publisher.errors import FileError
from msd_publisher.system.files import AnyPath

UNREADABLE = "\ufffd"


def decode(data: bytes) -> str:
    """For reading. A byte that is not UTF-8 costs only itself: it becomes `UNREADABLE`."""
    text, _ = webencodings.decode(data, "utf-8")
    return text


def decode_whole(data: bytes, name: AnyPath) -> str:
    """For text that we write back, and so must lose no byte of. `name` says in a refusal where it came from."""
    try:
        text, _ = webencodings.decode(data, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"{name} is not UTF-8 (line {line}), so nothing was changed.", "Save it as UTF-8.") from None
    return text


def line_end(text: str) -> str:
    """The line end that a text uses, so that what we add to it matches."""
    found = re.search(r"\r\n", text) or re.search(r"\r", text)
    return found[0] if found else "\n"
