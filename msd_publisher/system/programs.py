"""Running another program for its output, within a time limit."""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress

from msd_publisher.errors import Error
from msd_publisher.system.files import AnyPath

if sys.platform == "win32":
    import psutil

    from msd_publisher.system import win32

_BATCH_FILES = (".cmd", ".bat")
_ACTIVE_IN_CMD = frozenset('"%!^&|<>\r\n')


class NoAnswerError(Error):
    """A program is missing, hung or failed."""


def locate(name: str) -> str | None:
    """Like the shell, but never through a relative entry of PATH, which would lead into a repository."""
    folders = [""] if os.path.isabs(name) else filter(os.path.isabs, os.get_exec_path())
    paths = (os.path.join(folder, file) for folder in folders for file in _file_names(name))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def _file_names(name: str) -> list[str]:
    endings = (".exe", *_BATCH_FILES)
    if sys.platform == "win32" and not name.lower().endswith(endings):
        return [name + ending for ending in endings]
    return [name]


def words_of(line: str) -> list[str]:
    """A command line as it is typed on this system. Raises ValueError."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # Backslashes and apostrophes are plain characters there.
        words.escape, words.quotes = "", '"'
    return list(words)


def output(
    command: list[str],
    folder: AnyPath,
    environment: dict[str, str],
    timeout: float,
    fine: tuple[int, ...] = (0,),
    given: bytes | None = None,
) -> bytes:
    """What `command` prints. `fine` lists the exit statuses that are no failure, and `given` is its input."""
    name = os.path.basename(command[0])
    program = locate(command[0])
    if program is None:
        raise NoAnswerError(f"{command[0]} was not found.", "Install it, or put it on PATH.")
    if program.lower().endswith(_BATCH_FILES) and not _ACTIVE_IN_CMD.isdisjoint("".join(command[1:])):
        raise NoAnswerError(
            f"{name} is a batch file, and cmd would take part of a path for a command.", "Name the program behind it."
        )
    try:
        child = subprocess.Popen(
            [program, *command[1:]],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL if given is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=_flags_against_a_window(),
        )
    except (OSError, ValueError) as error:
        raise NoAnswerError(f"{name} could not start: {error}.", "Check its installation.") from error
    with child:
        try:
            printed, complaint = child.communicate(given, timeout=timeout)
        except BaseException as error:
            _kill_with_its_children(child.pid)
            if not isinstance(error, subprocess.TimeoutExpired):
                raise
            raise NoAnswerError(
                f"{name} gave no answer in {timeout:g} s.", f"Run {name} in {folder} to see what holds it up."
            ) from None
    if child.returncode not in fine:
        said = os.fsdecode(complaint).strip().partition("\n")[0][:200] or f"exit status {child.returncode}"
        raise NoAnswerError(f"{name} failed: {said.rstrip('.')}.", f"Run {name} in {folder} to see more.")
    return printed


def _flags_against_a_window() -> int:
    """Windows opens one for the child of a program that has no console, such as an editor's plugin."""
    if sys.platform == "win32" and not win32.has_console():
        return subprocess.CREATE_NO_WINDOW
    return 0


def _kill_with_its_children(pid: int) -> None:
    """It may ignore SIGTERM, and its children may hold the pipes."""
    if sys.platform == "win32":
        with suppress(psutil.Error):
            leader = psutil.Process(pid)
            for process in [*leader.children(recursive=True), leader]:
                with suppress(psutil.Error):
                    process.kill()
    else:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
