"""Finding the projects under some folders, with their worktrees.

The search goes `DEPTH` folders down and follows no link. It leaves out dependencies, build output and
hidden folders. A worktree is found wherever it lies under those folders, and counts as deep as its repository.
"""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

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


class Survey(NamedTuple):
    candidates: list[str]  # the folders that have a `.planning`, with a plan in it or not yet
    frontier: list[str]  # where a new subfolder is likely to mean a new project


class _Visit(NamedTuple):
    folder: str
    depth: int
    in_checkout: bool = False  # below the top of a repository or a project


def projects_under(folders: Iterable[str]) -> list[Project]:
    """In the order of their paths. Raises FileError for a folder that is not there."""
    found = survey([real_folder(folder) for folder in folders])
    projects = [Project(folder) for folder in found.candidates]
    return [project for project in projects if is_worth_listing(project)]


def is_worth_listing(project: Project) -> bool:
    """It has a plan, or may have one that is closed to us."""
    is_closed = os.path.isdir(project.planning) and not os.access(project.planning, os.R_OK | os.X_OK)
    return is_closed or project.has_plan()


def survey(tops: list[str]) -> Survey:
    """Search folders that are given by their real paths. One that is missing holds nothing."""
    candidates = []
    frontier = []
    seen = set()
    pending = deque(_Visit(folder=top, depth=0) for top in tops)
    while pending:
        place = pending.popleft()
        if place.folder in seen:
            continue
        seen.add(place.folder)
        entries = _entries_in(place.folder)
        if PLANNING in entries and os.path.isdir(entries[PLANNING]):
            candidates.append(place.folder)
        if not place.in_checkout:
            frontier.append(place.folder)
        if ".git" in entries and not place.in_checkout:
            frontier.append(_register_of_worktrees(place.folder))
        pending += _subfolders(place, entries)
        pending += (_Visit(folder=tree, depth=place.depth) for tree in _worktrees(place.folder, entries, tops))
    return Survey(candidates=sorted(candidates), frontier=frontier)


def _entries_in(folder: str) -> dict[str, os.DirEntry[str]]:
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


def _subfolders(place: _Visit, entries: dict[str, os.DirEntry[str]]) -> Iterator[_Visit]:
    is_generated = place.depth > 0 and not _SIGNS_OF_GENERATED.isdisjoint(entries)
    if place.depth == DEPTH or is_generated:
        return
    is_checkout = place.depth > 0 and (".git" in entries or PLANNING in entries)
    for name, entry in entries.items():
        if not name.startswith(".") and name not in _SKIPPED and _is_plain_folder(entry):
            yield _Visit(folder=entry.path, depth=place.depth + 1, in_checkout=place.in_checkout or is_checkout)


def _worktrees(folder: str, entries: dict[str, os.DirEntry[str]], tops: list[str]) -> Iterator[str]:
    for name, entry in entries.items():
        if not name.startswith(".") or name == PLANNING or not _is_plain_folder(entry):
            continue
        if name == ".git":
            yield from (
                tree for tree in _registered_worktrees(folder) if any(paths.is_inside(tree, top) for top in tops)
            )
        elif name == f".{_WORKTREES}":
            yield from _folders_in(entry.path)
        else:  # An agent's own place for them, such as `.claude/worktrees/`.
            yield from _folders_in(os.path.join(entry.path, _WORKTREES))


def _folders_in(folder: str) -> list[str]:
    if os.path.islink(folder):
        return []
    return [entry.path for entry in _entries_in(folder).values() if _is_plain_folder(entry)]


def _register_of_worktrees(repository: str) -> str:
    return os.path.join(repository, ".git", _WORKTREES)


def _registered_worktrees(repository: str) -> Iterator[str]:
    """Git keeps the path of each worktree's `.git` in a file named `gitdir`."""
    for record in _folders_in(_register_of_worktrees(repository)):
        if git_file := paths.pointed_to(os.path.join(record, "gitdir")):
            yield os.path.dirname(git_file)
