"""The step, and `next` in the host's words."""

from dataclasses import astuple

import pytest

from msd_publisher.advice import decide
from msd_publisher.advice.model import Checkpoint, Tree
from msd_publisher.advice.spelling import Spelling
from tests import needs
from tests.advice.plans import GAP_PLAN, command_of, inside, plan, says, stages_of, uat
from tests.support import run

TOTAL = "total_phases: 2\n"
SKIP_DISCUSS = {"config.json": '{"workflow": {"skip_discuss": true}}'}
BLOCKERS = "## Blockers\n\n- no rope\n- low tide\n"


@pytest.mark.parametrize(
    ("stage", "action", "command", "situation", "file"),
    [
        ("not_started", "discuss", "discuss-phase 2", "planning", ""),
        ("discussed", "plan", "plan-phase 2", "planning", "/02-CONTEXT.md"),
        ("planned", "execute", "execute-phase 2", "executing", "/02-01-PLAN.md"),
        ("executing", "execute", "execute-phase 2", "executing", "/02-02-PLAN.md"),
        ("executed", "verify", "verify-work 2", "verify-pending", "/02-01-SUMMARY.md"),
        ("human_check", "verify", "verify-work 2", "verify-pending", "/02-VERIFICATION.md"),
        ("gaps_found", "fix", "plan-phase 2 --gaps", "verify-failed", "/02-VERIFICATION.md"),
    ],
)
def test_the_folder_decides_whatever_the_status_line_says(advised, stage, action, command, situation, file):
    for status in ("unknown", "planning", "executing", "verifying"):
        built = advised(plan(f"x:verified :{stage}", status=status))
        step = built.advice.step
        assert (step.action, command_of(built), built.next.situation) == (action, command, situation)
        assert (step.phase, built.advice.stage, stages_of(built)) == ("2", stage, ("verified", stage))
        assert [found.file for found in step.evidence] == [f"phases/02-step{file}", "ROADMAP.md"]
        assert step.why.startswith("Phase 2 ")
        assert built.content["next"]["command"] == step.command


@pytest.mark.parametrize(
    ("row", "status", "action"),
    [
        ("", "ready_to_plan", "plan"),
        ("", "Executing Phase 2", "execute"),
        ("", "Phase complete — ready for verification", "verify"),
        ("", "UAT-failed", "fix"),
        ("", "unknown", "discuss"),
        ("", "in_progress", "discuss"),
        ("~", "executing", "execute"),
        ("~", "in progress", "discuss"),
        ("~", "see .planning/notes/review.md", "discuss"),
        ("~", "planning", "plan"),
    ],
)
def test_without_folders_the_status_line_speaks_and_then_the_roadmap(advised, row, status, action):
    assert advised(plan(f"x: {row}:", status=status, current=2)).advice.step.action == action


@pytest.mark.parametrize(
    ("files", "command", "situation"),
    [
        ({"PROJECT.md": ""}, "discuss-phase", "needs-first-phase"),
        (plan(""), "discuss-phase", "needs-first-phase"),
        (plan(": :", status="planning"), "discuss-phase 1", "needs-first-phase"),
        (plan(": :", front="total_phases: 0\n"), "discuss-phase 1", "needs-first-phase"),
        (plan(": :", front=TOTAL), "discuss-phase 1", "planning"),
        (plan(": :", current=2), "discuss-phase 2", "planning"),
        (plan(":discussed :"), "plan-phase 1", "planning"),
        (plan("~: :", status="planning"), "plan-phase 1", "planning"),
        (plan(": x:"), "discuss-phase 1", "planning"),
        (plan("x: x:", status="planning"), "complete-milestone", "complete"),
        (plan("x: -:", status="Milestone complete"), "complete-milestone", "complete"),
        (plan("x: x:", status="v1.0 shipped"), "new-milestone", "complete"),
        (plan("x: x:") | {"milestones/v1.0.0-ROADMAP.md": "", "REQUIREMENTS.md": ""}, "new-milestone", "complete"),
        (plan("x: x:") | {"milestones/v0.9-ROADMAP.md": ""}, "new-milestone", "complete"),
        (plan("x: x:") | {"milestones/v0.9-ROADMAP.md": "", "REQUIREMENTS.md": ""}, "complete-milestone", "complete"),
        (plan("") | {"ROADMAP.md": "## ✅ v0.9 Dock (shipped)\n- [x] **Phase 1: Piles**"}, "new-milestone", "complete"),
        (plan("") | {"ROADMAP.md": "- ✅ **v1.0 Crossing** (shipped)"}, "new-milestone", "complete"),
        (plan("", status="milestone_complete"), "new-milestone", "complete"),
        (plan("x:verified :planned", body=BLOCKERS), "debug", "blocked"),
        (plan(":executed") | {"phases/01-step/01-01-SUMMARY.md": says("blocked")}, "debug", "verify-failed"),
        (plan(":executed") | {"phases/01-step/01-01-SUMMARY.md": says("halted")}, "execute-phase 1", "executing"),
        (plan(":planned", status="Paused", body=BLOCKERS), "resume-work", "paused"),
    ],
)
def test_the_steps_before_between_and_beside_the_phases(advised, files, command, situation):
    built = advised(files)
    assert (command_of(built), built.next.situation) == (command, situation)


