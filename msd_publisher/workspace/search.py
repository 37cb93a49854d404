"""Finding the projects under some folders, with their worktrees.

The search goes `DEPTH` folders down and follows no link. It leaves out dependencies, build output and
hidden folders. A worktree is found wherever it lies under those folders, and counts as deep as its repository.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct, field

from msd_publisher.sessions.events import Session
from msd_publisher.system import paths
from msd_publisher.workspace.project import PLANNING, Project, real_folder

DEPTH = 5
_SKIPPED = frozenset((
    "node_modules", "bower_components", "vendor", "Pods", "site-packages", "venv", "__pycache__",
    "build", "_build", "dist", "target", "DerivedData",
))  # fmt: skip
# Virtual environments and caches have any name, but say what they are.
_SIGNS_OF_GENERATED = frozenset(("pyvenv.cfg", "CACHEDIR.TAG"))
_WORKTREES = "worktrees"

_Entries = dict[str, os.DirEntry[str]]  # by name


class Survey(Struct, frozen=True):
    candidates: list[Path] = field(default_factory=list)  # They have a `.planning`, with a plan in it or not yet.
    frontier: list[Path] = field(default_factory=list)  # where a new subfolder is likely to mean a new project
    unreadable: list[Path] = field(default_factory=list)  # closed to us, and likely to hide a plan


class _Visit(Struct, frozen=True):
    folder: Path
    depth: int
    in_checkout: bool = False  # below the top of a repository or a project


def projects_under(
    folders: Iterable[Path], on_folder: Callable[[Path], None] | None = None, sessions: Sequence[Session] = ()
) -> list[Project]:
    """In the order of their paths. Raises FileError for a folder that is not there."""
    found = survey([real_folder(folder) for folder in folders], on_folder).candidates
    projects = [Project(folder) for folder in sorted(with_worktrees_in_use(found, sessions), key=str)]
    return [project for project in projects if is_worth_listing(project)]


def with_worktrees_in_use(found: Sequence[Path], sessions: Sequence[Session]) -> set[Path]:
    """A worktree in which an agent is open stands under its repository, wherever it lies."""
    in_worktrees = [each for each in sessions if each.project and each.work_tree not in ("", each.repository)]
    return set(found) | {
        Path(session.project)
        for session in in_worktrees
        if any(folder.is_relative_to(session.repository) for folder in found)
    }


def is_worth_listing(project: Project) -> bool:
    """It has a plan, or may have one that is closed to us."""
    return project.has_plan() or is_unreadable(project.planning)


def is_unreadable(folder: Path) -> bool:
    """Only trying tells: macOS closes some folders to some programs, whatever their modes say."""
    try:
        os.scandir(os.path.join(folder, os.curdir)).close()  # To reach its dot, we must be let in.
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def survey(tops: Sequence[Path], on_folder: Callable[[Path], None] | None = None) -> Survey:
    """Search folders that are given by their real paths. One that is missing holds nothing."""
    found = Survey()
    seen = set()
    pending = deque(_Visit(folder=top, depth=0) for top in tops)
    while pending:
        place = pending.popleft()
        if place.folder in seen:
            continue
        seen.add(place.folder)
        if on_folder:
            on_folder(place.folder)
        entries = _entries_in(place.folder)
        _note(found, place, entries)
        pending += _subfolders(place, entries)
        pending += (_Visit(folder=tree, depth=place.depth) for tree in _worktrees(place.folder, entries, tops))
    found.candidates.sort(key=str)
    return found


def _note(found: Survey, place: _Visit, entries: _Entries) -> None:
    if PLANNING in entries and os.path.isdir(entries[PLANNING]):
        found.candidates.append(place.folder)
        if is_unreadable(place.folder / PLANNING):
            found.unreadable.append(place.folder / PLANNING)
    if place.in_checkout:  # A closed folder here is rather a database's than a project's.
        return
    found.frontier.append(place.folder)
    if ".git" in entries:
        found.frontier.append(_register_of_worktrees(place.folder))
    if not entries and is_unreadable(place.folder):
        found.unreadable.append(place.folder)


def _entries_in(folder: Path) -> _Entries:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except OSError:
        return {}


def _is_plain_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir(follow_symlinks=False)
    except OSError:
        return False


def _subfolders(place: _Visit, entries: _Entries) -> Iterator[_Visit]:
    is_generated = place.depth > 0 and not _SIGNS_OF_GENERATED.isdisjoint(entries)
    if place.depth == DEPTH or is_generated:
        return
    is_checkout = place.depth > 0 and (".git" in entries or PLANNING in entries)
    for name, entry in entries.items():
        if not name.startswith(".") and _is_plain_folder(entry) and not _holds_dependencies_or_output(entry):
            yield _Visit(place.folder / name, depth=place.depth + 1, in_checkout=place.in_checkout or is_checkout)


def _holds_dependencies_or_output(folder: os.DirEntry[str]) -> bool:
    """A repository or a project may have such a name too."""
    return folder.name in _SKIPPED and not any(
        os.path.exists(os.path.join(folder, name)) for name in (".git", PLANNING)
    )


def _worktrees(folder: Path, entries: _Entries, tops: Sequence[Path]) -> Iterator[Path]:
    for name, entry in entries.items():
        if not name.startswith(".") or name == PLANNING or not _is_plain_folder(entry):
            continue
        if name == ".git":
            yield from (tree for tree in _registered_worktrees(folder) if any(map(tree.is_relative_to, tops)))
        elif name == f".{_WORKTREES}":
            yield from _folders_in(folder / name)
        else:  # An agent's own place for them, such as `.claude/worktrees/`.
            yield from _folders_in(folder / name / _WORKTREES)


def _folders_in(folder: Path) -> list[Path]:
    if os.path.islink(folder):
        return []
    return [folder / name for name, entry in _entries_in(folder).items() if _is_plain_folder(entry)]


def _register_of_worktrees(repository: Path) -> Path:
    return repository / ".git" / _WORKTREES


def _registered_worktrees(repository: Path) -> Iterator[Path]:
    """Git keeps the path of each worktree's `.git` in a file named `gitdir`."""
    for record in _folders_in(_register_of_worktrees(repository)):
        if git_file := paths.pointed_to(record / "gitdir"):
            yield git_file.parent
