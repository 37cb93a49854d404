"""Finding a project and its planning roots. The marker imports this, so it loads nothing slow."""

from __future__ import annotations

import os

from msd_publisher.errors import FileError, NoProjectError
from msd_publisher.system import files, paths
from msd_publisher.system.paths import AnyPath
from msd_publisher.workspace import repository
from msd_publisher.workspace.ledger import Ledger

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PLANNING = ".planning"
RUNTIME = "msd"
SNAPSHOT = "state.json"
SETTINGS = "publisher.json"
HOST_CONFIG = "config.json"
DOCUMENTS = ("ROADMAP.md", "STATE.md")
# The host's own folders. One may hold an old roadmap, but is never a sub-project.
_NOT_PROJECTS = frozenset(
    ("archive", "codebase", "debug", "milestones", "phases", "quick", "research", "templates", "todos", "workstreams")
)


class Project:
    """A folder that holds a plan, by its real path. `hooks/msd-mark` finds its runtime folder the same way."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.planning = os.path.join(folder, PLANNING)
        self.repository = repository.find(folder)
        self.runtime = self._runtime_in_git(self.repository) if self.repository else self.runtime_without_git

    @property
    def runtime_without_git(self) -> str:
        """Release 0.1.0 used it for every project."""
        return os.path.join(self.planning, ".cache", RUNTIME)

    def _runtime_in_git(self, around: repository.Repository) -> str:
        """`msd/`, or `msd/@apps/@web/` for a project in a subfolder. The @ keeps folders apart from our files."""
        steps = os.path.relpath(self.folder, around.top).split(os.sep)
        return os.path.join(around.folder, RUNTIME, *(f"@{step}" for step in steps if step != os.curdir))

    @property
    def temporary(self) -> str:
        """What the temporary files in the runtime folder are named after."""
        return self.runtime_file("new")

    def runtime_file(self, name: str) -> str:
        return os.path.join(self.runtime, name)

    def has_plan(self) -> bool:
        """Our own files do not count: they outlive a checkout that removes the plan."""
        return os.path.isfile(os.path.join(self.planning, DOCUMENTS[0])) or _holds_plan(self.planning)

    def has_plan_or_leftovers(self) -> bool:
        """A plan that has gone still needs a publisher, to take its `state.json` away."""
        return os.path.isdir(self.planning) and (os.path.isdir(self.runtime) or self.has_plan())

    def roots(self, ledger: Ledger | None = None) -> list[str]:
        """Every planning root, `.planning/` first. That one is none if it only holds the others."""
        ledger = ledger or Ledger()
        roots = [folder for folder in self.possible_roots(ledger) if has_documents(folder, ledger)]
        return roots or [self.planning]

    def possible_roots(self, ledger: Ledger) -> list[str]:
        """`.planning/`, its sub-projects, and the workstreams of each."""
        inner = [path for path in folders_in(self.planning, ledger) if os.path.basename(path) not in _NOT_PROJECTS]
        holders = [os.path.join(base, "workstreams") for base in (self.planning, *inner)]
        return [self.planning, *inner, *(path for holder in holders for path in folders_in(holder, ledger))]


def find(start: AnyPath) -> Project:
    """The nearest project at or above `start`. An empty `.planning/` counts."""
    return _nearest(start, lambda project: project.has_plan() or _is_bare(project.planning))


def find_for_marker(start: AnyPath) -> Project:
    return _nearest(start, Project.has_plan_or_leftovers)


def _nearest(start: AnyPath, counts: Callable[[Project], bool]) -> Project:
    """The search leaves a work tree only for a plan that names it among its `sub_repos`."""
    work_tree_left = None
    for folder in paths.upward(real_folder(start)):
        if os.path.lexists(os.path.join(folder, PLANNING)):
            project = Project(folder)
            if counts(project) and (work_tree_left is None or _names_sub_repo(project, work_tree_left)):
                return project
        if os.path.exists(os.path.join(folder, ".git")):
            work_tree_left = folder
    raise NoProjectError(f"there is no plan ({PLANNING}/) in or above {os.path.abspath(start)}.")


def _names_sub_repo(project: Project, work_tree: str) -> bool:
    from msd_publisher.system import json_files

    config = json_files.as_object(json_files.load(os.path.join(project.planning, HOST_CONFIG)))
    if config.get("multiRepo") is True:
        return True
    named = config.get("sub_repos") or json_files.as_object(config.get("planning")).get("sub_repos")
    first_step = os.path.relpath(work_tree, project.folder).split(os.sep)[0]
    return isinstance(named, list) and first_step in named


def real_folder(place: AnyPath) -> str:
    try:
        folder = paths.real(place, strict=True)
    except OSError as error:
        raise files.failure("open", os.fspath(place), error) from error
    if not os.path.isdir(folder):
        raise FileError(f"{os.fspath(place)} is not a folder.", "Name the project's folder.")
    return folder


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


def folders_in(folder: str, ledger: Ledger) -> list[str]:
    """Its own visible folders: a link could lead out of the project."""
    if os.path.islink(folder) and os.path.basename(folder) != PLANNING:
        return []
    entries = (os.path.join(folder, name) for name in ledger.names(folder) if not name.startswith("."))
    return [path for path in entries if os.path.isdir(path) and not os.path.islink(path)]


def has_documents(folder: str, ledger: Ledger) -> bool:
    return any(ledger.exists(os.path.join(folder, name)) for name in DOCUMENTS)
