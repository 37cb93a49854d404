"""The runtime folder: where a project's marker, lock, log and memory live.

It is in the work tree's own git folder. Files of ours in the work tree would make `git worktree
remove`, `git stash --all` and `rm -rf` fail. Only a project without git has it in `.planning/`.
"""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.system import files, owners, paths, writes
from msd_publisher.workspace.project import RUNTIME, Project
from msd_publisher.workspace.repository import Repository

FAILURE = "failure.json"  # of the background, until a person has seen it


def prepare(project: Project) -> None:
    """Make the runtime folder. Never makes `.planning/` or the git folder."""
    refuse_links(project)
    if project.repository:
        _make(project.runtime, project.repository.folder)
        _list_subfolder(project.repository, project.folder)
    else:
        _make(project.runtime, project.planning)
        _ignore_itself(project.runtime)


def refuse_links(project: Project) -> None:
    """Raises FileError where a write would leave the project."""
    planning = project.planning
    if os.path.islink(planning) and not paths.is_inside(os.path.realpath(planning), project.folder):
        raise FileError(
            f"{planning} is a symbolic link to a folder outside the project, so nothing was written.",
            "msd-state and msd-publish --print still read it. To get the file, move the plan into the project.",
        )
    _refuse_link(os.path.dirname(project.runtime))
    _refuse_link(project.runtime)


def store(project: Project, name: str, data: bytes) -> bool:
    """Replace one of its files. Any of them may be lost, so a failure is only False."""
    if is_being_pruned(project):
        return False
    try:
        writes.atomic(project.runtime_file(name), data, via=project.temporary)
    except FileError:
        return False
    return True


def is_being_pruned(project: Project) -> bool:
    """The work tree is gone. `git worktree prune` comes next, and fails on any file that we add."""
    return project.repository is not None and not os.path.isdir(project.repository.top)


def _make(folder: str, base: str) -> None:
    """Make the folders from `base` down. Never makes `base`, which may have just been deleted, nor follows a link."""
    below_base = [path for path in paths.upward(folder) if path != base and paths.is_inside(path, base)]
    for path in reversed(below_base):
        _refuse_link(path)
        try:
            with suppress(FileExistsError):
                os.mkdir(path)
        except OSError as error:
            raise files.failure("create", path, error) from error
        owners.give_folder_back(path)


def _refuse_link(path: str) -> None:
    if os.path.islink(path):
        raise FileError(f"{path} is a symbolic link, so nothing was written.", "Remove the link.")


def _ignore_itself(folder: str) -> None:
    """For the day when the project gets a repository."""
    _add_line(os.path.join(folder, ".gitignore"), b"*")


def _list_subfolder(repository: Repository, project_folder: str) -> None:
    """A user-level git hook runs at the top of any work tree, and learns from this list where else plans are."""
    name = os.path.relpath(project_folder, repository.top).replace(os.sep, "/")
    if name != os.curdir and "\n" not in name:
        _make(os.path.join(repository.common, RUNTIME), repository.common)
        _add_line(os.path.join(repository.common, RUNTIME, "subfolders"), os.fsencode(name))


def _add_line(path: str, line: bytes) -> None:
    make_plain(path)
    if line not in (files.read(path, follow=False) or b"").splitlines():
        try:
            writes.append(path, line + b"\n")
        except OSError as error:
            raise files.failure("create", path, error) from error


def make_plain(path: str) -> None:
    """Clear the way for a runtime file: a link, a FIFO or another user's file under its name goes."""
    try:
        is_regular = stat.S_ISREG(os.lstat(path).st_mode)
    except OSError:
        return
    is_another_users = not os.access(path, os.W_OK) and os.path.exists(path)
    if is_another_users or not is_regular:
        writes.remove(path)
