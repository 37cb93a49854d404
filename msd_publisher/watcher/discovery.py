"""Finding projects as they come and go under some folders, and keeping a job for each."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from msd_publisher.system import timing
from msd_publisher.watcher.loop import Cause, Job, Look, WatchLoop
from msd_publisher.watcher.watches import Interest
from msd_publisher.workspace import search
from msd_publisher.workspace.search import Survey

# After a search comes a rest of so many times what it cost: a large tree is searched less often.
_REST_BEFORE_A_PROMPTED_SEARCH, _REST_BEFORE_A_ROUTINE_SEARCH = 10, 400

ProjectJob = TypeVar("ProjectJob", bound=Job)


class Discovery:
    def __init__(
        self,
        loop: WatchLoop,
        tops: Sequence[Path],
        on_change: Callable[[Survey], None],
        on_folder: Callable[[Path], None] | None = None,
    ) -> None:
        """`on_change` is called on the loop's thread, and `on_folder` on that of the search."""
        self._loop = loop
        self._tops = tops
        self._on_change = on_change
        self._on_folder = on_folder
        self._survey: Survey | None = None
        self._searched_at = -math.inf
        self._cost = 0.0
        self._owed_at = math.inf  # when the search that an event asked for is due
        self._owes_a_second_search = False

    def look(self, cause: Cause) -> Look:
        now = self._loop.clock()
        if cause is not Cause.TIMER:
            self._owed_at = self._searched_at + self._cost * _REST_BEFORE_A_PROMPTED_SEARCH
            self._owes_a_second_search = True
        routine_at = self._searched_at + self._cost * _REST_BEFORE_A_ROUTINE_SEARCH
        if now < min(self._owed_at, routine_at):
            return Look(again_in=self._owed_at - now)
        has_changed = self._search()
        self._owed_at = math.inf
        if self._owes_a_second_search:
            self._owes_a_second_search = False
            self._owed_at = now + max(timing.SECOND_SEARCH_AFTER, self._cost * _REST_BEFORE_A_PROMPTED_SEARCH)
        return Look(again_in=self._owed_at - now, has_new_interest=has_changed)

    def interest(self) -> Interest:
        interest = Interest()
        for folder in self._survey.frontier if self._survey else self._tops:
            interest.add_subfolders_of(folder)
        return interest

    def _search(self) -> bool:
        """True when it finds something else than the last one did."""
        before = time.thread_time()
        survey = search.survey(self._tops, self._on_folder)
        self._cost = time.thread_time() - before
        self._searched_at = self._loop.clock()
        if survey == self._survey:
            return False
        self._survey = survey
        self._loop.call(partial(self._on_change, survey))
        return True


class Roster(Generic[ProjectJob]):
    """One job on the loop for each folder that was found.

    No job is made while a removed one is still in its last look. The project may be the same, moved or back
    again, and the two jobs would be in each other's way.
    """

    def __init__(
        self, loop: WatchLoop, make: Callable[[Path], ProjectJob], on_end: Callable[[Path, ProjectJob], None]
    ) -> None:
        self._loop = loop
        self._make = make
        self._on_end = on_end
        self._folders: set[Path] = set()
        self._jobs: dict[Path, ProjectJob] = {}
        self._ending: dict[Path, ProjectJob] = {}

    def __len__(self) -> int:
        return len(self._folders)

    def jobs(self) -> list[ProjectJob]:
        return list(self._jobs.values())

    def keep(self, folders: set[Path]) -> None:
        self._folders = folders
        gone = {folder: self._jobs.pop(folder) for folder in self._jobs.keys() - folders}
        self._ending |= gone
        for folder, job in gone.items():
            self._loop.remove(job, then=partial(self._end, folder))
        self._make_the_missing()

    def _end(self, folder: Path) -> None:
        self._on_end(folder, self._ending.pop(folder))
        self._make_the_missing()

    def _make_the_missing(self) -> None:
        if self._ending:
            return
        for folder in sorted(self._folders - self._jobs.keys()):
            self._jobs[folder] = self._make(folder)
            self._loop.add(self._jobs[folder])
