import errno
import shutil

import pytest

from msd_publisher import loops
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.loops import waiting
from tests.loops.in_process import msd_loop
from tests.support import contents, git, make_project, write


@pytest.fixture
def main(tmp_path, monkeypatch):
    monkeypatch.delenv("MSD_LOOP_DIR")
    return make_project(tmp_path / "main", repository=True)


@pytest.fixture(params=["../beside", ".claude/worktrees/inside"])
def worktree(main, request):
    git(main, "worktree", "add", "-q", "-b", "task", request.param)
    return (main / request.param).resolve()


@pytest.mark.parametrize(
    ("variable", "expected"),
    [
        ("CLAUDECODE", "home/.claude/plans"),
        ("CODEX_THREAD_ID", "main/.codex/loop"),
        ("PI_CODING_AGENT", "main/.pi/plans"),
    ],
)
def test_a_new_loop_goes_to_the_running_agents_folder(main, tmp_path, monkeypatch, variable, expected):
    (main / ".codex/loop").mkdir(parents=True)
    monkeypatch.setenv(variable, "1")
    assert loops.Store(project=main).create("one", "g").path == str(tmp_path / expected / "one.state.json")


@pytest.mark.parametrize("variable", ["CLAUDECODE", "CODEX_THREAD_ID"])
def test_a_worktree_and_its_main_checkout_share_their_loops(main, worktree, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    at_home, away = loops.Store(project=main), loops.Store(project=worktree)
    at_home.create("one", "g")
    assert away.create("two", "g").state["project"] == str(main)
    assert away.update("one", lambda state: loops.add_task(state, "T1")).warnings == ()
    for store in (at_home, away):
        assert [store.owns(loop) for loop in store.listing().loops] == [True, True]
    assert not (worktree / ".codex").exists()


def test_a_committed_loops_copy_in_a_worktree_gives_way_but_its_own_loop_is_found(main, worktree):
    (main / ".codex/loop").mkdir(parents=True)
    live = loops.Store(project=main).create("one", "g")
    shutil.copytree(main / ".codex", worktree / ".codex")
    own = loops.Store(worktree / ".codex/loop", project=worktree).create("own", "g")
    store = loops.Store(project=worktree)
    assert [loop.path for loop in store.listing().loops] == [live.path, own.path]
    assert store.load("one").path == live.path


def test_a_blocked_loop_is_the_same_wait_in_each_worktree(main, worktree):
    (main / ".codex/loop").mkdir(parents=True)
    store = loops.Store(project=main)
    store.create("one", "g")
    store.update("one", lambda state: state | {"tasks": [{"id": "T1", "status": "blocked"}]})
    shutil.copytree(main / ".codex", worktree / ".codex")
    [wait] = waiting.in_project(main, Ledger())
    assert waiting.in_project(worktree, Ledger()) == [wait]


def test_a_ledger_sees_that_a_worktrees_main_checkout_has_moved(main, tmp_path):
    git(main, "worktree", "add", "-q", "../beside")
    ledger = Ledger()
    waiting.in_project(tmp_path / "beside", ledger)
    git(main.rename(tmp_path / "moved"), "worktree", "repair")
    assert ledger.has_changed()


def test_a_name_that_another_project_has_taken_is_refused_as_such(main, tmp_path, monkeypatch):
    loops.Store(project=main).create("one", "g")
    monkeypatch.chdir(make_project(tmp_path / "other", repository=True))
    done = msd_loop("init", "one", "--goal", "mine")
    assert (done.status, "another project" in done.stderr, "msd-loop show" in done.stderr) == (1, True, False)
    assert "Try: msd-loop init SLUG" in done.stderr
    monkeypatch.chdir(main)
    assert "Try: msd-loop show one" in msd_loop("init", "one", "--goal", "again").stderr


def test_a_folder_that_only_claims_to_be_a_worktree_gets_no_loops(main, worktree, tmp_path):
    (main / ".codex/loop").mkdir(parents=True)
    loops.Store(project=main).create("one", "g")
    write(tmp_path / "unpacked/.git", (worktree / ".git").read_text(encoding="utf-8"))
    assert loops.Store(project=tmp_path / "unpacked").listing().loops == []


def test_changing_another_projects_loop_warns_unless_it_was_pointed_at(main, tmp_path, monkeypatch):
    path = loops.Store(project=main).create("one", "g").path
    other = make_project(tmp_path / "other", repository=True)
    monkeypatch.chdir(other)
    done = msd_loop("set", "one", "goal", "mine")
    assert (done.status, str(main) in done.stderr, str(other) in done.stderr) == (0, True, True)
    assert msd_loop("set", path, "goal", "mine").stderr == ""
    assert msd_loop("set", "one", "goal", "mine", "--dir", tmp_path / "home/.claude/plans").stderr == ""


def test_without_locks_a_change_is_refused_and_reading_works(folder, monkeypatch):
    fcntl = pytest.importorskip("fcntl", reason="only flock answers ENOLCK")

    def no_locks(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    loops.Store().create("one", "g")
    before = contents(folder)
    monkeypatch.setattr(fcntl, "flock", no_locks)
    done = msd_loop("set", "one", "goal", "new")
    assert (done.status, "local disk" in done.stderr) == (1, True)
    assert contents(folder) == before
    assert msd_loop("show", "one").status == 0
