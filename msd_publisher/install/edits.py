"""One change to one of the user's files: shown by a dry run, or made."""

import difflib
import stat
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msd_publisher.system import files, writes
from msd_publisher.system.text import decode


class Edit(NamedTuple):
    path: Path
    old: bytes | None  # None: there is no such file
    new: bytes | None  # None: the file goes
    mode: int | None = None  # None: the file keeps its mode, and a new one gets the usual
    before: Callable[[], None] | None = None  # what else must happen first
    after: Callable[[], None] | None = None

    def verb(self) -> str:
        if self.new is None:
            return "remove"
        if self.old is None:
            return "create"
        return "update"

    def diff(self) -> list[str]:
        lines = difflib.unified_diff(_lines(self.old), _lines(self.new), lineterm="", n=1)
        return list(lines)[2:]  # The first two would name the file.

    def followed_by(self, action: Callable[[], None]) -> "Edit":
        def after() -> None:
            if self.after:
                self.after()
            action()

        return self._replace(after=after)

    def apply(self) -> None:
        try:
            if self.before:
                self.before()
            if self.new is None:
                self.path.unlink()
            else:
                self._write(self.new)
            if self.after:
                self.after()
        except OSError as error:
            raise files.failure("change", str(self.path), error) from error

    def _write(self, data: bytes) -> None:
        mode = self.mode
        if mode is None and self.old is not None:
            mode = stat.S_IMODE(self.path.stat().st_mode)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        writes.atomic(str(self.path), data, mode=mode)


def _lines(data: bytes | None) -> list[str]:
    return decode(data or b"", "the file").splitlines()
