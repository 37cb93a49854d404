"""The watcher's timers and shortages, stepped in this process."""

import errno
import os
import shutil
import subprocess
import threading
import time
from contextlib import ExitStack, closing

import filelock
import pytest

from msd_publisher.marker import liveness
from msd_publisher.marker.inbox import Inbox
from msd_publisher.publisher import guard
from msd_publisher.system import descriptors, timing
from msd_publisher.watcher import watched_project
from msd_publisher.workspace.project import Project
from tests import needs
from tests.agent_events import tell
from tests.support import (
    CAT,
    before_next_call,
    commit,
    files_in,
    finish_phase,
    git,
    make_project,
    published,
    remove_folder,
    roadmap,
    run,
    runtime,
    state,
    statuses,
    write,
)
from tests.watcher.stepping import Silent, Stepped
from tests.watcher.support import NEW, Exhausted, blink, command, ready_to_ship

JOBS_OF_NO_PROJECT = 2  # the search, and the sessions


@pytest.fixture
def stepped(monkeypatch):
    monkeypatch.setattr(timing, "SAFETY_INTERVAL", 3600)
    with ExitStack() as stack:

        def start(*projects, **options):
            watcher = stack.enter_context(closing(Stepped(*projects, **options)))
            watcher.until(lambda: watcher.updates)
            watcher.skip(0.1)
            return watcher

        yield start


@pytest.fixture
def publishes(monkeypatch):
    """The cause of each publish that the watcher starts."""
    causes = []
    real = watched_project.in_background

    def counted(project, cause, **options):
        causes.append(cause)
        return real(project, cause, **options)

    monkeypatch.setattr(watched_project, "in_background", counted)
    return causes


def watcher_of(folder):
    return liveness.watcher_of(runtime(folder))


def mark(watcher, project):
    write(runtime(project) / "dirty", "0 phase add\n")
    watcher.until(lambda: not any(name.startswith(("dirty", "claimed")) for name in os.listdir(runtime(project))))


def test_the_safety_look_catches_what_no_event_told(project, stepped):
    watcher = stepped(project, open_source=Silent)
    finish_phase(project)
    watcher.skip(1000)
    assert statuses(project) != NEW
    watcher.skip(5000)
    assert statuses(project) == NEW


def test_polling_uses_no_events_and_says_nothing(project, stepped):
    watcher = stepped(project, poll=True, interval=100, open_source=None)
    finish_phase(project)
    watcher.skip(100)
    assert (statuses(project), watcher.warnings) == (NEW, [])


def test_out_of_watches_it_polls_and_says_so_once(tmp_path, stepped):
    projects = [make_project(tmp_path / name) for name in ("one", "two")]
    watcher = stepped(under=[tmp_path], open_source=Exhausted, interval=0.01)
    projects.append(make_project(tmp_path / "three"))
    watcher.until(lambda: all(map(published, projects)))
    finish_phase(projects[0], "Complete")
    watcher.until(lambda: len(statuses(projects[0])) == 3)
    assert ["polling every 0.01 s" in warning for warning in watcher.warnings] == [True]


def no_more_threads(_thread):
    raise RuntimeError("can't start new thread")


@pytest.mark.parametrize("when", ["at the start", "later"])
def test_out_of_threads_it_goes_on_and_says_so_once(project, stepped, monkeypatch, when):
    if when == "at the start":
        monkeypatch.setattr(threading.Thread, "start", no_more_threads)
    watcher = stepped(project, interval=0.01)
    monkeypatch.setattr(threading.Thread, "start", no_more_threads)
    finish_phase(project, "Complete")
    watcher.until(lambda: len(statuses(project)) == 3)
    assert ["no more threads" in warning for warning in watcher.warnings] == [True]


