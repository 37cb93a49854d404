"""Finding a project and its planning roots."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msd_publisher.errors import FileError, NoProjectError
from msd_publisher.quick import places
from msd_publisher.quick.ledger import Ledger
from msd_publisher.system import files, json_files, paths
from msd_publisher.system.files import AnyPath
from msd_publisher.workspace import repository
from msd_publisher.workspace.repository import Repository

PLANNING = places.PLANNING
SNAPSHOT = places.SNAPSHOT
SETTINGS = "publisher.json"
HOST_CONFIG = "config.json"
WORKSTREAMS = "workstreams"
DOCUMENTS = ("ROADMAP.md", "STATE.md")
# The host's own folders. One may hold an old roadmap, but is never a sub-project.
_NOT_PROJECTS = frozenset(
    ("archive", "codebase", "debug", "milestones", "phases", "quick", "research", "templates", "todos", WORKSTREAMS)
)


@dataclass(frozen=True)
class Project:
    """A folder that holds a plan. Its repository is looked for once."""

    folder: Path  # its real path

    @cached_property
    def planning(self) -> Path:
        return self.folder / PLANNING

    @cached_property
    def repository(self) -> Repository | None:
        return repository.find(self.folder)

    @cached_property
    def runtime(self) -> Path:
        if self.repository is None:
            return self.runtime_without_git
        return Path(places.runtime_in_git(self.folder, self.repository.top, self.repository.folder))

    @property
    def runtime_without_git(self) -> Path:
        return Path(places.runtime_without_git(self.folder))

    @property
    def temporary(self) -> Path:
        """What the temporary files in the runtime folder are named after."""
        return self.runtime / "new"

    def has_plan(self) -> bool:
        """Our own files do not count: they outlive a checkout that removes the plan."""
        return os.path.isfile(self.planning / DOCUMENTS[0]) or _holds_plan(self.planning)

    def is_gone(self) -> bool:
        """Not even `.planning/` is left. The git folder may be the next to go, so we make nothing more in it."""
        return not os.path.isdir(self.planning)

    def has_plan_or_leftovers(self) -> bool:
        """A plan that has gone still needs a publisher, to take its `state.json` away."""
        return not self.is_gone() and (os.path.isdir(self.runtime) or self.has_plan())

    def roots(self, ledger: Ledger | None = None) -> list[Path]:
        """Every planning root, `.planning/` first. That one is none if it only holds the others."""
        ledger = ledger or Ledger()
        roots = [folder for folder in self.possible_roots(ledger) if has_documents(folder, ledger)]
        return roots or [self.planning]

    def possible_roots(self, ledger: Ledger) -> list[Path]:
        """`.planning/`, its sub-projects, and the workstreams of each."""
        inner = [folder for folder in folders_in(self.planning, ledger) if folder.name not in _NOT_PROJECTS]
        bases = [self.planning, *inner]
        return bases + [stream for base in bases for stream in folders_in(base / WORKSTREAMS, ledger)]

    def names_of(self, root: Path) -> tuple[str | None, str | None]:
        """The sub-project and the workstream that a planning root belongs to."""
        match root.relative_to(self.planning).parts:
            case [sub_project, _, workstream]:
                return sub_project, workstream
            case [_, workstream]:
                return None, workstream
            case [sub_project]:
                return sub_project, None
        return None, None


def find(start: AnyPath) -> Project:
    """The nearest project at or above `start`. An empty `.planning/` counts."""
    return _nearest(start, lambda project: project.has_plan() or _is_bare(project.planning))


def find_for_marker(start: AnyPath) -> Project:
    return _nearest(start, Project.has_plan_or_leftovers)


def _nearest(start: AnyPath, counts: Callable[[Project], bool]) -> Project:
    """The search leaves a work tree only for a plan that names it among its `sub_repos`."""
    work_tree_left = None
    for folder in paths.upward(real_folder(start)):
        if os.path.lexists(folder / PLANNING):
            project = Project(folder)
            if counts(project) and (work_tree_left is None or _names_sub_repo(project, work_tree_left)):
                return project
        if os.path.exists(folder / ".git"):
            work_tree_left = folder
    raise NoProjectError(f"there is no plan ({PLANNING}/) in or above {os.path.abspath(start)}.")


def _names_sub_repo(project: Project, work_tree: Path) -> bool:
    config = json_files.as_object(json_files.load(project.planning / HOST_CONFIG))
    if config.get("multiRepo") is True:
        return True
    named = config.get("sub_repos") or json_files.as_object(config.get("planning")).get("sub_repos")
    first_step = work_tree.relative_to(project.folder).parts[0]
    return isinstance(named, list) and first_step in named


def real_folder(place: AnyPath) -> Path:
    try:
        folder = paths.real(place, strict=True)
    except OSError as error:
        raise files.failure("open", place, error) from error
    if not os.path.isdir(folder):
        raise FileError(f"{place} is not a folder.", "Name the project's folder.")
    return folder


def _holds_plan(folder: Path) -> bool:
    pending = [folder]
    while pending:
        folder = pending.pop()
        for name in files.names_in(folder):
            if name.startswith((".", SNAPSHOT)):
                continue
            if _is_plain_folder(folder / name):
                pending.append(folder / name)
            elif os.path.exists(folder / name):
                return True
    return False


def _is_bare(planning: Path) -> bool:
    """Just made and still empty, or closed to us: either way, someone who asks should get an answer."""
    try:
        return not any(child.name.startswith((".cache", SNAPSHOT)) for child in planning.iterdir())
    except OSError as error:
        return isinstance(error, PermissionError) and os.path.isdir(planning)


def folders_in(folder: Path, ledger: Ledger) -> list[Path]:
    """Its own visible folders: a link could lead out of the project."""
    if os.path.islink(folder) and folder.name != PLANNING:
        return []
    children = (folder / name for name in ledger.names(folder) if not name.startswith("."))
    return list(filter(_is_plain_folder, children))


def _is_plain_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def has_documents(folder: Path, ledger: Ledger) -> bool:
    return any(ledger.exists(folder / name) for name in DOCUMENTS)
