"""Locks between processes. A lock is a descriptor: closing it, or dying, lets go."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from msd_publisher.errors import FileError
from msd_publisher.system.files import failure, is_open_as, open_regular


def try_lock(path: str) -> int | None:
    """Lock `path`, creating the file. Closing the descriptor unlocks it. None when it is taken."""
    # FileLock would create missing parents, and so conjure a deleted `.planning/`.
    from filelock import lock_descriptor

    try:
        descriptor = open_regular(path, os.O_RDWR | os.O_CREAT)
        held = False
        try:
            # A deleted lock file (`git clean -fdx`) would let in a second holder.
            held = lock_descriptor(descriptor, blocking=False) and is_open_as(descriptor, path)
        finally:
            if not held:
                os.close(descriptor)
    except OSError as error:
        raise failure("lock", path, error) from error
    return descriptor if held else None


@contextmanager
def locked(path: str, timeout: float = 30) -> Iterator[None]:
    deadline = time.monotonic() + timeout
    pause = 0.001
    while (descriptor := try_lock(path)) is None:
        if time.monotonic() > deadline:
            raise FileError(
                f"another process has held {path} for {timeout:g} s.",
                "Let it finish, or resume or stop it if it is suspended.",
            )
        time.sleep(pause)
        pause = min(pause * 1.5, 0.02)
    try:
        yield
    finally:
        os.close(descriptor)
