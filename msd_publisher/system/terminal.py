"""The keyboard of the terminal that we run in."""

import os
import select
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

if sys.platform != "win32":
    import termios
    import tty


@contextmanager
def keyboard() -> Iterator[Callable[[], str] | None]:
    """Gives a function that returns the keys pressed since its last call; None where keys cannot be read."""
    if sys.platform != "win32" and os.isatty(0):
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
    else:
        yield None


def _pressed_keys() -> str:
    ready, _, _ = select.select([0], [], [], 0)
    if not ready:
        return ""
    return os.read(0, 1024).decode(errors="replace")
