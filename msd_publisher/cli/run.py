"""msd-run: become a command, with the host's inline publish turned into markers."""

import errno
import os
import signal
import sys
from contextlib import suppress

from msd_publisher import __version__
from msd_publisher.cli import console
from msd_publisher.errors import FileError
from msd_publisher.install import preload
from msd_publisher.system import files

PROGRAM = "msd-run"
HELP = """\
usage: msd-run COMMAND [ARGUMENT...]

Run COMMAND so that no GSD command inside it waits to write .planning/state.json.
The file is refreshed in the background instead. COMMAND takes over this process:
its streams, signals and exit status are its own.

After msd-hooks install, Claude Code, Codex, Gemini CLI and OpenCode need no msd-run.

examples:
  msd-run gsd-tools phase add Alerts    one command
  msd-run qwen                          a whole agent"""


def main() -> int:
    words = sys.argv[1:]
    if words[:1] in (["-h"], ["--help"]):
        print(HELP)
        return 0
    if words[:1] == ["--version"]:
        print(PROGRAM, __version__)
        return 0
    command = _command_in(words)
    if not command or not command[0]:
        print(HELP, file=sys.stderr)
        return 2

    environment = _with_preload(_first_environment())
    try:
        if files.WINDOWS:
            return _run_as_child(command, environment)
        _leave_marker(environment)
        return _become(command, environment)
    except OSError as error:
        console.warn(PROGRAM, f"cannot run {command[0]}: {error.strerror}.", "Check its name, PATH and permissions.")
        return 127 if isinstance(error, FileNotFoundError) else 126


def _command_in(words: list[str]) -> list[str]:
    if words[:1] == ["--"]:
        return words[1:]
    if words and words[0].startswith("-"):
        return []
    return words


def _first_environment() -> dict[str, str]:
    """The environment as we got it: in the C locale, Python adds LC_CTYPE to its own."""
    with suppress(OSError), open("/proc/self/environ", "rb") as file:
        entries = (os.fsdecode(entry).partition("=") for entry in file.read().split(b"\0"))
        return {name: value for name, equals, value in entries if name and equals}
    return dict(os.environ)


def _with_preload(environment: dict[str, str]) -> dict[str, str]:
    with suppress(FileError):  # In a read-only home, an earlier copy will do.
        preload.keep_copy()
    if not os.access(preload.file(), os.R_OK):
        console.warn(
            PROGRAM,
            f"cannot write {preload.file()}, so GSD's commands wait as usual.",
            "Set XDG_DATA_HOME to a folder that you can write to.",
        )
        return environment
    node_options = preload.added_to(environment.get("NODE_OPTIONS", ""))
    return environment | preload.variables(console.scripts_folder()) | {"NODE_OPTIONS": node_options}


def _leave_marker(environment: dict[str, str]) -> None:
    """In a process of its own, so that the command does not inherit a publisher as its child."""
    marker = [*preload.marker_command(console.scripts_folder()), ".", PROGRAM, str(os.getpid())]
    with suppress(OSError):
        os.waitpid(os.posix_spawn(marker[0], marker, environment), 0)


def _become(command: list[str], environment: dict[str, str]) -> int:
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
    import shutil
    import subprocess

    from msd_publisher.marker import leave

    leave(".", PROGRAM, os.getpid())
    signal.signal(signal.SIGINT, lambda *_: None)
    program = shutil.which(command[0]) or command[0]
    return subprocess.call([program, *command[1:]], env=environment)
