"""A publish that nobody looks on at: what it saves, logs, puts off and clears away."""

import json
import os
import shutil
import zlib

import pytest

import msd_publisher
from msd_publisher.publisher import attempts, guard, one_root
from msd_publisher.publisher import publish as publishing
from msd_publisher.publisher.activity import Activity
from msd_publisher.publisher.decide import Request, decide
from msd_publisher.system import locks, timing
from msd_publisher.workspace import memory
from msd_publisher.workspace.project import Project
from tests import needs
from tests.publisher.support import in_background, log_of, results
from tests.support import commit, finish_phase, git, is_on_record, published, roadmap, runtime, state, statuses, write

OLD, NEW = ["complete", "in_progress"], ["complete", "complete"]
THEIRS = '{"tasks": []}'

pytestmark = pytest.mark.usefixtures("no_wait_for_quiet")


def saved_failure(project):
    return memory.last_failure(Project(project))


def after_each_decision(monkeypatch, action):
    def decide_and_act(*facts):
        decision = decide(*facts)
        action()
        return decision

    monkeypatch.setattr(one_root, "decide", decide_and_act)


def test_a_failure_is_saved_until_a_publish_succeeds(project, monkeypatch):
    theirs = write(project / ".planning/state.json", THEIRS)
    in_background(project)
    assert "belongs to another tool" in saved_failure(project).message
    theirs.unlink()
    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(guard, "is_being_removed", lambda *_: True)
        assert in_background(project).is_busy()
    assert saved_failure(project)
    in_background(project)
    assert (saved_failure(project), statuses(project)) == (None, OLD)


def test_the_log_answers_every_marker_and_the_watchers_looks_only_with_news(project):
    for cause in ("", "", "commit"):
        in_background(project, cause)
    write(project / ".planning/state.json", THEIRS)
    for cause in ("", "", "commit"):
        in_background(project, cause)
    assert [line.partition(":")[0] for line in log_of(project)] == [
        "watch -> state.json written",
        "commit -> state.json unchanged",
        "watch -> failed",
        "commit -> failed",
    ]


def test_a_plan_that_has_gone_has_no_failure_to_save(project, monkeypatch):
    in_background(project)
    for name in ("ROADMAP.md", "STATE.md"):
        (project / ".planning" / name).unlink()
    monkeypatch.setenv("MSD_CONTRACT", "9")
    in_background(project)
    assert saved_failure(project) is None


@needs.links
def test_a_failure_is_not_saved_through_a_link(project, tmp_path):
    (tmp_path / "outside/msd").mkdir(parents=True)
    (project / ".planning/.cache").symlink_to(tmp_path / "outside")
    _, failure = attempts.in_background(Project(project), "mark")
    assert ("symbolic link" in str(failure), os.listdir(tmp_path / "outside/msd")) == (True, [])


@pytest.mark.parametrize("has_a_file", [True, False])
def test_a_publish_is_put_off_while_a_remover_is_at_work(project, monkeypatch, has_a_file):
    if has_a_file:
        in_background(project)
    finish_phase(project)
    monkeypatch.setattr(guard, "is_being_removed", lambda *_: True)
    assert in_background(project).put_off
    assert statuses(project) != NEW


def test_a_half_saved_plan_is_put_off(project, monkeypatch):
    in_background(project)
    write(project / ".planning/ROADMAP.md", "")
    monkeypatch.setattr(timing, "QUIET", 60)
    assert (in_background(project).put_off, statuses(project)) == (True, OLD)
    assert len(log_of(project)) == 1


@pytest.mark.parametrize("look", ["runner_is_at_work", "stash_is_at_work"])
def test_a_write_waits_for_a_runner_and_for_a_stash(repository, monkeypatch, look):
    in_background(repository)
    finish_phase(repository)
    monkeypatch.setattr(Activity, look, lambda _: True)
    assert results(in_background(repository)) == ["busy"]


def test_a_snapshot_is_not_written_once_its_plan_has_moved_on(project, monkeypatch):
    edits = iter(range(1000))
    after_each_decision(monkeypatch, lambda: finish_phase(project, *["Complete"] * next(edits)))
    assert (in_background(project).put_off, published(project)) == (True, None)
    with pytest.raises(msd_publisher.FileError, match="kept changing"):
        msd_publisher.publish(project)


def test_a_later_round_still_tells_what_the_first_one_did(project, monkeypatch):
    write(project / ".planning/state.json", THEIRS)
    keep = publishing.record.keep

    def keep_and_edit(*what):
        keep(*what)
        monkeypatch.setattr(publishing.record, "keep", keep)
        write(project / ".planning/STATE.md", state() + "\n")
        os.utime(project / ".planning/STATE.md", (1, 1))

    monkeypatch.setattr(publishing.record, "keep", keep_and_edit)
    (outcome,) = publishing.publish(Project(project), Request(force=True), "test").outcomes
    assert (outcome.result, os.path.basename(outcome.backup)) == ("written", "state.json.bak")


def test_what_a_killed_publish_left_is_cleared(project):
    in_background(project)
    litter = [
        write(project / ".planning/state.json.0123abcd.tmp", ""),
        write(runtime(project) / "new.0123abcd.tmp", ""),
    ]
    in_background(project)
    assert not any(path.exists() for path in litter)


@pytest.mark.parametrize(("change", "result"), [("state.json", "written"), ("STATE.md", "held")])
def test_a_tracked_file_is_written_only_once_it_is_modified(tracked, change, result):
    finish_phase(tracked)
    changed = tracked / ".planning" / change
    write(changed, changed.read_text(encoding="utf-8") + "\n")
    assert results(in_background(tracked)) == [result]


