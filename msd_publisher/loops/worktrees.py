"""The main checkout of a linked worktree, found without running git."""

import os
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.system import files

_LONGEST_POINTER = 8192


def main_checkout(checkout: Path) -> Path:
    """The checkout itself, unless it is a linked worktree of a repository that has a main one."""
    git_folder = _pointed_to(checkout / ".git")
    if git_folder is None or git_folder.parts[-3:-1] != (".git", "worktrees"):
        return checkout
    # Any folder can hold a `.git` file. Only the repository can say that the folder is its worktree.
    if _pointed_to(git_folder / "gitdir") != checkout / ".git":
        return checkout
    return git_folder.parents[2]


def _pointed_to(pointer: Path) -> Path | None:
    try:
        data = files.read(str(pointer), _LONGEST_POINTER)
    except FileError:
        return None
    if not data or b"\0" in data:
        return None
    target = os.fsdecode(data).removeprefix("gitdir: ").rstrip("\r\n")
    return Path(os.path.realpath(pointer.parent / target))
