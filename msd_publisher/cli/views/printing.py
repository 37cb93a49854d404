"""Lines to stdout: in colour only in a terminal, and in ASCII where it has no Unicode."""

import os
import sys
from collections.abc import Iterable

from msd_publisher.cli.views import layout
from msd_publisher.cli.views.layout import Line, Span
from msd_publisher.system import terminal

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_ASCII = str.maketrans("✓▸○–█░·—…↑↓", "x>o-#.--~^v")
_NARROWEST = 20


def room() -> int:
    """The width to fit. In a pipe nothing is cut or wrapped, unless COLUMNS asks for it."""
    asked = os.environ.get("COLUMNS", "")
    if asked.isdecimal() and int(asked):
        return max(int(asked), _NARROWEST)
    if sys.stdout.isatty():
        return max(terminal.size().columns, _NARROWEST)
    return layout.UNLIMITED


def show(lines: Iterable[Line]) -> None:
    coloured = terminal.obeys_escapes() and not os.environ.get("NO_COLOR")
    print("\n".join(_painted(line, coloured=coloured) for line in lines), flush=True)


def printable(text: str) -> str:
    if "utf" in sys.stdout.encoding.lower():
        return text
    return text.translate(_ASCII)


def _painted(line: Line, *, coloured: bool) -> str:
    if coloured:
        return "".join(map(_in_colour, line)).rstrip()
    return "".join(printable(span.text) for span in line).rstrip()


def _in_colour(span: Span) -> str:
    if not span.style or not span.text.strip():
        return printable(span.text)
    codes = ";".join(_CODES[word] for word in span.style.split())
    return f"\x1b[{codes}m{printable(span.text)}\x1b[0m"
