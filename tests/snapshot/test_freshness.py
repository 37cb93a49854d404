"""The shortcut through stamps never hides a change."""

import json
import os
import re
import shutil
import sys
import time
from pathlib import Path

import pytest

import msd_publisher
from msd_publisher.snapshot import freshness
from msd_publisher.system import files
from msd_publisher.workspace import ledger, settings
from msd_publisher.workspace.project import Project
from tests.support import commit, git, published, roadmap, run, runtime, state, write

PHASE = ".planning/phases/02-step"


def recall(project):
    return freshness.recall(Project(str(project)))


def edit_keeping_size_and_mtime(project):
    path = project / ".planning/ROADMAP.md"
    before = path.stat()
    write(path, path.read_text(encoding="utf-8").replace("Step 2", "Stop 2"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "the same size, with its mtime restored": edit_keeping_size_and_mtime,
    "a new file in a phase's folder": lambda project: write(project / PHASE / "02-01-SUMMARY.md", "done"),
    "a new workstream": lambda project: write(project / ".planning/workstreams/a/ROADMAP.md", roadmap("Complete")),
    "the project's settings": lambda project: write(project / ".planning/publisher.json", '{"contract": "1.1"}'),
    "the user's settings": lambda _: write(Path(settings.user_file()), '{"contract": "1.1"}'),
    "GSD's own write": lambda project: write(project / ".planning/state.json", json.dumps(published(project))),
    "a deleted state.json": lambda project: (project / ".planning/state.json").unlink(),
    "a cleared info/exclude": lambda project: write(project / ".git/info/exclude", ""),
}


@pytest.fixture(params=["just written", "long settled"])
def fresh(request, repository, monkeypatch):
    write(repository / PHASE / "02-01-PLAN.md", "plan")
    if request.param == "long settled":
        monkeypatch.setattr(ledger, "_COARSEST_TICK", 0)
        tick = write(repository / "tick", "").stat().st_ctime_ns
        while write(repository / "tick", "").stat().st_ctime_ns == tick:
            pass
    msd_publisher.publish(repository)
    assert recall(repository)
    return repository


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_ends_the_shortcut(fresh, change):
    CHANGES[change](fresh)
    assert recall(fresh) is None


def test_an_edit_within_one_tick_of_the_clock_is_seen(project, monkeypatch):
    real, tick = files.stamp, time.time_ns()
    monkeypatch.setattr(files, "stamp", lambda path: (stamp := real(path)) and (tick, tick, *stamp[2:]))
    monkeypatch.setattr(ledger, "_COARSEST_TICK", 10**12)
    msd_publisher.publish(project)
    assert recall(project)
    edit_keeping_size_and_mtime(project)
    assert recall(project) is None


def test_a_setting_in_a_variable_ends_the_shortcut(fresh, monkeypatch):
    monkeypatch.setenv("MSD_COMMAND_PREFIX", "/msd-")
    assert recall(fresh) is None


def test_a_clock_that_was_set_back_ends_the_shortcut(fresh, monkeypatch):
    monkeypatch.setattr(freshness.time, "time_ns", lambda: 1)
    assert recall(fresh) is None


def test_an_upgrade_ends_the_shortcut(project, tmp_path):
    installed = shutil.copytree(Path(msd_publisher.__file__).parent, tmp_path / "site/msd_publisher")

    def reads_the_plan():
        probe = (
            "import sys; from msd_publisher.cli.publish import main; main(); print('charset_normalizer' in sys.modules)"
        )
        return "True" in run(sys.executable, "-c", probe, project, cwd=installed.parent).stdout

    assert [reads_the_plan(), reads_the_plan()] == [True, False]
    os.replace(shutil.copy2(installed / "__init__.py", tmp_path), installed / "__init__.py")
    assert reads_the_plan()


def test_unpushed_work_is_never_answered_from_stamps_and_a_commit_ends_the_shortcut(repository, tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "_COARSEST_TICK", -(10**9))
    git(tmp_path, "init", "-q", "--bare", "remote")
    write(repository / ".planning/STATE.md", state("ready"))
    commit(repository)
    git(repository, "remote", "add", "origin", tmp_path / "remote")
    git(repository, "push", "-qu", "origin", "main")
    msd_publisher.publish(repository)
    assert recall(repository)
    commit(repository)
    assert recall(repository) is None
    assert msd_publisher.publish(repository)[0].snapshot.next.command.endswith("ship")
    assert recall(repository) is None


def test_a_flag_is_not_remembered_as_the_setting(project):
    run("msd-publish", "--contract", "1.1", project)
    run("msd-publish", project)
    assert published(project)["contract"] == "1.0.0"


@pytest.mark.parametrize("words", [["--serve"], ["--once"], ["--check"]], ids=lambda words: words[0])
def test_with_no_change_no_library_is_loaded(repository, words):
    first = run("msd-publish", repository).stdout
    probe = "import sys; from msd_publisher.cli.publish import main; main(); print(*sys.modules, file=sys.stderr)"
    done = run(sys.executable, "-c", probe, *words, repository)
    heavy = {"orjson", "filelock", "yaml", "charset_normalizer", "psutil", "json", "msd_publisher.plan"}
    assert heavy.isdisjoint(done.stderr.split())
    assert done.stdout == ("" if words == ["--serve"] else first.replace("written", "is fresh"))


def test_print_gives_the_same_from_a_fresh_file_as_from_the_plan(project):
    def printed():
        probe = "import sys; from msd_publisher.cli.publish import main; main(); print(*sys.modules, file=sys.stderr)"
        done = run(sys.executable, "-c", probe, "--print", project)
        return re.sub(r'"updated_at": ".*"', "", done.stdout), "msd_publisher.plan" in done.stderr.split()

    text, has_read_the_plan = printed()
    run("msd-publish", project)
    assert (has_read_the_plan, printed()) == (True, (text, False))
    edit_keeping_size_and_mtime(project)
    assert printed() == (text.replace("Step 2", "Stop 2"), True)


def test_a_record_that_is_cut_short_is_no_record(project):
    msd_publisher.publish(project)
    path = runtime(project) / "fresh"
    data = path.read_bytes()
    for length in range(0, len(data), 7):
        path.write_bytes(data[:length])
        assert recall(project) is None


@pytest.mark.parametrize("publisher", ["this install", "another one"])
def test_a_reader_sees_a_change_in_a_phases_folder(project, publisher):
    write(project / PHASE / "02-01-PLAN.md", "plan")
    msd_publisher.publish(project)
    if publisher == "another one":
        (runtime(project) / "fresh").unlink()
    assert msd_publisher.read(project).reason == "fresh"
    write(project / PHASE / "02-01-SUMMARY.md", "---\nstatus: blocked\n---\n")
    assert msd_publisher.read(project).reason == "outdated"
