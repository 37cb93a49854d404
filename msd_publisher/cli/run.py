"""msd-run: become a command, with the host's inline publish turned into markers."""

import os
import subprocess
import sys
from contextlib import suppress

from msd_publisher import __version__
from msd_publisher.cli import console
from msd_publisher.errors import FileError
from msd_publisher.install import preload
from msd_publisher.system import becoming, streams

PROGRAM = "msd-run"
HELP = """\
usage: msd-run COMMAND [ARGUMENT...]

Run COMMAND so that no GSD command inside it waits to write .planning/state.json.
The file is refreshed in the background instead. COMMAND takes over this process:
its streams, signals and exit status are its own.

It adds a small script to NODE_OPTIONS. msd-hooks status says where you need it.

examples:
  msd-run gsd-tools phase add Alerts    one command
  msd-run qwen                          a whole agent"""


def main(words: list[str]) -> int:
    streams.prepare()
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

    environment = _with_preload(becoming.first_environment())
    _leave_marker(environment)
    try:
        return becoming.become(command, environment)
    except OSError as error:
        console.warn(PROGRAM, f"cannot run {command[0]}: {error.strerror}.", "Check its name, PATH and permissions.")
        return 127 if isinstance(error, FileNotFoundError) else 126


def _command_in(words: list[str]) -> list[str]:
    if words[:1] == ["--"]:
        return words[1:]
    if words and words[0].startswith("-"):
        return []
    return words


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
    return environment | preload.variables(console.scripts_folder(), environment.get("NODE_OPTIONS", ""))


def _leave_marker(environment: dict[str, str]) -> None:
    """In a process of its own, so that the command does not inherit a publisher as its child."""
    marker = [*preload.marker_command(console.scripts_folder()), ".", PROGRAM, str(os.getpid())]
    with suppress(OSError):
        subprocess.call(marker, env=environment)
