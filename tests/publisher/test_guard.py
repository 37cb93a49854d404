"""A half-saved or vanishing plan is not published."""

import os
import shutil
import subprocess
import time

import pytest

import msd_publisher
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.publisher import attempts, guard, leftovers, serve
from msd_publisher.system import locks, timing, traits
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.runtime import prepare
from tests import needs
from tests.support import commit, finish_phase, published, roadmap, state, statuses, write

LONG = roadmap(*["Complete"] * 9)
ONE_ROW_LESS = roadmap(*["Complete"] * 8)
TITLE = "\n# Project State\n"


def save_in_place(path):
    write(path, LONG[: len(LONG) // 2])


def save_by_rename(path, text):
    os.replace(write(path.with_name("new"), text), path)


CHANGES = {
    "emptied": (lambda path: write(path, ""), True),
    "half written": (save_in_place, True),
    "deleted": (lambda path: path.unlink(), True),
    "state.json deleted": (lambda path: path.with_name("state.json").unlink(), True),
    "phases deleted": (lambda path: shutil.rmtree(path.with_name("phases")), True),
    "a word shorter": (lambda path: write(path, LONG.replace("Complete |", "Done |", 2)), False),
    "longer": (lambda path: write(path, LONG + "More.\n"), False),
    "shorter, by a rename": (lambda path: save_by_rename(path, roadmap("Complete")), False),
    "emptied, by a rename": (lambda path: save_by_rename(path, ""), True),
    "a row shorter": (lambda path: write(path, ONE_ROW_LESS), True),
    "STATE.md a line shorter": (lambda path: write(path.with_name("STATE.md"), state().removesuffix(TITLE)), False),
}


@pytest.mark.parametrize("change", CHANGES)
def test_only_a_loss_waits_for_quiet(project, change):
    path = write(project / ".planning/ROADMAP.md", LONG)
    write(project / ".planning/phases/01-step/01-01-PLAN.md", "plan")
    msd_publisher.publish(project)
    last = guard.last_ledger(Project(project))
    action, waits = CHANGES[change]
    now = time.time()
    action(path)
    roots = [path.parent]
    assert guard.is_in_flux(roots, last, now) == waits
    assert not guard.is_in_flux(roots, last, time.time() + 2 * timing.QUIET)
    assert not guard.is_in_flux(roots, last, now - 3600), "a clock that was set back must not hold it"


@pytest.mark.parametrize(("text", "waits"), [(ONE_ROW_LESS, False), (LONG[:100], True)])
def test_a_roadmap_that_was_seen_closed_may_be_a_little_shorter(project, text, waits):
    path = write(project / ".planning/ROADMAP.md", LONG)
    msd_publisher.publish(project)
    last = guard.last_ledger(Project(project))
    now = time.time()
    write(path, text)
    assert guard.is_in_flux([path.parent], last, now, save_has_ended=True) == waits


def test_any_document_that_was_read_may_be_half_saved(project):
    report = write(project / ".planning/phases/02-step/02-VERIFICATION.md", "---\nstatus: passed\n---\n")
    last = Ledger()
    last.read(str(report), 1000)
    now = time.time()
    write(report, "")
    assert guard.is_in_flux([project / ".planning"], last, now)


def test_a_first_look_waits_only_for_folders_that_have_just_changed(project):
    planning = project / ".planning"
    made = planning.stat().st_ctime
    assert guard.is_in_flux([planning], None, made)
    assert not guard.is_in_flux([planning], None, time.time() + 2 * timing.QUIET_AT_FIRST)


def test_a_roadmap_that_is_emptied_and_then_written_is_never_published_empty(project, monkeypatch):
    msd_publisher.publish(project)
    write(project / ".planning/ROADMAP.md", "")
    seen = []

    def editor_writes(_):
        seen.append(statuses(project))
        finish_phase(project)

    monkeypatch.setattr(timing, "QUIET", 60)
    monkeypatch.setattr(guard.time, "sleep", editor_writes)
    serve.server_of(Project(project)).step(0)
    assert (seen, statuses(project)) == ([["complete", "in_progress"]], ["complete", "complete"])


def test_a_plan_that_stays_in_flux_is_published_in_the_end(project, monkeypatch):
    msd_publisher.publish(project)
    write(project / ".planning/ROADMAP.md", "")
    monkeypatch.setattr(timing, "QUIET", 60)
    monkeypatch.setattr(timing, "FLUX_PATIENCE", 0)
    serve.server_of(Project(project)).step(0)
    assert published(project)["phases"] == []


def test_nothing_is_made_in_the_git_folder_of_a_plan_that_has_gone(repository):
    found = Project(repository)
    prepare(found)
    shutil.rmtree(repository / ".planning")
    attempts.in_background(found, "post-checkout")
    assert os.listdir(found.runtime) == []


@needs.sh
def test_where_readers_hinder_writers_we_give_way_to_a_rebase_and_to_the_next(repository, tmp_path, monkeypatch):
    monkeypatch.setattr(traits, "READERS_HINDER_WRITERS", True)
    finish_phase(repository)
    commit(repository)
    project, giving_way, gate = Project(repository), guard.PauseForGit(), tmp_path / "gate"
    assert not giving_way.must_wait(project, 0, after_an_event=True)

    os.mkfifo(gate)
    rebase = ["sh", "-c", '"$@"; :', "sh", "git", "rebase", "-q", "--exec", f"cat {gate}", "HEAD~"]
    with subprocess.Popen(rebase, cwd=repository), gate.open("w"):  # Through sh, since our own children do not count.
        assert giving_way.must_wait(project, 1, after_an_event=True)
    assert giving_way.must_wait(project, 1 + timing.QUIET_AFTER_GIT / 2, after_an_event=False)
    assert not giving_way.must_wait(project, 1 + timing.QUIET_AFTER_GIT, after_an_event=False)


def test_a_plan_that_goes_during_a_publish_leaves_the_git_folder_alone(repository, monkeypatch):
    project = Project(repository)
    prepare(project)
    monkeypatch.setattr(leftovers, "remove", lambda *_: shutil.rmtree(project.planning))
    assert attempts.in_background(project, "mark", waits_for_quiet=False)[1] is None
    assert not {"fresh", "log"} & set(os.listdir(project.runtime))


@needs.prompt_deletion
def test_a_publisher_that_waits_for_the_lock_does_not_make_it_again_once_the_plan_has_gone(repository, monkeypatch):
    project = Project(repository)
    prepare(project)
    lock = project.runtime / "lock"
    with locks.locked(lock):
        monkeypatch.setattr(time, "sleep", lambda _: (shutil.rmtree(project.planning), lock.unlink()))
        assert attempts.in_background(project, "mark")[1] is None
    assert not lock.exists()
