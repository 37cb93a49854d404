"""Our lines in a hook file that git does not track.

A hook that is a shell script gets a line after its `#!`, so it keeps its name, arguments, stdin and
exit status. Any other program is set aside, and our hook ends by becoming it.
Projects that share a repository each have a line, and are known by their place in the work tree.
"""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msd_publisher.errors import FileError
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import commands, kept_hooks
from msd_publisher.system import files

EXECUTABLE = 0o755
# A second line that starts with a quote is the trick of a script that is both sh and Python.
SHELL_SCRIPT = re.compile(r"#! ?(?:\S*/env +)?(?:\S*/)?(?:ba|da|k|z)?sh(?: [^\r\n]*)?\n(?![\"'])")

_HEADER = "#!/bin/sh\n# Written by msd-hooks, which takes its own lines out again on uninstall.\n"
_LEGACY = ".legacy"  # `pre-commit install` gives this ending to a hook in its way, and still runs it.
_OLD = ".old"  # `lefthook install` gives this one, and does not.


class Script(NamedTuple):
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
        data = files.read(str(path), follow=False)
    return Script(path, (data or b"").decode("utf-8", "surrogateescape"))


def is_enabled(path: Path) -> bool:
    return os.access(path, os.X_OK)


def places_in(hook: Path) -> set[str]:
    return {place for script in _all_names(hook) for place in script.places()}


def fires(hook: Path, place: str) -> bool:
    """Whether a hook will leave a marker for a project."""
    scripts = [script for script in _names_that_run(hook) if is_enabled(script.path)]
    return any(commands.works(line) for script in scripts for line in script.lines_for(place))


def add(hook: Path, scripts: Path, places: set[str]) -> list[Edit]:
    script = next((script for script in _names_that_run(hook) if script.places()), read(hook))
    if script.text.startswith(_HEADER):
        return _add_to_own(script, _own_lines(hook, scripts, places), places)
    if SHELL_SCRIPT.match(script.text) and (is_enabled(script.path) or script.places()):
        lines = [commands.tagged(commands.running(scripts, place, hook.name), place) for place in sorted(places)]
        return _add_to_shell_script(script, lines, places)

    own = _HEADER + "".join(_own_lines(hook, scripts, places))
    if not os.path.lexists(hook):
        return [Edit(hook, old=None, new=_encode(own), mode=EXECUTABLE)]
    kept_hooks.check_room_for(hook)
    chained = _encode(own + kept_hooks.handover(hook))
    return [Edit(hook, old=None, new=chained, mode=EXECUTABLE, before=partial(kept_hooks.keep, hook))]


def remove(hook: Path, places: set[str]) -> list[Edit]:
    edits = []
    for script in _all_names(hook):
        rest = script.without(places)
        if rest == script.text:
            continue
        edit = script.changed_to(rest)
        if rest == _HEADER:
            edit = edit._replace(new=None)
        elif rest == _HEADER + kept_hooks.handover(hook):
            edit = edit._replace(new=None, after=partial(kept_hooks.give_back, hook, script.path))
        edits.append(edit)
    return edits


def _own_lines(hook: Path, scripts: Path, places: set[str]) -> list[str]:
    return [commands.tagged(commands.sourcing(scripts, place, hook.name), place) for place in sorted(places)]


def _add_to_own(script: Script, lines: list[str], places: set[str]) -> list[Edit]:
    if _has_all(script, lines) and is_enabled(script.path):
        return []
    rest = script.without(places).removeprefix(_HEADER)
    return [script.changed_to(_HEADER + "".join(lines) + rest)._replace(mode=EXECUTABLE)]


def _add_to_shell_script(script: Script, lines: list[str], places: set[str]) -> list[Edit]:
    if _has_all(script, lines):
        return []
    first_line, _, rest = script.without(places).partition("\n")
    return [script.changed_to(first_line + "\n" + "".join(lines) + rest)]


def _has_all(script: Script, lines: list[str]) -> bool:
    return all(line in script.text for line in lines)


def _names_that_run(hook: Path) -> list[Script]:
    return [read(hook), read(hook.with_name(hook.name + _LEGACY))]


def _all_names(hook: Path) -> list[Script]:
    return [*_names_that_run(hook), read(hook.with_name(hook.name + _OLD))]


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
