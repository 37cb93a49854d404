import errno
import shutil

import pytest

from msd_publisher import loops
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