@pytest.mark.parametrize(
    ("files", "action", "command"),
    [
        (plan(":gaps_found") | inside(1, {"02-PLAN": GAP_PLAN}), "execute", "execute-phase 1 --gaps-only"),
        (plan(":gaps_found") | inside(1, {"02-PLAN": GAP_PLAN, "03-PLAN": ""}), "execute", "execute-phase 1"),
        (plan("x:verified :executed") | inside(2, {"UAT": uat("complete", "pass")}), "verify", "execute-phase 2"),
        (plan("x:verified :executed") | inside(2, {"UAT": uat("testing", "[pending]")}), "verify", "verify-work 2"),
        (plan("x:verified :") | SKIP_DISCUSS, "plan", "plan-phase 2"),
        (plan(": :") | SKIP_DISCUSS, "plan", "plan-phase 1"),
    ],
)
def test_the_command_is_the_one_that_moves_the_phase_on(advised, files, action, command):
    built = advised(files)
    assert (built.advice.step.action, command_of(built)) == (action, command)


def in_workstream(name):
    return {f"workstreams/{name}/{path}": text for path, text in plan("x:human_check :gaps_found").items()}


def test_every_command_for_a_workstream_names_it(advised):
    built = advised(in_workstream("Aft-deck_2.b"))
    advice = built.advice
    said = (advice.step, built.next, *advice.attention, *built.open_items(), built.next.alternatives[0])
    assert [each.command for each in said] == [
        f"/gsd:{command} --ws Aft-deck_2.b" for command in ("plan-phase 2 --gaps",) * 3 + ("verify-work 1", "debug")
    ]


@pytest.mark.parametrize("name", ["--auto", "aft deck; rm", "a..b", "_a", "é", pytest.param("a\nb", marks=needs.sh)])
def test_a_workstream_whose_name_gsd_refuses_gets_a_diagnostic_and_no_command(advised, name):
    built = advised(in_workstream(name))
    assert (built.advice.step, built.content["next"]) == (None, None)
    assert {each.command for each in (*built.advice.attention, *built.open_items())} == {None}
    assert "bad-workstream-name" in [finding.code for finding in built.findings]
    project = built.sources.context.project.folder
    for words in ([], ["next"], ["projects"], ["line"], ["--json"], ["next", "--json"]):
        assert "--ws" not in run("msd-state", *words, cwd=project).stdout
    assert "GSD refuses" in run("msd-state", project).stdout
    assert "GSD refuses" in run("msd-publish", "--explain", project).stdout


def test_the_step_says_when_the_phase_will_stop_for_a_person(advised):
    checkpoint = inside(1, {"02-PLAN": "---\nautonomous: false\n---\n"})
    before, due = advised(plan(":planned") | checkpoint).advice, advised(plan(":executing") | checkpoint).advice
    assert before.step.why.endswith("It will stop for you at a checkpoint in plan 01-02.")
    assert (before.checkpoint, due.checkpoint) == (None, Checkpoint("01-02", "phases/01-step/01-02-PLAN.md"))


@pytest.mark.parametrize(
    ("roadmap", "action"),
    [
        ("| Phase | Plans | Status |\n|-|-|-|\n| 1. Oars | 1/2 | In progress |", "execute"),
        ("| Phase | Plans | Status |\n|-|-|-|\n| 1. Oars | 0/2 | In progress |", "discuss"),
        ("### 🚧 Phase 1: Oars\n- [x] 01-01: Cut\n- [ ] 01-02: Sand", "execute"),
    ],
)
def test_a_phase_without_files_runs_on_once_the_roadmap_has_a_plan_of_it_done(advised, roadmap, action):
    assert advised(plan("", status="in_progress") | {"ROADMAP.md": roadmap}).advice.step.action == action


def test_the_status_active_names_no_step(advised):
    assert command_of(advised(plan("x: :", status="active", current=2))) == "discuss-phase 2"


@pytest.mark.parametrize(
    ("phase", "status"),
    [(":planned", "pending"), (":executing", "in_progress"), (":verified", "in_progress"), ("-:executing", "pending")],
)
def test_a_summary_publishes_a_pending_phase_as_in_progress_and_never_as_complete(advised, phase, status):
    assert advised(plan(phase)).content["phases"][0]["status"] == status


