"""The jobs of projects that come and go."""

import threading
from contextlib import closing
from pathlib import Path

import pytest

from msd_publisher.watcher.discovery import Roster
from msd_publisher.watcher.loop import Look, WatchLoop, WatchOptions


class SlowJob:
    def __init__(self):
        self.may_end = threading.Event()

    def look(self, _cause):
        self.may_end.wait(30)
        return Look()


@pytest.mark.parametrize(
    ("surveys", "then"),
    [([[], ["one"]], ["made one"]), ([["two"]], ["made two"]), ([[], ["one"], []], [])],
    ids=["it comes back", "it moves", "it goes again"],
)
def test_no_job_is_made_until_the_last_look_of_a_removed_one_has_ended(surveys, then):
    told = []

    def make(folder):
        told.append(f"made {folder}")
        return SlowJob()

    with closing(WatchLoop([], print, WatchOptions(poll=True))) as loop:
        roster = Roster(loop, make, on_end=lambda folder, _job: told.append(f"ended {folder}"))
        roster.keep({Path("one")})
        [job] = roster.jobs()
        loop.step(0)
        for names in surveys:
            roster.keep(set(map(Path, names)))
        job.may_end.set()
        loop.finish_looks()
        assert told == ["made one", "ended one", *then]
        assert len(loop) == len(then)
