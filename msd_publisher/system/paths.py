"""Questions about paths. The marker imports this, and pathlib would add a third to its start."""

import os


def is_inside(path: str | os.PathLike[str], folder: str | os.PathLike[str]) -> bool:
    """Whether a path is a folder or lies below it. Links are not followed."""
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def upward(folder: str) -> list[str]:
    """A folder, then each one above it."""
    folders = [folder]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def shipped(name: str) -> str:
    """A file of `hooks/`, which is inside the package in a wheel and beside it in a checkout."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    inside = os.path.join(package, "hooks", name)
    if os.path.exists(inside):
        return inside
    return os.path.join(os.path.dirname(package), "hooks", name)