def test_next_says_to_close_a_milestone_before_it_says_to_open_one(advised):
    closing = advised(plan("x:verified")).content["next"]
    assert (closing["command"], closing["label"]) == ("/gsd:complete-milestone", "Complete the milestone")
    archived = advised(plan("x:verified") | {"milestones/v1.0-ROADMAP.md": ""}).content["next"]
    assert archived["command"] == "/gsd:new-milestone"


def test_without_a_project_the_step_is_to_start_one():
    step, recommended = decide.without_project("$gsd-")
    assert (step.action, step.phase, step.command) == ("start", None, "$gsd-new-project")
    assert (recommended.situation, recommended.command) == ("no-project", step.command)


def test_only_a_roadmap_that_cannot_be_read_leaves_us_unsure(advised):
    built = advised({"ROADMAP.md/folder": "", "STATE.md": "# State"})
    assert (built.next.reason, command_of(built)) == ("Unsure of state — showing progress", "debug")


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (plan("x: ~:planned", current="02", front="progress: 50%\n"), "Phase 02 of 2 · 50% · executing"),
        (plan("x: ~:planned", current=1, front="total_phases: 7\n"), "Phase 2 of 7 · executing"),
        (plan("x: ~:planned", body="Phase: 2 of 9"), "Phase 2 of 9 · executing"),
        (plan("x: ~:planned", front="total_phases: 1\n"), "Phase 2 · executing"),
        (plan("x: :", front="total_phases: 0\n"), "Phase 2 — needs a plan"),
        (plan("", status="executing", current="7.1", front="total_phases: 7\n"), "Phase 7.1 of 7 · executing"),
        (plan("", status="executing", current="K9", front=TOTAL), "Phase K9 of 2 · executing"),
        (plan("", status="executing", current="K9"), "Phase K9 · executing"),
        (plan("x: ~:", body=BLOCKERS), "Blocked · 2 blocker(s) — resolve before continuing"),
    ],
)
def test_the_reason_names_the_phase_at_hand(advised, files, reason):
    assert advised(files).next.reason == reason


@pytest.mark.parametrize(
    ("tree", "action"),
    [(Tree(unpushed=True), "ship"), (Tree(), "discuss"), (Tree(dirty=True, unpushed=True), "discuss")],
)
def test_shipping_is_the_step_between_two_phases_with_a_clean_tree_and_unpushed_commits(advised, tree, action):
    facts = advised(plan("x:verified :", front="last_activity: 2020-01-01\n")).sources.facts
    advice = decide.Advice(facts, Spelling("/gsd-"), lambda: tree)
    assert (advice.step.action, advice.next.command) == (action, advice.step.command)
    assert (advice.step.command == "/gsd-ship") == (advice.next.situation == "idle-stranded") == (action == "ship")


@pytest.mark.parametrize(
    "files",
    [plan("x: :", status="executing"), plan("x: :", status="done"), plan(":planned"), plan(":gaps_found"), plan("x:")],
)
def test_git_is_asked_only_when_ship_is_possible(advised, files):
    decide.Advice(advised(files).sources.facts, Spelling("/gsd-"), lambda: pytest.fail("git was asked"))


def test_concerns_are_shown_apart_and_never_block(advised):
    built = advised(plan(":planned", body="## Context\n\n### Blockers/Concerns\n\n- Rope is dear\n"))
    assert (command_of(built), built.advice.attention) == ("execute-phase 1", ())
    assert tuple(map(astuple, built.advice.concerns)) == (("Rope is dear", "STATE.md", 12),)


@pytest.mark.parametrize(
    ("front", "last_activity"),
    [
        ("last_updated: 2026-03-01T14:30:00.5+02:00\nlast_activity: 2026-03-01\n", "2026-03-01T12:30:00Z"),
        ("last_updated: 2026-03-01T14:30:00Z\nlast_activity: Mar 5, 2026 — tarred\n", "2026-03-05"),
        ("last_activity: 2026-99-99\n", None),
        ("last_activity: lately\n", None),
    ],
)
def test_the_last_activity_is_the_later_of_two_times(advised, front, last_activity):
    assert advised(plan(":", front=front)).advice.last_activity == last_activity


@pytest.mark.parametrize(
    ("files", "lines"),
    [
        (plan(":verified ~:verified :", current=3), [9, 10]),
        (plan("x:verified ~:verified", current=2), []),
        (plan("-:verified :executed :", current=3), []),
    ],
)
def test_a_row_that_is_behind_its_folder_gets_a_diagnostic(advised, files, lines):
    assert [found.line for found in advised(files).findings if found.code == "table-behind-folder"] == lines
