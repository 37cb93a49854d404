"""The sh commands in our git hooks. Each is silent, and succeeds, also after this package is gone."""

import os
import shlex
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.install.sites import below_home
from msd_publisher.system import traits

# A file that teammates share may hold no path of this machine. So it calls this script in the git
# folder, which does, and which only those have who ran `msd-hooks install`.
RELAY = "msd-relay"
THROUGH_RELAY = f'{{ "$(git rev-parse --git-common-dir)/hooks/{RELAY}"; }} </dev/null >/dev/null 2>&1 || :'

_QUIETLY = "</dev/null >/dev/null 2>&1 || :"
_SOURCE = '[ -r "$msd_mark" ] && . "$msd_mark"'
_MARKER_IN_PYTHON = 'PYTHONPATH= PYTHONHOME= "${msd_mark%/*}"/msd-publish --marker'
_TAG = " # msd-hooks "


def sourcing(scripts: Path, place: str, event: str) -> str:
    """For a shell that is ours alone: it saves the start of a second one."""
    search = _search(_quoted(scripts))
    if traits.HAS_OWN_SH:
        return f"{search}; {_SOURCE} && msd_leave {_quoted(place)} {event} || :"
    return f'{search}; [ -n "$msd_mark" ] && {_MARKER_IN_PYTHON} -C {_quoted(place)} {event} {_QUIETLY}'


def running(scripts: Path, place: str, event: str) -> str:
    """For someone else's script, whose options and variables must stay as they are."""
    return f"/bin/sh -c {shlex.quote(sourcing(scripts, place, event))} {_QUIETLY}"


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
    return f'{search}; [ -d .planning ] && [ -n "$msd_mark" ] && {_MARKER_IN_PYTHON} -C . git {_QUIETLY}'


def _search(*first_folders: str) -> str:
    """Sets $msd_mark to the marker, or to nothing. PATH finds a package that has moved.

    A relative entry of PATH would lead into the repository.
    """
    folders = " ".join([*first_folders, "$PATH"])
    stop_if_found = 'case $msd_mark in /*/* | ?:/*) [ -f "$msd_mark" ] && break ;; esac'
    return (
        f"IFS=:; for msd_mark in {folders}; do msd_mark=$msd_mark/msd-mark; {stop_if_found}; msd_mark=; done; unset IFS"
    )


def tagged(command: str, place: str) -> str:
    """A line of a script that we will know again as that of the project at `place`."""
    return f"{command}{_TAG}{place}\n"


def place_of(line: str) -> str | None:
    """The project that a line of a script is for. None when the line is not ours."""
    _, tag, place = line.rpartition(_TAG)
    return place.rstrip("\r\n") if tag else None


def _quoted(path: Path | str) -> str:
    text = Path(path).as_posix()
    if "\n" in text or "\r" in text:
        raise FileError(f"a hook cannot name {os.fspath(path)!r}.", "Use a path without a line break.")
    return shlex.quote(text)
