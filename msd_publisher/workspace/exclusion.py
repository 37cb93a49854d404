"""Keeping our untracked files untracked, through git's `info/exclude`."""

import os
import re
from contextlib import suppress
from pathlib import Path

from msd_publisher.system import files, writes
from msd_publisher.workspace import runtime
from msd_publisher.workspace.repository import Repository


def exclude(repository: Repository, snapshots: list[Path]) -> bool:
    """List snapshots and their temporary files. True when one was not there yet. Raises FileError."""
    path = repository.exclude_file
    known = files.read(path) or b""
    listed = set(known.splitlines())
    patterns = [pattern_for(repository.relative(snapshot)) for snapshot in snapshots]
    missing = [line for pattern in patterns for line in (pattern, pattern + b".*.tmp") if line not in listed]
    if not missing:
        return False
    if known and not known.endswith(b"\n"):
        missing.insert(0, b"")
    runtime.refuse_links_between(repository.common, path)
    try:
        with suppress(FileExistsError):
            path.parent.mkdir()
            writes.give_folder_back(path.parent)
        writes.append(path, b"\n".join(missing) + b"\n")
    except OSError as error:
        raise files.failure("write", path, error) from error
    return True


def pattern_for(path: str) -> bytes:
    """What matches just this file, given by its path from the top of the work tree."""
    escaped = re.sub(r"[\\*?\[]", r"\\\g<0>", path)
    return os.fsencode("/" + re.sub(r"[\r\n]", "?", escaped))
