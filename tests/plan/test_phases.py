import pytest

from tests.plan.reading import HEAD, phases, read

DONE, BUSY, TODO = "complete", "in_progress", "pending"


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (DONE, "✓ Complete; Completed; **COMPLETE** (fast-track); ✅ Done; Shipped; Implemented; ✅; [x]; 100%"),
        (BUSY, "In progress (pivot); IN_PROGRESS; Executing; Partial; Plans complete; 🚧; Planned"),
        (BUSY, "Executed, pending verification; Gap closure planned"),
        (TODO, "Planning complete; Not started; Deferred; Incomplete; Marinating; ; -"),
    ],
)
def test_the_leading_word_decides_a_status(status, words):
    for word in words.split("; "):
        assert phases(f"{HEAD}| 1. Oars | 0/3 | {word} | - |") == [("1", "Oars", status)], word


@pytest.mark.parametrize("count", ["0/0", "0/?", "0/TBD", "-", ""])
def test_planned_without_a_count_is_pending(count):
    assert phases(f"{HEAD}| 1. Oars | {count} | Planned | - |") == [("1", "Oars", TODO)]


@pytest.mark.parametrize(
    "roadmap",
    [
        HEAD + "| **2. Sails** | 1/1 | Complete | - |",
        HEAD + "| 2 - Sails | 1/1 | Complete | - |",
        HEAD + "| 2 Sails | 1/1 | Complete | - |",
        HEAD + "| Phase 2: [Sails](phases/02.md) | 1/1 | Complete | - |",
        HEAD + "| 2 | 1/1 | Complete | - |\n### Phase 02: Sails",
        "| Phases | Current Status |\n|-|-|\n| 2. Sails | Done |",
        "| STATUS | phase |\n|-|-|\n| Done | 2. Sails |",
        "Phase | Status\n--- | ---\n2. Sails | Done",
        "| Phase | Status |\n| 2. Sails | Done |",
        "| Phase | Name | Status |\n|-|-|-|\n| 2 | Sails | Done |",
        "| # | Phase | Goal | Status |\n|-|-|-|-|\n| 2 | Sails | Go fast | Done |",
        "| Phase | Description | Status |\n|-|-|-|\n| 2 | Go fast | Done |\n- Phase 2: Sails",
        "| Phase | Name | Status |\n|-|-|-|\n| 2 | 2/2 | Done |\n- [x] **Phase 2: Sails**",
        "| Phase | Milestone | Plans | Status | Completed |\n|-|-|-|-|-|\n| 2. Sails | 2/2 | Complete | 2026-01-02 |",
        "<details>\n<summary>Old</summary>\n| Phase | Status |\n|-|-|\n| 2. Sails | Done |\n</details>",
        "    | Phase | Status |\n    |-|-|\n    | 2. Sails | Done |",
        "- [x] **Phase 2: Sails** - Go fast",
        "- [X] **Phase 2**: Sails (2/2 plans)",
        "* [x] Phase 2 - Sails (2/2 plans) — completed 2026-01-02",
        "1. [x] Phase 2: Sails — 2026-01-02",
        "- [x] Phase 2: Sails - Go fast\n### Phase 2: Sails",
        "- [x] **Phase 2: Sails** ← here",
        "- Phase 2: Sails (2/2 plans)",
        "**Phase 2: Sails** ✅\n\n*Phase 3 planned: 2026-01-02*",
        "## 🏁 Phase 2: Sails ✅",
        "#### Fase 2 — Sails (COMPLETED 2026-01-02)",
        "## Phase 2 ✅ — Sails",
        "### Phase 2: Sails\n**Status:** Complete",
        "### Phase 2: Sails\n**Plans:** 2/2 plans complete",
        "### Phase 2: Sails\n#### Tasks\n- [x] cut\n- [x] sew\n## Ideas\n- [ ] paint",
    ],
)
def test_every_spelling_of_one_phase(roadmap):
    assert phases(roadmap) == [("2", "Sails", DONE)]


@pytest.mark.parametrize(
    "noise",
    [
        "| Requirement | Phase | Status |\n|-|-|-|\n| R-1 | Phase 7 | Complete |",
        "| ID | Phase | Status |\n|-|-|-|\n| REQ-01 | Phase 7 | Complete |",
        "| Milestone | Phases | Status |\n|-|-|-|\n| v1.0 | 7 | Complete |",
        HEAD + "| 1-4. Earlier work | 9/9 | Complete | - |\n| 8 + 8.5 | 1/1 | Complete | - |\n| M001-M010 | | Done | |",
        "- [x] Phase 4-6: three phases",
        "- **Phase 7 depends on Phase 1** only",
        "- Phase 7: a note about later",
        "### Phase 7 details\n### Phase Overview",
        "~~~\n- [ ] **Phase 7: Example**\n~~~",
        "````\n```\n- [ ] **Phase 7: Example**\n```\n````",
        "<!--\n- [ ] **Phase 7: Dropped**\n-->",
        "- [ ] **Phase 999.1: Backlog**\n- [ ] **Phase 0: Spike**",
    ],
)
def test_what_is_no_phase(noise):
    assert phases(f"- [ ] **Phase 1: Oars**\n\n{noise}\n") == [("1", "Oars", TODO)]


