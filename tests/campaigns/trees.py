"""What a user finds in a side's folders."""

import os
from dataclasses import dataclass
from pathlib import Path

from tests.campaigns.sides import REMOTE, STATE


@dataclass(frozen=True)
class Tree:
    """Paths are relative to the side's folder."""

    files: dict[str, bytes | None]  # all but state.json
    folders: set[str]
    published: set[str]  # the folders that have a state.json
    uploaded: set[str]  # the objects that Git LFS has sent to the remote

    def planning_roots(self):
        return {os.path.dirname(name) for name in self.files if os.path.basename(name) == "ROADMAP.md"}


def _content(path):
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:
        return None  # It was there a moment ago, which is a difference too.


def survey(side, overlooked=()):
    """Every work tree of a side. It runs after each step, so it spares itself pathlib."""
    skipped = {".git", REMOTE, *overlooked}
    files, folders, published = {}, set(), set()
    for folder, subfolders, names in os.walk(side.folder):
        subfolders[:] = set(subfolders) - skipped
        relative = folder.removeprefix(str(side.folder)).lstrip(os.sep)
        folders.add(relative)
        if STATE in names:
            published.add(relative)
        for name in set(names) - skipped - {STATE}:
            files[os.path.join(relative, name)] = _content(os.path.join(folder, name))
    uploaded = {path.name for path in Path(side.folder, REMOTE, "lfs/objects").glob("*/*/*")}
    return Tree(files=files, folders=folders, published=published, uploaded=uploaded)


def difference(wired, bare):
    """What may not differ at any moment; None when nothing does."""
    if changed := {name for name, _ in wired.files.items() ^ bare.files.items()}:
        return f"files differ: {some(changed)}"
    if missing := bare.folders - wired.folders:
        return f"folders are missing: {some(missing)}"
    if wired.uploaded != bare.uploaded:
        return f"Git LFS uploaded {len(wired.uploaded)} objects, but without us {len(bare.uploaded)}"
    return None


def some(names):
    return ", ".join(sorted(names)[:5])