def test_out_of_descriptors_it_publishes_without_answering_markers(tmp_path, stepped, monkeypatch):
    monkeypatch.setattr(descriptors, "claim_spare", lambda: 1)
    first, second = make_project(tmp_path / "first"), make_project(tmp_path / "second")
    watcher = stepped(first, second)
    finish_phase(second, "Complete")
    watcher.until(lambda: len(statuses(second)) == 3)
    assert (watcher_of(first), watcher_of(second)) == (os.getpid(), None)


@needs.proc
def test_it_publishes_where_there_are_no_locks(project, stepped, monkeypatch):
    def no_locks(*_, **__):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr(filelock, "lock_descriptor", no_locks)
    watcher = stepped(project)
    finish_phase(project, "Complete")
    watcher.until(lambda: len(statuses(project)) == 3)
    assert watcher_of(project) == os.getpid()


def test_a_marker_that_follows_no_change_brings_no_publish(repository, stepped, each_source, publishes):
    watcher = stepped(repository)
    publishes.clear()
    mark(watcher, repository)
    assert publishes == []


def test_an_edit_and_its_marker_just_before_the_claim_are_not_lost(project, stepped, monkeypatch):
    watcher = stepped(project, open_source=Silent)
    collect = Inbox.collect

    def collect_after_an_edit(inbox, now):
        finish_phase(project, "Complete")
        write(runtime(project) / "dirty", "0 phase add\n")
        collect(inbox, now)

    monkeypatch.setattr(Inbox, "collect", collect_after_an_edit)
    watcher.skip(10_000)
    assert len(statuses(project)) == 3


def test_a_look_finds_an_edit_with_the_same_size_and_mtime(project, stepped):
    watcher = stepped(project, open_source=Silent)
    path = project / ".planning/ROADMAP.md"
    before = path.stat()
    write(path, roadmap("Complete", "Complete   "))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    watcher.skip(10_000)
    assert statuses(project) == NEW


@pytest.mark.parametrize("prompt", ["timer", "marker"])
def test_a_work_tree_that_turns_dirty_is_seen(repository, tmp_path, stepped, prompt):
    source = write(repository / "src/code", "")
    ready_to_ship(repository, tmp_path / "remote")
    watcher = stepped(repository)
    assert command(repository) == "ship"
    write(source, "edited")
    if prompt == "timer":
        watcher.skip(1000)
    else:
        mark(watcher, repository)
    assert command(repository) != "ship"


def test_an_idle_watcher_writes_nothing_in_the_work_tree(repository, tmp_path, stepped, publishes):
    ready_to_ship(repository, tmp_path / "remote")
    watcher = stepped(repository)
    before = files_in(repository, skipped=".git")
    publishes.clear()
    for _ in range(3):
        watcher.skip(1000)
    assert len(publishes) == 3
    assert files_in(repository, skipped=".git") == before


def test_a_clock_that_is_set_back_stops_nothing(project, stepped, monkeypatch):
    real_time = time.time
    with monkeypatch.context() as tomorrow:
        tomorrow.setattr(time, "time", lambda: real_time() + 86400)
        watcher = stepped(project)
    ahead = published(project)["updated_at"]
    watcher.skip(10_000)
    assert published(project)["updated_at"] < ahead
    finish_phase(project, "Complete")
    watcher.until(lambda: len(statuses(project)) == 3)


def test_a_failure_is_said_once_and_retried_without_an_event(project, stepped):
    watcher = stepped(project, open_source=Silent)
    write(project / ".planning/publisher.json", "{")
    finish_phase(project, "Complete")
    for seconds in (10_000, 30, 30):
        watcher.skip(seconds)
    assert ["is not valid JSON" in warning for warning in watcher.warnings] == [True]
    write(project / ".planning/publisher.json", "{}")
    watcher.skip(30)
    assert len(statuses(project)) == 3


