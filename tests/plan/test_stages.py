"""Names and reports to a phase's stage."""

import pytest

from msd_publisher.plan.folders.folder_names import assign
from msd_publisher.plan.folders.handoffs import Handoff, read_continue_here, read_handoff
from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.status_line import read_status_line
from tests.advice.plans import says
from tests.plan.reading import FOLDER_NAMES, HEAD, Files, read

DONE = "03-01-PLAN 03-01-SUMMARY"
GAP_PLAN = {"03-02-PLAN": "---\ngap_closure: true\n---\n"}


def stage(names, texts=None, *, number="03", phase=None):
    files = dict.fromkeys(names.split(), "") | (texts or {})
    here = Files({f"here/{name}.md": text for name, text in files.items()})
    return PhaseFolder(
        path="here", number=number, plans_due=phase.plans_due() if phase else 0, files=here
    ).stage_and_source.stage


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("EVALUATION 03-PLAN-CHECK 03-UI-SPEC PLAN-INDEX .03-01-PLAN", "not_started"),
        ("03-CONTEXT", "discussed"),
        ("research", "discussed"),
        ("PLAN", "planned"),
        ("plans/PLAN-01", "planned"),
        ("03-01-uat-and-verification-PLAN", "planned"),
        ("PLAN SUMMARY", "executed"),
        ("03-PLAN 03-01-SUMMARY", "executed"),
        ("03-01-PLAN 03-02-PLAN 03-SUMMARY", "executed"),
        ("03-01-PLAN 03-02-PLAN 03-01-SUMMARY 03-SUMMARY", "executing"),
        ("03-01-PLAN 03-02-PLAN 03-01-SUMMARY 03-HOTFIX-SUMMARY", "executing"),
        ("03-01-tar-404-PLAN 03-02-PLAN 3-1-SUMMARY 03-hull-02-SUMMARY", "executed"),
        ("01-PLAN 02-PLAN 03-01-SUMMARY 03-02-SUMMARY", "executed"),
        ("04-01-PLAN 04-02-PLAN 04-02-SUMMARY", "executing"),
        ("03-01-PLAN 03-01b-PLAN 03-01-SUMMARY", "executing"),
        ("03-BUG-01-PLAN 03-THEME-01-PLAN 03-BUG-01-SUMMARY", "executing"),
        ("plans/PLAN-01-hull plans/PLAN-02 plans/SUMMARY-01 plans/SUMMARY-02", "executed"),
        ("03-PLAN-A 03-PLAN-B 03-A-SUMMARY", "executing"),
        ("03-PLAN-A-hull 03-PLAN-B 03-SUMMARY-A 03-B-SUMMARY", "executed"),
        (f"{DONE} handouts/poster-plan docs/ROLLOUT-PLAN 03-test-plan task_plan", "executed"),
        ("03-CONTEXT rollout-plan", "discussed"),
        ("01-hull-plan 02-mast-plan 01-hull-summary", "executing"),
        (f"{DONE} 03-02-mast-plan", "executing"),
        (f"{DONE} 03-HOTFIX-PLAN", "executing"),
        (f"{DONE} 03-VERIFICATION", "verified"),
        (f"{DONE} 03-UAT", "executed"),
        (f"{DONE} 03-02-PLAN 03-VERIFICATION", "executing"),
    ],
)
def test_the_names_give_the_stage(names, expected):
    assert stage(names) == expected


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ({"03-VERIFICATION": says("passed")}, "verified"),
        ({"03-VERIFICATION": says("passed"), "03-UAT": says("diagnosed")}, "gaps_found"),
        ({"03-VERIFICATION": says("gaps_found")}, "discussed"),
        ({"03-VERIFICATION": "# How we will verify"}, "discussed"),
    ],
)
def test_a_pass_needs_no_plans(texts, expected):
    assert stage("03-CONTEXT", texts) == expected


def test_plans_pair_under_milestone_prefixed_ids():
    assert stage("03-01-01-PLAN 03-01-02-PLAN 03-01-01-SUMMARY", number="03-01") == "executing"
    assert stage("03-01-01-PLAN 03-01-02-PLAN 01-SUMMARY 02-SUMMARY", number="03-01") == "executed"


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        ({"03-VERIFICATION": "failed"}, "gaps_found"),
        ({"03-VERIFICATION": "in progress"}, "executed"),
        ({"03-VERIFICATION": "passed", "03-UAT": "diagnosed"}, "gaps_found"),
        ({"03-VERIFICATION": "passed", "03-HUMAN-UAT": "partial"}, "human_check"),
        ({"03-VERIFICATION": "human_needed"}, "human_check"),
        ({"03-VERIFICATION": "human_needed", "03-UAT": "complete"}, "verified"),
        ({"03-VERIFICATION": "gaps_found", "03-UAT": "complete"}, "gaps_found"),
        ({"03-VERIFICATION": "gaps_found", "03-UAT": "testing"}, "gaps_found"),
        ({"03-VERIFICATION": "passed", "03-SIDE-VERIFICATION": "failed"}, "verified"),
        ({"03-SIDE-VERIFICATION": "failed"}, "gaps_found"),
        ({"03-02-PLAN": "superseded"}, "executed"),
        ({"03-01-SUMMARY": "halted", "03-VERIFICATION": "passed"}, "executing"),
    ],
)
def test_the_reports_give_the_stage(statuses, expected):
    assert stage(DONE, {name: says(status) for name, status in statuses.items()}) == expected


