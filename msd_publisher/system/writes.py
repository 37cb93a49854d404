"""Changing files.

An atomic write shows a reader the old bytes or the new ones, and leaves nothing behind when it fails.
Nothing here creates a folder, and nothing is written through a symbolic link.
"""

import os
import time
from contextlib import suppress

from msd_publisher.system import files, owners

_IN_USE_PATIENCE = 1.0  # seconds


def atomic(path: str, data: bytes, *, mode: int | None = None, durable: bool = False, via: str | None = None) -> None:
    """Replace `path` through `<via or path>.<random>.tmp`. `durable` also waits for the disk."""
    temporary = f"{via or path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(files.open_regular(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL), "wb") as file:
            owners.take_after(file.fileno(), os.path.dirname(path) or os.curdir)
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


def append(path: str, data: bytes) -> None:
    """Add to the end of a file in one write, creating the file. Raises OSError."""
    with open(files.open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "wb") as file:
        file.write(data)


def rename(source: str, target: str) -> None:
    """`os.replace`, with a moment's patience for a program that has either file open. Raises OSError."""
    deadline = time.monotonic() + _IN_USE_PATIENCE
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


def remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def remove_temporaries(path: str) -> None:
    """Remove what a killed `atomic(path)` left. Call it under the lock that writers hold."""
    folder, name = os.path.split(path)
    for entry in files.names_in(folder or "."):
        middle = entry.removeprefix(name + ".").removesuffix(".tmp")
        if entry == f"{name}.{middle}.tmp" and len(middle) == 8 and not middle.strip("0123456789abcdef"):
            remove(os.path.join(folder, entry))


def unused_name(path: str) -> str:
    """`path`, or `path.2`, `path.3`…: the first that names nothing. For backups."""
    name, count = path, 1
    while os.path.lexists(name):
        count += 1
        name = f"{path}.{count}"
    return name
