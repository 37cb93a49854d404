import os
import shutil
import sysconfig

import pytest

import msd_publisher
from msd_publisher.answer.observer import Observer
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.publish import publish
from msd_publisher.system import processes
from msd_publisher.workspace.git_environment import plain_environment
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
    run,
    runtime,
    script,
    settle,
    state,
    statuses,
    wait_for,
    with_git,
    write,
)


@pytest.fixture
def waiting(repository, tmp_path):
    """A clean repository with an unpushed commit, where only git decides `next`."""
    git(tmp_path, "init", "-q", "--bare", "remote")
    git(repository, "remote", "add", "origin", tmp_path / "remote")
    git(repository, "push", "-qu", "origin", "main")
    write(repository / ".planning/STATE.md", state("ready"))
    commit(repository)
    return repository


def command(project, **options):
    run("msd-publish", project, **options)
    return published(project)["next"]["command"]


def test_gits_signals_decide_the_last_two_situations(waiting):
    assert command(waiting) == "/gsd:ship"
    write(waiting / "new file", "")
    assert command(waiting) == "/gsd:discuss-phase 2"
    commit(waiting)
    assert command(waiting) == "/gsd:ship"
    git(waiting, "push", "-q")
    assert command(waiting) == "/gsd:discuss-phase 2"


def test_our_own_files_never_make_the_tree_dirty(waiting):
    for _ in range(2):
        assert command(waiting, env=os.environ | {"MSD_GIT_EXCLUDE": "false"}) == "/gsd:ship"
    assert git(waiting, "status", "--porcelain") == "?? .planning/state.json\n"


def test_git_is_asked_at_most_three_times_and_only_when_it_matters(waiting, tmp_path):
    calls = tmp_path / "calls"
    counting = with_git(tmp_path / "bin", f'echo "$2" >>{calls}')
    git(waiting, "update-index", "--index-version", "4")  # Only git can say what such an index holds.
    write(waiting / ".planning/workstreams/deck/ROADMAP.md", "- [x] Phase 1: A")
    run("msd-publish", waiting, env=counting)
    assert sorted(calls.read_text().split()) == ["config", "ls-files", "status"]
    calls.unlink()
    shutil.rmtree(waiting / ".planning/workstreams")
    write(waiting / ".planning/STATE.md", state("executing"))
    run("msd-publish", waiting, env=counting)
    assert not calls.exists()


@pytest.mark.parametrize("looker", ["publisher", "follower"])
def test_a_branch_that_moves_just_after_gits_status_calls_for_another_look(waiting, tmp_path, monkeypatch, looker):
    real = shutil.which("git")
    moving = with_git(tmp_path / "bin", f'[ "$2" != status ] || {{ {real} "$@"; exec {real} reset --soft HEAD~; }}')
    monkeypatch.setenv("PATH", moving["PATH"])
    project, ledger = Project(waiting), Ledger()
    if looker == "publisher":
        assert publish(project, Request(background=True, waits_for_quiet=False), "test").is_busy()
    else:
        assert Observer(project, ledger).chosen_root(None, None).next.command.endswith("ship")
        assert ledger.has_changed()


def test_a_hooks_variables_do_not_reach_git(waiting, tmp_path):
    hooked = {"GIT_INDEX_FILE": str(tmp_path / "index"), "GIT_DIR": str(tmp_path / "remote")}
    assert command(waiting, env=os.environ | hooked) == "/gsd:ship"


