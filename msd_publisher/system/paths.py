"""Questions about paths. The marker imports this, and pathlib would add a third to its start."""

import os

from msd_publisher.errors import FileError
from msd_publisher.system import files

AnyPath = str | os.PathLike[str]
_LONGEST_POINTER = 8192


def is_inside(path: AnyPath, folder: AnyPath) -> bool:
    """Whether a path is a folder or lies below it. Links are not followed."""
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def real(path: AnyPath, *, strict: bool = False) -> str:
    """The one name of a path: without links, and spelled as on a disk that ignores case."""
    return as_on_disk(os.path.realpath(path, strict=strict))


def as_on_disk(path: str) -> str:
    """An absolute path, with each name as its folder lists it."""
    *below, spelled = upward(path)
    for step in reversed(below):
        spelled = os.path.join(spelled, _as_listed(spelled, os.path.basename(step)))
    return spelled


def _as_listed(folder: str, name: str) -> str:
    try:
        if not _has_other_spellings(folder, name):
            return name
        names = os.listdir(folder)
    except OSError:
        return name
    if name in names:
        return name
    return next((other for other in names if _are_one(folder, name, other)), name)


def _has_other_spellings(folder: str, name: str) -> bool:
    """Such a disk also takes an accent as one character or as two."""
    return not name.isascii() or (name.swapcase() != name and _are_one(folder, name, name.swapcase()))


def _are_one(folder: str, name: str, other: str) -> bool:
    try:
        return os.path.samestat(os.lstat(os.path.join(folder, name)), os.lstat(os.path.join(folder, other)))
    except OSError:
        return False


def upward(folder: str) -> list[str]:
    """A folder, then each one above it."""
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def pointed_to(pointer: str) -> str | None:
    """The real path that one of git's small files names, such as a worktree's `.git`. None for any other file."""
    try:
        target = os.fsdecode(files.read(pointer, _LONGEST_POINTER) or b"").removeprefix("gitdir:").strip()
    except FileError:
        return None
    if not target or "\0" in target:
        return None
    return real(os.path.join(os.path.dirname(pointer), target))


def shipped(name: str) -> str:
    """A file of `hooks/`, which is inside the package in a wheel and beside it in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    inside = os.path.join(package, "hooks", name)
    if os.path.exists(inside):
        return inside
    return os.path.join(os.path.dirname(package), "hooks", name)
