"""Linux and macOS: the holder keeps the file open, and the token is its descriptor."""

from __future__ import annotations

import os
from contextlib import suppress

from msd_publisher.errors import LocksUnsupportedError
from msd_publisher.system import detaching, files, processes


class Hold:
    """On a full disk a line may not be written. The holder then works unannounced."""

    def __init__(self, path: str, descriptor: int) -> None:
        self._path = path
        self.token = descriptor

    @classmethod
    def among_others(cls, path: str) -> Hold:
        """Raises OSError."""
        return cls(path, files.open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND))

    @classmethod
    def alone(cls, path: str) -> Hold | None:
        """None when another holds it alone. Without locks that cannot be known. Raises FileError."""
        from msd_publisher.system import locks

        try:
            descriptor = locks.try_lock(path)
        except LocksUnsupportedError:
            descriptor = files.open_regular(path, os.O_RDWR)
        return None if descriptor is None else cls(path, descriptor)

    def sign(self, note: str = "") -> None:
        self._write(os.getpid(), note)

    def sign_anew(self, note: str) -> None:
        """In place of every other line. A reader never finds the file empty."""
        os.lseek(self.token, 0, os.SEEK_SET)
        self._write(os.getpid(), note)
        with suppress(OSError):
            os.ftruncate(self.token, os.lseek(self.token, 0, os.SEEK_CUR))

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


def is_held(path: str, pid: int, token: int) -> bool:
    """A suspended process holds nothing: it will do no work."""
    process = processes.look_up(pid)
    if process is None or process.suspended:
        return False
    if processes.has_proc():
        with suppress(OSError):
            return os.path.samefile(f"{processes.PROC}/{pid}/fd/{token}", path)
        return False
    import psutil

    with suppress(psutil.Error, OSError):
        return any(os.path.samefile(opened.path, path) for opened in psutil.Process(pid).open_files())
    return False
