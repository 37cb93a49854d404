"""The job that finds projects as they come and go under some folders."""

import math
import time
from collections.abc import Callable
from functools import partial

from msd_publisher.watcher.interest import Interest
from msd_publisher.watcher.loop import Look, WatchLoop
from msd_publisher.watcher.schedule import Prompt
from msd_publisher.workspace import search

# After a search comes a rest of so many times what it cost: a large tree is searched less often.
_REST_BEFORE_A_PROMPTED_SEARCH, _REST_BEFORE_A_ROUTINE_SEARCH = 10, 400
# Git registers a worktree before it makes the folder, which may lie where we have no watch.
_SECOND_SEARCH_AFTER = 1.0


class Discovery:
    def __init__(self, loop: WatchLoop, tops: list[str], on_change: Callable[[list[str]], None]) -> None:
        """`on_change` gets every folder that has a `.planning`, on the loop's thread."""
        self._loop = loop
        self._tops = tops
        self._on_change = on_change
        self._candidates: list[str] | None = None
        self._frontier = tops
        self._searched_at = -math.inf
        self._cost = 0.0
        self._owed_at = math.inf  # when the search that an event asked for is due
        self._owes_a_second_search = False

    def look(self, prompt: Prompt) -> Look:
        now = self._loop.clock()
        if prompt:
            self._owed_at = self._searched_at + self._cost * _REST_BEFORE_A_PROMPTED_SEARCH
            self._owes_a_second_search = True
        if now < min(self._owed_at, self._searched_at + self._cost * _REST_BEFORE_A_ROUTINE_SEARCH):
            return Look(again_in=self._owed_at - now)
        old_frontier = self._frontier
        self._search()
        self._owed_at = math.inf
        if self._owes_a_second_search:
            self._owes_a_second_search = False
            self._owed_at = now + max(_SECOND_SEARCH_AFTER, self._cost * _REST_BEFORE_A_PROMPTED_SEARCH)
        return Look(again_in=self._owed_at - now, has_new_interest=self._frontier != old_frontier)

    def interest(self) -> Interest:
        interest = Interest()
        for folder in self._frontier:
            interest.add_subfolders_of(folder)
        return interest

    def _search(self) -> None:
        before = time.thread_time()
        survey = search.survey(self._tops)
        self._cost = time.thread_time() - before
        self._searched_at = self._loop.clock()
        if survey.candidates != self._candidates:
            self._loop.call(partial(self._on_change, survey.candidates))
        self._candidates = survey.candidates
        self._frontier = survey.frontier
