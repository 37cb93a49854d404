"""Where a git repository keeps things, found without running git. The marker imports this."""

from __future__ import annotations

import os

from msd_publisher.errors import FileError
from msd_publisher.system import files, paths

_OPERATIONS = (
    "rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "sequencer"
)  # fmt: skip
_UNCOMPRESSED_INDEX = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # versions 2 and 3


class Repository:
    def __init__(self, *, top: str, folder: str, common: str) -> None:
        self.top = top  # of the work tree
        self.folder = folder  # this work tree's git folder
        self.common = common  # the git folder that work trees share

    def relative(self, path: str) -> str:
        """A path as git spells it. A linked `.planning/` counts where it really is."""
        folder, name = os.path.split(path)
        real = os.path.join(os.path.realpath(folder), name)
        return os.path.relpath(real, self.top).replace(os.sep, "/")

    def in_operation(self) -> bool:
        """Whether a rebase, a merge or the like has begun and not ended."""
        return any(os.path.exists(os.path.join(self.folder, name)) for name in _OPERATIONS)

    def may_have_stashes(self) -> bool:
        """A reftable does not show without git which refs it holds."""
        return any(os.path.exists(os.path.join(self.common, name)) for name in ("logs/refs/stash", "reftable"))

    def may_track(self, name: str) -> bool:
        """False when the index lacks a file's name, which spares a git call. Some kinds of index do not show that."""
        try:
            index = files.read(self.index)
        except FileError:
            return True
        if index is None:
            return False
        is_split = any(entry.startswith("sharedindex.") for entry in files.names_in(self.folder))
        spells_out_each_path = index.startswith(_UNCOMPRESSED_INDEX) and not is_split
        return not spells_out_each_path or os.fsencode(name) in index

    @property
    def index(self) -> str:
        return os.path.join(self.folder, "index")

    @property
    def exclude_file(self) -> str:
        return os.path.join(self.common, "info", "exclude")


def find(folder: str) -> Repository | None:
    """The repository around a folder."""
    for top in paths.upward(folder):
        entry = os.path.join(top, ".git")
        own = entry if os.path.isdir(entry) else paths.pointed_to(entry)
        if own and os.path.isfile(os.path.join(own, "HEAD")):
            common = paths.pointed_to(os.path.join(own, "commondir"))
            return Repository(top=top, folder=own, common=common or own)
    return None
