"""Our standard streams, wherever they lead. The fast path imports this."""

import errno
import io
import os
import select
import stat
import sys

if sys.platform == "win32":
    from msd_publisher.system import win32

# Controls move the cursor or start escape sequences; the rest break or reorder the line.
ACTIVE = (*range(32), *range(127, 160), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_INERT = dict.fromkeys(ACTIVE, "\ufffd") | dict.fromkeys((9, 10, 13), " ")


def inert(text: str) -> str:
    """Users' text as one line that a terminal shows and never obeys."""
    return text.translate(_INERT)


def prepare() -> None:
    """No text may fail to print. A pipe or a file gets UTF-8 on Windows too, and not the old code page."""
    has_code_page = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if has_code_page else None, errors="replace")


def means_reader_is_gone(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def reader_is_gone() -> bool:
    """Whether the other end of stdout was closed."""
    if sys.platform == "win32":
        return win32.is_closed_pipe(sys.stdout.fileno())
    poller = select.poll()
    poller.register(sys.stdout, select.POLLERR | select.POLLHUP)
    return any(events & (select.POLLERR | select.POLLHUP) for _, events in poller.poll(0))


def output_is_a_file() -> bool:
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False


def terminal_name() -> str:
    """The device behind stdin; empty when that is no terminal."""
    if sys.platform == "win32" or not os.isatty(0):
        return ""
    try:
        return os.ttyname(0)
    except OSError:  # It belongs to another container.
        return ""


def discard_output() -> None:
    """After a write has failed, what is still buffered would fail once more at exit, with a traceback."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
