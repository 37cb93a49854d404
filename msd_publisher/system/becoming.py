"""Becoming another command, as far as the system allows: its streams, signals and exit status are its own."""

import errno
import os
import signal
import subprocess
import sys

import psutil

from msd_publisher.system import programs


def first_environment() -> dict[str, str]:
    """The environment as we got it: in the C locale, Python adds LC_CTYPE to its own."""
    try:
        return psutil.Process().environ()
    except psutil.Error:  # A sandbox may have no `/proc`, or that of another namespace.
        return dict(os.environ)


def become(command: list[str], environment: dict[str, str]) -> int:
    """Returns only on Windows, with the exit status. Raises OSError when the command cannot start."""
    if sys.platform == "win32":
        return _run_as_child(command, environment)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and the command would too.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, environment)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
    return os.execve("/bin/sh", ["sh", "-c", '"$0" "$@"', *command], environment)  # a script without #!


def _run_as_child(command: list[str], environment: dict[str, str]) -> int:
    """On Windows, exec returns to the shell at once."""
    signal.signal(signal.SIGINT, lambda *_: None)
    name = os.path.abspath(command[0]) if os.path.dirname(command[0]) else command[0]
    program = programs.locate(name)
    if program is None:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
    return subprocess.call([program, *command[1:]], env=environment)
