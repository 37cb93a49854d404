import json
import os
import shutil
import subprocess
import sys

import pytest

import msd_publisher
from msd_publisher import loops
from msd_publisher.system import files
from tests import needs
from tests.support import DATA, files_in, git, resavings, run, schema, write

SAMPLES = json.loads((DATA / "loops/expected.json").read_text())
PLAN = (DATA / "loops/v2-plan.state.json").read_text()


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_reads_as_labelled_and_stays_untouched(folder, loop, name):
    expected = dict(SAMPLES[name])
    path = shutil.copy(DATA / "loops" / name, folder)
    before = files_in(folder)
    if expected.pop("valid"):
        state = loop("show", path)
        assert (state | expected, loop("validate", path)["valid"]) == (state, True)
    else:
        assert loop("validate", path, status=1)["errors"][0]["field"] == expected["error_field"]
    loop("list")
    assert files_in(folder) == before


@pytest.mark.parametrize(
    ("old", "expected"),
    [
        *(({"current_phase": step}, (phase, "standard", "active")) for step, phase in
          {0: "seed", "1b": "explore", "2a": "clarify", 3: "research", 4: "plan",
           "6c": "gate", "7a": "gate", "7b": "execute"}.items()),
        ({"current_phase": "7c-shipped", "rigor": "tdd-only"}, ("done", "standard", "shipped")),
        ({"version": 1.0, "current_phase": 4.0}, ("plan", "standard", "active")),
        ({"current_phase": "aborted"}, ("done", "standard", "aborted")),
        ({"current_phase": 4, "completion_state": "abandoned"}, ("plan", "standard", "aborted")),
        ({"current_phase": "6b", "intensity": "hardened"}, ("execute", "high-risk", "active")),
        ({"current_phase": "6c", "bug_signature": "boom"}, ("verify", "standard", "active")),
        ({"current_phase": 6, "intensity": "minimal", "execution": {"started_at": None}}, ("gate", "quick", "active")),
        ({"phase": 6, "intensity": "minimal", "execution": {"started_at": "x"}}, ("execute", "quick", "active")),
        ({"schema_version": 1, "phase": "verify", "verification": ["tests"]}, ("verify", "standard", "active")),
    ],
)  # fmt: skip
def test_version_1_in_the_wild(folder, old, expected):
    write(folder / "old.state.json", json.dumps(old))
    state = loops.Store().load("old").state
    assert (state["phase"], state["tier"], state["status"]) == expected


def test_a_count_that_version_1_has_as_text_is_a_count(folder):
    old = {"current_phase": "6b", "intensity": "minimal", "iteration": "3", "fix_attempts": "many"}
    state = loops.Store(folder).load(write(folder / "old.state.json", json.dumps(old))).state
    assert (state["iteration"], "fix_attempts" in state, state["legacy"]) == (3, False, old)


def test_an_upgrade_keeps_a_backup_and_every_value(folder, loop):
    old = json.loads((DATA / "loops/v1-minimal-int-phase.state.json").read_text()) | {
        "root_cause_hypotheses": [{"hypothesis": "a race", "odds": 0.7, "status": "likely"}],
        "verification": ["by hand"],
        "legacy": "theirs",
        "tasks": [1, 2],
    }
    path = write(folder / "old.state.json", json.dumps(old))
    loop("phase", "old", "verify", "--reason", "too far", status=1)
    assert [each.name for each in folder.iterdir()] == ["old.state.json"]
    loop("add", "old", "truths", "it works")
    new = json.loads(path.read_text())
    schema("loop-state-2").validate(new)
    assert (folder / "old.state.json.v1.bak").read_text() == json.dumps(old)
    assert (new["goal"], new["hypotheses"][0]["claim"]) == (old["task_statement"], "a race")
    assert {key: new["legacy"].get(key, new.get(key)) for key in old} == old


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (PLAN[:300], "cut short"),
        ('{"schemaVersion": 1, "context_management": {}}', "not a loop's state"),
        ("[]", "not a loop's state"),
        ('{"schema_version": 3}', "newer"),
        ('{"current_phase": "9z"}', '"9z"'),
        (PLAN.replace('"T3"', '"T1"'), "tasks[2].id"),
        (PLAN.replace('"iteration": 2', '"iteration": 2, "iteration": 3'), "two values"),
        (PLAN + " " * files.LIMIT, "16 MiB"),
        (PLAN.replace('"iteration": 2', '"x": ' + "[" * 200 + "]" * 200), "levels deep"),
        ("[" * 100_000, "levels deep"),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_file_gets_a_clear_error_and_stays(folder, loop, text, cause):
    write(folder / "bad.state.json", text)
    write(folder / "good.state.json", PLAN)
    before = files_in(folder)
    assert cause in loop("set", "bad", "goal", "x", status=1)["error"]["message"]
    loop("init", "bad", "--goal", "x", status=1)
    listing = loop("list")
    assert (len(listing["loops"]), len(listing["unreadable"])) == (1, 1)
    assert files_in(folder) == before


