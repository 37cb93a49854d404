"""The sh commands in our git hooks. Each is silent, and succeeds, also after this package is gone."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.install import git_client
from msd_publisher.install.sites import below_home
from msd_publisher.system import programs, traits

# A file that teammates share may hold no path of this machine. So it calls this script in the git
# folder, which does, and which only those have who ran `msd-hooks install`.
RELAY = "msd-relay"
THROUGH_RELAY = f'{{ "$(git rev-parse --git-common-dir)/hooks/{RELAY}"; }} </dev/null >/dev/null 2>&1 || :'

_QUIETLY = "</dev/null >/dev/null 2>&1 || :"
_SOURCE = '[ -r "$msd_mark" ] && . "$msd_mark"'
_OWN_PYTHON = "PYTHONPATH= PYTHONHOME="
_SEARCH = "IFS=:; for msd_mark in "
_TAG = " # msd-hooks "
# pip and uv go through sh where the path is long or has a space.
_PYTHON = re.compile(rb"""#!(?:/bin/sh\n'''exec' ['"]?(?P<long>/[^\n]*?)['"]? "\$0"|(?P<plain>/\S+))""")


def sourcing(scripts: Path, place: str, event: str) -> str:
    """For a shell that is ours alone: it saves the start of a second one."""
    if not traits.HAS_OWN_SH:
        return running(scripts, place, event)
    return f"msd_mark={_quoted(scripts / 'msd-mark')}; {_SOURCE} && msd_leave {_quoted(place)} {event} || :"


def running(scripts: Path, place: str, event: str) -> str:
    """For someone else's script, whose options and variables must stay as they are."""
    marker = _quoted(scripts / "msd-mark")
    if not traits.HAS_OWN_SH:
        marker = f"{_OWN_PYTHON} {_quoted(scripts / 'msd-publish')} --marker"
    return f"{marker} -C {_quoted(place)} {event} {_QUIETLY}"


def everywhere(scripts: Path, home: Path, *, is_synced: bool = False) -> str:
    """For the user's git config, which people carry from one machine to the next.

    An editor's git may have a short PATH, so the folder of our commands comes first where it can be named.
    """
    if (relative := below_home(scripts, home)) is not None:
        search = _search(f'"$HOME"/{_quoted(relative)}')
    elif is_synced:
        search = _search()
    else:
        search = _search(_quoted(scripts))
    if traits.HAS_OWN_SH:
        return f"{search}; {_SOURCE} && msd_everywhere git || :"
    # Python is slow to start, so a repository without a plan does not get that far.
    mark = f'{_OWN_PYTHON} "${{msd_mark%/*}}"/msd-publish --marker -C . git'
    return f'{search}; [ -d .planning ] && [ -n "$msd_mark" ] && {mark} {_QUIETLY}'


def _search(*first_folders: str) -> str:
    """Sets $msd_mark to the marker, or to nothing. A relative entry of PATH would lead into the repository."""
    folders = " ".join([*first_folders, "$PATH"])
    stop_if_found = 'case $msd_mark in /*/* | ?:/*) [ -f "$msd_mark" ] && break ;; esac'
    return f"{_SEARCH}{folders}; do msd_mark=$msd_mark/msd-mark; {stop_if_found}; msd_mark=; done; unset IFS"


def tagged(command: str, place: str) -> str:
    """A line of a script that we will know again as that of the project at `place`."""
    return f"{command}{_TAG}{place}\n"


def place_of(line: str) -> str | None:
    """The project that a line of a script is for. None when the line is not ours."""
    _, tag, place = line.rpartition(_TAG)
    return place.rstrip("\r\n") if tag else None


def works(command: str) -> bool:
    """Whether the install that one of our commands leads to can still publish."""
    with suppress(ValueError):
        scripts = _found_by(command) if command.startswith(_SEARCH) else _named_by(command)
        return scripts is not None and can_publish(scripts)
    return False


def _found_by(command: str) -> Path | None:
    first_folders = shlex.split(command.removeprefix(_SEARCH).partition("$PATH; do ")[0])
    folders = [*map(expanded, first_folders), *map(Path, os.get_exec_path())]
    return next((folder for folder in folders if folder.is_absolute() and (folder / "msd-mark").is_file()), None)


def _named_by(command: str) -> Path | None:
    for word in shlex.split(command, comments=True):
        program = expanded(word.removeprefix("msd_mark=").removesuffix(";"))
        if program.is_absolute() and program.name in ("msd-mark", "msd-publish"):
            return program.parent
    return None


def expanded(word: str) -> Path:
    """The path that git's shell makes of a word."""
    if word.startswith("$HOME/"):
        return git_client.home() / word.removeprefix("$HOME/")
    return Path(word)


def can_publish(scripts: Path) -> bool:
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


def _quoted(path: Path | str) -> str:
    text = Path(path).as_posix()
    if "\n" in text or "\r" in text:
        raise FileError(f"a hook cannot name {os.fspath(path)!r}.", "Use a path without a line break.")
    return shlex.quote(text)
