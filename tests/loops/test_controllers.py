"""What real controllers do and write."""

import json
import shlex

import pytest

from msd_publisher import loops
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.loops import waiting
from tests.loops.in_process import msd_loop
from tests.loops.test_guide import RELEASED_SCHEMA
from tests.support import DATA, write

STOP = "Stop and ask the user"


def do(*commands):
    """Run commands that must succeed, and give the last one's outcome."""
    for command in commands:
        done = msd_loop(*shlex.split(command))
        assert done.status == 0, (command, done.stderr)
    return done


def state():
    return loops.Store().load("one").state


def waits():
    return [wait.message for wait in waiting.in_project(".", Ledger())]


@pytest.fixture
def executing():
    do("init one --goal g --skill loop-debug", "add one truths t", "set one red_evidence fails", "task add one T1")
    do(*(f"phase one {phase} --reason r" for phase in ("explore", "plan", "gate", "execute")), "task start one T1")


@pytest.fixture
def verifying(executing):
    do("task result one T1 DONE", "task done one T1", "phase one verify --reason r")


@pytest.mark.parametrize(
    "words", ["BLOCKED need a key", "'BLOCKED: need a key'", "BLOCKED: need a key", "'BLOCKED — need a key'"]
)
def test_a_result_keeps_its_text_until_the_next_start(executing, words):
    do(f"task result one T1 {words}")
    assert "T1 blocked: BLOCKED: need a key\n" in do("show one").stdout
    assert waits() == ["Loop one: task T1 is blocked (need a key)"]
    do("task start one T1")
    assert "result_text" not in state()["tasks"][0]
    assert waits() == []


def test_the_remedy_for_a_wrong_result_does_not_suggest_done(executing):
    assert msd_loop("task", "result", "one", "T1", "STUCK").stderr.endswith("msd-loop task result one T1 RESULT\n")


def test_a_tasks_second_block_is_a_stop(executing):
    assert do("task result one T1 BLOCKED").stderr == ""
    assert do("task start one T1", "task result one T1 NEEDS_CONTEXT", "task start one T1").stderr == ""
    assert STOP in do("task result one T1 BLOCKED").stderr
    assert waits() == ["Loop one: task T1 is blocked again"]
    assert do("abort one --reason r").stderr == ""
    assert waits() == []


def test_a_second_round_of_gaps_is_a_stop(verifying):
    assert (do("verify one gaps_found --gap a").stderr, waits()) == ("", [])
    do("phase one execute --reason r", "phase one verify --reason r")
    assert STOP in do("verify one gaps_found --gap b").stderr
    assert waits() == ["Loop one: verification has found gaps 2 times"]
    assert (do("phase one execute --reason 'the user says go on'").stderr, waits()) == ("", [])


def test_a_round_of_gaps_that_the_first_release_recorded_counts(verifying):
    setback = {"at": loops.now(), "from": "verify", "to": "execute", "reason": "r", "gaps": ["a"]}
    loops.Store().update("one", lambda state: state | {"setbacks": [setback]})
    assert STOP in do("verify one gaps_found --gap b").stderr


@pytest.mark.parametrize("going_on", ["task start one T1", "phase one investigate --reason r"])
def test_a_third_failed_fix_is_a_stop_and_so_is_each_later_one(executing, going_on):
    assert do("set one fix_attempts +2").stderr == ""
    assert STOP in do("set one fix_attempts +1").stderr
    assert waits() == ["Loop one: 3 fixes have failed"]
    assert STOP not in do(going_on).stderr
    assert waits() == []
    assert STOP in do("set one fix_attempts +1").stderr


def test_human_needed_waits_for_the_signature(verifying):
    do("verify one human_needed")
    assert waits() == ["Loop one: the work needs your check and sign-off"]
    do("verify one --signoff me")
    assert waits() == []


def test_a_ledger_sees_a_loop_change_and_a_new_one(executing):
    for command in ("task result one T1 DONE", "init two --goal g"):
        ledger = Ledger()
        waiting.in_project(".", ledger)
        assert not ledger.has_changed()
        do(command)
        assert ledger.has_changed()


@pytest.mark.parametrize("variable", ["MSD_LOOP_DIR", "HOME"])
def test_a_ledger_sees_that_another_folder_is_meant(tmp_path, monkeypatch, variable):
    ledger = Ledger()
    waiting.in_project(".", ledger)
    monkeypatch.setenv(variable, str(tmp_path / "elsewhere"))
    assert ledger.has_changed()


def test_a_loop_waits_at_its_gate():
    do("init one --goal g", "add one truths t", "phase one explore --reason r", "phase one plan --reason r")
    assert waits() == []
    do("phase one gate --reason r")
    [wait] = waiting.in_project(".", Ledger())
    assert (wait.message, wait.since) == ("Loop one: the plan needs your approval", state()["updated_at"])
    assert wait.command == "msd-loop show one"
    do("phase one execute --reason approved")
    assert waits() == []


