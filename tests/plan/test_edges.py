"""Texts in which one condition of a reading rule alone decides."""

import os
import sys

import pytest

from msd_publisher.plan.folders.file_names import is_phases_own, read_file_name
from msd_publisher.plan.folders.folder_names import fit
from msd_publisher.plan.folders.handoffs import read_handoff
from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.model import Source
from msd_publisher.plan.status_line import read_status_line
from msd_publisher.plan.text.front_matter import read_front_matter
from msd_publisher.plan.text.markup import plain
from tests.plan.reading import FOLDER_NAMES, HEAD, phases, read
from tests.plan.test_stages import DONE as RAN
from tests.plan.test_stages import stage
from tests.support import run

DONE, BUSY, TODO = "complete", "in_progress", "pending"
OARS = "- [ ] **Phase 1: Oars**\n"
TABLE = "\n| Phase | Milestone | Status |\n|-|-|-|\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("two  spaces", "two spaces"),
        ("_leaning_ words", "leaning words"),
        ("`a ** b` stays", "`a ** b` stays"),
        ("***both*** at once", "both at once"),
    ],
)
def test_markup_goes_and_code_stays(text, words):
    assert plain(text) == words


@pytest.mark.parametrize(
    ("roadmap", "expected"),
    [
        (OARS + "```\n```sh\n- [ ] **Phase 7: Example**\n```", [("1", "Oars", TODO)]),
        ("- [ ] Phase 1: Oars, then **Phase 2: Sails**", [("1", "Oars, then Phase 2: Sails", TODO)]),
        ("- [x] **Phase 1** Oars", [("1", "Oars", DONE)]),
        ("- Phase 1 Needs Oars", []),
        ("| Wave | Phase | Status |\n|-|-|-|\n| 1 |\n| 1 | 2. Sails | Done |", [("2", "Sails", DONE)]),
        ("| # | Phase | Status |\n|-|-|-|\n| 1 |", [("1", None, TODO)]),
        ("### Phase 1: A\n" + TABLE + "| 1-4 | | Done |\n| 1-2 | | |", [("1", "A", DONE)]),
        ("<details><summary>\nOld\n</summary>\n- [x] Phase 1: Oars <details> tag", [("1", "Oars <details> tag", DONE)]),
        (OARS + "- ✅ Phase 2: Sails", [("1", "Oars", TODO), ("2", "Sails", DONE)]),
        (OARS + "- [LOFT] Phase 2: a note", [("1", "Oars", TODO)]),
        ("- [ ] Phase 1: Mast - tall\n### Phase 1: Oars", [("1", "Mast - tall", TODO)]),
        ("- [ ] Phase 1: Oars - long\n### Phase 1", [("1", "Oars - long", TODO)]),
        (HEAD + "| 1. Oars - long | | | |\n### Phase 1: Oars", [("1", "Oars - long", TODO)]),
        ("### Phase 1: Oars\n- Goal: row\n- [x] cut", [("1", "Oars", DONE)]),
        ("#### Phase 1: Oars\n#### Launch\nStatus: Complete", [("1", "Oars", TODO)]),
        ("## Phase 1: Oars\n### Launch\nStatus: Complete", [("1", "Oars", DONE)]),
        ("| # | Phase | Status |\n|-|-|-|\n| 1 | Phase 2 Sails | Done |", [("2", "Sails", DONE)]),
        ("### Phase 2: B\n| # | Phase | Status |\n|-|-|-|\n| 1-4 | Earlier | Done |", [("2", "B", DONE)]),
        ("| Phase | Status |\n|-|-|\n| 1. Oars ✅ | 2026-01-02 |", [("1", "Oars", TODO)]),
        ("| Phase | Status | Note |\n|-|-|-|\n| 1. Oars | 2026-01-02 ✅ | Active |", [("1", "Oars", BUSY)]),
        ("| Phase | Status | Note |\n|-|-|-|\n| 1. Oars | v1.0 ✅ | Active |", [("1", "Oars", DONE)]),
        (
            TABLE + "| 1. Oars | | Pending |\n\n" + HEAD + "| 1. Oars | 1/1 | Done | |",
            [("1", "Oars", DONE)],
        ),
        (TABLE + "| 1. Oars, long | | Done |\n| 1. Oars | | Done |", [("1", "Oars, long", DONE)]),
        (TABLE + "| 1 | | Done |\n| 1. Oars | | Active |", [("1", None, DONE)]),
        (TABLE + "| 1. Oars | v1.0 | Done |\n| 1. Sails | | Active |", [("1", "Oars", DONE), ("1", "Sails", BUSY)]),
        (
            TABLE + "| 1 | v1.0 | Done |" + TABLE + "| 1. Sails | v2.0 | Active |",
            [("1", None, DONE), ("1", "Sails", BUSY)],
        ),
        ("## v1.0 A\n- [x] Phase 1: Oars\n## Now\n- [ ] Phase 1: Sails", [("1", "Oars", DONE), ("1", "Sails", TODO)]),
        ("- **Phase 1: Oars**\n## v2.0 B\n- [x] Phase 1: Sails", [("1", "Sails", DONE)]),
        ("- **Phase 1: Oars**\n- **Phase 1: Sails**", [("1", "Oars", TODO)]),
        ("- **Phase 1: A**\n- [ ] Phase 2: B\n- [x] Phase 1: A", [("2", "B", TODO), ("1", "A", DONE)]),
        ("## v1.0 A\n- [x] Phase 1: Oars\n## v2.0 B\n### Phase 1: Sails", [("1", "Oars", DONE)]),
    ],
)
def test_the_phases(roadmap, expected):
    assert phases(roadmap) == expected


