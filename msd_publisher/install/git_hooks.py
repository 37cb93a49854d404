"""Plain git hooks.

A hook that is a shell script gets one line of ours after its `#!`, so it keeps its name, arguments,
stdin and exit status. Any other program is renamed, and our hook ends by becoming it.
"""

import json
import os
import re
import shlex
from contextlib import suppress
from functools import partial
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import ProjectSite as Site
from msd_publisher.system import files, programs
from msd_publisher.workspace import git

# post-index-change catches stash, reset and a conflicted merge; pre-push, a push.
# Not reference-transaction, which makes a rebase ten times slower.
HOOKS = ("post-commit", "post-checkout", "post-merge", "post-rewrite", "post-index-change", "pre-push")
_HEADER = b"#!/bin/sh\n# Written by msd-hooks, which takes its own lines out again on uninstall.\n"
_TAG = b" # msd-hooks "
_KEPT = ".msd-kept"
# Many hooks go by their own name and folder. So a kept one is run through a folder of links beside
# `hooks/`, where it has its name, its neighbours and its depth.
_MIRROR = "hooks.msd"
_CHAIN = (
    'msd_kept=${{0%/*}}/../{mirror}/{name}; [ -e "$msd_kept" ] || msd_kept=${{0%/*}}/{name}{kept}\n'
    '[ ! -x "$msd_kept" ] || exec "$msd_kept" "$@"\n'
)
# A second line that starts with a quote is the trick of a script that is both sh and Python.
_SHELL_SCRIPT = re.compile(rb"#! ?(?:\S*/env +)?(?:\S*/)?(?:ba|da|k|z)?sh(?: [^\r\n]*)?\n(?![\"'])")
_LEFTHOOK = re.compile(r"\.?lefthook(?:-local)?\.(?:ya?ml|toml|jsonc?)")


def _folder(repository: git.Repository) -> str:
    return os.path.join(repository.common, "hooks")


def owner(repository: git.Repository) -> tuple[str, str] | None:
    """Who else owns the hooks, and the folder that git runs them from. Raises NoAnswerError."""
    command = ["git", "rev-parse", "--git-path", "hooks"]
    printed = programs.output(command, repository.top, git.plain_environment(), git.TIMEOUT)
    used = os.path.normpath(os.path.join(repository.top, os.fsdecode(printed).removesuffix("\n")))
    if ".husky" in used.split(os.sep):
        return "husky", used.removesuffix(os.sep + "_")
    if any(_LEFTHOOK.fullmatch(name) for name in files.names_in(repository.top)):
        return "lefthook", used
    if os.path.realpath(used) != os.path.join(os.path.realpath(repository.common), "hooks"):
        return "a shared hooks folder", used
    for name in HOOKS:
        with suppress(FileError):
            if found := re.search(rb"# (husky)\b|call_(lefthook)", files.read(os.path.join(used, name)) or b""):
                return (found[1] or found[2]).decode(), used
    return None


def lines_to_add(site: Site, who: str, folder: str) -> list[str]:
    """What to add by hand where another tool owns the hooks."""
    if who != "lefthook":
        return [f"{os.path.join(folder, name)}:  {site.mark_command(site.top, name)}" for name in HOOKS]
    entry = "{}:\n  commands:\n    msd-mark:\n      run: {}"
    return [
        line for name in HOOKS for line in entry.format(name, json.dumps(site.mark_command(site.top, name))).split("\n")
    ]


def added_by_hand(site: Site, folder: str) -> bool:
    configs = [os.path.join(site.top, name) for name in files.names_in(str(site.top)) if _LEFTHOOK.fullmatch(name)]
    for path in (*configs, os.path.join(folder, HOOKS[0])):
        with suppress(FileError):
            if b"msd-mark" in (files.read(path) or b""):
                return True
    return False


def _line(site: Site, name: str, *, sourced: bool) -> bytes:
    """Our line for this project. In a hook of our own, it saves starting a second shell."""
    place = site.seen_from(site.top)
    if "\n" in place + str(site.scripts):
        raise FileError(f"a hook cannot name {site.project.folder!r}.", "Use a path without a line break.")
    script, place = shlex.quote(os.path.join(site.scripts, "msd-mark")), shlex.quote(place)
    if files.WINDOWS:  # Git's own sh has pids of its own, so the Python marker does the work.
        script, sourced = shlex.quote(os.path.join(site.scripts, "msd-publish")) + " --marker", False
    if sourced:
        command = f'msd_mark={script}; [ -r "$msd_mark" ] && . "$msd_mark" && msd_leave {place} {name} || :'
    else:
        command = f"{script} -C {place} {name} </dev/null >/dev/null 2>&1 || :"
    return os.fsencode(command) + _tag(site)


