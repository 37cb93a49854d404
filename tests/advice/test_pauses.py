"""When a pause is current, and when it is over."""

import json

import pytest

from tests.advice.plans import command_of, kinds_of, plan, says


def handoff(**values):
    return {"HANDOFF.json": json.dumps({"phase": "2", "timestamp": "2026-03-01T12:00:00Z"} | values)}


def continue_here(place, time="2026-03-01T12:00:00Z", status="paused"):
    return {f"{place}.continue-here.md": says(status, f"last_updated: {time}\n")}


@pytest.mark.parametrize(
    ("front", "files", "is_paused"),
    [
        ("paused_at: the quay", {}, True),
        ("", handoff(), True),
        ("last_updated: 2026-03-01T13:00:00Z", handoff(), True),
        ("last_updated: 2026-03-01T13:00:01Z", handoff(), False),
        ("last_updated: 2026-03-01T14:30:00+02:00", handoff(), True),
        ("last_activity: 2026-03-01", handoff(), True),
        ("last_activity: 2026-03-02", handoff(), False),
        ("last_updated: 2026-03-01T13:00:00Z", handoff(timestamp=None), False),
        ("", handoff(phase=1), False),
        ("", handoff(phase="01-step"), False),
        ("", handoff(phase="Phase 1"), False),
        ("", handoff(phase=None), True),
        ("", {"HANDOFF.json": "{"}, False),
        ("", {"HANDOFF.json": '// by hand\n{"phase": 2,}'}, True),
        ("", continue_here(""), True),
        ("", continue_here("", status="complete"), False),
        ("", continue_here("phases/02-step/"), True),
        ("", continue_here("phases/01-step/"), False),
        ("last_updated: 2026-03-01T23:00:00Z", continue_here("", "2026-03-01"), True),
        ("last_updated: 2026-03-03T00:00:00Z", continue_here("", "2026-03-01"), False),
    ],
)
def test_a_pause_is_current_by_the_times_in_the_files(advised, front, files, is_paused):
    built = advised(plan("x:verified :planned", front=f"{front}\n") | files)
    assert command_of(built) == ("resume-work" if is_paused else "execute-phase 2")
    assert kinds_of(built) == [("paused", "2")] * is_paused


def test_a_handoff_for_a_ticked_phase_that_is_still_running_is_current(advised):
    assert command_of(advised(plan("x:verified x:executing") | handoff())) == "resume-work"


def test_a_pause_says_the_handoffs_next_action_else_where_work_stopped(advised):
    files = plan("x: :", front="paused_at: the quay\n")
    assert advised(files).advice.attention[0].message == "Work is paused: the quay"
    assert advised(files | handoff(next_action="Row")).advice.attention[0].message == "Work is paused: Row"


RUNNING = plan("x:verified :executing")
# As GSD's pause writes it, beside HANDOFF.json
NOTE = {
    "phases/02-step/.continue-here.md": says(
        "in_progress", "context: phase\nphase: 02-step\ntask: 3\nlast_updated: 2026-03-01T12:00:00Z\n"
    )
}


def note(front):
    return {"phases/02-step/.continue-here.md": says("paused", f"phase: 02-step\n{front}\n")}


def is_paused(built):
    assert (built.advice.step.action == "resume") == (("paused", "2") in kinds_of(built))
    return built.advice.step.action == "resume"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (RUNNING | handoff(plan=1), False),
        (RUNNING | handoff(plan="02-01"), False),
        (RUNNING | handoff(plan=2), True),
        (RUNNING | handoff(plan=1) | NOTE, False),
        (RUNNING | note("plan: 01"), False),
        (RUNNING | note("plan: 02"), True),
        (plan("x:verified :executing", front="paused_at: 02-01 Task 2\n"), False),
        (plan("x:verified :executing", front="paused_at: 02-02 Task 2\n"), True),
        (plan("x:verified :executing", front="paused_at: Completed 02-01, task 3 of 3\n"), True),
    ],
)
def test_a_pause_is_over_once_its_plan_has_a_summary(advised, files, expected):
    assert is_paused(advised(files)) == expected


def test_a_pause_before_the_first_plan_is_over_once_any_has_run(advised):
    before = note("task: 0\nlast_updated: 2026-03-04")
    older = {"phases/02-step/02-01-SUMMARY.md": says("complete", "completed: 2026-03-01\n")}
    assert is_paused(advised(plan("x:verified :planned") | before))
    assert not is_paused(advised(RUNNING | before))
    assert is_paused(advised(RUNNING | before | older))


def test_a_resume_at_once_ends_the_pause_though_its_note_stays(advised):
    assert is_paused(advised(RUNNING | NOTE | handoff(plan=2)))
    assert not is_paused(advised(RUNNING | NOTE))


def test_an_older_gsds_resume_shows_in_state_md_and_a_new_handoff_outweighs_it(advised):
    resumed = plan("x:verified :executing", body="Stopped at: Session resumed, proceeding to plan 02-02\n")
    assert is_paused(advised(RUNNING | note("task: 3")))
    assert not is_paused(advised(resumed | note("task: 3")))
    assert is_paused(advised(resumed | handoff(plan=2)))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("HANDOFF.latest.executor.json", True), ("HANDOFF.7f3a-91.json", True), ("HANDOFF.json.bak", False)],
)
def test_a_handoff_may_be_named_for_a_role_or_a_session(advised, name, expected):
    assert is_paused(advised(RUNNING | {name: handoff()["HANDOFF.json"]})) == expected


def test_a_later_state_md_ends_only_the_shared_pause_and_a_claim_ends_any(advised):
    later = plan("x:verified :executing", front="last_updated: 2026-03-01T18:00:00Z\n")
    text = handoff()["HANDOFF.json"]
    assert not is_paused(advised(later | {"HANDOFF.json": text}))
    assert is_paused(advised(later | {"HANDOFF.latest.lead.json": text}))
    assert not is_paused(advised(RUNNING | NOTE | {"HANDOFF.claimed.lead.s1.json": text}))


@pytest.mark.parametrize(
    ("phase_dir", "paused"),
    [
        (".planning/workstreams/deck/phases/02-step", ["deck"]),
        ("C:\\ferry\\.planning\\workstreams\\hold\\phases\\02-step", ["hold"]),
        (".planning/phases/02-step", [""]),
        (None, [""]),
    ],
)
def test_a_handoff_at_the_top_pauses_the_plan_that_its_folder_names(advised, phase_dir, paused):
    files = RUNNING | {
        f"workstreams/{name}/{path}": text for name in ("deck", "hold") for path, text in RUNNING.items()
    }
    files |= handoff(phase_dir=phase_dir)
    assert [name for name in ("", "deck", "hold") if is_paused(advised(files | {"active-workstream": name}))] == paused


def test_a_pause_moves_into_a_workstream_with_its_plan(advised):
    moved = {f"workstreams/deck/{path}": text for path, text in RUNNING.items()}
    assert is_paused(advised(moved | handoff(phase_dir=".planning/phases/02-step")))
    assert not is_paused(advised(moved | handoff(phase_dir=".planning/phases/02-other")))