def test_a_bug_in_one_project_is_reported_and_ends_nothing(project, stepped, monkeypatch):
    watcher = stepped(project)
    with monkeypatch.context() as broken:
        broken.setattr(watched_project, "in_background", lambda *_, **__: 1 / 0)
        finish_phase(project, "Complete")
        watcher.until(lambda: watcher.warnings)
    watcher.skip(timing.LONGEST_RETRY)
    assert "ZeroDivisionError" in watcher.warnings[0]
    assert len(statuses(project)) == 3


def test_a_repository_that_is_made_later_gets_the_markers(project, stepped, each_source):
    watcher = stepped(project)
    git(project, "init", "-q")
    commit(project)
    write(project / ".planning/STATE.md", state("verifying now"))
    watcher.until(lambda: watcher_of(project))
    assert runtime(project) == project / ".git/msd"
    mark(watcher, project)


def test_a_removed_project_is_let_go(tmp_path, stepped, each_source):
    project = make_project(tmp_path / "code/one", repository=True)
    watcher = stepped(under=[tmp_path / "code"])
    moved = project.rename(tmp_path / "elsewhere")
    watcher.until(lambda: len(watcher.watcher.loop) == JOBS_OF_NO_PROJECT and not watcher_of(moved))
    assert not project.exists()


def test_a_project_that_moves_during_a_publish_does_not_find_us_its_rival(tmp_path, stepped, monkeypatch):
    project = make_project(tmp_path / "code/one", repository=True)
    watcher = stepped(under=[tmp_path / "code"])
    has_begun, may_go_on = threading.Event(), threading.Event()
    real = watched_project.in_background

    def held_up(*arguments, **options):
        has_begun.set()
        may_go_on.wait(60)
        return real(*arguments, **options)

    monkeypatch.setattr(watched_project, "in_background", held_up)
    finish_phase(project, "Complete")
    watcher.until(has_begun.is_set)
    moved = project.rename(tmp_path / "code/two")
    watcher.until(lambda: len(watcher.watcher.loop) == JOBS_OF_NO_PROJECT)
    may_go_on.set()
    watcher.until(lambda: len(statuses(moved)) == 3)
    assert watcher.warnings == []


def test_a_plan_that_git_takes_away_leaves_no_folder_behind(repository, stepped, each_source):
    watcher = stepped(repository)
    git(repository, "switch", "-q", "--orphan", "empty")
    watcher.until(lambda: not (repository / ".planning").exists())
    git(repository, "switch", "-q", "main")
    watcher.until(lambda: published(repository))


@pytest.mark.parametrize(
    ("owner", "step", "at_call"),
    [(Project, "has_plan", 1), (watched_project, "in_background", 1), (Project, "has_plan", 2)],
    ids=["as the look begins", "as the publish begins", "as the roots are sought"],
)
def test_a_plan_that_is_away_for_a_moment_is_published_when_it_is_back(
    repository, stepped, monkeypatch, owner, step, at_call
):
    watcher = stepped(repository, open_source=Silent)
    has_blinked = blink(monkeypatch, repository, owner, step, at_call=at_call)
    finish_phase(repository, "Complete")
    watcher.skip(10_000)
    assert has_blinked()
    watcher.until(lambda: len(statuses(repository)) == 3)


@needs.proc
def test_a_roadmap_that_was_saved_a_phase_shorter_is_not_waited_for(project, stepped, monkeypatch):
    finish_phase(project, *["Complete"] * 8)
    watcher = stepped(project)
    monkeypatch.setattr(timing, "QUIET", 3600)
    monkeypatch.setattr(timing, "FLUX_PATIENCE", 60)
    finish_phase(project, *["Complete"] * 7)
    watcher.until(lambda: len(statuses(project)) == 9)


def test_nothing_is_written_in_the_git_folder_of_a_worktree_that_has_gone(repository, tmp_path, stepped, publishes):
    git(repository, "worktree", "add", "-q", "--detach", tmp_path / "tree")
    watcher = stepped(tmp_path / "tree", open_source=Silent)
    publishes.clear()
    shutil.rmtree(tmp_path / "tree")
    for seconds in (10_000, 1):
        watcher.skip(seconds)
    assert publishes == []
    assert (repository / ".git/worktrees/tree/msd/watcher").read_bytes() == b""


