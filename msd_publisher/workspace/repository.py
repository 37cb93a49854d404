"""Where a git repository keeps things, found without running git.

An unpacked archive brings its own `.git`, so what that says is believed only as far as git itself would have made it.
"""

import os
from pathlib import Path

from msgspec import Struct

from msd_publisher.errors import FileError
from msd_publisher.freshness import finder
from msd_publisher.system import files, paths
from msd_publisher.system.files import AnyPath

_OPERATIONS = (
    "rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "sequencer"
)  # fmt: skip
_UNCOMPRESSED_INDEX = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # versions 2 and 3


class Repository(Struct, frozen=True, kw_only=True):
    top: Path  # of the work tree
    folder: Path  # this work tree's git folder
    common: Path  # the git folder that work trees share

    @property
    def index(self) -> Path:
        return self.folder / "index"

    @property
    def exclude_file(self) -> Path:
        return self.common / "info" / "exclude"

    def relative(self, path: AnyPath) -> str:
        """A path as git spells it. A linked `.planning/` counts where it really is."""
        real = Path(os.path.realpath(Path(path).parent), Path(path).name)
        return Path(os.path.relpath(real, self.top)).as_posix()

    def in_operation(self) -> bool:
        """Whether a rebase, a merge or the like has begun and not ended."""
        return any(os.path.exists(self.folder / name) for name in _OPERATIONS)

    def main_work_tree(self) -> Path:
        return Path(finder.main_work_tree(str(self.top), str(self.folder)))

    def linked_at(self) -> float | None:
        """When a linked work tree was added. None for the main one."""
        stamp = files.stamp(self.folder / "commondir")
        return files.modified_at(stamp) / 1e9 if stamp else None

    def may_have_stashes(self) -> bool:
        """A reftable does not show without git which refs it holds."""
        return any(os.path.exists(self.common / name) for name in ("logs/refs/stash", "reftable"))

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


def find(folder: Path) -> Repository | None:
    """The repository around a folder."""
    work_tree = finder.work_tree_around(folder)
    if work_tree is None:
        return None
    top, own = map(Path, work_tree)
    if own != top / ".git":
        own = paths.real(own)
    return Repository(top=top, folder=own, common=Path(finder.common_folder(str(own))))
