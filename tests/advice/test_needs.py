"""What waits for a person now, and what is merely still open."""

import json
from dataclasses import astuple

import pytest

from tests.advice.plans import GAP_PLAN, command_of, inside, kinds_of, open_kinds_of, plan, says, uat

ACKNOWLEDGED = "audit_acknowledged:\n  milestone: v1.0\n  at: 2026-03-02\n  status: {}\n"
AUDIT = "v1.0-MILESTONE-AUDIT.md"
AUDIT_GAPS = says("gaps_found", "audited: 2026-03-02\ngaps:\n  requirements:\n    - id: BELL-01\n  flows: []\n")


def both(built):
    return kinds_of(built), open_kinds_of(built)


def table(heading, phase, state):
    return f"## {heading}\n\n| Phase | State | Resume |\n|---|---|---|\n| {phase} | {state} | fetch the key |\n"


def session(status, updated):
    return {"debug/no-sound.md": says(status, f"updated: {updated}\n")}


def test_attention_comes_most_pressing_first_and_says_what_where_and_how(advised):
    actions = [{"action": "Fetch the key", "blocking": True}, {"action": "Sweep", "blocking": False}]
    files = plan(":executed", body="Stopped at: Awaiting your approval\n\n## Blockers\n\n- no rope\n")
    files |= inside(1, {"UAT": uat("complete", "pass", "issue", "issue")})
    files["HANDOFF.json"] = json.dumps({"phase": 1, "next_action": "Tar it", "human_actions_pending": actions})
    assert [astuple(item)[:6] for item in advised(files).advice.attention] == [
        ("paused", "1", "Work is paused: Tar it", "HANDOFF.json", None, "/gsd:resume-work"),
        ("blocker", None, "no rope", "STATE.md", 12, "/gsd:debug"),
        ("blocker", "1", "Fetch the key", "HANDOFF.json", None, None),
        (
            "gaps",
            "1",
            "Phase 1 has gaps to close: Bell 2 rings (and 1 more)",
            "phases/01-step/01-UAT.md",
            2,
            "/gsd:plan-phase 1 --gaps",
        ),
        ("human-check", "1", "Awaiting your approval", "STATE.md", 8, None),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"VERIFICATION": says("gaps_found", "gaps:\n  - truth: Bell 1 rings\n    status: failed\n")},
        {"VERIFICATION": says("gaps_found") + "## Gaps Summary\n### Critical\n1. **Bell 1 rings**\n   - Missing: x\n"},
        {"VERIFICATION": says("gaps_found") + "## Gaps\n| Gap | Status |\n|-|-|\n| Bell 1 rings | failed |\n"},
        {"VERIFICATION": says("human_needed", "human_verification:\n  - test: Bell 1 rings\n")},
        {"VERIFICATION": says("human_needed") + "### Human Verification Required\n#### 1. Bell 1 rings\n### 2. End\n"},
        {"VERIFICATION": says("passed"), "HUMAN-UAT": uat("partial", "[pending]", "pass")},
    ],
)
def test_the_message_names_the_gap_or_the_test(advised, files):
    (item,) = advised(plan(":executed") | inside(1, files)).advice.attention
    assert item.message.endswith(": Bell 1 rings")


@pytest.mark.parametrize(("stage", "kind"), [("gaps_found", "gaps"), ("human_check", "human-check")])
def test_a_report_is_an_alarm_at_hand_then_an_open_item_and_is_settled_by_the_close(advised, stage, kind):
    assert both(advised(plan(f":{stage} :"))) == ([(kind, "1")], [])
    assert both(advised(plan(f":{stage} :discussed"))) == ([], [(kind, "1")])
    finished = plan(f"x:{stage} x:verified")
    assert both(advised(finished)) == ([], [(kind, "1")])
    assert both(advised(finished | {"milestones/v1.0-ROADMAP.md": ""})) == ([], [])


def test_a_passed_phases_report_is_open_whatever_its_summaries_say(advised):
    files = plan("x:human_check :planned") | inside(1, {"01-SUMMARY": says("blocked")})
    assert both(advised(files)) == ([], [("human-check", "1")])


