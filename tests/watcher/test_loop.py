from pathlib import Path

from msd_publisher.system import timing
from msd_publisher.system.file_events import Event, EventKind
from msd_publisher.watcher.loop import Cause, Schedule, WatchLoop, WatchOptions


def after(*events):
    """A schedule that has had these (time, kind, name) events since its last look."""
    schedule = Schedule()
    for now, kind, name in events:
        schedule.note(Event(kind, Path("plan"), name), now)
    return schedule


def test_a_look_follows_a_save_after_a_moment_of_quiet():
    schedule = after((1.0, EventKind.WRITING, "a"), (1.001, EventKind.CLOSED, "a"))
    assert (schedule.due, schedule.cause) == (1.001 + timing.EVENT_QUIET, Cause.SAVE)


def test_steady_writes_do_not_starve_the_look():
    assert after(*((now / 1000, EventKind.CLOSED, "a") for now in range(500))).due == timing.EVENT_CEILING


def test_an_open_file_is_waited_for_though_another_is_closed():
    assert (
        after((0, EventKind.WRITING, "a"), (0.01, EventKind.CLOSED, "b"), (0.4, EventKind.WRITING, "a")).due
        == timing.OPEN_FILE_CEILING
    )


def test_an_event_during_a_look_goes_before_the_timer():
    disturbed, undisturbed = after((1, EventKind.CHANGED, "a")), after()
    disturbed.set_timer(60)
    undisturbed.set_timer(60)
    assert (disturbed.due, undisturbed.due) == (1 + timing.EVENT_QUIET, 60)


def test_many_projects_ask_git_less_often():
    loop = WatchLoop([], print, WatchOptions(poll=True))
    loop.add(object())
    assert loop.pause_before_asking_git(cost=0.01) == timing.WORK_TREE_INTERVAL
    for _ in range(99):
        loop.add(object())
    assert loop.pause_before_asking_git(cost=0.01) == 400