@pytest.mark.parametrize("name", ["not its slug", "-x", "twice"])
def test_a_waits_command_works_as_typed(tmp_path, monkeypatch, name):
    monkeypatch.delenv("MSD_LOOP_DIR")
    text = json.dumps({"schema_version": 2, "slug": "one", "status": "active", "phase": "gate", "tier": "quick"})
    write(tmp_path / f".codex/loop/{name}.state.json", text)
    write(tmp_path / ".pi/plans/twice.state.json", "{")
    [wait] = waiting.in_project(".", Ledger())
    assert do(wait.command.removeprefix("msd-loop")).stdout.endswith("next: the user's approval\n")


@pytest.mark.parametrize(
    ("stamp", "since"),
    [
        ("2026-01-02T03:04:05.678+02:00", "2026-01-02T01:04:05Z"),
        ("2026-01-02", "2026-01-02T00:00:00Z"),
        ("today", None),
    ],
)
def test_a_wait_began_at_the_time_that_any_writer_stamped(folder, tmp_path, stamp, since):
    old = {"current_phase": "7a", "last_update_at": stamp, "project": str(tmp_path)}
    write(folder / "old.state.json", json.dumps(old))
    assert [wait.since for wait in waiting.in_project(".", Ledger())] == [since]


def test_another_projects_loop_and_a_foreign_file_do_not_wait_here(executing, folder, tmp_path):
    write(folder / "theirs.state.json", '{"schemaVersion": 1}')
    do("task result one T1 BLOCKED")
    (tmp_path / "other/.git").mkdir(parents=True)
    assert waiting.in_project(tmp_path / "other", Ledger()) == []
    assert [wait.file for wait in waiting.in_project(tmp_path, Ledger())] == [str(folder / "one.state.json")]


@pytest.mark.parametrize("order", [1, -1], ids=["before the move back", "after it"])
def test_each_gap_becomes_one_task(verifying, order):
    do("verify one gaps_found --gap slow --gap ugly", *["task from-gaps one", "phase one execute --reason r"][::order])
    do("task from-gaps one")
    assert [(task["id"], task["gap"]) for task in state()["tasks"][1:]] == [("G1", "slow"), ("G2", "ugly")]
    assert "G2 pending (gap: ugly)" in do("show one").stdout


@pytest.mark.parametrize("change", ["task remove one T1", "task from-gaps one"])
def test_a_revised_plan_does_not_ship_on_the_old_verdict(verifying, change):
    do("verify one human_needed --gap look --signoff me", change)
    assert state()["verification"]["status"] is None


def test_a_debug_loop_takes_its_own_names_and_warns_without_red_evidence():
    assert do("init one --goal g --skill loop-debug", "phase one reproduce").stdout.endswith("next: red evidence\n")
    assert "red_evidence is empty" in do("phase one investigate --reason r").stderr
    do("phase one reproduce --reason flaky", "set one red_evidence.command pytest")
    assert do("phase one investigate --reason r").stderr == ""
    assert (state()["phase"], state()["iteration"]) == ("explore", 1)
    do("init plain --goal g")
    assert msd_loop("phase", "plain", "investigate", "--reason", "r").status == 1


def test_a_missing_item_lists_what_is_there(executing):
    done = msd_loop("remove", "one", "truths", "0000000005")
    assert (done.status, 'there are: 0 "t"' in done.stderr) == (1, True)


def test_a_controllers_own_spellings_read_and_are_written_back_in_ours(folder):
    theirs = json.loads((DATA / "loops/v2-debug.state.json").read_bytes())
    task = {"id": "T1", "status": "blocked", "result": "BLOCKED: no key", "checkpoint": {"task_id": "T1", "attempt": 1}}
    file = write(
        folder / "one.state.json", json.dumps(theirs | {"status": "active", "phase": "investigate", "tasks": [task]})
    )
    assert state()["tasks"] == [task | {"result": "BLOCKED", "result_text": "no key"}]
    assert STOP in do("task start one T1", "task result one T1 BLOCKED").stderr
    RELEASED_SCHEMA.validate(json.loads(file.read_bytes()))
    assert state()["phase"] == "explore"


def test_an_unsigned_shipment_reads_with_a_warning_but_is_never_written(verifying):
    unsigned = loops.Store().load(DATA / "loops/v2-shipped-unsigned.state.json")
    assert "verification.signoff" in [problem.field for problem in unsigned.warnings]
    with pytest.raises(loops.LoopError, match="signed off"):
        loops.Store().update("one", lambda state: unsigned.state)


def test_keys_of_ours_that_another_tool_already_used_still_read(executing):
    task = {"id": "T1", "status": "blocked", "result_text": [1], "times_blocked": "often", "gap": 2}
    loops.Store().update("one", lambda state: state | {"tasks": [task], "fix_attempts_resumed": {}})
    assert "T1 blocked" in do("show one").stdout
