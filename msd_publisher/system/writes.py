"""Changing files.

An atomic write shows a reader the old bytes or the new ones, and leaves nothing behind when it fails.
Nothing here creates a folder, and nothing is written through a symbolic link.
The fast path imports this, so it takes any kind of path and does without pathlib.
"""

import os
import stat
import sys
import time
from contextlib import suppress

from msd_publisher.system import files, timing
from msd_publisher.system.files import AnyPath

PRIVATE = 0o600  # the mode of a file that only its owner may read


def atomic(
    path: AnyPath, data: bytes, *, mode: int | None = None, durable: bool = False, via: AnyPath | None = None
) -> None:
    """Replace `path` through `<via or path>.<random>.tmp`. `durable` also waits for the disk."""
    temporary = f"{via or path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(files.open_regular(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode=mode), "wb") as file:
            take_owner_of(file.fileno(), os.path.dirname(path) or os.curdir)
            if mode is not None:
                os.chmod(file.fileno() if os.chmod in os.supports_fd else temporary, mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        rename(temporary, path)
    except BaseException as error:
        remove(temporary)
        if isinstance(error, OSError):
            raise files.failure("write", path, error) from error
        raise
    if durable:
        _sync_folder(os.path.dirname(path) or ".")


def append(path: AnyPath, data: bytes, *, mode: int | None = None) -> None:
    """Add to the end of a file in one write, creating the file. Raises OSError."""
    with open(files.open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, mode=mode), "wb") as file:
        file.write(data)


def rename(source: AnyPath, target: AnyPath) -> None:
    """`os.replace`, with a moment's patience for a program that has either file open. Raises OSError."""
    deadline = time.monotonic() + timing.IN_USE_PATIENCE
    while True:
        try:
            return os.replace(source, target)
        except OSError as error:
            if not files.is_in_use(target, error) or time.monotonic() > deadline:
                raise
        time.sleep(0.002)


def _sync_folder(folder: str) -> None:
    with suppress(OSError):  # Windows and some mounts cannot; the file itself is already synced.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def remove(path: AnyPath) -> None:
    with suppress(OSError):
        os.unlink(path)


def make_plain(path: AnyPath) -> None:
    """Clear the way for a file of our own: a link, a FIFO or another user's file under its name goes."""
    try:
        is_regular = stat.S_ISREG(os.lstat(path).st_mode)
    except OSError:
        return
    is_another_users = not os.access(path, os.W_OK) and os.path.exists(path)
    if is_another_users or not is_regular:
        remove(path)


def remove_temporaries(path: AnyPath) -> None:
    """Remove what a killed `atomic(path)` left. Call it under the lock that writers hold."""
    for temporary in temporaries_of(path):
        remove(temporary)


def temporaries_of(path: AnyPath) -> list[str]:
    import re  # The shortcuts never come here, and it is slow to load.

    folder, name = os.path.split(path)
    pattern = re.escape(name) + r"\.[0-9a-f]{8}\.tmp"
    return [os.path.join(folder, entry) for entry in files.names_in(folder or ".") if re.fullmatch(pattern, entry)]


def unused_name(path: AnyPath) -> str:
    """`path`, or `path.2`, `path.3`…: the first that names nothing. For backups."""
    name, count = os.fspath(path), 1
    while os.path.lexists(name):
        count += 1
        name = f"{path}.{count}"
    return name


def take_owner_of(descriptor: int, folder: AnyPath) -> None:
    """Give a file the group of a folder, and its owner too if we may.

    Root, in a container or under sudo, must leave nothing that the folder's owner cannot replace.
    """
    if sys.platform != "win32":
        with suppress(OSError):
            info = os.stat(folder)
            os.fchown(descriptor, info.st_uid if os.geteuid() == 0 else -1, info.st_gid)


def give_folder_back(folder: AnyPath) -> None:
    """As root, give a folder of ours to the owner of the one that holds it, who can then replace each file in it."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            parent = os.stat(os.path.dirname(folder))
            if os.lstat(folder).st_uid != parent.st_uid:
                os.lchown(folder, parent.st_uid, parent.st_gid)
