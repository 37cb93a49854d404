"""Which phase is at hand."""

from dataclasses import astuple

import pytest

from tests.advice.plans import command_of, folder, kinds_of, open_kinds_of, plan, stages_of

OFF = {"config.json": '{"workflow": {"verifier": false}}'}
ON = {"config.json": '{"workflow": {"verifier": true}}'}


@pytest.mark.parametrize(
    ("files", "command"),
    [
        pytest.param(plan(":verified :"), "discuss-phase 2", id="verified is finished before its row says so"),
        pytest.param(plan(":executed :"), "verify-work 1", id="executed is not"),
        pytest.param(plan(":executed :", current=1), "verify-work 1", id="nor while STATE.md is there"),
        pytest.param(plan(":executed :discussed"), "plan-phase 2", id="until a later phase is begun"),
        pytest.param(plan(":executed :", current=2), "discuss-phase 2", id="or STATE.md has moved on"),
        pytest.param(plan(":executed :") | OFF, "discuss-phase 2", id="or verifying is off"),
        pytest.param(plan("x:executed " * 3 + ":executed :"), "discuss-phase 5", id="or three had no report"),
        pytest.param(plan("x:executed " * 2 + ":executed :"), "verify-work 3", id="two make no habit"),
        pytest.param(plan("x:verified x:executed x:executed :executed :"), "verify-work 4", id="one report breaks it"),
        pytest.param(plan("x:verified " + "x:executed " * 3 + ":executed :"), "discuss-phase 6", id="an old one not"),
        pytest.param(plan(":human_check :", current=1), "verify-work 1", id="a check waits"),
        pytest.param(plan(":human_check :planned", current=1), "execute-phase 2", id="not for a later phase"),
        pytest.param(plan(":human_check :", current=2), "discuss-phase 2", id="until STATE.md has moved on"),
        pytest.param(plan("-:planned x:verified :"), "discuss-phase 3", id="a deferred phase does not count"),
    ],
)
def test_when_a_phase_is_finished(advised, files, command):
    assert command_of(advised(files)) == command


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (plan("x:executing :", current=2), "execute-phase 1"),
        (plan("x:gaps_found :", current=2), "plan-phase 1 --gaps"),
        (plan("x:executing :discussed"), "plan-phase 2"),
        (plan("x:planned :"), "discuss-phase 2"),
        (plan("x:verified x:executed :"), "verify-work 2"),
        (plan("x:verified x: x:executed :"), "verify-work 3"),
        (plan("x:verified x:executed :", current=3), "discuss-phase 3"),
        (plan("x:verified x:executed :") | OFF, "discuss-phase 3"),
        (plan("x:verified x:executed x:executed :") | ON, "discuss-phase 4"),
        (plan("x:executed :"), "discuss-phase 2"),
        (plan("x:executed :") | ON, "verify-work 1"),
        (plan("x:executing", status="Awaiting next milestone"), "new-milestone"),
    ],
)
def test_a_roadmap_that_was_ticked_early(advised, files, command):
    assert command_of(advised(files)) == command


@pytest.mark.parametrize(
    ("files", "command", "left_behind"),
    [
        (plan(": x:verified :"), "discuss-phase 3", ["1"]),
        (plan(": x:verified"), "discuss-phase 1", []),
        (plan("x:verified : :discussed"), "plan-phase 3", ["2"]),
        (plan(":planned x:verified :"), "execute-phase 1", []),
        (plan(":planned :planned"), "execute-phase 1", []),
        (plan(":planned :executing", current=1), "execute-phase 2", ["1"]),
        (plan(":executing :executing"), "execute-phase 2", ["1"]),
        (plan(":executing :executing", current=1), "execute-phase 1", []),
        (plan("x: : :", current=3), "discuss-phase 3", ["2"]),
        (plan("x: : :", current=1), "discuss-phase 2", []),
    ],
)
def test_work_goes_on_from_where_it_has_reached(advised, files, command, left_behind):
    built = advised(files)
    assert command_of(built) == command
    assert (kinds_of(built), open_kinds_of(built)) == ([], [("left-behind", phase) for phase in left_behind])


