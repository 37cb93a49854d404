"""What every command shares: inert output, the argument parser, and one handler for failures."""

import os
import re
import sys
import sysconfig
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msd_publisher import __version__
from msd_publisher.errors import Error, NoProjectError
from msd_publisher.system import json_files, streams
from msd_publisher.system.files import AnyPath

# JSON lets these stand raw in a string, but a terminal may obey them.
_ACTIVE_IN_JSON = re.compile(b"|".join(chr(code).encode() for code in streams.ACTIVE if code >= ord(" ")))


def shown(path: AnyPath) -> str:
    """A path as the user would type it here."""
    try:
        return str(Path(path).relative_to(Path.cwd()))
    except (OSError, ValueError):
        return os.fspath(path)


def say(line: str) -> None:
    print(streams.inert(line))


def say_json(value: object, *, indent: bool = True) -> None:
    import msgspec  # `jump` would spend a third of its time on it.

    data = json_files.dump(value)
    say_json_bytes((msgspec.json.format(data, indent=2) if indent else data) + b"\n")


def say_json_bytes(data: bytes) -> None:
    if not streams.output_is_a_file():  # A pipe may end in a terminal too.
        data = _ACTIVE_IN_JSON.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), data)
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def warn(program: str, message: str, remedy: str = "") -> None:
    """Say what and where on one line of stderr, and what to do on the next."""
    print(f"{program}: {streams.inert(message)}", file=sys.stderr)
    if remedy:
        print(f"  {streams.inert(remedy)}", file=sys.stderr)


class _Parser(ArgumentParser):
    """Its subcommands' parsers are of this class too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter, **options)


def parser(program: str, description: str, epilog: str | None = None, *, add_help: bool = True) -> ArgumentParser:
    made = _Parser(prog=program, description=description, epilog=epilog, add_help=add_help)
    made.add_argument("--version", action="version", version=f"{program.split()[0]} {__version__}")
    return made


def report(program: str, error: Error) -> int:
    """Show a failure and give its exit status. No project means nothing to do, which is no failure."""
    if isinstance(error, NoProjectError):
        warn(program, str(error))
        return 0
    warn(program, str(error), error.remedy)
    return 1


def run(program: str, command: Callable[[], int]) -> int:
    """Run a command, telling a refusal from Ctrl-C from a bug, which keeps its traceback."""
    streams.prepare()
    try:
        status = command()
        sys.stdout.flush()
    except Error as error:
        return report(program, error)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        streams.discard_output()
        if streams.means_reader_is_gone(error):
            return 0
        warn(program, str(error))
        return 1
    return status


def warn_of(program: str, errors: list[Error]) -> None:
    for message, remedy in {str(error): error.remedy for error in errors}.items():
        warn(program, message, remedy)


def scripts_folder() -> Path:
    """Where our commands are. The folder that we were started from outlasts an upgrade under pipx and uv."""
    folder = Path(os.path.abspath(sys.argv[0])).parent
    if (folder / "msd-mark").is_file():
        return folder
    return Path(sysconfig.get_path("scripts"))
