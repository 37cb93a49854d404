"""What `msd-hooks status --global` can learn of the watchers that run."""

import os
from contextlib import closing
from pathlib import Path

import pytest

import msd_publisher
from msd_publisher.watcher import running
from msd_publisher.watcher.running import RunningWatcher
from tests.support import make_project, published, wait_for, write
from tests.watcher.stepping import Stepped


def test_a_watcher_that_was_started_by_hand_is_known_while_it_lives(project, tmp_path, watch):
    (tmp_path / "code").mkdir()
    watcher = watch(project, "--under", tmp_path / "code")
    (seen,) = wait_for(running.watchers)
    assert seen.pid in watcher.pids()
    assert seen == RunningWatcher(
        pid=seen.pid, under=(tmp_path / "code",), named=(project,), version=msd_publisher.__version__
    )
    watcher.kill()
    wait_for(lambda: not running.watchers())
    running.forget_the_dead()
    assert list(Path.home().rglob("*.json")) == []


def test_a_record_of_another_release_is_outdated(monkeypatch):
    running.announce(under=[], named=[], unreadable=[], notifies=False)
    monkeypatch.setattr(msd_publisher, "__version__", "99")
    assert [(watcher.pid, watcher.is_outdated) for watcher in running.watchers()] == [(os.getpid(), True)]


@pytest.mark.parametrize("text", ["", "[]", '{"pid": "x", "birth": "1"}', '{"pid": 1, "birth": "another"}'])
def test_a_damaged_record_or_a_reused_pid_is_no_watcher(text):
    running.announce(under=[], named=[], unreadable=[], notifies=False)
    (record,) = Path.home().rglob("watcher.*.json")
    write(record, text)
    assert running.watchers() == []


@pytest.mark.parametrize("closed", ["code", "code/Documents", "code/Documents/ferry/.planning"])
def test_a_folder_that_it_may_not_read_is_said_and_recorded_until_it_opens(tmp_path, monkeypatch, closed):
    """As macOS refuses a launch agent, whatever the folder's mode."""
    project = make_project(tmp_path / "code/Documents/ferry")
    scandir = os.scandir

    def refusing(folder):
        if Path(folder) == tmp_path / closed:
            raise PermissionError(1, "Operation not permitted")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    with closing(Stepped(under=[tmp_path / "code"])) as watcher:
        watcher.until(lambda: watcher.warnings)
        watcher.skip(1000)
        assert running.watchers()[0].unreadable == (tmp_path / closed,)
        assert watcher.warnings == [str(running.unreadable_notice(tmp_path / closed))]
        monkeypatch.setattr(os, "scandir", scandir)
        watcher.skip(1000)
        watcher.until(lambda: published(project) and not running.watchers()[0].unreadable)
