"""Finding the project that holds a folder, its git folder and its runtime folder. `hooks/msd-mark` does likewise."""

import os
from collections.abc import Callable

from msd_publisher.system import files
from msd_publisher.system.files import AnyPath

PLANNING = ".planning"
SNAPSHOT = "state.json"
DOCUMENTS = ("ROADMAP.md", "STATE.md")
RUNTIME = "msd"
_CACHE = ".cache"
_HOST_CONFIG = "config.json"


def has_plan(project: AnyPath) -> bool:
    """Our own files do not count: they outlive a checkout that removes the plan."""
    planning = os.path.join(project, PLANNING)
    return os.path.isfile(os.path.join(planning, "ROADMAP.md")) or _holds_a_file(planning)


def has_plan_or_room_for_one(project: AnyPath) -> bool:
    """`.planning/` may be just made and still empty, or closed to us. Either way, someone who asks gets an answer."""
    if has_plan(project):
        return True
    planning = os.path.join(project, PLANNING)
    try:
        return not any(name.startswith((_CACHE, SNAPSHOT)) for name in os.listdir(planning))
    except OSError as error:
        return isinstance(error, PermissionError) and os.path.isdir(planning)


def has_plan_or_leftovers(project: AnyPath) -> bool:
    """A plan that has gone still needs a publisher, to take its `state.json` away."""
    return os.path.isdir(os.path.join(project, PLANNING)) and (has_plan(project) or os.path.isdir(runtime_of(project)))


def nearest_project(start: str, counts: Callable[[str], bool] = has_plan_or_room_for_one) -> str | None:
    """At or above a real path. The search leaves a work tree only for a plan that names it among its `sub_repos`."""
    work_tree_left = None
    for folder in upward(start):
        is_project = os.path.lexists(os.path.join(folder, PLANNING)) and counts(folder)
        if is_project and (work_tree_left is None or _names_sub_repo(folder, work_tree_left)):
            return folder
        if os.path.exists(os.path.join(folder, ".git")):
            work_tree_left = folder
    return None


def _names_sub_repo(project: str, work_tree: str) -> bool:
    from msd_publisher.system import json_files  # The line gets here too seldom to pay for it each time.

    config = json_files.as_object(json_files.load(os.path.join(project, PLANNING, _HOST_CONFIG)))
    if config.get("multiRepo") is True:
        return True
    named = config.get("sub_repos") or json_files.as_object(config.get("planning")).get("sub_repos")
    first_step = os.path.relpath(work_tree, project).split(os.sep)[0]
    return isinstance(named, list) and first_step in named


def _holds_a_file(folder: str) -> bool:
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


def common_folder(git_folder: str) -> str:
    """Git keeps a linked work tree's folder in `worktrees/` of the common one. Any other `commondir` is forged."""
    named = files.pointed_to(os.path.join(git_folder, "commondir"))
    if named and os.path.join(os.path.realpath(named), "worktrees") == os.path.dirname(os.path.realpath(git_folder)):
        return os.path.realpath(named)
    return git_folder


def main_work_tree(top: str, git_folder: str) -> str:
    """That of a work tree's repository. A bare repository has none, and stands for itself."""
    common = common_folder(git_folder)
    if common == git_folder:
        return top
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common


def has_published_below(top: str, git_folder: str) -> bool:
    """Whether a work tree has a plan in a subfolder, as far as we know without a search."""
    return any(name.startswith("@") for name in files.names_in(runtime_in_git(top, top, git_folder)))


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
