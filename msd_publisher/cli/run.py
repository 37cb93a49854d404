"""msd-run: become a command, with the host's inline publish turned into markers."""

import errno
import json
import os
import signal
import sys
from contextlib import suppress

from msd_publisher import __version__
from msd_publisher.cli import console
from msd_publisher.marker import leaving as marker
from msd_publisher.system import files, paths

PROGRAM = "msd-run"
HELP = """\
usage: msd-run COMMAND [ARGUMENT...]

Run COMMAND so that the planning tool, in it or in any of its children, leaves a
marker at each boundary and no longer waits to publish .planning/state.json.
COMMAND takes over this process: its streams, signals and exit status are its own.

  msd-run gsd-tools phase add Alerts    one command
  msd-run claude                        a whole agent"""
_IN_PYTHON = "import sys; from msd_publisher.marker import leave; sys.exit(not leave(*sys.argv[1:3], int(sys.argv[3])))"


def main() -> int:
    command = sys.argv[1:]
    first = command[0] if command else ""
    if first in ("-h", "--help", "--version"):
        print(f"{PROGRAM} {__version__}" if first == "--version" else HELP)
        return 0
    command = command[first == "--" :]
    if not command or not command[0] or (first != "--" and first.startswith("-")):
        print(HELP, file=sys.stderr)
        return 2
    leave = _marker_command()
    environment = _with_preload(_first_environment(), leave)
    try:
        return _become(command, environment, leave)
    except OSError as error:
        console.warn(PROGRAM, f"cannot run {command[0]}: {error.strerror}.", "Check its name, PATH and permissions.")
        return 127 if isinstance(error, FileNotFoundError) else 126


def _marker_command() -> list[str]:
    """A command that takes DIR BOUNDARY PID, and fails when no marker could be left."""
    script = os.path.join(console.scripts_folder(), "msd-mark")
    if files.WINDOWS or not os.path.exists("/bin/sh") or not os.path.isfile(script):
        return [sys.executable, "-P", "-c", _IN_PYTHON]
    return ["/bin/sh", "-c", 'msd_mark=$0; . "$0" && msd_leave "$@"', script]


def _first_environment() -> dict[str, str]:
    """The environment as we got it: in the C locale, Python adds LC_CTYPE to its own."""
    with suppress(OSError), open("/proc/self/environ", "rb") as file:
        entries = (os.fsdecode(entry).partition("=") for entry in file.read().split(b"\0"))
        return {name: value for name, equals, value in entries if name and equals}
    return dict(os.environ)


def _with_preload(environment: dict[str, str], leave: list[str]) -> dict[str, str]:
    preload = paths.shipped("host-preload.cjs")
    if not os.access(preload, os.R_OK):  # With a missing file, no node would start.
        return environment
    option = '--require "' + preload.replace("\\", "\\\\").replace('"', '\\"') + '"'
    options = environment.get("NODE_OPTIONS", "")
    return environment | {
        "NODE_OPTIONS": options if option in options else f"{options} {option}".lstrip(),
        "MSD_RUN_MARKER": json.dumps(leave),
    }


def _become(command: list[str], environment: dict[str, str], leave: list[str]) -> int:
    if files.WINDOWS:  # There, exec returns to the shell at once.
        import shutil
        import subprocess

        marker.leave(".", PROGRAM, os.getpid())
        signal.signal(signal.SIGINT, lambda *_: None)
        return subprocess.call([shutil.which(command[0]) or command[0], *command[1:]], env=environment)
    # In a process of its own, so that the command does not inherit a publisher as its child.
    with suppress(OSError):
        os.waitpid(os.posix_spawn(leave[0], [*leave, ".", PROGRAM, str(os.getpid())], environment), 0)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and the command would too.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvpe(command[0], command, environment)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
    return os.execve("/bin/sh", ["sh", "-c", '"$0" "$@"', *command], environment)  # a script without #!
