"""The sh commands in our git hooks. Each is silent, and succeeds, also after this package is gone."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.system import programs, traits

# A file that teammates share may hold no path of this machine. So it calls this script in the git
# folder, which does, and which only those have who ran `msd-hooks install`.
RELAY = "msd-relay"
THROUGH_RELAY = f'{{ "$(git rev-parse --git-common-dir)/hooks/{RELAY}"; }} </dev/null >/dev/null 2>&1 || :'

_QUIETLY = "</dev/null >/dev/null 2>&1 || :"
_TAG = " # msd-hooks "
# pip and uv go through sh where the path is long or has a space.
_PYTHON = re.compile(rb"""#!(?:/bin/sh\n'''exec' ['"]?(?P<long>/[^\n]*?)['"]? "\$0"|(?P<plain>/\S+))""")


def sourcing(scripts: Path, place: str, event: str) -> str:
    """For a shell that is ours alone: it saves the start of a second one."""
    if not traits.HAS_OWN_SH:
        return running(scripts, place, event)
    return f"{_load(_quoted(scripts / 'msd-mark'))} && msd_leave {_quoted(place)} {event} || :"


def running(scripts: Path, place: str, event: str) -> str:
    """For someone else's script, whose options and variables must stay as they are."""
    marker = _quoted(scripts / "msd-mark")
    if not traits.HAS_OWN_SH:
        marker = f"PYTHONPATH= PYTHONHOME= {_quoted(scripts / 'msd-publish')} --marker"
    return f"{marker} -C {_quoted(place)} {event} {_QUIETLY}"


def everywhere(scripts: Path, home: Path) -> str:
    """For the user's git config, which people carry from one machine to the next."""
    if not traits.HAS_OWN_SH:  # Python is slow to start, so a repository without a plan does not get that far.
        return f"[ -d .planning ] && {running(scripts, '.', 'git')}"
    marker = scripts / "msd-mark"
    word = _quoted(marker)
    if marker.is_relative_to(home):
        word = f'"$HOME"/{_quoted(marker.relative_to(home))}'
    return f"{_load(word)} && msd_everywhere git || :"


def tagged(command: str, place: str) -> str:
    """A line of a script that we will know again as that of the project at `place`."""
    return f"{command}{_TAG}{place}\n"


def place_of(line: str) -> str | None:
    """The project that a line of a script is for. None when the line is not ours."""
    _, tag, place = line.rpartition(_TAG)
    return place.rstrip("\r\n") if tag else None


def works(command: str) -> bool:
    """Whether the install that one of our commands names, of this release or an earlier one, can still publish."""
    try:
        words = shlex.split(command, comments=True)
    except ValueError:
        return False
    for word in words:
        if scripts := _scripts_named_by(word):
            return _can_publish(scripts)
    return False


def _scripts_named_by(word: str) -> Path | None:
    if word.startswith("PATH="):  # as release 0.1.0 wrote it for hook runners
        word = word.removeprefix("PATH=").removesuffix(":$PATH") + "/msd-mark"
    word = word.removeprefix("msd_mark=").removesuffix(";")
    if word.startswith("$HOME/"):
        word = str(Path.home()) + word.removeprefix("$HOME")
    program = Path(word)
    if program.is_absolute() and program.name in ("msd-mark", "msd-publish"):
        return program.parent
    return None


def _can_publish(scripts: Path) -> bool:
    """Nothing is started to find out, since a repository may name any program."""
    publisher = programs.locate(str(scripts / "msd-publish"))
    if publisher is None or not (scripts / "msd-mark").is_file():
        return False
    python = _python_of(Path(publisher))
    return python is None or python.is_file()


def _python_of(script: Path) -> Path | None:
    """A script outlives its Python when the environment is moved, or the system's Python is upgraded."""
    with suppress(OSError), script.open("rb") as file:
        if named := _PYTHON.match(file.read(4096)):
            return Path(os.fsdecode(named["plain"] or named["long"]))
    return None


def _load(marker: str) -> str:
    return f'msd_mark={marker}; [ -r "$msd_mark" ] && . "$msd_mark"'


def _quoted(path: Path | str) -> str:
    text = Path(path).as_posix()
    if "\n" in text or "\r" in text:
        raise FileError(f"a hook cannot name {os.fspath(path)!r}.", "Use a path without a line break.")
    return shlex.quote(text)
