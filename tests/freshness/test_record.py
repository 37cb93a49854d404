"""The shortcut through stamps never hides a change."""

import json
import os
import random
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

import msd_publisher
from msd_publisher.cli.state import command as state_command
from msd_publisher.freshness import record
from msd_publisher.quick import line
from msd_publisher.system import files, timing
from msd_publisher.workspace import settings
from tests import needs
from tests.support import commit, git, is_on_record, published, roadmap, run, runtime, state, wait_for, write

PHASE = ".planning/phases/02-step"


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
    "the user's settings": lambda _: write(settings.user_file(), '{"contract": "1.1"}'),
    "GSD's own write": lambda project: write(project / ".planning/state.json", json.dumps(published(project))),
    "a deleted state.json": lambda project: (project / ".planning/state.json").unlink(),
    "a cleared info/exclude": lambda project: write(project / ".git/info/exclude", ""),
}


def let_the_clock_tick(folder):
    tick = write(folder / "tick", "").stat().st_ctime_ns
    wait_for(lambda: write(folder / "tick", "").stat().st_ctime_ns != tick)


@pytest.fixture(params=["just written", "long settled"])
def fresh(request, repository, monkeypatch):
    write(repository / PHASE / "02-01-PLAN.md", "plan")
    if request.param == "long settled":
        monkeypatch.setattr(timing, "COARSEST_TICK", 0)
        let_the_clock_tick(repository)
    msd_publisher.publish(repository)
    assert is_on_record(repository)
    return repository


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_ends_the_shortcut(fresh, change):
    CHANGES[change](fresh)
    assert not is_on_record(fresh)


def test_an_edit_within_one_tick_of_the_clock_is_seen(project, monkeypatch):
    real, tick = files.stamp, time.time_ns()
    monkeypatch.setattr(files, "stamp", lambda path: (stamp := real(path)) and (tick, tick, *stamp[2:]))
    monkeypatch.setattr(timing, "COARSEST_TICK", 10**12)
    msd_publisher.publish(project)
    assert is_on_record(project)
    edit_keeping_size_and_mtime(project)
    assert not is_on_record(project)


def test_of_the_files_in_claude_codes_folder_of_plans_only_a_loop_ends_the_shortcut(project):
    """It gets a new file for each session in plan mode, and every project reads it."""
    plans = write(Path.home() / ".claude/plans/first.md", "").parent
    msd_publisher.publish(project)
    write(plans / "second.md", "")
    assert is_on_record(project)
    write(plans / "deck.state.json", "{}")
    assert not is_on_record(project)


def test_a_setting_in_a_variable_ends_the_shortcut(fresh, monkeypatch):
    monkeypatch.setenv("MSD_COMMAND_PREFIX", "/msd-")
    assert not is_on_record(fresh)


def test_a_clock_that_was_set_back_ends_the_shortcut(fresh, monkeypatch):
    monkeypatch.setattr(record.time, "time_ns", lambda: 1)
    assert not is_on_record(fresh)


PROBE = "import sys; from msd_publisher.cli import entry; entry.{}(); print(*sys.modules, file=sys.stderr)"


@pytest.mark.parametrize("edited", ["__init__.py", "plan/roadmap/milestones.py", "advice/steps.py"])
def test_other_code_ends_the_shortcut(project, tmp_path, edited):
    installed = shutil.copytree(Path(msd_publisher.__file__).parent, tmp_path / "site/msd_publisher")

    def reads_the_plan():
        probe = [sys.executable, "-c", PROBE.format("publish"), "--serve", project]
        write(runtime(project) / "alive", "")
        return "webencodings" in run(*probe, cwd=installed.parent).stderr

    assert [reads_the_plan(), reads_the_plan()] == [True, False]
    write(installed / edited, (installed / edited).read_text(encoding="utf-8") + "# edited\n")
    assert reads_the_plan()


@needs.sh
def test_a_git_config_that_includes_another_file_is_never_answered_from_stamps(repository, monkeypatch):
    """That file may name the branch's upstream."""
    monkeypatch.setattr(timing, "COARSEST_TICK", -(10**9))
    write(repository / ".planning/STATE.md", state("ready"))
    msd_publisher.publish(repository)
    assert is_on_record(repository)
    git(repository, "config", "include.path", "more")
    msd_publisher.publish(repository)
    assert not is_on_record(repository)


def test_unpushed_work_is_never_answered_from_stamps_and_a_commit_ends_the_shortcut(repository, tmp_path, monkeypatch):
    monkeypatch.setattr(timing, "COARSEST_TICK", -(10**9))
    git(tmp_path, "init", "-q", "--bare", "remote")
    write(repository / ".planning/STATE.md", state("ready"))
    commit(repository)
    git(repository, "remote", "add", "origin", tmp_path / "remote")
    git(repository, "push", "-qu", "origin", "main")
    msd_publisher.publish(repository)
    assert is_on_record(repository)
    commit(repository)
    assert not is_on_record(repository)
    assert msd_publisher.publish(repository)[0].snapshot.next.command.endswith("ship")
    assert not is_on_record(repository)


