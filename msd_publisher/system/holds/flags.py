"""Windows: the holder keeps a named flag raised, and the token is in its name.

The file itself is never kept open or locked. That would keep its folders from being renamed,
and its lines from being read.
"""

from __future__ import annotations

import sys

assert sys.platform == "win32"

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msd_publisher.system import detaching, files, win32, writes


class Hold:
    """On a full disk a line may not be written. The holder then works unannounced."""

    def __init__(self, path: Path, seat: win32.Flag | None = None) -> None:
        writes.append(path, b"")
        self._path = path
        self._stamp = files.stamp(path)
        self._seat = seat  # of the one who holds the file alone
        self._has_heir = False
        self.token = int.from_bytes(os.urandom(8))
        self._flag = win32.Flag(_flag_name(self.token))

    @classmethod
    def among_others(cls, path: Path) -> Hold:
        """Raises OSError."""
        return cls(path)

    @classmethod
    def alone(cls, path: Path) -> Hold | None:
        """None when another holds it alone. Raises FileError."""
        seat = win32.Flag(_flag_name(sha256(os.fsencode(os.path.normcase(path))).hexdigest()))
        if not seat.is_first:
            seat.close()
            return None
        try:
            return cls(path, seat)
        except OSError as error:
            seat.close()
            raise files.failure("create", path, error) from error

    def sign(self, note: str = "") -> None:
        with suppress(OSError):
            writes.append(self._path, os.fsencode(f"{os.getpid()} {self.token} {note}\n"))

    def pass_on(self, command: list[str]) -> None:
        """Start a detached process that keeps our flag raised, so that our line stands for it."""
        detaching.start(command, keeping=self._flag.handle)
        self._has_heir = True

    def is_in_place(self) -> bool:
        now = files.stamp(self._path)
        return now is not None and self._stamp is not None and files.is_same_file(now, self._stamp)

    def erase_all_lines(self) -> None:
        with suppress(OSError), open(files.open_regular(self._path, os.O_WRONLY), "wb") as file:
            file.truncate()

    def close(self) -> None:
        if not self._has_heir:  # Someone who is looking at the flag keeps it from vanishing.
            self._flag.lower()
        self._flag.close()
        if self._seat:
            self._seat.close()


def is_held(path: Path, pid: int, token: int) -> bool:
    return win32.is_raised(_flag_name(token))


def _flag_name(token: int | str) -> str:
    return f"msd-publisher.{token}"
