"""Running another program for its output, within a time limit."""

import os
from contextlib import suppress

from msd_publisher.errors import Error
from msd_publisher.system import files


class NoAnswerError(Error):
    """A program is missing, hung or failed."""


def locate(name: str) -> str | None:
    """Like the shell, but never through a relative entry of PATH, which would lead into a repository."""
    folders = [""] if os.path.isabs(name) else filter(os.path.isabs, os.get_exec_path())
    endings = ("", ".exe", ".cmd") if files.WINDOWS else ("",)
    paths = (os.path.join(folder, name + ending) for folder in folders for ending in endings[::-1])
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def output(
    command: list[str], folder: str, environment: dict[str, str], timeout: float, fine: tuple[int, ...] = (0,)
) -> bytes:
    """What `command` prints. `fine` lists the exit statuses that are no failure."""
    import signal
    import subprocess

    name = os.path.basename(command[0])
    program = locate(command[0])
    if program is None:
        raise NoAnswerError(f"{command[0]} was not found.", "Install it, or put it on PATH.")
    try:
        child = subprocess.Popen(
            [program, *command[1:]],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise NoAnswerError(f"{name} could not start: {error}.", "Check its installation.") from error
    with child:
        try:
            printed, complaint = child.communicate(timeout=timeout)
        except BaseException as error:
            # It may ignore SIGTERM, and its children may hold the pipes.
            with suppress(OSError):
                child.kill() if files.WINDOWS else os.killpg(child.pid, signal.SIGKILL)
            if not isinstance(error, subprocess.TimeoutExpired):
                raise
            raise NoAnswerError(
                f"{name} gave no answer in {timeout:g} s.", f"Run {name} in {folder} to see what holds it up."
            ) from None
    if child.returncode not in fine:
        said = os.fsdecode(complaint).strip().partition("\n")[0][:200] or f"exit status {child.returncode}"
        raise NoAnswerError(f"{name} failed: {said.rstrip('.')}.", f"Run {name} in {folder} to see more.")
    return printed
