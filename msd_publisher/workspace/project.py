"""A project and its planning roots."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from msd_publisher.errors import FileError, NoProjectError
from msd_publisher.freshness import finder
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import files, paths
from msd_publisher.system.files import AnyPath
from msd_publisher.workspace import repository
from msd_publisher.workspace.repository import Repository

PLANNING = finder.PLANNING
SNAPSHOT = finder.SNAPSHOT
SETTINGS = "publisher.json"
HOST_CONFIG = "config.json"
WORKSTREAMS = "workstreams"
DOCUMENTS = finder.DOCUMENTS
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
        return Path(finder.runtime_in_git(self.folder, self.repository.top, self.repository.folder))

    @property
    def runtime_without_git(self) -> Path:
        return Path(finder.runtime_without_git(self.folder))

    @property
    def temporary(self) -> Path:
        """What the temporary files in the runtime folder are named after."""
        return self.runtime / "new"

    def has_plan(self) -> bool:
        return finder.has_plan(self.folder)

    def is_gone(self) -> bool:
        """Not even `.planning/` is left. The git folder may be the next to go, so we make nothing more in it."""
        return not os.path.isdir(self.planning)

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
    return _nearest(start, finder.has_plan_or_room_for_one)


def find_for_marker(start: AnyPath) -> Project:
    return _nearest(start, finder.has_plan_or_leftovers)


def _nearest(start: AnyPath, counts: Callable[[str], bool]) -> Project:
    if folder := finder.nearest_project(str(real_folder(start)), counts):
        return Project(Path(folder))
    raise NoProjectError(f"there is no plan ({PLANNING}/) in or above {os.path.abspath(start)}.")


def real_folder(place: AnyPath) -> Path:
    try:
        folder = paths.real(place, strict=True)
    except OSError as error:
        raise files.failure("open", place, error) from error
    if not os.path.isdir(folder):
        raise FileError(f"{place} is not a folder.", "Name the project's folder.")
    return folder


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