@pytest.mark.parametrize(
    ("report", "summary", "expected"),
    [
        ("", "", "executed"),
        ("re_verification: false\n", "", "executed"),
        ("re_verification:\n  previous_status: gaps_found\n", "", "gaps_found"),
        ("re_verification: true\nverified: 2026-03-01\n", "completed: 2026-03-04\n", "executed"),
        ("verified: 2026-03-04\n", "completed: 2026-03-01\n", "gaps_found"),
        ("verified: 2026-03-01T10:00:00Z\n", "completed: 2026-03-01\n", "executed"),
    ],
)
def test_gaps_are_closed_by_plans_that_ran_after_the_report(report, summary, expected):
    texts = GAP_PLAN | {"03-VERIFICATION": says("gaps_found", report), "03-02-SUMMARY": says("complete", summary)}
    assert stage(DONE, texts) == expected


@pytest.mark.parametrize(("row", "expected"), [("1/2 | In progress", "executing"), ("1/2 | Complete", "executed")])
def test_the_roadmaps_count_of_plans_is_for_a_folder_without_any(row, expected):
    phase = read(f"{HEAD}| 3. Hull | {row} | - |").phases[0]
    assert (stage("03-01-SUMMARY", phase=phase), stage(DONE, phase=phase)) == (expected, "executed")


@pytest.mark.parametrize(
    "text",
    [
        "---\nstatus: gaps_found\n---\nStatus: passed",
        '\ufeff---\r\nphase: 3\r\nStatus: "Gaps-Found"  # two\r\n---\r\n',
        "---\rgaps:\r  - status: passed\rstatus:\xa0gaps_found\r---",
        "---\nphase: a: [b\nmust:\n  status: passed\n---\n**Status:** ❌ GAPS FOUND (2)",
        "# Report\n```\nstatus: passed\n```\n<!-- Status: passed -->\n- **Status**: `gaps_found`\nStatus: passed",
    ],
)
def test_a_reports_status_is_read_as_people_save_it(text):
    assert Report(text).says("gaps found")


@pytest.mark.parametrize(
    ("number", "names", "expected"),
    [
        ("2", "02.1-x 20-x 02-x notes", "02-x"),
        ("2", "AB-02-x", "AB-02-x"),
        ("2", "phase-2", "phase-2"),
        ("02", "KILN.02-01-x KILN.02-02-x", "KILN.02-02-x"),
        ("ORC-1", "ORC-01-x", "ORC-01-x"),
        ("4A", "04-x 04a-x", "04a-x"),
        ("B", "A-x B-x", "B-x"),
        ("2", "02-bakery-ovens 02-stair-tours 02-tours-of-mines", "02-stair-tours"),
    ],
)
def test_a_phase_finds_its_folder(number, names, expected):
    plan = read(f"- [ ] **Phase {number}: Stair Tours**")
    folders = [found for name in names.split() if (found := FOLDER_NAMES.read(name))]
    assert assign(plan.phases, folders, {0}).folders[0].path == expected


@pytest.mark.parametrize(("name", "index"), [("01-piles", 0), ("01-hull", 1), ("01-other", 1)])
def test_where_milestones_repeat_an_id_the_name_decides_and_then_the_current_one(name, index):
    plan = read("## ✅ v1 Dock\n- [x] **Phase 1: Piles**\n## 🚧 v2 Boat\n- [ ] **Phase 1: Hull**")
    assert list(assign(plan.phases, [FOLDER_NAMES.read(name)], {1}).folders) == [index]


@pytest.mark.parametrize(
    ("status", "said"),
    [
        ("Phase 2 paused", "paused"),
        ("Executing; the old sync stays paused", "executing"),
        ("no-active-milestone", "milestone_over"),
        ("Phase 3 shipped — PR #4", "complete"),
        ("Planning complete", "complete"),
        ("Interactive mode is next", None),
        ("Finished Route Planning", None),
    ],
)
def test_what_a_status_line_says(status, said):
    assert read_status_line(read("- [ ] **Phase 2: Route Planning**", f"Phase: 2\nStatus: {status}")) == said


def test_a_handoff_of_any_shape_gives_one_line_of_text():
    odd = {"phase": [1], "timestamp": 5, "next_action": "a\nb \ud800", "human_actions_pending": ["x", {"blocking": 1}]}
    expected = Handoff("HANDOFF.json", phase="", plan="", written=None, next_action="a b ?", is_done=False)
    assert read_handoff("HANDOFF.json", odd | {"milestone": {}, "phase_dir": [1]}) == expected


@pytest.mark.parametrize("body", ["<next_action>\n**Tar** it\n</next_action>", "## Next Action\n\nTar it\n"])
def test_a_continue_here_file_gives_its_next_action(body):
    assert read_continue_here("here", says("paused") + body).next_action == "Tar it"