def test_retries_double_up_to_half_a_minute():
    assert [watched_project.next_retry(last) for last in (0, 1, 2, 16, 30)] == [1, 2, 4, 30, 30]


def test_a_project_that_is_being_removed_gets_no_folder_of_ours(project, monkeypatch):
    before = set(project.rglob("*"))
    monkeypatch.setattr(guard, "is_being_removed", lambda *_: True)
    with closing(Stepped(project)) as watcher:
        watcher.skip(0)
        assert set(project.rglob("*")) == before


@needs.prompt_deletion
def test_a_project_that_goes_just_after_the_guard_has_looked_brings_no_warning(project, monkeypatch):
    monkeypatch.setattr(guard, "is_being_removed", lambda *_: shutil.rmtree(project))
    with closing(Stepped(project)) as watcher:
        watcher.until(lambda: not project.exists())
        watcher.skip(0)
        assert watcher.warnings == []


def test_a_deleted_registration_is_taken_again_only_after_the_next_publish(repository, stepped):
    watcher = stepped(repository)
    remove_folder(runtime(repository))
    watcher.skip(10_000)
    assert not runtime(repository).exists()
    finish_phase(repository)
    watcher.until(lambda: watcher_of(repository))


@pytest.mark.skipif(needs.WINDOWS, reason="on Windows the registration is no locked file")
def test_a_registration_that_is_deleted_while_it_is_taken_is_no_rival(repository, stepped, monkeypatch):
    before_next_call(monkeypatch, filelock, "lock_descriptor", (runtime(repository) / "watcher").unlink)
    watcher = stepped(repository)
    finish_phase(repository)
    watcher.until(lambda: statuses(repository) == NEW and watcher_of(repository))
    assert watcher.warnings == []


def test_an_agent_is_told_of_until_it_dies_and_the_file_is_left_alone(repository, stepped, each_source):
    def states():
        return [agent.state for agent in watcher.updates[-1].new.overview.agents]

    watcher = stepped(repository)
    before = files_in(repository, skipped=".git")
    with subprocess.Popen(CAT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        tell(repository, "codex", "working", "asking", pid=agent.pid)
        watcher.until(lambda: states() == ["asking"])
        watcher.skip(0.1)
    watcher.skip(5)
    assert states() == []
    assert files_in(repository, skipped=".git") == before


def test_a_tool_call_brings_no_publish_and_the_next_question_is_still_told(repository, stepped, publishes):
    tell(repository, "codex", "working")
    watcher = stepped(repository)
    publishes.clear()
    tell(repository, "codex", "working")
    watcher.skip(10_000)
    assert publishes == []
    tell(repository, "codex", "asking")
    watcher.until(lambda: watcher.updates[-1].new.overview.attention)


def test_a_stashed_plan_is_not_told_though_the_runner_ends_while_we_look_for_it(tracked, stepped, monkeypatch):
    write(tracked / ".planning/ROADMAP.md", roadmap("Complete", "Complete", "Complete"))
    run("msd-publish", tracked)
    unstaged = {path: path.read_bytes() for path in (tracked / ".planning").iterdir()}
    watcher = stepped(tracked, open_source=Silent)
    has_ended = []

    def end_the_runner():
        for path, data in unstaged.items():
            path.write_bytes(data)
        has_ended.append(True)

    git(tracked, "checkout", "--", ".")  # as the runner stashes: both the plan and the file go back
    before_next_call(monkeypatch, watched_project, "Activity", end_the_runner)
    watcher.skip(2 * timing.SAFETY_INTERVAL)
    watcher.skip(2 * timing.SAFETY_INTERVAL)
    assert has_ended
    assert [len(update.new.snapshot["phases"]) for update in watcher.updates] == [3]