@pytest.mark.parametrize(
    ("roadmap", "milestone"),
    [
        ("## v1.0 A\n### [v2.0] Phase 1: Oars", "v2.0"),
        ("### [LOFT] Phase 1 (v2.0): Oars", "v2.0"),
        ("## v1.0 A\n### Phase 1: Oars\n## Progress\n" + HEAD + "| 1. Oars | | | |", "v1.0"),
        ("- ✅ **v1.0 A** - Phases 1-4\n## Later\n### Phase K2: Oars", None),
        ("## v1.0 A\n### Phase 1: Oars\n## All" + TABLE + "| 1-4 | | Done |", "v1.0"),
    ],
)
def test_the_milestone_of_a_phase(roadmap, milestone):
    assert [phase.milestone for phase in read(roadmap).phases] == [milestone]


@pytest.mark.parametrize(
    ("roadmap", "expected"),
    [
        ("**Goal:** v2.0 parity\n## v1.0 A", [("v1.0", "A", False)]),
        ("## Previous Milestone: v1.0 A (in progress)", [("v1.0", "A", True)]),
        ("- [x] v1.0 A (in progress)", [("v1.0", "A", False)]),
        ("- [x] Current milestone: v1.0 A", [("v1.0", "A", False)]),
        ("- ✅ v1.0 A", [("v1.0", "A", True)]),
        ("- 🚧 v1.0 A, the **big** one", [("v1.0", "A, the big one", False)]),
        ("- **v1.0 A**", [("v1.0", "A", False)]),
        ("## Milestone 2 Tides", [("2", "Tides", False)]),
        ("## Milestone review", []),
        ("**Next milestone:** v2.0 B", []),
        ("## Milestone v1.0 A, before v2.0", [("v1.0", "A, before v2.0", False)]),
        ("## Phase review of milestone v2.0", []),
        ("- **v1.0 Old**\n## v1.0 New", [("v1.0", "New", False)]),
        ("## v1.0 Old\n## 🚧 v1.0 New", [("v1.0", "Old", False)]),
        ("# Roadmap: v1.0 New\n## ✅ v1.0 Old", [("v1.0", "New", True)]),
    ],
)
def test_the_milestones(roadmap, expected):
    assert [(each.version, each.name, each.shipped) for each in read(roadmap).milestones] == expected


@pytest.mark.parametrize(
    ("roadmap", "state", "expected"),
    [
        ("## v1.0 A\n## 🚧 v2.0 B", "---\nmilestone: v1.0\n---", ("v1.0", "A")),
        ("## ✅ depot-v1.1 Old\n## yard-v1.1 New", "---\nmilestone: v1.1\n---", ("yard-v1.1", "New")),
        ("## v1.0\n- **v1.0 Old**", "---\nmilestone: v1.0\nmilestone_name: New\n---", ("v1.0", "New")),
        ("# R", "---\nmilestone: v1.0\nmilestone_name: none yet\n---", ("v1.0", None)),
        ("# R", "---\nmilestone: milestone\n---", None),
        ("- **v1.0 A**\n## v2.0 B", None, ("v2.0", "B")),
        ("# Roadmap: v2.0 B\n## v1.0 A", None, ("v2.0", "B")),
        ("## Next milestone: v3.0 C\n## v2.0 B", None, ("v2.0", "B")),
        ("- 📋 **v3.0 C**\n- **v2.0 B**", None, ("v2.0", "B")),
        ("## v1.0 A\n## v2.0 B (in progress)", None, ("v2.0", "B")),
    ],
)
def test_the_current_milestone(roadmap, state, expected):
    milestone = read(roadmap, state).milestone
    assert (milestone and (milestone.version, milestone.name)) == expected


