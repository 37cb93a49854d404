"""The runtime folder: where a project's marker, lock, log and memory live. `hooks/msd-mark` finds it the same way.

It is in the work tree's own git folder. Files of ours in the work tree would make `git worktree
remove`, `git stash --all` and `rm -rf` fail. Only a project without git has it in `.planning/`.
"""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.system import files, owners, paths
from msd_publisher.workspace.repository import Repository

_NAME = "msd"
FAILURE = "failure.json"  # of the background, until a person has seen it


def in_work_tree(planning: str) -> str:
    """The folder of a project without git. Release 0.1.0 used it for every project."""
    return os.path.join(planning, ".cache", _NAME)


def in_git_folder(repository: Repository, project_folder: str) -> str:
    """`msd/`, or `msd/@apps/@web/` for a project in a subfolder. The @ keeps folders apart from our files."""
    steps = os.path.relpath(project_folder, repository.top).split(os.sep)
    return os.path.join(repository.folder, _NAME, *(f"@{step}" for step in steps if step != os.curdir))


def make(folder: str, base: str) -> None:
    """Make the folders from `base` down. Never makes `base`, which may have just been deleted, nor follows a link."""
    below_base = [path for path in paths.upward(folder) if path != base and paths.is_inside(path, base)]
    for path in reversed(below_base):
        refuse_link(path)
        try:
            with suppress(FileExistsError):
                os.mkdir(path)
        except OSError as error:
            raise files.failure("create", path, error) from error
        owners.give_folder_back(path)


def refuse_link(path: str) -> None:
    if os.path.islink(path):
        raise FileError(f"{path} is a symbolic link, so nothing was written.", "Remove the link.")


def ignore_itself(folder: str) -> None:
    """For the day when the project gets a repository."""
    _add_line(os.path.join(folder, ".gitignore"), b"*")


def list_subfolder(repository: Repository, project_folder: str) -> None:
    """A user-level git hook runs at the top of any work tree, and learns from this list where else plans are."""
    name = os.path.relpath(project_folder, repository.top).replace(os.sep, "/")
    if name != os.curdir and "\n" not in name:
        make(os.path.join(repository.common, _NAME), repository.common)
        _add_line(os.path.join(repository.common, _NAME, "subfolders"), os.fsencode(name))


def _add_line(path: str, line: bytes) -> None:
    make_plain(path)
    if line not in (files.read(path, follow=False) or b"").splitlines():
        try:
            files.append(path, line + b"\n")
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
        files.remove(path)