def test_a_tracked_file_that_git_restores_after_the_decision_stays_clean(tracked, monkeypatch):
    finish_phase(tracked)
    write(tracked / ".planning/state.json", "")
    after_each_decision(monkeypatch, lambda: git(tracked, "restore", ".planning/state.json"))
    in_background(tracked)
    assert git(tracked, "status", "--porcelain") == " M .planning/ROADMAP.md\n"


def test_an_edit_just_after_git_has_called_the_file_clean_is_not_held(tracked, monkeypatch):
    finish_phase(tracked, "Complete")
    commit(tracked)
    monkeypatch.setattr(timing, "FILE_CLOCK_LAG", 0)  # That commit is no reason to go again.
    edits = [lambda: (finish_phase(tracked), write(tracked / ".planning/state.json", ""))]
    after_each_decision(monkeypatch, lambda: edits and edits.pop()())
    assert in_background(tracked).is_busy()
    in_background(tracked)
    assert statuses(tracked) == NEW


def test_a_file_that_stops_being_tracked_ends_the_shortcut_and_is_excluded(tracked):
    write(tracked / ".git/info/exclude", "")
    in_background(tracked)
    assert is_on_record(tracked)
    git(tracked, "rm", "-q", "--cached", ".planning/state.json")
    assert not is_on_record(tracked)
    in_background(tracked)
    assert git(tracked, "status", "--porcelain") == "D  .planning/state.json\n"


def test_another_tools_file_is_not_hidden_from_git(repository):
    write(repository / ".planning/state.json", THEIRS)
    in_background(repository)
    assert git(repository, "status", "--porcelain") == "?? .planning/state.json\n"


def test_a_root_that_has_gone_loses_its_folders_and_its_last_good_copy(repository):
    deck = write(repository / ".planning/workstreams/deck/ROADMAP.md", roadmap("Complete"))
    in_background(repository)
    deck.unlink()
    assert in_background(repository).removed == [deck.with_name("state.json")]
    assert not (repository / ".planning/workstreams").exists()
    write(deck, "<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    in_background(repository)
    assert statuses(repository, "workstreams/deck") == []


def test_a_leftover_stays_while_git_may_bring_its_plan_back(repository, monkeypatch):
    deck = write(repository / ".planning/workstreams/deck/ROADMAP.md", roadmap("Complete"))
    in_background(repository)
    deck.unlink()
    monkeypatch.setattr(Activity, "git_may_be_writing_files", lambda _: True)
    assert (in_background(repository).put_off, deck.with_name("state.json").exists()) == (True, True)


def test_a_held_file_leaves_no_last_good_copy(tracked):
    finish_phase(tracked)
    commit(tracked)
    assert results(in_background(tracked)) == ["held"]
    write(tracked / ".planning/ROADMAP.md", "<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    in_background(tracked)
    assert statuses(tracked) == OLD


def test_of_an_old_runtime_folder_only_what_is_worth_keeping_moves_and_nothing_newer_is_replaced(repository):
    old = repository / ".planning/.cache/msd"
    write(old / "log", "1 [1] old line\n")
    write(old / "lock.old", "")
    write(old / "memory.json", json.dumps({"prefix state.json": "$gsd-"}))
    (old / "good.1").write_bytes(zlib.compress(b""))
    write(runtime(repository) / "log", "")
    in_background(repository)
    assert {"good.1", "lock.old"} & set(os.listdir(runtime(repository))) == {"good.1"}
    assert (log_of(repository), old.parent.exists()) == (["mark -> state.json written"], False)
    assert published(repository)["next"]["command"].startswith("$gsd-")


@needs.links
@pytest.mark.parametrize("link", [".cache", ".cache/msd"])
def test_an_old_runtime_folder_behind_a_link_is_not_emptied(repository, tmp_path, link):
    theirs = write(tmp_path / "outside/.cache/msd/log", "theirs")
    (repository / ".planning" / link).parent.mkdir(exist_ok=True)
    (repository / ".planning" / link).symlink_to(tmp_path / "outside" / link)
    in_background(repository)
    assert theirs.read_text() == "theirs"


def test_an_old_runtime_folder_that_git_tracks_is_left_as_it_is(repository):
    write(repository / ".planning/.cache/msd/log", "theirs\n")
    commit(repository)
    in_background(repository)
    assert (git(repository, "status", "--porcelain"), log_of(repository)) == ("", ["mark -> state.json written"])


def test_the_background_makes_no_runtime_folder(repository):
    in_background(repository)
    shutil.rmtree(runtime(repository))
    finish_phase(repository)
    attempts.in_background(Project(repository), "mark")
    assert (statuses(repository), runtime(repository).exists()) == (NEW, False)


@pytest.mark.parametrize("publish", [in_background, msd_publisher.publish])
def test_the_lock_is_held_from_the_decision_to_the_write(project, monkeypatch, publish):
    tries = []
    after_each_decision(monkeypatch, lambda: tries.append(locks.try_lock(str(runtime(project) / "lock"))))
    publish(project)
    assert (tries, statuses(project)) == ([None], OLD)


def test_the_formatter_does_not_hide_a_file_that_is_to_be_committed(repository):
    publishing.publish(Project(repository), Request(formatter=True), "pre-commit hook")
    assert git(repository, "status", "--porcelain") == "?? .planning/state.json\n"


def test_the_last_snapshot_goes_with_its_plan_and_the_projects_folder_stays(repository):
    in_background(repository)
    for name in ("ROADMAP.md", "STATE.md"):
        (repository / ".planning" / name).unlink()
    in_background(repository)
    assert os.listdir(repository) == [".git"]
