"""The terminal that stdout leads to, and the keyboard."""

import os
import select
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_USUAL_SIZE = os.terminal_size((80, 24))


def size() -> os.terminal_size:
    try:
        found = os.get_terminal_size(sys.stdout.fileno())
    except OSError:
        return _USUAL_SIZE
    if not found.columns:  # A terminal that nobody has sized, as in some containers.
        return _USUAL_SIZE
    return found


def obeys_escapes() -> bool:
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":  # The old console would print them.
        return any(name in os.environ for name in ("WT_SESSION", "TERM", "TERM_PROGRAM"))
    return True


@contextmanager
def keyboard() -> Iterator[Callable[[], str] | None]:
    """Gives a function that returns the keys pressed since its last call; None where keys cannot be read."""
    if sys.platform == "win32" or not os.isatty(0):
        yield None
        return

    import termios
    import tty

    before = termios.tcgetattr(0)
    tty.setcbreak(0)
    during = termios.tcgetattr(0)
    during[-1][termios.VSUSP] = b"\0"  # Ctrl-Z would leave the shell on our screen, without a cursor.
    termios.tcsetattr(0, termios.TCSANOW, during)
    try:
        yield _pressed_keys
    finally:
        with suppress(termios.error):  # The terminal may be gone.
            termios.tcsetattr(0, termios.TCSAFLUSH, before)


def _pressed_keys() -> str:
    ready, _, _ = select.select([0], [], [], 0)
    if not ready:
        return ""
    return os.read(0, 1024).decode(errors="replace")
