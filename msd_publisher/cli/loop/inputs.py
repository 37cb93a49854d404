"""The texts and items that msd-loop is given: as arguments, or on stdin in place of "-"."""

import os
import sys

from msd_publisher.loops import LoopError, codec
from msd_publisher.system import files
from msd_publisher.system.text import decode_whole

_STDIN = "-"


def argument(word: str) -> str:
    if word.isprintable():
        return word
    return decode_whole(os.fsencode(word), "an argument")  # Bytes that are not UTF-8 arrive as surrogates.


def text(word: str) -> str:
    if word == _STDIN:
        return _stdin()
    return argument(word)


def items(words: list[str]) -> list[object]:
    if words != [_STDIN]:
        return [text(word) for word in words]
    found = _items_in(_stdin())
    if not found:
        raise LoopError("stdin holds no items.", "Give one on each line, or a JSON list.")
    return found


def texts(words: list[str]) -> list[str]:
    found = []
    for item in items(words):
        if not isinstance(item, str):
            raise LoopError(
                "stdin holds an item that is not text.", "Give one on each line, or a JSON list of strings."
            )
        found.append(item)
    return found


def review(file: str) -> str:
    if file == _STDIN:
        return _stdin()
    data = files.read(file)
    if data is None:
        raise LoopError(f"there is no file {file}.", "Give the path of the review, or pipe it in.")
    return decode_whole(data, "the review")


def _stdin() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise LoopError("this needs text on stdin, but nothing is piped in.", "Pipe it in, or redirect a file with <.")
    data = sys.stdin.buffer.read(files.LIMIT + 1)
    if len(data) > files.LIMIT:
        raise LoopError("stdin holds more than 16 MiB.", "Keep long output in a file, and store its name.")
    return decode_whole(data, "stdin").replace("\r\n", "\n").rstrip("\n")


def _items_in(piped: str) -> list[object]:
    try:
        value = codec.parse(piped)
    except LoopError as error:
        if piped.lstrip().startswith(('["', "[{", "[\n")):
            raise LoopError(f"stdin starts like a JSON list, but {error}.", "Correct it, and try again.") from None
        value = None
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        return [value]
    return [line.strip() for line in piped.splitlines() if line.strip()]