@pytest.mark.parametrize("opening", ["```", "<!-- note", "Write `<!--` for a note.", "---\ntitle: x"])
def test_what_never_closes_hides_nothing(opening):
    assert phases(f"{opening}\n## Phases\n- [ ] **Phase 1: Oars**\n") == [("1", "Oars", TODO)]


def test_a_roadmaps_front_matter_is_not_the_plan():
    assert phases("---\nlater:\n- Phase 7: Example\n---\n") == []


@pytest.mark.parametrize("number", ["01", "5.10", "24.3.1", "4A", "34b", "K2", "ORC-1", "CP-PTY-00"])
def test_ids_stay_as_spelled(number):
    for roadmap in (f"{HEAD}| {number}. Oars | | | |", f"- [ ] **Phase {number}: Oars**", f"## Phase {number}: Oars"):
        assert phases(roadmap) == [(number, "Oars", TODO)]


@pytest.mark.parametrize(
    "name",
    ["Leak (INSERTED)", "snake_case_name", "__init__ files", "帆を張る", ".NET port", "3D views",
     "Sync — Complete rewrite", "`--force` flag", "Shared *arr UI"],
)  # fmt: skip
def test_names_keep_their_text(name):
    assert phases(f"{HEAD}| 2 - {name} | | | |") == phases(f"- [ ] **Phase 2: {name}**") == [("2", name, TODO)]


def test_a_missing_name_is_null():
    assert phases(f"{HEAD}| 1 | | | |\n| 2. TBD | | | |") == [("1", None, TODO), ("2", None, TODO)]


def test_a_table_goes_on_after_a_gap_and_each_milestone_may_have_one():
    roadmap = (
        f"## v1.0 A\n{HEAD}| 1. A | | Done | |\n\n...\n| 2. B | | Done | |\n## v2.0 B\n{HEAD}| 1. C | | Active | |"
    )
    assert [(p.number, p.name, p.milestone) for p in read(roadmap).phases] == [
        ("1", "A", "v1.0"),
        ("2", "B", "v1.0"),
        ("1", "C", "v2.0"),
    ]


def test_the_progress_table_outranks_an_overview():
    overview = "## Overview\n| Phase | Status |\n|-|-|\n| 1. Rowing gear | Pending |\n"
    assert phases(f"{overview}## Progress\n{HEAD}| 1. Oars | 1/1 | Complete | |") == [("1", "Oars", DONE)]


def test_a_phase_without_a_row_follows_the_nearest_lower_id():
    roadmap = (
        f"### Phase 10: J\n### Phase 2.1: I\n- [ ] Phase 2.1: I\n### Phase 1: H\n{HEAD}| 2. B | | | |\n| 3. C | | | |"
    )
    assert [number for number, _, _ in phases(roadmap)] == ["1", "2", "2.1", "3", "10"]


def test_of_a_repeated_id_the_current_milestones_is_under_way():
    roadmap = "## v1.0 A\n- [ ] Phase 1: Oars\n## v2.0 B\n- [ ] Phase 1: Sails\n## v3.0 C\n- [ ] Phase 1: Keel"
    found = phases(roadmap, "---\nmilestone: v2.0\ncurrent_phase: 01\n---")
    assert [status for _, _, status in found] == [TODO, BUSY, TODO]


def test_a_phase_knows_its_milestone_its_plans_and_its_lines():
    roadmap = f"- ✅ **v1.0 A** - Phases 1-2\n### Phase 2: Sails\n{HEAD}| 2 | 1/3 | Superseded | |"
    (phase,) = read(roadmap).phases
    assert (phase.milestone, phase.plans_done, phase.plans_total, phase.deferred) == ("v1.0", 1, 3, True)
    assert (phase.source.line, phase.name_source.line, phase.status_source.line) == (5, 2, 5)


@pytest.mark.parametrize(
    ("roadmap", "state", "code", "line", "names"),
    [
        (None, "", "no-roadmap", None, ""),
        ("# Roadmap", "", "no-phases", None, ""),
        (f"{HEAD}| 1. A | | Marinating | |", "", "unknown-status", 3, "Marinating"),
        (f"{HEAD}| 1. A | | Done | |\n### Phase 2: B", "", "phase-without-row", 4, "phase 2"),
        (f"- [x] Phase 1: A\n{HEAD}| 1. A | | Not started | |", "", "table-contradicts-tick", 4, "ROADMAP.md:1"),
        (f"{HEAD}| 1. A | | Done | |", "Phase: 1\nStatus: executing", "table-contradicts-state", 3, "STATE.md:2"),
        ("- [ ] Phase 1: A", "---\nstatus: x\nstopped_at: Phase 2: done\n---", "bad-front-matter", 3, "YAML"),
        ("\n<<<<<<< ours\n- [ ] Phase 1: A\n=======\n- [x] Phase 2: B\n>>>>>>> x", "", "conflict-markers", 2, ""),
    ],
)
def test_each_diagnostic_names_its_line(roadmap, state, code, line, names):
    (finding,) = read(roadmap, state).findings
    assert (finding.code, finding.line) == (code, line)
    assert names in finding.message


def test_an_example_of_a_conflict_is_no_conflict():
    assert read("- [ ] Phase 1: A\n```\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n```").findings == ()
