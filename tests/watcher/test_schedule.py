from msd_publisher.system.file_events import Event, EventKind
from msd_publisher.watcher import pacing
from msd_publisher.watcher.schedule import CEILING, OPEN_FILE_WAIT, QUIET, Prompt, Schedule


def after(*events):
    """A schedule that has had these (time, kind, name) events since its last look."""
    schedule = Schedule()
    for now, kind, name in events:
        schedule.note(Event(kind, "plan", name), now)
    return schedule


def test_a_look_follows_a_save_after_a_moment_of_quiet():
    schedule = after((1.0, EventKind.WRITING, "a"), (1.001, EventKind.CLOSED, "a"))
    assert (schedule.due, schedule.prompt) == (1.001 + QUIET, Prompt.SAVE)


def test_steady_writes_do_not_starve_the_look():
    assert after(*((now / 1000, EventKind.CLOSED, "a") for now in range(500))).due == CEILING


def test_an_open_file_is_waited_for_though_another_is_closed():
    assert (
        after((0, EventKind.WRITING, "a"), (0.01, EventKind.CLOSED, "b"), (0.4, EventKind.WRITING, "a")).due
        == OPEN_FILE_WAIT
    )


def test_an_event_during_a_look_goes_before_the_timer():
    schedule = after((0, EventKind.CHANGED, "a"))
    schedule.begin_look()
    schedule.note(Event(EventKind.CHANGED, "plan", "a"), 1)
    schedule.end_look(again_at=60)
    assert schedule.due == 1 + QUIET
    schedule.begin_look()
    schedule.end_look(again_at=60)
    assert (schedule.due, schedule.prompt) == (60, Prompt.NONE)


def test_only_a_deleted_document_or_folder_counts_as_a_deletion():
    def prompt(kind, name):
        schedule = Schedule()
        schedule.note(Event(kind, "plan", name, is_deletion=True), 0)
        schedule.note(Event(EventKind.CHANGED, "plan", "other"), 0)
        return schedule.prompt

    assert prompt(EventKind.CHANGED, "PROJECT.md") == prompt(EventKind.SUBFOLDER, "01-deck") == Prompt.DELETION
    assert prompt(EventKind.CHANGED, "STATE.md.lock") == prompt(EventKind.CHANGED, "ROADMAP.md~") == Prompt.CHANGE


def test_retries_double_up_to_half_a_minute():
    assert [pacing.next_retry(last) for last in (0, 1, 2, 16, 30)] == [1, 2, 4, 30, 30]


def test_many_projects_ask_git_less_often():
    assert pacing.volatile_pause(cost=0.01, projects=1) == pacing.TREE_CHECK
    assert pacing.volatile_pause(cost=0.01, projects=100) == 400
