"""Who has a folder open. `rm -rf`, git and Python keep each folder open while they empty it.

Only `/proc` shows that. Elsewhere nobody is found.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msd_publisher.system import files
from msd_publisher.system.paths import is_inside
from msd_publisher.system.processes import PROC, has_proc, pids_in_proc


class Walker(NamedTuple):
    pid: int
    folder: str
    folder_modified_at: int  # A walker that has deleted something since is not equal to its last sighting.
    is_asleep: bool


def inside(folders: list[str]) -> frozenset[Walker]:
    """Other processes that have one of these folders open, or one below them."""
    if not has_proc():
        return frozenset()
    pids = set(pids_in_proc()) - {os.getpid()}
    return frozenset(walker for pid in pids for walker in _walks_of(pid, folders))


def _walks_of(pid: int, folders: list[str]) -> Iterator[Walker]:
    descriptors = f"{PROC}/{pid}/fd"
    for descriptor in files.names_in(descriptors):
        with suppress(OSError):
            target = os.readlink(f"{descriptors}/{descriptor}")
            if not any(is_inside(target, folder) for folder in folders):
                continue
            info = os.stat(f"{descriptors}/{descriptor}")
            if stat.S_ISDIR(info.st_mode):
                yield Walker(pid=pid, folder=target, folder_modified_at=info.st_mtime_ns, is_asleep=_is_asleep(pid))


def _is_asleep(pid: int) -> bool:
    _, _, after_name = Path(f"{PROC}/{pid}/stat").read_bytes().rpartition(b") ")
    return after_name.startswith(b"S")
