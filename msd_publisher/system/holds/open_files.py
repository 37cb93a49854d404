"""Linux and macOS: the holder keeps the file open, and the token is its descriptor."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import psutil

from msd_publisher.errors import LocksUnsupportedError
from msd_publisher.system import detaching, files, locks, processes

_SUSPENDED = (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)


class Hold:
    """On a full disk a line may not be written. The holder then works unannounced."""

    def __init__(self, path: Path, descriptor: int) -> None:
        self._path = path
        self.token = descriptor

    @classmethod
    def among_others(cls, path: Path) -> Hold:
        """Raises OSError."""
        return cls(path, files.open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND))

    @classmethod
    def alone(cls, path: Path) -> Hold | None:
        """None when another holds it alone. Without locks that cannot be known. Raises FileError."""
        try:
            descriptor = locks.try_lock(path)
        except LocksUnsupportedError:
            descriptor = files.open_regular(path, os.O_RDWR)
        return None if descriptor is None else cls(path, descriptor)

    def sign(self, note: str = "") -> None:
        self._write(os.getpid(), note)

    def pass_on(self, command: list[str]) -> None:
        """Start a detached process that holds the file from its first instant."""
        self._write(detaching.start(command, keeping=self.token), "")

    def is_in_place(self) -> bool:
        return files.is_open_as(self.token, self._path)

    def erase_all_lines(self) -> None:
        with suppress(OSError):
            os.ftruncate(self.token, 0)

    def close(self) -> None:
        os.close(self.token)

    def _write(self, pid: int, note: str) -> None:
        with suppress(OSError):
            os.write(self.token, os.fsencode(f"{pid} {self.token} {note}\n"))


def is_held(path: Path, pid: int, token: int) -> bool:
    """A suspended process holds nothing: it will do no work."""
    process = processes.look_up(pid)
    with suppress(psutil.Error, OSError):
        if process is None or process.status() in _SUSPENDED:
            return False
        if psutil.LINUX:  # The test that the sh marker makes. A watcher may have thousands of files to list.
            return path.samefile(f"/proc/{pid}/fd/{token}")
        return any(path.samefile(opened.path) for opened in process.open_files())
    return False
