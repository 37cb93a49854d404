"""Finding a project, its planning roots and its runtime folder. Standard library only."""

from __future__ import annotations

import os
from contextlib import suppress

from msd_publisher.errors import FileError, NoProjectError, NoRootError
from msd_publisher.system import files
from msd_publisher.system.paths import is_inside

PLANNING = ".planning"
SNAPSHOT = "state.json"
SETTINGS = "publisher.json"
HOST_CONFIG = "config.json"
DOCUMENTS = ("ROADMAP.md", "STATE.md")
# The host's own folders. One may hold an old roadmap, but is never a sub-project.
_NOT_PROJECTS = frozenset(
    ("archive", "codebase", "debug", "milestones", "phases", "quick", "research", "templates", "todos", "workstreams")
)

Place = str | os.PathLike[str]


class Project:
    """A folder that holds a plan, by its real path."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.planning = os.path.join(folder, PLANNING)
        self.runtime = os.path.join(self.planning, ".cache", "msd")

    def runtime_file(self, name: str) -> str:
        return os.path.join(self.runtime, name)

    def has_plan(self) -> bool:
        """Our own files do not count: they outlive a checkout that removes the plan."""
        return os.path.isfile(os.path.join(self.planning, DOCUMENTS[0])) or _holds_plan(self.planning)

    def prepare(self) -> None:
        """Make the runtime folder, which ignores itself. Never makes `.planning/`, nor follows a link out."""
        if os.path.islink(self.planning) and not is_inside(os.path.realpath(self.planning), self.folder):
            raise FileError(
                f"{self.planning} is a symbolic link to a folder outside the project, so nothing was written.",
                "Move the plan into the project, or run this in the folder that really holds it.",
            )
        try:
            for path in (os.path.dirname(self.runtime), self.runtime):
                if os.path.islink(path):
                    raise FileError(f"{path} is a symbolic link, so nothing was written.", "Remove the link.")
                if not os.path.isdir(path):
                    with suppress(FileExistsError):
                        os.mkdir(path)
            path = self.runtime_file(".gitignore")
            if not os.path.isfile(path) or not os.path.getsize(path):
                make_plain(path)
                files.append(path, b"*\n")
        except OSError as error:
            raise files.failure("create", path, error) from error

    def roots(self) -> list[str]:
        """Every planning root: `.planning/` first, then its sub-projects and workstreams."""
        inner = [path for path in _folders_in(self.planning) if os.path.basename(path) not in _NOT_PROJECTS]
        streams = [path for base in (self.planning, *inner) for path in _folders_in(os.path.join(base, "workstreams"))]
        return [self.planning, *filter(_is_root, inner + streams)]

    def chosen_root(self, project: str | None = None, workstream: str | None = None) -> str:
        """The host's choice: the arguments, the variables, the `active-workstream` file, else the main root."""
        root = self.planning
        if project := project or _variable("PROJECT"):
            root = _named(root, project, "sub-project")
        streams = os.path.join(root, "workstreams")
        if workstream := workstream or _variable("WORKSTREAM"):
            return _named(streams, workstream, "workstream")
        return pointed_root(self, root)


def pointed_root(project: Project, base: str) -> str:
    """The workstream of `base` that `active-workstream` names, else `base`."""
    for folder in dict.fromkeys((base, project.planning)):
        with suppress(FileError, NoRootError):  # As in the host, a dangling pointer is no pointer.
            pointer = os.path.join(folder, "active-workstream")
            if data := files.read(pointer, 4096):
                from msd_publisher.system.text import decode

                name = decode(data, pointer).strip()
                return _named(os.path.join(base, "workstreams"), name, "workstream")
    return base


def find(start: Place, *, empty_counts: bool = True) -> Project:
    """The nearest project at or above `start`, inside its work tree."""
    folder = real_folder(start)
    while True:
        project = Project(folder)
        if project.has_plan() or (empty_counts and _is_bare(project.planning)):
            return project
        parent = os.path.dirname(folder)
        if parent == folder or os.path.exists(os.path.join(folder, ".git")):
            raise NoProjectError(f"there is no plan ({PLANNING}/) in or above {os.path.abspath(start)}.")
        folder = parent


def real_folder(place: Place) -> str:
    try:
        folder = os.path.realpath(place, strict=True)
    except OSError as error:
        raise files.failure("open", os.fspath(place), error) from error
    if not os.path.isdir(folder):
        raise FileError(f"{os.fspath(place)} is not a folder.", "Name the project's folder.")
    return folder


def make_plain(path: str) -> None:
    """Clear the way for a runtime file: a link or a FIFO under its name goes."""
    if os.path.islink(path) or (os.path.exists(path) and not os.path.isfile(path)):
        files.remove(path)


def _holds_plan(folder: str) -> bool:
    pending = [folder]
    while pending:
        folder = pending.pop()
        for name in files.names_in(folder):
            path = os.path.join(folder, name)
            if name.startswith((".", SNAPSHOT)):
                continue
            if os.path.isdir(path) and not os.path.islink(path):
                pending.append(path)
            elif os.path.exists(path):
                return True
    return False


def _is_bare(planning: str) -> bool:
    """Just made and still empty, or closed to us: either way, someone who asks should get an answer."""
    try:
        return not any(name.startswith((".cache", SNAPSHOT)) for name in os.listdir(planning))
    except OSError as error:
        return isinstance(error, PermissionError) and os.path.isdir(planning)


def _folders_in(folder: str) -> list[str]:
    if os.path.islink(folder) and os.path.basename(folder) != PLANNING:
        return []
    try:
        with os.scandir(folder) as entries:
            return sorted(e.path for e in entries if e.name[0] != "." and e.is_dir(follow_symlinks=False))
    except OSError:
        return []


def _is_root(folder: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in DOCUMENTS)


def _variable(name: str) -> str | None:
    return os.environ.get(f"MSD_{name}", "").strip() or os.environ.get(f"GSD_{name}", "").strip()


def _named(parent: str, name: str, kind: str) -> str:
    known = {os.path.basename(path): path for path in _folders_in(parent)}
    if name not in known:
        choices = ", ".join(name for name, path in known.items() if _is_root(path))
        raise NoRootError(
            f'there is no {kind} "{name}" in {parent}.',
            f"Choose one of: {choices}." if choices else "Leave out the flag, or unset the variable that names it.",
        )
    return known[name]
