"""Questions about paths that pathlib does not answer.

Where a folder may be closed to us we ask `os.path.isdir` and its kin, since pathlib's methods raise there.
"""

import os
from pathlib import Path

from msd_publisher.system import files
from msd_publisher.system.files import AnyPath

PACKAGE = Path(__file__).absolute().parent.parent


def real(path: AnyPath, *, strict: bool = False) -> Path:
    """The one name of a path: without links, and spelled as on a disk that ignores case."""
    return as_on_disk(Path(os.path.realpath(path, strict=strict)))


def as_on_disk(path: Path) -> Path:
    """An absolute path, with each name as its folder lists it."""
    spelled = Path(path.anchor)
    for name in path.parts[1:]:
        spelled /= _as_listed(spelled, name)
    return spelled


def _as_listed(folder: Path, name: str) -> str:
    if not _has_other_spellings(folder, name):
        return name
    names = files.names_in(folder)
    if name in names:
        return name
    return next((other for other in names if _are_one(folder, name, other)), name)


def _has_other_spellings(folder: Path, name: str) -> bool:
    """Such a disk also takes an accent as one character or as two."""
    return not name.isascii() or (name.swapcase() != name and _are_one(folder, name, name.swapcase()))


def _are_one(folder: Path, name: str, other: str) -> bool:
    try:
        return os.path.samestat(os.lstat(folder / name), os.lstat(folder / other))
    except OSError:
        return False


def upward(folder: Path) -> list[Path]:
    """A folder, then each one above it."""
    return [folder, *folder.parents]


def steps_down(base: Path, path: Path) -> list[Path]:
    """Each path on the way from `base` down to `path`, without `base`."""
    depth = len(path.relative_to(base).parts)
    return upward(path)[:depth][::-1]


def leads_out(path: Path, folder: Path) -> bool:
    """Whether a path, with its links followed, lies outside a folder."""
    return not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def pointed_to(pointer: Path) -> Path | None:
    """The real path that one of git's small files names, such as a worktree's `.git`. None for any other file."""
    target = files.pointed_to(pointer)
    return real(target) if target else None


def shipped(name: str) -> Path:
    """A file of `hooks/`, which is inside the package in a wheel and beside it in a checkout."""
    inside = PACKAGE / "hooks" / name
    return inside if inside.exists() else PACKAGE.parent / "hooks" / name
