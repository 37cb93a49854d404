"""Who answers as alive in a runtime folder. It is whoever holds `alive` or `watcher`, and has signed it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msd_publisher.freshness.claims import ALIVE
from msd_publisher.system import files, holds, writes

WATCHER = "watcher"
BID = "bid"


def watcher_of(runtime: Path) -> int | None:
    return holder_of(runtime / WATCHER)


def publisher_of(runtime: Path) -> int | None:
    """The pid of a publisher, or of a marker that is about to start one."""
    return holder_of(runtime / ALIVE)


def holder_of(path: Path, *, own_bid: int | None = None) -> int | None:
    """The first process that a file names and that holds it. Bids after `own_bid`, a token, do not count."""
    past_own_bid = False
    for pid, token, note in _names_in(path):
        past_own_bid |= (pid, token) == (os.getpid(), own_bid)
        if not (past_own_bid and note == BID) and holds.is_held(path, pid, token):
            return pid
    return None


def _names_in(path: Path) -> Iterator[tuple[int, int, str]]:
    """Line by line as the file is now, since a bidder names its publisher just before it goes."""
    with suppress(OSError), open(files.open_regular(path, os.O_RDONLY), "rb") as file:
        while line := file.readline(4096):
            with suppress(ValueError):
                pid, token, *note = line.split(maxsplit=2)
                yield int(pid), int(token), os.fsdecode(b"".join(note)).strip()


class Presence:
    """Holding `alive`, as a bidder or as a publisher. Raises OSError when it cannot be opened."""

    def __init__(self, runtime: Path, role: str = "") -> None:
        self._path = runtime / ALIVE
        writes.make_plain(self._path)
        self.hold = holds.Hold.among_others(self._path)
        self.hold.sign(role)

    def is_outbid(self) -> bool:
        return holder_of(self._path, own_bid=self.hold.token) is not None

    def is_heard(self) -> bool:
        """False once the file was deleted, or emptied by another publisher."""
        stamp = files.stamp(self._path)
        return self.hold.is_in_place() and stamp is not None and files.size_of(stamp) > 0

    def withdraw(self) -> None:
        """Without `/proc` a closed descriptor does not show to sh, so the names go too."""
        self.hold.erase_all_lines()
        self.hold.close()
