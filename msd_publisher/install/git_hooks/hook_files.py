"""Our lines in a hook file that git does not track.

A hook that is a shell script gets a line after its `#!`, so it keeps its name, arguments, stdin and
exit status. Any other program is set aside, and our hook ends by becoming it. Many hooks go by
their own name and folder, so a kept one is run through a folder of links beside `hooks/`, where it
has its name, its neighbours and its depth.

Projects that share a repository each have a line, and are known by their place in the work tree.
"""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.errors import FileError
from msd_publisher.install import local_files
from msd_publisher.install.edits import Edit, leftovers
from msd_publisher.install.git_hooks import commands
from msd_publisher.install.sites import ProjectSite
from msd_publisher.system import files

EXECUTABLE = 0o755
# A second line that starts with a quote is the trick of a script that is both sh and Python.
SHELL_SCRIPT = re.compile(r"#! ?(?:\S*/env +)?(?:\S*/)?(?:ba|da|k|z)?sh(?: [^\r\n]*)?\n(?![\"'])")

_HEADER = "#!/bin/sh\n# Written by msd-hooks, which takes its own lines out again on uninstall.\n"
_STILL_RUN = ".legacy"  # `pre-commit install` gives this ending to a hook in its way, and still runs it.
_NOT_RUN = ".old"  # `lefthook install` gives this one, and does not.
_KEPT = ".msd-kept"
_MIRROR = "hooks.msd"


class Script(Struct, frozen=True):
    path: Path
    text: str

    def lines_for(self, place: str) -> list[str]:
        return [line for line in self.text.split("\n") if commands.place_of(line) == place]

    def places(self) -> set[str]:
        return {place for line in self.text.split("\n") if (place := commands.place_of(line))}

    def without(self, places: set[str]) -> str:
        return "\n".join(line for line in self.text.split("\n") if commands.place_of(line) not in places)

    def changed_to(self, text: str) -> Edit:
        return Edit(self.path, old=_encode(self.text), new=_encode(text))


def read(path: Path) -> Script:
    """Its text is empty for a link, and for anything else that we cannot read."""
    data = None
    with suppress(FileError):
        data = files.read(path, follow=False)
    return Script(path, (data or b"").decode("utf-8", "surrogateescape"))


def is_enabled(path: Path) -> bool:
    return os.access(path, os.X_OK)


def places_in(hook: Path) -> set[str]:
    return {place for script in _all_names(hook) for place in script.places()}


def fires(hook: Path, place: str) -> bool:
    """Whether git will run a hook's line for a project."""
    return any(script.lines_for(place) for script in _names_that_run(hook) if is_enabled(script.path))


def add(site: ProjectSite, hook: Path, places: set[str]) -> list[Edit]:
    site.refuse_outside(hook.parent)
    return _leftovers(hook) + _add(hook, site.scripts, places)


def remove(site: ProjectSite, hooks: list[Path], places: set[str]) -> list[Edit]:
    edits = []
    for hook in hooks:
        edits += _leftovers(hook)
        edits += [_remove(site, hook, script, places) for script in _all_names(hook) if script.places() & places]
    for edit in edits:
        site.refuse_outside(edit.path.parent)
    return edits


def _add(hook: Path, scripts: Path, places: set[str]) -> list[Edit]:
    script = next((script for script in _names_that_run(hook) if script.places()), read(hook))
    if script.text.startswith(_HEADER):
        return _add_to_own(script, _own_lines(hook, scripts, places), places)
    if SHELL_SCRIPT.match(script.text) and (is_enabled(script.path) or script.places()):
        lines = [commands.tagged(commands.running(scripts, place, hook.name), place) for place in sorted(places)]
        return _add_to_shell_script(script, lines, places)

    own = _HEADER + "".join(_own_lines(hook, scripts, places))
    if not os.path.lexists(hook):
        return [Edit(hook, old=None, new=_encode(own), mode=EXECUTABLE)]
    _check_room_to_keep(hook)
    chained = _encode(own + _handover(hook))
    return [Edit(hook, old=None, new=chained, mode=EXECUTABLE, before=partial(_keep, hook))]