def _tag(site: Site) -> bytes:
    return _TAG + os.fsencode(site.seen_from(site.top)) + b"\n"


def _without_ours(site: Site, data: bytes) -> bytes:
    return b"".join(line for line in data.splitlines(keepends=True) if not line.endswith(_tag(site)))


def _chain(name: str) -> bytes:
    return _CHAIN.format(mirror=_MIRROR, name=name, kept=_KEPT).encode()


def _holders(site: Site, repository: git.Repository, name: str) -> list[tuple[str, bytes]]:
    """The hook files that have our line. `pre-commit install` renames a hook to `.legacy`, and still runs it."""
    found = []
    for path in (os.path.join(_folder(repository), name + ending) for ending in ("", ".legacy")):
        with suppress(FileError):
            if _tag(site) in (data := files.read(path, follow=False) or b""):
                found.append((path, data))
    return found


def installed(site: Site, repository: git.Repository) -> list[str]:
    """The hooks that will leave a marker: they have our line, and what it names is still there."""
    working = []
    for name in HOOKS:
        for path, data in _holders(site, repository, name):
            line = next(line for line in data.splitlines(keepends=True) if line.endswith(_tag(site)))
            with suppress(ValueError):
                script = shlex.split(os.fsdecode(line.rpartition(_TAG)[0]))[0].removeprefix("msd_mark=").rstrip(";")
                if os.access(path, os.X_OK) and programs.locate(script):
                    working.append(name)
    return list(dict.fromkeys(working))


def install(site: Site, repository: git.Repository) -> list[Edit]:
    edits = [_install(site, repository, name) for name in HOOKS]
    return [edit for edit in edits if edit.new != edit.old or not os.access(edit.path, os.X_OK)]


def _install(site: Site, repository: git.Repository, name: str) -> Edit:
    path, data = os.path.join(_folder(repository), name), None
    if holders := _holders(site, repository, name):
        path, data = holders[0]
    elif os.access(path, os.X_OK):
        with suppress(FileError):
            data = files.read(path, follow=False)
    ours = bool(data and data.startswith(_HEADER))
    if data and (start := _SHELL_SCRIPT.match(data)):
        line, at = _line(site, name, sourced=ours), len(_HEADER) if ours else start.end()
        rest = _without_ours(site, data)
        new = data if line in data else rest[:at] + line + rest[at:]
        return Edit(Path(path), data, new, after=partial(os.chmod, path, 0o755) if ours else None)
    own = _HEADER + _line(site, name, sourced=True)
    if not os.path.lexists(path):
        return Edit(Path(path), None, own, 0o755)
    if os.path.lexists(path + _KEPT):
        raise FileError(
            f"both {path} and {path + _KEPT} exist, so neither was touched.", "Remove the one that you do not need."
        )
    return Edit(Path(path), None, own + _chain(name), 0o755, before=partial(_keep, repository, name))


def _keep(repository: git.Repository, name: str) -> None:
    folder, mirror = _folder(repository), os.path.join(repository.common, _MIRROR)
    os.rename(os.path.join(folder, name), os.path.join(folder, name + _KEPT))
    with suppress(OSError):  # Without symbolic links, the kept hook runs under its new name.
        os.makedirs(mirror, exist_ok=True)
        for entry in files.names_in(folder):
            link = os.path.join(mirror, entry.removesuffix(_KEPT))
            files.remove(link)
            os.symlink(os.path.join(os.pardir, "hooks", entry), link)


def uninstall(site: Site, repository: git.Repository) -> list[Edit]:
    edits = []
    for name in HOOKS:
        for path, data in _holders(site, repository, name):
            rest = _without_ours(site, data)
            if rest == _HEADER + _chain(name):
                edits.append(Edit(Path(path), data, None, after=partial(_give_back, repository, name, path)))
            else:
                edits.append(Edit(Path(path), data, None if rest == _HEADER else rest))
    return edits


def _give_back(repository: git.Repository, name: str, path: str) -> None:
    folder, mirror = _folder(repository), os.path.join(repository.common, _MIRROR)
    with suppress(FileNotFoundError):
        os.rename(os.path.join(folder, name + _KEPT), path)
    if not any(entry.endswith(_KEPT) for entry in files.names_in(folder)):
        for entry in files.names_in(mirror):
            files.remove(os.path.join(mirror, entry))
        with suppress(OSError):
            os.rmdir(mirror)
