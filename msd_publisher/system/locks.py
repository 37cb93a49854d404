"""Locks between processes. A lock is a descriptor: closing it, or dying, lets go.

We open the file ourselves: `FileLock` would create missing parents, and so conjure a deleted `.planning/`.
"""

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from msd_publisher.errors import FileError, LocksUnsupportedError
from msd_publisher.system import files, timing, writes
from msd_publisher.system.files import AnyPath

_NO_LOCKS_HERE = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


def try_lock(path: AnyPath) -> int | None:
    """Lock `path`, creating the file. None when another holds it."""
    from filelock import lock_descriptor  # Those who only read take no lock, and it is slow to load.

    try:
        descriptor = _open(path)
        held = False
        try:
            held = lock_descriptor(descriptor, blocking=False)
        finally:
            if not held:
                os.close(descriptor)
    except OSError as error:
        if error.errno in _NO_LOCKS_HERE:
            raise LocksUnsupportedError(
                f"cannot lock {path}: its file system gives no locks.",
                "Use a folder on a local disk, or mount this one with locking (on NFS: local_lock=flock).",
            ) from error
        raise files.failure("lock", path, error) from error
    return descriptor if held else None


def _open(path: AnyPath) -> int:
    descriptor = files.open_regular(path, os.O_RDWR | os.O_CREAT)
    writes.take_owner_of(descriptor, os.path.dirname(path) or os.curdir)
    return descriptor


def _try_lock_in_place(path: AnyPath) -> int | None:
    """None too when the file was deleted meanwhile, since a new one would let in a second holder."""
    descriptor = try_lock(path)
    if descriptor is None or files.is_open_as(descriptor, path):
        return descriptor
    os.close(descriptor)
    return None


@contextmanager
def locked(path: AnyPath, timeout: float = timing.LOCK_PATIENCE, *, guarding: AnyPath | None = None) -> Iterator[None]:
    """Each try makes the file again, so the wait ends when the folder that it is `guarding` has gone."""
    deadline = time.monotonic() + timeout
    pause = 0.001
    while (descriptor := _try_lock_in_place(path)) is None:
        if time.monotonic() > deadline:
            raise FileError(
                f"another process has held {path} for {timeout:g} s.",
                "Let it finish, or resume or stop it if it is suspended.",
            )
        time.sleep(pause)
        pause = min(pause * 1.5, 0.02)
        if guarding and not os.path.isdir(guarding):
            raise FileError(f"{guarding} has just been deleted.")
    try:
        yield
    finally:
        os.close(descriptor)