def test_a_resaved_file_reads_the_same(folder):
    text = PLAN.replace("Invoices", "Größe — Invoices")
    for how, data in resavings(text).items():
        (folder / "a.state.json").write_bytes(data)
        assert loops.Store().load("a").state == json.loads(text), how
    write(folder / "a.state.json", text.replace(": 2,", ": 2.0,"))
    assert json.dumps(loops.Store().load("a").state) == json.dumps(json.loads(text))


@needs.links
def test_a_change_keeps_the_mode_the_link_and_what_we_do_not_understand(folder, tmp_path, loop):
    odd = '"theirs": [123456789012345678901234567890, 0.10000000000000000001, "\\ud83d"]'
    real = write(tmp_path / "real.json", PLAN.replace('"iteration": 2', f'{odd}, "iteration": 2'))
    real.chmod(0o640)
    (folder / "a.state.json").symlink_to(real)
    state = loop("set", "a", "budget.rounds_used", "+1")
    assert "".join(odd.split()) in "".join(real.read_text().split())
    assert (list(state)[5], state["budget"]["rounds_used"], real.stat().st_mode & 0o777) == ("theirs", 3, 0o640)
    assert (folder / "a.state.json").is_symlink()


def test_parallel_writers_lose_no_update(folder, loop):
    loop("init", "busy", "--goal", "g")
    count = 8 if needs.WINE else 32  # There, more would not even start within the time that a writer waits.
    writers = [
        subprocess.Popen(["msd-loop", "task", "add", "busy", f"T{n}"], stdout=subprocess.DEVNULL) for n in range(count)
    ]
    assert [writer.wait() for writer in writers] == [0] * count
    assert {task["id"] for task in loop("show", "busy")["tasks"]} == {f"T{n}" for n in range(count)}
    assert [path.name for path in folder.iterdir()] == ["busy.state.json"]


KILLED = """import os, sys, filelock
from msd_publisher import loops
loops.Store().load("old")
left = int(sys.argv[1])
def count(frame, event, function):
    global left
    is_a_system_call = event == "c_return" and function.__name__ in sys.argv[2:] and type(function.__self__) is not str
    if is_a_system_call and not (left := left - 1):
        os.kill(os.getpid(), 9)
sys.setprofile(count)
loops.Store().update("old", lambda state: loops.add_task(state, "T1"))"""


def test_kill_9_after_any_system_call_leaves_the_old_file_or_the_new_one(folder):
    calls = ("open", "flock", "chmod", "write", "flush", "fsync", "replace", "unlink", "close")
    versions = []
    for moment in range(1, 100):
        shutil.copy(DATA / "loops/v1-minimal-int-phase.state.json", folder / "old.state.json")
        survived = run(sys.executable, "-c", KILLED, moment, *calls, check=False).returncode == 0
        found = loops.Store().load("old")
        assert len(found.state.get("tasks", [])) == found.version - 1
        if survived:
            break
        versions.append(found.version)
    assert survived
    assert set(versions) == {1, 2}
    assert list(folder.glob("*.tmp")) == []


def test_the_three_plan_folders(tmp_path, loop, monkeypatch):
    monkeypatch.delenv("MSD_LOOP_DIR")
    for name in ("ours", "theirs"):
        git(tmp_path, "init", "-q", name)
        loop("init", name, "--goal", "g", cwd=tmp_path / name)
    monkeypatch.chdir(write(tmp_path / "ours/.pi/plans/keep", "").parent)
    loop("init", "local", "--goal", "g")
    loop("init", "theirs", "--goal", "g", status=1)
    assert [found["path"] for found in loop("list")["loops"]] == [
        str(tmp_path / "ours/.pi/plans/local.state.json"),
        str(tmp_path / "home/.claude/plans/ours.state.json"),
    ]
    assert len(loop("list", "--all")["loops"]) == 3
    write(tmp_path / "ours/.codex/loop/local.state.json", PLAN)
    message = loop("show", "local", status=1)["error"]["message"]
    assert f".codex{os.sep}loop" in message and f".pi{os.sep}plans" in message


@needs.links
def test_a_cloned_link_leads_no_write_out_of_the_repository(tmp_path, folder, loop, monkeypatch):
    monkeypatch.delenv("MSD_LOOP_DIR")
    git(tmp_path, "init", "-q", "clone")
    (tmp_path / "clone/.codex").mkdir()
    (tmp_path / "clone/.codex/loop").symlink_to(folder)
    loop("init", "new", "--goal", "g", cwd=tmp_path / "clone", status=1)
    assert list(folder.iterdir()) == []


def test_a_file_that_is_not_utf8_is_refused_untouched(folder):
    data = PLAN.replace("Invoices", "Größe").encode("cp1252")
    (folder / "a.state.json").write_bytes(data)
    with pytest.raises(msd_publisher.FileError, match=r"a\.state\.json is not UTF-8"):
        loops.Store().update("a", lambda state: state)
    assert (folder / "a.state.json").read_bytes() == data
