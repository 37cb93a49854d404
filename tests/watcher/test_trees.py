"""The source of events for macOS and Windows: which streams it opens."""

import queue
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from msd_publisher.system import timing
from msd_publisher.system.file_events import Event, EventKind
from msd_publisher.system.file_events.trees import Trees
from tests import needs
from tests.support import finish_phase, git, make_project, remove_folder, statuses, wait_for, write
from tests.watcher.stepping import Stepped


@pytest.fixture
def streams(monkeypatch):
    """The folder of each stream that the system is asked for."""
    opened = []
    schedule = BaseObserver.schedule

    def noted(observer, handler, path, **options):
        if not isinstance(observer, PollingObserver):
            opened.append(Path(path))
        return schedule(observer, handler, path, **options)

    monkeypatch.setattr(BaseObserver, "schedule", noted)
    return opened


@pytest.fixture
def stepped(monkeypatch):
    monkeypatch.setattr(timing, "SAFETY_INTERVAL", 3600)
    with ExitStack() as stack:

        def start(*projects, count=1, **options):
            watcher = stack.enter_context(closing(Stepped(*projects, open_source=Trees, **options)))
            watcher.until(lambda: len(watcher.updates) == count)
            watcher.skip(0.1)
            return watcher

        yield start


def test_a_top_gets_one_stream_whatever_it_holds(tmp_path, streams, stepped):
    for name in ("a", "group/b", "group/deep/c"):
        make_project(tmp_path / "code" / name, repository=name == "a")
        write(tmp_path / "code/plain" / name / "note", "")
    stepped(under=[tmp_path / "code"], count=3)
    assert streams == [tmp_path / "code"]


def test_a_project_is_not_watched_through_the_folder_above_it(streams, stepped):
    project = make_project(Path.home().resolve() / "ferry")
    stepped(project)
    assert streams == [project]


def test_a_worktree_gets_a_second_stream_for_its_repository(repository, tmp_path, streams, stepped):
    git(repository, "worktree", "add", "-q", "--detach", tmp_path / "tree")
    stepped(tmp_path / "tree")
    assert sorted(streams) == [repository, tmp_path / "tree"]


def test_the_home_folder_gets_no_stream_even_when_it_is_named(streams, stepped):
    home = Path.home().resolve()
    git(home, "init", "-q")
    make_project(home / "code/a")
    watcher = stepped(under=[home])
    later = make_project(home / "later")
    watcher.until(lambda: statuses(later))
    assert {home / "code", later} <= set(streams)
    assert {stream.parent for stream in streams} == {home}


@pytest.mark.parametrize("refusal", [SystemError("Cannot start fsevents stream."), queue.Empty()], ids=["mac", "win"])
def test_a_refused_stream_means_polling(project, stepped, monkeypatch, refusal):
    def refuse(*_, **__):
        raise refusal

    monkeypatch.setattr(BaseObserver, "schedule", refuse)
    watcher = stepped(project, interval=0.01)
    finish_phase(project, "Complete")
    watcher.until(lambda: len(statuses(project)) == 3)
    assert ["polling every 0.01 s" in warning for warning in watcher.warnings] == [True]


@needs.prompt_deletion
def test_a_top_that_is_made_again_gets_a_new_stream(tmp_path):
    top = write(tmp_path / "top/file", "").parent
    events = []
    with closing(Trees(events.append, [top])) as trees:
        trees.add(top)
        remove_folder(top)
        wait_for(lambda: Event(EventKind.DOUBT, top) in events)
        (top / "inner").mkdir(parents=True)
        trees.add(top / "inner")
        write(top / "inner/new", "")
        wait_for(lambda: Event(EventKind.CHANGED, top / "inner", "new") in events)
