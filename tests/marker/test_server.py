"""The detached publisher's rounds: how long it pauses, when it gives up, and when it exits."""

import os

import pytest

import msd_publisher
from msd_publisher.freshness.claims import ALIVE, DIRTY
from msd_publisher.marker import leaving as marker
from msd_publisher.marker import liveness
from msd_publisher.publisher import guard
from msd_publisher.system import timing
from tests import needs
from tests.publisher.support import log_of
from tests.support import finish_phase, remove_folder, runtime, statuses, write

OLD, NEW = ["complete", "in_progress"], ["complete", "complete"]


@pytest.fixture(autouse=True)
def published_before(project):
    msd_publisher.publish(project)


def test_a_publisher_that_finds_no_marker_publishes_once_and_exits(project, server):
    """A full disk may have kept its marker from being written."""
    finish_phase(project)
    assert server.step(100) is None
    assert (statuses(project), liveness.publisher_of(runtime(project))) == (NEW, None)


def test_a_marker_that_follows_no_change_is_answered_in_the_log(project, server):
    marker.leave(project, "post-commit")
    assert server.step(100) is None
    assert log_of(project)[-1] == "post-commit -> nothing has changed"


def test_a_publisher_that_is_kept_from_writing_tries_again_and_gives_up_in_the_end(project, server, monkeypatch):
    finish_phase(project)
    marker.leave(project, "post-commit")
    monkeypatch.setattr(guard, "is_being_removed", lambda *_: True)
    assert server.step(100) > 0
    assert server.step(100 + timing.GIVE_UP - 1) > 0
    assert server.step(100 + timing.GIVE_UP) is None
    assert (statuses(project), list(runtime(project).glob("claimed.*"))) == (OLD, [])


def test_nothing_is_published_before_an_awaited_process_has_had_its_second(project, server):
    finish_phase(project)
    marker.leave(project, "post-commit", os.getpid())
    pause_at_first = server.step(100)
    assert statuses(project) == OLD
    pause_later = server.step(100 + timing.PROCESS_WAIT)
    assert statuses(project) == NEW
    assert 0 < pause_at_first < pause_later


@needs.prompt_deletion
def test_a_publisher_whose_name_was_deleted_signs_again_for_the_next_marker(project, server):
    alive = runtime(project) / ALIVE
    alive.unlink()
    server.announce()
    assert not alive.exists(), "the folder may be on its way out"
    write(runtime(project) / DIRTY, "0 mark\n")
    server.announce()
    assert liveness.publisher_of(runtime(project)) == os.getpid()


def test_a_publisher_whose_name_was_erased_signs_again(project, server):
    write(runtime(project) / ALIVE, "")
    server.announce()
    assert liveness.publisher_of(runtime(project)) == os.getpid()


@needs.prompt_deletion
def test_a_publisher_stops_waiting_when_its_project_has_gone(project, server):
    marker.leave(project, "post-commit", os.getpid())
    assert server.step(100) > 0
    remove_folder(project)
    server.run(project)
    assert server.inbox.is_waiting(), "it has returned, though the process lives"
