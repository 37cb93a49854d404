"""What every command shares: inert output, the argument parser, and one handler for failures."""

from __future__ import annotations

import gc
import os
import sys

from msd_publisher import __version__
from msd_publisher.errors import Error, NoProjectError
from msd_publisher.system import streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from collections.abc import Callable
    from typing import Any

# Controls move the cursor or start escape sequences; the rest break or reorder the line.
_ACTIVE = (*range(32), *range(127, 160), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_INERT = dict.fromkeys(_ACTIVE, "\ufffd") | dict.fromkeys((9, 10, 13), " ")


def short_lived() -> None:
    """For a command that ends in a moment: collecting garbage is a tenth of its time."""
    gc.disable()


def inert(text: str) -> str:
    """Users' text as one line that a terminal shows and never obeys."""
    return text.translate(_INERT)


def shown(path: str) -> str:
    """A path as the user would type it here."""
    try:
        here = os.path.join(os.getcwd(), "")
    except OSError:
        return path
    return os.path.join(path, "").removeprefix(here).rstrip(os.sep) or "."


def say(line: str) -> None:
    print(inert(line))


def say_json(value: object, *, indent: bool = True) -> None:
    import orjson

    options = orjson.OPT_APPEND_NEWLINE | (orjson.OPT_INDENT_2 if indent else 0)
    try:
        text = orjson.dumps(value, option=options).decode()
    except TypeError:  # A path that is not UTF-8, or an integer beyond 64 bits.
        import json

        text = json.dumps(value, indent=2 if indent else None) + "\n"
    say_json_bytes(text.encode())


def say_json_bytes(data: bytes) -> None:
    if sys.stdout.isatty():  # JSON lets these stand raw in a string, but a terminal may obey them.
        data = data.decode().translate({code: f"\\u{code:04x}" for code in _ACTIVE if code > 31}).encode()
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def warn(program: str, message: str, remedy: str = "") -> None:
    """Say what and where on one line of stderr, and what to do on the next."""
    print(f"{program}: {inert(message)}", file=sys.stderr)
    if remedy:
        print(f"  {inert(remedy)}", file=sys.stderr)


def parser(program: str, description: str, epilog: str | None = None) -> ArgumentParser:
    import argparse
    from functools import partial

    class Parser(argparse.ArgumentParser):  # Its subcommands' parsers are of this class too.
        def __init__(self, **options: Any) -> None:
            # Asking for the terminal's width would import shutil, and three compressors with it.
            formatter = partial(argparse.RawDescriptionHelpFormatter, width=80)
            super().__init__(allow_abbrev=False, formatter_class=formatter, **options)

    made = Parser(prog=program, description=description, epilog=epilog)
    made.add_argument("--version", action="version", version=f"{program} {__version__}")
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


def add_root_options(parser: ArgumentParser, default: str | None = None) -> None:
    parser.add_argument("--workstream", "--ws", metavar="NAME", default=default, help="choose a workstream")
    parser.add_argument("--project", metavar="NAME", default=default, help="choose a sub-project of .planning/")


def warn_of(program: str, errors: list[Error]) -> None:
    for message, remedy in {str(error): error.remedy for error in errors}.items():
        warn(program, message, remedy)


def scripts_folder() -> str:
    """Where our commands are. The folder that we were started from outlasts an upgrade under pipx and uv."""
    folder = os.path.dirname(os.path.abspath(sys.argv[0]))
    if os.path.isfile(os.path.join(folder, "msd-mark")):
        return folder
    import sysconfig

    return sysconfig.get_path("scripts")
