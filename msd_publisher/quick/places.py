"""Where a project's git folder and runtime folder are. `hooks/msd-mark` finds them the same way."""

import os

from msd_publisher.system import files
from msd_publisher.system.files import AnyPath

PLANNING = ".planning"
SNAPSHOT = "state.json"
RUNTIME = "msd"
_CACHE = ".cache"


def upward(folder: str) -> list[str]:
    """A folder, then each one above it."""
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def work_tree_around(folder: AnyPath) -> tuple[str, str] | None:
    """The top of the work tree, and its own git folder."""
    for top in upward(os.fspath(folder)):
        entry = os.path.join(top, ".git")
        git_folder = entry if os.path.isdir(entry) else files.pointed_to(entry)
        if git_folder and _is_git_folder(git_folder):
            return top, git_folder
    return None


def _is_git_folder(folder: str) -> bool:
    """A `HEAD` alone proves nothing: git keeps files of that name in `logs/` and `refs/` too."""
    has_objects = os.path.isdir(os.path.join(folder, "objects")) or os.path.isfile(os.path.join(folder, "commondir"))
    return has_objects and os.path.isfile(os.path.join(folder, "HEAD"))


def runtime_of(project: AnyPath) -> str:
    work_tree = work_tree_around(project)
    return runtime_in_git(project, *work_tree) if work_tree else runtime_without_git(project)


def is_behind_a_link(runtime: AnyPath) -> bool:
    """Writing there would then lead out of the git folder, or out of the plan."""
    folder, name = os.path.split(runtime)
    has_own_parent = name.startswith("@") or os.path.basename(folder) == _CACHE
    return os.path.islink(runtime) or (has_own_parent and is_behind_a_link(folder))


def runtime_in_git(project: AnyPath, top: AnyPath, git_folder: AnyPath) -> str:
    """`msd/`, or `msd/@apps/@web/` for a project in a subfolder. The @ keeps folders apart from our files."""
    steps = os.path.relpath(project, top).split(os.sep)
    return os.path.join(git_folder, RUNTIME, *(f"@{step}" for step in steps if step != os.curdir))


def runtime_without_git(project: AnyPath) -> str:
    return os.path.join(project, PLANNING, _CACHE, RUNTIME)
