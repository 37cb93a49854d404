"""One change to one of the user's files: shown by a dry run, or made.

A file changes by a rename, so a killed run leaves it whole. The next run removes the temporary file.
"""

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from msgspec import Struct

from msd_publisher.errors import FileError
from msd_publisher.system import files, processes, timing, writes
from msd_publisher.system.text import decode

_WORD = re.compile(r"""[^\s"',:=\[\]{}]+""")


class Edit(Struct, frozen=True):
    path: Path
    old: bytes | None  # None: there is no such file
    new: bytes | None  # None: the file goes
    users_text: str = ""  # all in the file that is not ours
    mode: int | None = None  # None: the file keeps its mode, and a new one gets the usual
    before: Callable[[], None] | None = None  # what else must happen first
    after: Callable[[], None] | None = None
    needs_git_lock: bool = False

    def verb(self) -> str:
        if self.new is None:
            return "remove"
        if self.old is None:
            return "create"
        return "update"

    def our_lines(self) -> list[str]:
        """Those that go, with `-`, and those that come, with `+`. Nothing of the user's shows: it may be a key."""
        old, new, users = _lines(self.old), _lines(self.new), self.users_text.splitlines()
        gone = [line for line in _without(old, _union(new, users)) if "msd" in line.lower()]
        come = _without(new, _union(old, users))
        # A line of the user's that one side lacks has been joined with ours, as in JSON on one line.
        joined = _without(users, old) + _without(users, new)
        private = {word for line in joined for word in _WORD.findall(line)}

        def masked(line: str) -> str:
            return _WORD.sub(lambda word: "…" if word[0] in private else word[0], line)

        return [f"-{masked(line)}" for line in gone] + [f"+{masked(line)}" for line in come]

    def appended_lines(self) -> list[str] | None:
        """What the file gains at its end. None when it changes in another way."""
        old, new = _lines(self.old), _lines(self.new)
        if new[: len(old)] != old:
            return None
        return new[len(old) :]

    def is_permitted(self) -> bool:
        """A rename could replace a read-only file, but its owner has said no."""
        folder = next(folder for folder in self.path.parents if folder.exists())
        is_read_only = self.verb() == "update" and not os.access(self.path, os.W_OK)
        return os.access(folder, os.W_OK) and not is_read_only

    def apply(self) -> None:
        try:
            with self._git_lock() if self.needs_git_lock else nullcontext():
                if self.before:
                    self.before()
                self._change_file()
            if self.after:
                self.after()
        except OSError as error:
            raise files.failure("change", self.path, error) from error

    def _change_file(self) -> None:
        if self.new is None:
            self.path.unlink(missing_ok=True)
            return
        mode = self.mode
        if mode is None and self.old is not None:
            mode = stat.S_IMODE(self.path.stat().st_mode)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        writes.atomic(self.path, self.new, mode=mode)

    @contextmanager
    def _git_lock(self) -> Iterator[None]:
        """Git writes no config while this file exists."""
        from filelock import SoftFileLock, Timeout  # `status` changes nothing, and it is slow to load.

        lock = f"{self.path}.lock"
        try:
            with SoftFileLock(lock, timeout=timing.GIT_CONFIG_LOCK):
                if files.read(self.path) != self.old:
                    raise FileError(f"{self.path} has just changed, so it was left alone.", "Run this again.")
                yield
        except Timeout:
            remedy = f"Run this again. If no git is running, remove {lock} first."
            raise FileError(f"git has locked {self.path}, so it was left alone.", remedy) from None


def leftovers(path: Path) -> list[Edit]:
    """Remove what a killed write of a file has left beside it. That may hold secrets, so a dry run shows no text."""
    return [Edit(Path(temporary), old=b"", new=None) for temporary in sorted(writes.temporaries_of(path))]


def abandoned_git_lock(config: Path) -> list[Edit]:
    """Remove the lock of a killed run, which keeps git from writing that file. Git's own locks name no process."""
    if not os.path.exists(f"{config}.lock"):
        return []
    from filelock import SoftFileLock

    lock = SoftFileLock(f"{config}.lock")
    if lock.pid is None or processes.is_running(lock.pid):
        return []
    return [Edit(Path(lock.lock_file), old=b"", new=None)]


def _lines(data: bytes | None) -> list[str]:
    return decode(data or b"").splitlines()


def _without(lines: list[str], others: list[str]) -> list[str]:
    """Each of the others takes one equal line away. A line that only gained or lost its comma is equal."""
    left = Counter(line.rstrip(",") for line in others)
    kept = []
    for line in lines:
        left[line.rstrip(",")] -= 1
        if left[line.rstrip(",")] < 0:
            kept.append(line)
    return kept


def _union(lines: list[str], others: list[str]) -> list[str]:
    return lines + _without(others, lines)