def test_a_flag_is_not_remembered_as_the_setting(project):
    run("msd-publish", "--contract", "1.1", project)
    run("msd-publish", project)
    assert published(project)["contract"] == "1.0.0"


@pytest.mark.parametrize("command", ["publish", "state"])
def test_with_no_change_no_library_is_loaded(repository, command):
    run("msd-publish", repository)
    for name in ("alive", "dirty"):
        write(runtime(repository) / name, "")
    words = ["--serve", repository] if command == "publish" else ["line", "-C", repository]
    done = run(sys.executable, "-c", PROBE.format(command), *words)
    heavy = {"orjson", "filelock", "yaml", "webencodings", "psutil", "json", "argparse", "msd_publisher.plan"}
    assert heavy.isdisjoint(done.stderr.split())
    assert "phase 2" in done.stdout or not (runtime(repository) / "dirty").exists()


def change_at_random(project, outside, chance):
    """Write, delete, move or link something that the step may depend on."""
    texts = {
        "ROADMAP.md": roadmap(*chance.choices(["Complete", "In Progress", "Not started"], k=3)),
        "STATE.md": state(chance.choice(["executing", "planning", "paused"]), phase=chance.randint(1, 3)),
        "config.json": chance.choice(["{}", '{"workflow": {"verifier": false}}', '{"runtime": "codex"}']),
        "HANDOFF.json": '{"phase": 2, "status": "paused"}',
        "active-workstream": "deck",
        "workstreams/deck/ROADMAP.md": roadmap("In Progress"),
        "debug/leak.md": "---\nstatus: awaiting_human_verify\n---\n",
        "phases/02-step/02-01-PLAN.md": "plan",
        "phases/02-step/02-01-SUMMARY.md": chance.choice(["done", "---\nstatus: blocked\n---\n"]),
        "phases/02-step/02-VERIFICATION.md": f"---\nstatus: {chance.choice(['passed', 'gaps_found'])}\n---\n",
    }
    name = chance.choice([*texts, "phases", "phases/02-step", "workstreams/deck"])
    path = project / ".planning" / name
    kind = chance.choice(["write", "write", "write", "delete", "link out", "link within"])
    if kind == "write" and name in texts:
        with suppress(OSError):  # A link on its way leads nowhere.
            write(path, texts[name])
    elif kind != "write" and os.path.lexists(path):
        folder = project / ".planning/research" if kind == "link within" else outside
        folder.mkdir(exist_ok=True)
        moved = path.rename(folder / f"{chance.random()}")
        if kind != "delete":
            path.symlink_to(moved)


@needs.links
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("tick", [0, timing.COARSEST_TICK], ids=["long settled", "just written"])
def test_after_random_changes_the_fast_path_agrees_with_a_full_read(project, tmp_path, monkeypatch, capsys, seed, tick):
    monkeypatch.setattr(timing, "COARSEST_TICK", tick)
    template = "|".join(f"{{{name}}}" for name in (*line.TEXTS, *line.NUMBERS) if name != "source")
    words = ["-C", str(project), "--format", template, "--width", "0"]
    chance, answers = random.Random(seed), 0
    for _ in range(60):
        change_at_random(project, tmp_path / "outside", chance)
        if line.show_from_record(words):
            answers += 1
            from_the_record = capsys.readouterr().out
            monkeypatch.setattr(sys, "argv", ["msd-state", "line", *words])
            state_command.main(sys.argv[1:])
            assert from_the_record == capsys.readouterr().out
        let_the_clock_tick(tmp_path)
        msd_publisher.publish(project)
    assert answers > 5


def test_a_record_that_is_cut_short_is_no_record(project):
    msd_publisher.publish(project)
    path = runtime(project) / "fresh"
    data = path.read_bytes()
    for length in range(0, len(data), 7):
        path.write_bytes(data[:length])
        assert not is_on_record(project)


@pytest.mark.parametrize("publisher", ["this install", "another one"])
def test_a_reader_sees_a_change_in_a_phases_folder(project, publisher):
    write(project / PHASE / "02-01-PLAN.md", "plan")
    msd_publisher.publish(project)
    if publisher == "another one":
        (runtime(project) / "fresh").unlink()
    assert msd_publisher.read(project).reason == "fresh"
    write(project / PHASE / "02-01-SUMMARY.md", "---\nstatus: blocked\n---\n")
    assert msd_publisher.read(project).reason == "outdated"