def test_gaps_that_have_their_plan_wait_for_nobody(advised):
    assert both(advised(plan(":gaps_found") | inside(1, {"02-PLAN": GAP_PLAN}))) == ([], [])


@pytest.mark.parametrize(
    ("status", "files", "waits"),
    [
        ("executing", {}, False),
        ("verifying", {}, True),
        ("Awaiting your UAT", {}, True),
        ("executing", {"UAT": uat("testing", "[pending]")}, True),
    ],
)
def test_a_ticked_phases_check_waits_only_while_the_owner_is_at_it(advised, status, files, waits):
    built = advised(plan("x:human_check :", status=status, current=1) | inside(1, files))
    check = [("human-check", "1")]
    assert both(built) == ((check, []) if waits else ([], check))


@pytest.mark.parametrize("later", [":", ":planned"])
def test_an_acknowledged_report_is_in_neither_list_until_it_changes(advised, later):
    def with_mark(status):
        report = says("human_needed", ACKNOWLEDGED.format(status))
        return advised(plan(f":executed {later}") | inside(1, {"VERIFICATION": report}))

    assert both(with_mark("human_needed")) == ([], [])
    assert [("human-check", "1")] in both(with_mark("gaps_found"))


@pytest.mark.parametrize(
    ("status", "kinds"),
    [
        ("error", ["blocker"]),
        ("FAILED — the disk is full", ["blocker"]),
        ("Blocked on the harbour master", ["blocker"]),
        ("Error handling is next", []),
        ("Executing, no longer blocked", []),
        ("Awaiting human verification", ["human-check"]),
        ("Checkpoint: human-verify", ["human-check"]),
        ("Awaiting next milestone", []),
        ("No longer awaiting your approval", []),
        ("Code done, UAT pending", ["human-check"]),
        ("Owner sign-off is still pending", ["human-check"]),
        ("Pending the operator", ["human-check"]),
        ("Manual testing pending", ["human-check"]),
        ("No UAT pending", []),
        ("User profiles pending", []),
        ("3 pending user stories", []),
    ],
)
def test_the_status_may_say_that_work_waits(advised, status, kinds):
    assert [kind for kind, _ in kinds_of(advised(plan(":planned", status=f'"{status}"')))] == kinds


@pytest.mark.parametrize(("plan_id", "kinds"), [("01-02", [("human-check", "1")]), ("01-01", [])])
def test_stopped_at_may_await_a_person_until_its_plan_has_run(advised, plan_id, kinds):
    files = plan(":executing", body=f"Stopped at: {plan_id} Task 3 checkpoint, awaiting human verification\n")
    assert kinds_of(advised(files)) == kinds


@pytest.mark.parametrize(("later", "waits"), [(":", True), (":planned", False)])
def test_stopped_at_no_longer_waits_once_work_has_passed_its_phase(advised, later, waits):
    files = plan(f"x:verified {later}", body="Stopped at: Phase 1 done, awaiting your approval\n")
    assert bool(kinds_of(advised(files))) == waits


@pytest.mark.parametrize(("phase", "commands"), [(2, ["/gsd:autonomous --from 2"]), (1, [])])
def test_a_row_under_needs_human_blocks_while_its_phase_is_unfinished(advised, phase, commands):
    built = advised(plan("x:verified :planned", body=table("Needs Human", phase, "needs_human")))
    assert [item.command for item in built.advice.attention if item.kind == "blocker"] == commands


@pytest.mark.parametrize(
    ("status", "depends_on", "command"),
    [("blocked", "[]", "debug"), ("halted", '["01-01"]', "debug"), ("halted", "[]", "execute-phase 1")],
)
def test_a_halted_plan_blocks_only_when_no_other_can_run(advised, status, depends_on, command):
    files = {"01-SUMMARY": says(status), "02-PLAN": f"---\ndepends_on: {depends_on}\n---\n"}
    built = advised(plan(":executing") | inside(1, files))
    assert (command_of(built), kinds_of(built)) == (command, [("blocker", "1")] * (command == "debug"))