def test_we_drop_every_variable_that_git_calls_local_or_that_changes_paths(repository, monkeypatch):
    names = git(repository, "rev-parse", "--local-env-vars").split()
    names += [f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")]
    for name in names:
        monkeypatch.setenv(name, "x")
    assert set(names) & set(plain_environment()) == set()


@pytest.mark.parametrize("driver", ["plain", "it's.odd", "a=b"])
def test_nothing_that_the_repository_configures_is_run_and_the_index_stays(waiting, tmp_path, driver):
    write(waiting / ".gitattributes", f"*.md filter={driver}\n")
    commit(waiting)
    trap = script(tmp_path / "trap", f"touch {tmp_path}/ran; cat")
    for key in ("core.fsmonitor", f"filter.{driver}.clean"):
        git(waiting, "config", key, trap)
    git(waiting, "config", f"filter.{driver}.required", "true")
    shutil.copy(trap, waiting / ".git/hooks/post-index-change")
    script(waiting / ".git/git", f"touch {tmp_path}/ran")
    os.utime(waiting / ".planning/ROADMAP.md", (1, 1))
    index = files_in(waiting / ".git")["index"]
    assert command(waiting, cwd=waiting, env=os.environ | {"PATH": ".git:" + os.environ["PATH"]}) == "/gsd:ship"
    assert not (tmp_path / "ran").exists()
    assert files_in(waiting / ".git")["index"] == index
    git(waiting, "-c", "core.fsmonitor=", "--no-optional-locks", "status")
    assert (tmp_path / "ran").exists()


def test_a_hanging_git_is_killed_with_its_children_and_the_phases_still_arrive(waiting, tmp_path):
    git(waiting, "update-index", "--index-version", "4")
    hanging = with_git(tmp_path / "bin", f"trap '' TERM; sleep 600 & echo $! >{tmp_path}/pid; wait")
    run("msd-mark", cwd=waiting, env=hanging)
    assert published(waiting) is None  # The marker is back while git still hangs.
    settle(waiting)
    assert statuses(waiting) == ["complete", "in_progress"]
    child = int((tmp_path / "pid").read_text())
    wait_for(lambda: not processes.is_running(child))
    finish_phase(waiting)
    run("msd-mark", cwd=waiting, env=hanging)
    settle(waiting)
    assert statuses(waiting) == ["complete", "complete"]
    assert "git gave no answer in 2 s" in run("msd-publish", waiting, env=hanging).stderr


def test_a_missing_git_is_named(repository):
    write(repository / ".planning/STATE.md", state("ready"))
    done = run("msd-publish", repository, env=os.environ | {"PATH": sysconfig.get_path("scripts")})
    assert "git was not found" in done.stderr
    assert statuses(repository) == ["complete", "in_progress"]


def test_a_file_that_may_be_tracked_is_left_alone_while_git_is_silent(tracked, tmp_path):
    shutil.rmtree(runtime(tracked))
    finish_phase(tracked)
    run("msd-mark", cwd=tracked, env=with_git(tmp_path / "bin", "exit 9"))
    settle(tracked)
    assert statuses(tracked) == ["complete", "in_progress"]
    assert "not known whether git tracks" in run("msd-publish", tracked).stderr


def test_the_file_is_excluded_and_a_foreground_run_says_so_once(tmp_path):
    git(tmp_path, "init", "-q")
    project = make_project(tmp_path / "apps" / ("[a]b #1" if needs.WINDOWS else "[a]*b #1"))
    commit(tmp_path)
    exclude = write(tmp_path / ".git/info/exclude", "theirs")
    run("msd-mark", cwd=project)
    settle(project)
    assert ["info/exclude" in run("msd-publish", project).stderr for _ in range(2)] == [True, False]
    write(project / ".planning/state.json.0123abcd.tmp", "")
    assert git(tmp_path, "status", "--porcelain") == ""
    assert (exclude.read_text().split("\n")[0], exclude.read_text().count("\n")) == ("theirs", 3)


def test_a_linked_worktree_has_its_own_file(repository, tmp_path):
    git(repository, "worktree", "add", "-q", tmp_path / "linked")
    finish_phase(tmp_path / "linked")
    commit(tmp_path / "linked")
    msd_publisher.publish(tmp_path / "linked")
    assert (statuses(tmp_path / "linked"), published(repository)) == (["complete", "complete"], None)
    assert git(tmp_path / "linked", "status", "--porcelain") == ""


def mark(project):
    run("msd-mark", cwd=project)
    settle(project)


def test_the_background_never_dirties_a_clean_plan(tracked):
    finish_phase(tracked)
    commit(tracked)
    write(tracked / ".planning/notes.md", "untracked")
    mark(tracked)
    assert git(tracked, "status", "--porcelain") == "?? .planning/notes.md\n"
    assert "rm --cached state.json" in run("msd-state", cwd=tracked).stdout
    run("msd-publish", tracked)
    assert is_fresh(tracked)


@pytest.mark.parametrize("command", [["msd-mark"], ["msd-hooks", "install"]])
def test_a_clean_tracked_file_stays_clean_whatever_happens_to_the_plan(tracked, command):
    finish_phase(tracked)
    git(tracked, "add", ".planning/ROADMAP.md")
    run(*command, cwd=tracked)
    settle(tracked)
    assert git(tracked, "status", "--porcelain") == "M  .planning/ROADMAP.md\n"


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_tracked_file_follows_the_plan_only_while_it_differs_from_the_index(tracked, is_staged):
    file = tracked / ".planning/state.json"
    write(file, file.read_text(encoding="utf-8").replace("Step 1", "As GSD has it"))
    if is_staged:
        git(tracked, "add", "-f", file)
    finish_phase(tracked)
    mark(tracked)
    assert statuses(tracked) == ["complete", "in_progress" if is_staged else "complete"]


@needs.sh
def test_a_tracked_file_is_held_during_an_operation(tracked):
    git(tracked, "bisect", "start")
    finish_phase(tracked)
    mark(tracked)
    assert statuses(tracked) == ["complete", "in_progress"]


@needs.sh
def test_a_checkout_that_starts_to_track_the_file_leaves_a_clean_tree(tracked, tmp_path, watch):
    finish_phase(tracked)
    write(tracked / "last", "")
    write(tracked / ".gitattributes", "last filter=slow\n")
    commit(tracked)
    git(tracked, "switch", "-qc", "untracked", "HEAD~2")
    watcher = watch(tracked)
    wait_for(watcher.out)
    # The filter stops git after it has written the plan and before it writes the index, until a marker is claimed.
    pause = "msd-mark; while [ -e .git/msd/dirty ]; do :; done; msd-mark;"
    pause += " while [ -e .git/msd/dirty ]; do :; done; cat"
    git(tracked, "-c", f"filter.slow.smudge=unset GIT_EXEC_PATH; {pause}", "switch", "-q", "main")
    assert watcher.stop() == 0
    settle(tracked)
    assert git(tracked, "status", "--porcelain") == ""


@pytest.mark.parametrize("kind", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_tracked_file_is_found_in_each_kind_of_index(tracked, kind):
    git(tracked, "add", write(tracked / ".planning/state.js", ""))  # Version 4 stores only what follows this.
    git(tracked, "update-index", *kind.split("="))
    assert msd_publisher.inspect(tracked).file.tracked


def test_a_tracked_file_is_never_rewritten_for_its_timestamp(tracked):
    (tracked / ".planning/STATE.md").touch()
    run("msd-publish", tracked)
    assert git(tracked, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    "given",
    [
        {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "safe.directory", "GIT_CONFIG_VALUE_0": "*"},
        {"GIT_CONFIG_PARAMETERS": "'core.pager'='less' 'safe.directory'='*'"},
    ],
    ids=["as in a container", "git -c"],
)
def test_safe_directory_from_the_environment_reaches_git(waiting, given):
    foreign = os.environ | {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "dubious ownership" in run("msd-publish", waiting, env=foreign).stderr
    assert command(waiting, env=foreign | given).endswith("ship")
