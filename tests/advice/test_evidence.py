"""What a report proves, and for which work."""

import pytest
from msgspec.structs import astuple

from tests.advice.plans import GAP_PLAN, command_of, folder, inside, kinds_of, open_kinds_of, plan, says, stages_of, uat

CLEAN_UAT = {"UAT": uat("complete", "pass")}
GAP_PLAN_HAS_RUN = {"02-PLAN": GAP_PLAN, "02-SUMMARY": ""}


def covers(*names):
    return says("passed", f"covered_files: [{', '.join(f'.planning/phases/01-step/01-{name}.md' for name in names)}]\n")


def stage_with(advised, files, *, start="executed"):
    return stages_of(advised(plan(f":{start}") | inside(1, files)))[0]


@pytest.mark.parametrize("status", ["[passed]", "{passed: yes}", "*anchor", '"passed', "", "marvellous"])
def test_a_verdict_that_cannot_be_read_is_a_diagnostic_and_never_a_pass(advised, status):
    for more in ({}, CLEAN_UAT):
        built = advised(plan(":executed") | inside(1, {"VERIFICATION": says(status)} | more))
        assert stages_of(built) == ("executed",)
        assert [(found.code, found.file, found.line) for found in built.findings] == [
            ("unreadable-status", "phases/01-step/01-VERIFICATION.md", 2)
        ]


@pytest.mark.parametrize(
    ("phases", "file"),
    [
        (":executed", "phases/01-step/01-UAT.md"),
        (":executing", "phases/01-step/01-01-SUMMARY.md"),
        ("x:verified", "v1.0-MILESTONE-AUDIT.md"),
    ],
)
def test_so_is_the_status_of_any_other_report(advised, phases, file):
    built = advised(plan(phases) | {file: uat("[complete]", "pass")})
    assert [(found.code, found.file) for found in built.findings] == [("unreadable-status", file)]
    assert stages_of(built) == (phases.partition(":")[2],)


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        (uat("complete", "pass", "skipped"), "verified"),
        (uat("complete", "pass", "issue"), "gaps_found"),
        (uat("complete", "pass", gaps="- truth: It is loud\n  status: failed"), "gaps_found"),
        (uat("complete", "issue", gaps="- truth: It is loud\n  status: resolved\n  test: 1"), "verified"),
        (uat("resolved", "issue"), "verified"),
        (uat("diagnosed"), "gaps_found"),
        (uat("testing", "pass", "[pending]"), "human_check"),
        (uat("partial", "pass", "blocked"), "human_check"),
        (uat("partial", "pass", "pass"), "verified"),
    ],
)
def test_a_uat_is_read_for_what_its_tests_say(advised, text, stage):
    assert stage_with(advised, {"UAT": text}, start="verified") == stage


def test_a_report_that_is_named_for_another_phase_is_no_verdict(advised):
    for status in ("passed", "gaps_found"):
        stray = {"phases/02-step/01-VERIFICATION.md": says(status)}
        assert stages_of(advised(plan("x:verified :executed") | stray))[1] == "executed"


def test_a_uat_alone_does_not_begin_a_phase(advised):
    built = advised(plan(":gaps_found :") | inside(2, CLEAN_UAT))
    assert (stages_of(built)[1], command_of(built)) == ("not_started", "plan-phase 1 --gaps")


@pytest.mark.parametrize(
    ("files", "stage"),
    [
        ({"02-SUMMARY": "", "VERIFICATION": covers("01-PLAN")}, "executed"),
        ({"02-SUMMARY": "", "VERIFICATION": covers("01-PLAN", "02-PLAN")}, "verified"),
        ({"VERIFICATION": says("passed")}, "verified"),
        ({"VERIFICATION": covers("01-PLAN", "02-PLAN")}, "verified"),
        ({"VERIFICATION": covers("01-PLAN")}, "executing"),
        ({"VERIFICATION": says("passed"), "02-PLAN": GAP_PLAN}, "executing"),
        ({"01-VERIFICATION": says("passed")}, "executing"),
    ],
)
def test_a_pass_speaks_for_the_plans_that_it_covers_with_or_without_their_summaries(advised, files, stage):
    assert stages_of(advised(plan(":executing :discussed") | inside(1, files)))[0] == stage


@pytest.mark.parametrize(
    ("before", "config", "stage"),
    [
        ("x:verified", "", "executed"),
        ("x:executed", "", "verified"),
        ("x:", '"verifier": true', "executed"),
        ("x:verified", '"verifier": false', "verified"),
    ],
)
def test_a_clean_uat_stands_in_for_the_verification_only_where_none_is_run(advised, before, config, stage):
    files = plan(f"{before} :executed") | inside(2, CLEAN_UAT) | {"config.json": f'{{"workflow": {{{config}}}}}'}
    assert stages_of(advised(files))[1] == stage


@pytest.mark.parametrize(
    ("files", "stage"),
    [
        ({"UAT": uat("diagnosed", "issue", front="source: [01-01-SUMMARY.md]\n")}, "executed"),
        ({"UAT": uat("diagnosed", "issue", front="source: 01-01-SUMMARY.md, 01-02-SUMMARY.md\n")}, "gaps_found"),
        ({"UAT": uat("complete", "issue")}, "executed"),
        ({"UAT": uat("complete", "issue"), "VERIFICATION": says("passed", "re_verification: true\n")}, "gaps_found"),
    ],
)
def test_a_plan_for_gaps_does_not_close_those_of_a_uat_that_followed_it(advised, files, stage):
    assert stage_with(advised, GAP_PLAN_HAS_RUN | files, start="verified") == stage


@pytest.mark.parametrize(
    ("inserted", "is_closed"),
    [
        (folder("01.1", "verified") | inside("01.1", {"01-PLAN": GAP_PLAN}), True),
        (folder("01.1", "executed") | inside("01.1", {"01-PLAN": GAP_PLAN}), False),
        (folder("01.1", "verified"), False),
    ],
)
def test_an_inserted_phase_closes_gaps_once_its_plans_for_them_are_verified(advised, inserted, is_closed):
    files = plan(":gaps_found :", current=2) | inserted
    files["ROADMAP.md"] += "\n### Phase 1.1: Mend (INSERTED)\n"
    built = advised(files)
    assert (("gaps", "1") not in kinds_of(built) + open_kinds_of(built)) == is_closed
    assert (command_of(built) == "discuss-phase 2") == is_closed


@pytest.mark.parametrize(
    ("names", "stage"),
    [
        ("hull/PLAN.md", "planned"),
        ("01-hull/PLAN.md 01-hull/SUMMARY.md 02-mast/PLAN.md", "executing"),
        ("wave-1/01-01-PLAN.md 01-01-SUMMARY.md", "executed"),
        ("archive/01-01-PLAN.md", "not_started"),
    ],
)
def test_a_plan_may_lie_one_folder_down(advised, names, stage):
    assert stages_of(advised(plan(":") | {f"phases/01-step/{name}": "" for name in names.split()})) == (stage,)


def test_plans_are_counted_in_the_folder_and_in_the_roadmap_only_without_one(advised):
    table = "| Phase | Plans | Status |\n|---|---|---|\n| 1. Step | 0/5 | Planned |\n| 2. Step | 0/3 | Planned |\n"
    built = advised(plan(":executing :discussed") | {"ROADMAP.md": table})
    assert list(map(astuple, built.phase_progress())) == [("executing", 1, 2), ("discussed", 0, 3)]