@pytest.mark.parametrize("name", [AUDIT, "v1.0-v1.0-MILESTONE-AUDIT.md", "v1-MILESTONE-AUDIT.md", "MILESTONE-AUDIT.md"])
def test_the_audits_gaps_wait_once_no_phase_is_open(advised, name):
    (item,) = advised(plan("x:verified") | {name: AUDIT_GAPS}).advice.attention
    assert (item.kind, item.file, item.message) == ("gaps", name, "The audit of v1.0 found gaps: BELL-01")
    assert item.command.startswith("/gsd:phase --insert 1 ")


@pytest.mark.parametrize(
    "files",
    [
        plan("x:verified :") | {AUDIT: AUDIT_GAPS},
        plan("x:verified") | {AUDIT: says("tech_debt")},
        plan("x:verified") | {"v0.9-MILESTONE-AUDIT.md": AUDIT_GAPS},
        plan("x:verified") | {AUDIT: AUDIT_GAPS, "milestones/v1.0-ROADMAP.md": ""},
        plan("x:verified")
        | {AUDIT: AUDIT_GAPS, "v1.0-MILESTONE-AUDIT-RERUN.md": says("passed", "audited: 2026-03-03\n")},
    ],
    ids=["a phase is open", "no gaps", "another milestone's", "closed", "audited again"],
)
def test_any_other_audit_is_no_alarm(advised, files):
    assert kinds_of(advised(files)) == []


def test_an_audit_that_a_phase_has_followed_is_to_be_run_again(advised):
    files = plan("x:verified") | {AUDIT: AUDIT_GAPS}
    files |= inside(1, {"VERIFICATION": says("passed", "verified: 2026-03-05\n")})
    assert [item.command for item in advised(files).advice.attention] == ["/gsd:audit-milestone"]


@pytest.mark.parametrize(
    ("files", "lists"),
    [
        (session("awaiting_human_verify", "2026-03-05T08:00:00Z"), ([("human-check", None)], [])),
        (session("awaiting_human_verify", "2026-03-04T08:00:00Z"), ([], [("debug", None)])),
        (session("investigating", "2026-03-06"), ([], [("debug", None)])),
        (session("resolved", "2026-03-06"), ([], [])),
    ],
)
def test_a_debug_session_is_an_alarm_while_it_awaits_a_person_and_is_not_old(advised, files, lists):
    assert both(advised(plan(":planned", front="last_activity: 2026-03-05\n") | files)) == lists


@pytest.mark.parametrize(
    ("stage", "state", "kinds"),
    [
        ("executed", "verification_deferred_human", [("human-check", "1")]),
        ("executed", "verification_deferred_gaps", [("gaps", "1")]),
        ("human_check", "verification_deferred_human", [("human-check", "1")]),
    ],
)
def test_a_row_under_deferred_verification_is_one_open_item(advised, stage, state, kinds):
    files = plan(f"x:{stage} :planned", body=table("Deferred Verification", 1, state))
    assert both(advised(files)) == ([], kinds)
    assert both(advised(files | inside(1, {"UAT": uat("complete", "pass")}))) == ([], [])


@pytest.mark.parametrize(
    ("third", "kinds"), [({}, []), ({"03-PLAN": says("superseded")}, []), ({"03-PLAN": ""}, [("left-behind", "1")])]
)
def test_a_closed_phase_is_left_behind_with_two_plans_that_never_ran(advised, third, kinds):
    assert both(advised(plan("x:executing :planned") | inside(1, third))) == ([], kinds)


def test_work_outside_the_phases_is_open_and_outlasts_the_close(advised):
    files = plan("x:verified") | session("investigating", "2026-03-06") | {"milestones/v1.0-ROADMAP.md": ""}
    files["quick/260302-k4f-oil-it/PLAN.md"] = ""
    files["todos/pending/paint.md"] = "# Paint the rail\n"
    files["phases/01-step/deferred-items.md"] = "- The rope frays\n"
    built = advised(files)
    assert built.advice.attention == ()
    assert [(item.kind, item.command) for item in built.open_items()] == [
        ("debug", "/gsd:debug continue no-sound"),
        ("quick-task", "/gsd:quick resume oil-it"),
        ("todo", "/gsd:capture --list"),
        ("deferred-item", "/gsd:audit-uat"),
    ]