@pytest.mark.parametrize(
    ("files", "command"),
    [
        (plan("x:verified") | folder(2, "planned"), "execute-phase 02"),
        (plan("x:verified") | folder(2, "executed") | folder(10, "planned"), "execute-phase 10"),
        (plan("x:verified") | folder(2, "not_started"), "complete-milestone"),
        (plan("x:verified") | folder(999.1, "discussed"), "complete-milestone"),
        (plan("x:verified", status="shipped") | folder(2, "planned"), "new-milestone"),
        (plan("x:verified x:verified") | folder(1.5, "planned"), "complete-milestone"),
        (plan(":", current=0) | folder(0, "planned"), "execute-phase 00"),
        (plan(":", current=0) | folder(0, "not_started"), "discuss-phase 00"),
        (plan(":", current=1) | folder(0, "planned"), "discuss-phase 1"),
        (plan("") | folder(7, "planned"), "execute-phase 07"),
        (plan("") | folder(7, "executed") | {"milestones/v0.9-ROADMAP.md": ""}, "new-milestone"),
        (plan("", current=88, status="executing"), "execute-phase 88"),
        (plan("", current=88), "discuss-phase"),
    ],
)
def test_a_phase_that_the_roadmap_does_not_list(advised, files, command):
    assert command_of(advised(files)) == command


MILESTONES = """# Roadmap

## ✅ v0.9 Dock (shipped)
- [x] **Phase 1: Piles**
- [ ] **Phase 2: Paint**

## v1.0 Crossing
- [x] **Phase 3: Hull**
- [{box}] **Phase 4: Mast**

## 📋 v1.1 Return
- [ ] **Phase 5: Fares**
"""


@pytest.mark.parametrize(
    ("box", "command", "progress", "at_hand"),
    [(" ", "discuss-phase 4", (1, 2), 3), ("x", "discuss-phase 5", (2, 3), 4)],
)
def test_the_current_milestone_counts_and_then_the_phases_after_it(advised, box, command, progress, at_hand):
    built = advised(plan("") | {"ROADMAP.md": MILESTONES.format(box=box)})
    assert (command_of(built), astuple(built.advice.progress)) == (command, progress)
    assert (built.advice.at_hand, built.advice.attention) == (at_hand, ())


@pytest.mark.parametrize(("current", "progress"), [("v1.0", (1, 1)), ("v1.1", (0, 0))])
def test_a_new_milestone_does_not_count_the_archived_ones_phases(advised, current, progress):
    files = {
        "ROADMAP.md": "## v1.0 Crossing\n- [x] **Phase 1: Oars**\n",
        "STATE.md": f"---\nmilestone: {current}\n---\n",
        "milestones/v1.0-ROADMAP.md": "",
    }
    built = advised(files)
    assert (command_of(built), astuple(built.advice.progress)) == ("new-milestone", progress)


@pytest.mark.parametrize(("status", "command"), [("planning", "complete-milestone"), ("executing", "execute-phase 2")])
def test_a_shipped_milestone_counts_only_while_one_of_its_phases_is_being_executed(advised, status, command):
    files = plan("x:verified :planned", status=status, current=2)
    files["ROADMAP.md"] = files["ROADMAP.md"].replace("🚧", "✅").replace("## Progress", "")
    assert command_of(advised(files)) == command


def test_executing_without_a_current_phase_does_not_reopen_a_shipped_milestone(advised):
    files = plan("x:verified :planned", status="executing")
    files["ROADMAP.md"] = files["ROADMAP.md"].replace("🚧", "✅").replace("## Progress", "")
    assert command_of(advised(files)) == "complete-milestone"


def test_a_folder_past_the_roadmap_counts_beside_an_archive_and_can_be_left_behind(advised):
    files = plan("x:verified") | folder(2, "planned") | folder(3, "executing") | {"milestones/v0.9-ROADMAP.md": ""}
    built = advised(files)
    assert command_of(built) == "execute-phase 03"
    assert [item.file for item in built.open_items()] == ["phases/02-step/02-01-PLAN.md"]


def test_a_phase_without_a_folder_has_a_stage_only_while_it_is_pending(advised):
    assert stages_of(advised(plan("x: ~: :"))) == (None, None, "not_started")