def _remove(site: ProjectSite, hook: Path, script: Script, places: set[str]) -> Edit:
    rest = script.without(places)
    edit = script.changed_to(rest)
    if rest == _HEADER and not local_files.is_tracked(site, script.path):
        return replace(edit, new=None)
    if rest == _HEADER + _handover(hook):
        return replace(edit, new=None, after=partial(_give_back, hook, script.path))
    return edit


def _own_lines(hook: Path, scripts: Path, places: set[str]) -> list[str]:
    return [commands.tagged(commands.sourcing(scripts, place, hook.name), place) for place in sorted(places)]


def _add_to_own(script: Script, lines: list[str], places: set[str]) -> list[Edit]:
    if _has_all(script, lines) and is_enabled(script.path):
        return []
    rest = script.without(places).removeprefix(_HEADER)
    return [replace(script.changed_to(_HEADER + "".join(lines) + rest), mode=EXECUTABLE)]


def _add_to_shell_script(script: Script, lines: list[str], places: set[str]) -> list[Edit]:
    if _has_all(script, lines):
        return []
    first_line, _, rest = script.without(places).partition("\n")
    return [script.changed_to(first_line + "\n" + "".join(lines) + rest)]


def _has_all(script: Script, lines: list[str]) -> bool:
    return all(line in script.text for line in lines)


def _names_that_run(hook: Path) -> list[Script]:
    return [read(hook), read(hook.with_name(hook.name + _STILL_RUN))]


def _all_names(hook: Path) -> list[Script]:
    return [*_names_that_run(hook), read(hook.with_name(hook.name + _NOT_RUN))]


def _leftovers(hook: Path) -> list[Edit]:
    return [edit for script in _all_names(hook) for edit in leftovers(script.path)]


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _handover(hook: Path) -> str:
    """The end of our script, which becomes the kept hook."""
    linked = f"${{0%/*}}/../{_MIRROR}/{hook.name}"
    renamed = f"${{0%/*}}/{hook.name}{_KEPT}"
    return (
        f'msd_kept={linked}; [ -e "$msd_kept" ] || msd_kept={renamed}\n[ ! -x "$msd_kept" ] || exec "$msd_kept" "$@"\n'
    )


def _check_room_to_keep(hook: Path) -> None:
    if os.path.lexists(_kept(hook)):
        raise FileError(
            f"both {hook} and {_kept(hook)} exist, so neither was touched.", "Remove the one that you do not need."
        )
    if _mirror(hook).is_symlink():
        raise FileError(f"{_mirror(hook)} is a symbolic link, so {hook} was left alone.", "Remove the link.")


def _keep(hook: Path) -> None:
    hook.rename(_kept(hook))
    mirror = _mirror(hook)
    with suppress(OSError):  # Without symbolic links, the kept hook runs under its new name.
        mirror.mkdir(exist_ok=True)
        for name in files.names_in(hook.parent):
            link = mirror / name.removesuffix(_KEPT)
            link.unlink(missing_ok=True)
            link.symlink_to(Path(os.pardir, hook.parent.name, name))


def _give_back(hook: Path, destination: Path) -> None:
    """`destination` is where our script was: a hook runner may have renamed it."""
    with suppress(FileNotFoundError):
        _kept(hook).rename(destination)
    mirror = _mirror(hook)
    if any(hook.parent.glob("*" + _KEPT)) or mirror.is_symlink():
        return
    with suppress(OSError):
        for link in list(mirror.iterdir()):
            link.unlink()
        mirror.rmdir()


def _kept(hook: Path) -> Path:
    return hook.with_name(hook.name + _KEPT)


def _mirror(hook: Path) -> Path:
    return hook.parent.with_name(_MIRROR)