def test_a_name_knows_its_file_and_line():
    plan = read("\n## v1.0 A\n### Phase 1: Oars")
    assert (plan.milestone.name_source, plan.phases[0].name_source) == (
        Source("ROADMAP.md", 2),
        Source("ROADMAP.md", 3),
    )


@pytest.mark.parametrize(
    ("roadmap", "status", "said"),
    [
        ("## v1.0 Code Review", "Code Review done", "complete"),
        ("## v1.0 Code Review", "code review", "verifying"),
        ("## v1.0 Planning", "still planning", "planning"),
    ],
)
def test_a_milestones_name_is_no_status_unless_it_may_be_one(roadmap, status, said):
    assert read_status_line(read(roadmap, f"Status: {status}")) == said


def test_only_a_bullet_that_says_something_is_a_blocker():
    assert read("", "## Blockers\nOwner: the harbour\n- TBD\n").position.blockers == ()


def test_front_matter_starts_at_the_top_and_may_have_comments():
    assert "status" not in read_front_matter("Intro\nstatus: done\n---")
    front = read_front_matter("---\n# by hand\nstatus: done\n---")
    assert (front.text("status"), front.line("status"), front.bad_lines()) == ("done", 3, [])


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (f"{RAN} 03-VERIFICATION-final", "verified"),
        ("plans/PLAN-01 plans/PLAN-02 plans/SUMMARY-01 plans/SUMMARY-03", "executing"),
        ("03-01-PLAN 03-02-SUMMARY", "executing"),
        ("04-01-PLAN 04-02-PLAN 03-01-SUMMARY 03-02-SUMMARY", "executed"),
    ],
)
def test_the_stage(names, expected):
    assert stage(names) == expected


def test_a_verdict_outweighs_the_roadmaps_count_of_plans():
    (phase,) = read(HEAD + "| 3. Hull | 1/3 | In progress | |").phases
    assert stage("03-01-SUMMARY 03-VERIFICATION", phase=phase) == "verified"


def test_a_pass_stands_beside_a_plan_for_gaps():
    texts = {"03-02-PLAN": "---\ngap_closure: true\n---\n"}
    assert stage(f"{RAN} 03-02-SUMMARY 03-VERIFICATION", texts) == "verified"


@pytest.mark.parametrize("dated", ["03-VERIFICATION", "03-02-SUMMARY"])
def test_one_time_alone_does_not_say_that_gaps_were_found_again(dated):
    fronts = {"03-02-PLAN": "gap_closure: true\n", "03-02-SUMMARY": "", "03-VERIFICATION": "status: gaps_found\n"}
    fronts[dated] += "updated: 2026-03-01\n"
    assert stage(RAN, {name: f"---\n{front}---\n" for name, front in fronts.items()}) == "executed"


def test_a_time_without_a_zone_is_utc_wherever_it_is_read():
    probe = "from msd_publisher.plan.text.moments import read_moment; print(read_moment('2026-03-01T12:00').iso())"
    assert run(sys.executable, "-c", probe, env=os.environ | {"TZ": "JST-9"}).stdout == "2026-03-01T12:00:00Z\n"


def test_a_folder_without_a_slug_fits_no_phase_without_a_name():
    (phase,) = read("### Phase 3").phases
    assert fit(FOLDER_NAMES.read("phases/03").slug, phase) == 0


def test_only_markdown_has_a_kind_and_only_the_bare_name_is_the_phases_own():
    assert read_file_name("03-PLAN") is None
    assert not is_phases_own(read_file_name("03-VERIFICATION-final.md"), "03")


@pytest.mark.parametrize(("name", "number"), [("04a-hull", "04a"), ("k2-hull", "K2")])
def test_a_folders_id_keeps_its_case_where_it_can(name, number):
    assert FOLDER_NAMES.read(f"phases/{name}").number == number


def test_an_empty_status_in_the_front_matter_lets_the_body_speak():
    assert Report("---\nstatus:\n---\nStatus: passed\n").status == "passed"


def test_true_is_no_text_in_a_handoff():
    assert read_handoff("HANDOFF.json", {"next_action": True}).next_action == ""
