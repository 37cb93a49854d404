"""The watcher's timers and shortages, stepped in this process."""

import errno
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing

import pytest

from msd_publisher.marker import liveness
from msd_publisher.marker.inbox import Inbox
from msd_publisher.publisher import activity, background, settling
from msd_publisher.system import descriptors, locks
from msd_publisher.system.file_events.trees import Trees
from msd_publisher.watcher import loop, pacing, removal, tenant
from msd_publisher.workspace.project import Project
from tests import needs
from tests.support import (
    commit,
    files_in,
    finish_phase,
    git,
    is_fresh,
    make_project,
    published,
    roadmap,
    runtime,
    state,
    statuses,
    write,
)
from tests.watcher.stepping import Silent, Stepped
from tests.watcher.support import NEW, Exhausted, command, ready_to_ship


@pytest.fixture
def stepped(monkeypatch):
    monkeypatch.setattr(loop, "SAFETY_INTERVAL", 3600)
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
    real = tenant.in_background

    def counted(project, cause, **options):
        causes.append(cause)
        return real(project, cause, **options)

    monkeypatch.setattr(tenant, "in_background", counted)
    return causes


def watcher_of(folder):
    return liveness.watcher_of(Project(str(folder)))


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


def test_it_works_on_the_events_of_other_systems(repository, stepped):
    watcher = stepped(repository, open_source=Trees)
    finish_phase(repository, "Complete")
    watcher.until(lambda: len(statuses(repository)) == 3)
    mark(watcher, repository)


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

    monkeypatch.setattr(locks, "_lock", no_locks)
    watcher = stepped(project)
    finish_phase(project, "Complete")
    watcher.until(lambda: len(statuses(project)) == 3)
    assert watcher_of(project) == os.getpid()


def test_a_marker_that_follows_no_change_brings_no_publish(repository, stepped, publishes):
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
        broken.setattr(tenant, "in_background", lambda *_, **__: 1 / 0)
        finish_phase(project, "Complete")
        watcher.until(lambda: watcher.warnings)
    watcher.skip(pacing.next_retry(30))
    assert "ZeroDivisionError" in watcher.warnings[0]
    assert len(statuses(project)) == 3


def test_a_repository_that_is_made_later_gets_the_markers(project, stepped):
    watcher = stepped(project)
    git(project, "init", "-q")
    commit(project)
    write(project / ".planning/STATE.md", state("verifying now"))
    watcher.until(lambda: watcher_of(project))
    assert runtime(project) == project / ".git/msd"
    mark(watcher, project)


def test_a_removed_project_is_let_go(tmp_path, stepped):
    project = make_project(tmp_path / "code/one", repository=True)
    watcher = stepped(under=[tmp_path / "code"])
    moved = project.rename(tmp_path / "elsewhere")
    watcher.until(lambda: len(watcher.service.loop) == 1 and not watcher_of(moved))
    assert not project.exists()


def test_a_plan_that_git_takes_away_leaves_no_folder_behind(repository, stepped):
    watcher = stepped(repository)
    git(repository, "switch", "-q", "--orphan", "empty")
    watcher.until(lambda: not (repository / ".planning").exists())
    git(repository, "switch", "-q", "main")
    watcher.until(lambda: published(repository))


HOLDER = "import os, signal, sys; os.open(sys.argv[1], os.O_RDONLY); print(flush=True)\n"


@needs.proc
@pytest.mark.parametrize("lost", [".planning/state.json", ".git/msd"])
def test_nothing_is_made_again_while_a_program_works_its_way_through(repository, stepped, lost):
    watcher = stepped(repository)
    busy = [sys.executable, "-c", HOLDER + "os.kill(os.getpid(), signal.SIGSTOP)", repository / ".git/objects"]
    with subprocess.Popen(busy, stdout=subprocess.PIPE) as remover:
        try:
            remover.stdout.readline()
            (shutil.rmtree if lost == ".git/msd" else os.unlink)(repository / lost)
            watcher.skip(10_000)
            for _ in range(5):
                watcher.skip(2)
            assert not (repository / lost).exists()
        finally:
            remover.kill()
    finish_phase(repository, "Complete")
    watcher.until(lambda: len(statuses(repository)) == 3)


@needs.proc
def test_a_program_that_only_keeps_a_folder_open_delays_little(repository, stepped, monkeypatch):
    monkeypatch.setattr(removal, "LONGEST_WAIT", 3600)
    watcher = stepped(repository)
    idle = [sys.executable, "-c", HOLDER + "sys.stdin.read()", repository]
    with subprocess.Popen(idle, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        (repository / ".planning/state.json").unlink()
        watcher.until(lambda: is_fresh(repository))


def test_a_project_that_has_just_lost_its_repository_gets_no_folder_of_ours(repository, stepped, monkeypatch):
    watcher = stepped(repository, open_source=Silent)
    monkeypatch.setattr(removal, "LONGEST_WAIT", 3600)
    monkeypatch.setattr(removal, "QUIET", 3600)
    (repository / ".git/HEAD").unlink()
    watcher.skip(10_000)
    assert not (repository / ".planning/.cache").exists()


def test_a_folder_made_just_behind_a_remover_is_taken_back(project, monkeypatch):
    before = set(project.rglob("*"))
    monkeypatch.setattr(activity, "removal_under_way", lambda _: True)
    with closing(Stepped(project)) as watcher:
        watcher.skip(0)
        assert set(project.rglob("*")) == before


@needs.proc
def test_a_roadmap_that_was_saved_a_phase_shorter_is_not_waited_for(project, stepped, monkeypatch):
    finish_phase(project, *["Complete"] * 8)
    watcher = stepped(project)
    monkeypatch.setattr(settling, "QUIET", 3600)
    monkeypatch.setattr(background, "PATIENCE", 60)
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
