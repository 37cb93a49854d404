"""Lines to stdout: in colour only in a terminal, and in ASCII where it has no Unicode."""

import os
import sys
from collections.abc import Iterable

from msd_publisher.cli.views import layout
from msd_publisher.cli.views.layout import Span, Styled
from msd_publisher.system import terminal

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_ASCII = str.maketrans("✓▸○–█░━─·—…↑↓", "x>o-#.#.--~^v")


def room() -> int:
    """The width to fit. In a pipe nothing is cut or wrapped, unless COLUMNS asks for it."""
    asked = os.environ.get("COLUMNS", "")
    if asked.isdecimal() and int(asked):
        return max(int(asked), layout.NARROWEST)
    if sys.stdout.isatty():
        return max(terminal.size().columns, layout.NARROWEST)
    return layout.UNLIMITED


def show(lines: Iterable[Styled]) -> None:
    print("\n".join(map(painted, lines)), flush=True)


def painted(line: Styled) -> str:
    if terminal.obeys_escapes() and not os.environ.get("NO_COLOR"):
        return _printable("".join(map(_in_colour, line)))
    return _printable("".join(span.text for span in line))


def _in_colour(span: Span) -> str:
    if not span.style or not span.text.strip():
        return span.text
    codes = ";".join(_CODES[word] for word in span.style.split())
    return f"\x1b[{codes}m{span.text}\x1b[0m"


def _printable(output: str) -> str:
    if "utf" not in sys.stdout.encoding.lower():
        output = output.translate(_ASCII)
    return output.rstrip()