def test_a_phase_that_was_inserted_under_one_with_gaps_is_no_later_phase(advised):
    files = plan(":gaps_found :") | folder("01.1", "discussed")
    files["ROADMAP.md"] += "\n### Phase 1.1: Mend (INSERTED)\n"
    assert command_of(advised(files)) == "plan-phase 1 --gaps"
    assert command_of(advised(files | folder(2, "discussed"))) != "plan-phase 1 --gaps"


@pytest.mark.parametrize(("stage", "command"), [("discussed", "plan-phase 3"), ("not_started", "execute-phase 1")])
def test_state_mds_phase_goes_before_earlier_leftovers_once_it_is_begun(advised, stage, command):
    assert command_of(advised(plan(f":planned x:verified :{stage}", current=3))) == command


@pytest.mark.parametrize(
    ("status", "command"),
    [
        ("Milestone complete", "complete-milestone"),
        ("completed", "complete-milestone"),
        ("v1.0 shipped", "new-milestone"),
        ("Phase 1 complete", "discuss-phase 2"),
    ],
)
def test_a_box_outweighs_a_forgotten_row_once_the_milestone_is_said_to_be_complete(advised, status, command):
    files = plan("x: :", status=status)
    files["ROADMAP.md"] += "\n## Phases\n\n- [x] **Phase 1: Step 1**\n- [x] **Phase 2: Step 2**\n"
    built = advised(files)
    assert (command_of(built), built.content["phases"][1]["status"]) == (command, "pending")


@pytest.mark.parametrize("mark", ["- [ ] **Phase 2: Step 2** (deferred)", "### Phase 2: Step 2 — DEFERRED"])
def test_a_phase_is_deferred_by_its_bullet_or_its_heading_too(advised, mark):
    files = plan("x:verified : :")
    files["ROADMAP.md"] += f"\n{mark}\n"
    assert command_of(advised(files)) == "discuss-phase 3"


def test_a_phase_zero_counts_without_a_folder_while_state_md_stands_on_it(advised):
    roadmap = {"ROADMAP.md": "- [ ] **Phase 0: Site**\n- [ ] **Phase 1: Dome**\n"}
    assert command_of(advised(plan("", current=0) | roadmap)) == "discuss-phase 0"
    assert command_of(advised(plan("", current=1) | roadmap)) == "discuss-phase 1"


RESTART = """\
## 🚧 v1.0 Crossing
- [ ] **Phase 0: Plans**
- [ ] **Phase 1: Hull**
- [ ] **Phase 2: Mast**
"""
SHIPPED = """\
## ✅ v0.9 Dock (shipped)
- [x] **Phase 0: Survey**
- [x] **Phase 1: Piles**
- [x] **Phase 7: Paint**
"""


@pytest.mark.parametrize("roadmap", [SHIPPED + RESTART, RESTART + SHIPPED], ids=["oldest first", "newest first"])
@pytest.mark.parametrize(("current", "command"), [(None, "discuss-phase 1"), (0, "plan-phase 0")])
def test_numbers_may_start_again_in_a_new_milestone(advised, roadmap, current, command):
    files = plan("", current=current) | {"ROADMAP.md": roadmap} | folder(7, "verified")
    files |= {"phases/00-plans/00-CONTEXT.md": "", "phases/00-survey/00-SUMMARY.md": ""}
    assert command_of(advised(files)) == command


def test_a_roadmap_under_milestones_does_not_prove_that_it_has_shipped(advised):
    roadmap = "- **v1.0 Crossing** - Phases 1-2 ([all](milestones/v1.0-ROADMAP.md))\n\n- [x] **Phase 1: A**\n"
    files = plan("") | {"ROADMAP.md": roadmap + "- [ ] **Phase 2: B**\n", "milestones/v1.0-ROADMAP.md": ""}
    assert command_of(advised(files)) == "discuss-phase 2"


def test_an_earlier_milestone_needs_no_closing_once_a_later_one_is_archived(advised):
    files = plan("x:verified") | {"milestones/v1.1-ROADMAP.md": "", "REQUIREMENTS.md": ""}
    assert command_of(advised(files)) == "new-milestone"
