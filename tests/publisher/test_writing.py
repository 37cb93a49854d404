"""A write that meets trouble loses nothing, and leaves no record that calls the file fresh."""

import errno
import os

import filelock
import pytest

import msd_publisher
from msd_publisher.errors import InUseError
from msd_publisher.publisher import one_root
from msd_publisher.system import writes
from tests.publisher.support import in_background, results
from tests.support import commit, finish_phase, is_on_record, published, statuses, write

pytestmark = pytest.mark.usefixtures("no_wait_for_quiet")


def failing_with(error):
    def fail(*_, **__):
        raise error

    return fail


def test_a_file_that_cannot_be_read_is_replaced_only_by_force_and_with_a_backup(project):
    path = project / ".planning/state.json"
    inside = write(path / "notes", "theirs")
    with pytest.raises(msd_publisher.FileError, match=r"state\.json"):
        msd_publisher.publish(project)
    assert inside.read_text() == "theirs"
    msd_publisher.publish(project, force=True)
    assert statuses(project) == ["complete", "in_progress"]
    assert (project / ".planning/state.json.bak/notes").read_text() == "theirs"


def test_another_tools_file_returns_when_the_forced_write_fails(project, monkeypatch):
    theirs = write(project / ".planning/state.json", '{"tasks": []}')
    monkeypatch.setattr(writes, "atomic", failing_with(msd_publisher.FileError("the disk is full.")))
    with pytest.raises(msd_publisher.FileError, match="the disk is full"):
        msd_publisher.publish(project, force=True)
    assert theirs.read_text() == '{"tasks": []}'
    assert not theirs.with_name("state.json.bak").exists()


@pytest.mark.parametrize(("error", "is_busy"), [(InUseError, True), (msd_publisher.FileError, False)])
def test_only_a_file_in_use_is_worth_another_try(project, monkeypatch, error, is_busy):
    monkeypatch.setattr(writes, "atomic", failing_with(error("not written.")))
    report = in_background(project)
    assert (results(report), report.is_busy()) == (["failed"], is_busy)


def test_a_lock_that_breaks_stops_the_publish(project, monkeypatch):
    monkeypatch.setattr(filelock, "lock_descriptor", failing_with(OSError(errno.EIO, os.strerror(errno.EIO))))
    with pytest.raises(msd_publisher.FileError, match="cannot lock"):
        msd_publisher.publish(project)
    assert published(project) is None


def test_a_file_that_the_host_overwrites_at_once_is_not_recorded_as_fresh(project, monkeypatch):
    write_ours = one_root._write

    def and_then_the_host(found, built):
        write_ours(found, built)
        write(project / ".planning/state.json", '{"contract": "1.0.0"}')

    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(one_root, "_write", and_then_the_host)
        in_background(project)
    assert not is_on_record(project)
    in_background(project)
    assert is_on_record(project)


def test_a_held_file_is_not_recorded_as_fresh(tracked):
    finish_phase(tracked)
    commit(tracked)
    assert results(in_background(tracked)) == ["held"]
    assert not is_on_record(tracked)
