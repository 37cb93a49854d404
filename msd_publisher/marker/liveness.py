"""Who answers as alive for a project. Each line of `alive` and `watcher` is "pid descriptor [more]"."""

from __future__ import annotations

import os
from contextlib import suppress

from msd_publisher.system import files, processes
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

ALIVE, WATCHER = "alive", "watcher"
BID = "bid"


def watcher_of(project: Project) -> int | None:
    return holder_of(project.runtime_file(WATCHER))


def outdated_watcher_of(project: Project) -> int | None:
    """A watcher of release 0.1.0 that has outlived an upgrade. It sees no marker of ours, and writes old advice."""
    if project.repository is None:
        return None
    return holder_of(os.path.join(runtime.in_work_tree(project.planning), WATCHER))


def publisher_of(project: Project) -> int | None:
    """The pid of a publisher, or of a marker that is about to start one."""
    return holder_of(project.runtime_file(ALIVE))


def holder_of(path: str, *, own_bid: int | None = None) -> int | None:
    """The first process that a file names and that holds it. Bids after `own_bid`, a descriptor, do not count."""
    past_own_bid = False
    for pid, descriptor, more in _names_in(path):
        past_own_bid |= (pid, descriptor) == (os.getpid(), own_bid)
        if not (past_own_bid and more == BID) and processes.holds(pid, descriptor, path):
            return pid
    return None


def _names_in(path: str) -> Iterator[tuple[int, int, str]]:
    """Line by line as the file is now, since a bidder names its publisher just before it goes."""
    with suppress(OSError), open(files.open_regular(path, os.O_RDONLY), "rb") as file:
        while line := file.readline(4096):
            with suppress(ValueError):
                pid, descriptor, *more = line.split(maxsplit=2)
                yield int(pid), int(descriptor), os.fsdecode(b"".join(more)).strip()


class Answer:
    """Holding `alive` open, as a bidder or as a publisher. Raises OSError when it cannot be opened."""

    def __init__(self, project: Project) -> None:
        self._path = project.runtime_file(ALIVE)
        runtime.make_plain(self._path)
        self.descriptor = files.open_regular(self._path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def name(self, pid: int, role: str = "") -> None:
        with suppress(OSError):  # On a full disk we work unannounced, and markers start more publishers.
            os.write(self.descriptor, f"{pid} {self.descriptor} {role}\n".encode())

    def is_outbid(self) -> bool:
        return holder_of(self._path, own_bid=self.descriptor) is not None

    def is_heard(self) -> bool:
        """False once the file was deleted, or emptied by another publisher."""
        return files.is_open_as(self.descriptor, self._path) and os.fstat(self.descriptor).st_size > 0

    def close(self) -> None:
        os.close(self.descriptor)

    def withdraw(self) -> None:
        """Without `/proc` a closed descriptor does not show to sh, so the names go too."""
        with suppress(OSError):
            os.ftruncate(self.descriptor, 0)
        self.close()
