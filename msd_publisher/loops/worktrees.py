"""The main checkout of a linked worktree, found without running git."""

import os

from msd_publisher.errors import FileError
from msd_publisher.system import files

_LONGEST_POINTER = 8192


def main_checkout(checkout: str) -> str:
    """The checkout itself, unless it is a linked worktree of a repository that has a main one."""
    git_file = os.path.join(checkout, ".git")
    git_folder = _pointed_to(git_file)
    if git_folder is None:
        return checkout
    main, is_a_worktrees, _ = git_folder.rpartition(os.sep + os.path.join(".git", "worktrees", ""))
    # Any folder can hold a `.git` file. Only the repository can say that the folder is its worktree.
    if is_a_worktrees and _pointed_to(os.path.join(git_folder, "gitdir")) == git_file:
        return main
    return checkout


def _pointed_to(pointer: str) -> str | None:
    try:
        data = files.read(pointer, _LONGEST_POINTER)
    except FileError:
        return None
    if not data or b"\0" in data:
        return None
    target = os.fsdecode(data).removeprefix("gitdir: ").rstrip("\r\n")
    return os.path.realpath(os.path.join(os.path.dirname(pointer), target))
