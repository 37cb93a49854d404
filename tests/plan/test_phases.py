import pytest

from msd_publisher.plan.reader import read_roadmap
from msd_publisher.plan.text.lines import scan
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
        "## Phase 2: Sails (Planned)\nStatus: Done",
        "- [x] Phase 2: Sails (at last ✅)",
        "- [x] Phase 2: Sails\n### Phase 2: Canvas",
        "- [x] Phase 2\n### Phase 2: Sails",
        "- [x] Phase 2:&nbsp;Sails",
        "| No. | Phase: | Status |\n|-|-|-|\n| 2 | Sails | Done |",
        "\x1b[1;32m## Phase 2: Sails ✅\x1b[0m",
        HEAD + "| 2. Sails | 1/1 | Conclui\u0301do | - |",
        "- [✅] Phase 2: Sails",
        "- [✔️] Phase 2: Sails",
        "- [x] __Phase 2: Sails__ - Go fast",
        "- [x] **Phase 2**: Sails - Go fast",
        "- [x] Phase 2 Sails",
        "- [x] <b>Phase 2: Sails</b>",
        "- [x] **Phase #2: *Sails***",
        "### Phase 2: Sails COMPLETE",
        "### Phase 2: Sails [Done]",
        "### Phase 2: Sails ✅ ###",
        "<summary>Phase 2: Sails</summary>\n#### Tasks\n- [x] cut\n### Ideas\n- [ ] paint",
        "| Phase Name | Status |\n|-|-|\n| 2. Sails | Done |",
        "| # | Phase Name | Status |\n|-|-|-|\n| 2 | Sails | Done |",
        "## Phases\n| # | Name | Status |\n|-|-|-|\n| 2 | Sails | Done |",
        "## Progress\n| # | Name | Status |\n|-|-|-|\n| 2 | Sails | Done |",
        "| # | Phase | Status |\n|-|-|-|\n| 1 | Phase 2: Sails | Done |",
        "| # | Phase | Status |\n|-|-|-|\n| 1 | 2. Sails | Done |",
        "| # | Phase | Status |\n|-|-|-|\n| - | 2. Sails | Done |",
        "| Wave | Phase | Status |\n|-|-|-|\n| 1 | 2. Sails | Done |",
        HEAD + "| 2. Sails | v1.0 | 2/2 | Complete | - |",
        "| Phase | Status |\n|-|-|\n| 2. Sails | v1.0 | Complete |",
        "| Phase | Plans | Status |\n|-|-|-|\n| 2. Sails | Complete | - |",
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
        "- [x] Phase 4 - 6: three phases\n- [x] Phase 5.x: later ones",
        "- [ ] Phase 7 needs a review",
        "- **Phase 7** depends on Phase 1",
        "**Phase 7: Only a note**",
        "| Phase | Name |\n|-|-|\n| 7 | Only an index |",
        "| Risk | Phase | Status |\n|-|-|-|\n| Rot | 7 | Open |",
        "| Plans | Phase | Status |\n|-|-|-|\n| 07-01 | 7 | Open |",
        "| Phase | Requirement | Status |\n|-|-|-|\n| 7 | R-1 | Open |",
        "## Risks\n| # | Name | Status |\n|-|-|-|\n| 7 | Rot | Open |",
        "| Name | Status |\n|-|-|\n| 7 | Open |",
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
    ("roadmap", "status", "deferred"),
    [
        ("- [~] Phase 1: Oars", BUSY, False),
        ("- [⚠️] Phase 1: Oars", TODO, False),
        ("- [ ] Phase 1: Oars (in progress)", BUSY, False),
        ("- [ ] Phase 1: Oars (complete)", TODO, False),
        ("- [ ] Phase 1: Oars (cancelled)", TODO, True),
        ("- [ ] ~~Phase 1: Oars~~", TODO, True),
        ("- [x] ~~Phase 1: Oars~~", DONE, False),
        ("- Phase 1: Oars (1/2 plans)", TODO, False),
        ("- Phase 1: Oars (0/0 plans)", TODO, False),
        ("- ⏳ Phase 1: Oars (2/2 plans)", TODO, False),
        ("- [ ] Phase 1: Oars\n### Phase 1: Oars ✅", TODO, False),
        ("- Phase 1: Oars ✅\n### Phase 1: Oars", TODO, False),
        ("- **Phase 1: Oars**\n- [x] **Phase 1: Oars**\n- [ ] **Phase 1: Oars**", DONE, False),
        ("### 📋 Phase 1: Oars\nStatus: Complete", DONE, False),
        ("### 🚧 Phase 1: Oars\nStatus: Complete", BUSY, False),
        ("### Phase 1: Oars\nStatus: Deferred\nPlans: 2/2", TODO, True),
        ("### Phase 1: Oars\nPlans: 2/2 plans executed", TODO, False),
        ("### Phase 1: Oars\nPlans: 1/2 plans complete", TODO, False),
        ("### Phase 1: Oars\n- [x] cut\n- [ ] sew", TODO, False),
        ("### Phase 1: Oars\n- [ ] Status: complete", TODO, False),
        ("### Phase 1: Oars\nStatus page: complete", TODO, False),
        ("### Phase 1: Oars\n### Launch\nStatus: Complete", TODO, False),
        ("<details>\n\n### Phase 1: Oars\n</details>\nStatus: Complete", TODO, False),
        (HEAD + "| ~~1. Oars~~ | | Not started | |", TODO, True),
        (HEAD + "| ~~1. Oars~~ | | Complete | |", DONE, False),
        (HEAD + "| 1. Oars | | [x] Cancelled | |", TODO, True),
        (HEAD + "| 1. Oars | 3 | Planned | |", TODO, False),
        (HEAD + "| 1. Oars | Done | Marinating | |", TODO, False),
        (HEAD + "| 1. Oars | Done | 🚧 | |", BUSY, False),
        (HEAD + "| 1. Oars | Active | 100% | |", DONE, False),
        (HEAD + "| 1. Oars | | | |\n| 1. Oars | | Done | |\n| 1. Oars | | Active | |", DONE, False),
        ("- [x] Phase 1: Oars\n" + HEAD + "| 1. Oars | | - | |", DONE, False),
        ("- [x] Phase 1: Oars\n" + HEAD + "| 1. Oars | | Marinating | |", TODO, False),
        ("### Phase 1: Oars\nStatus: Complete\n" + HEAD + "| 1. Oars | 1/1 | - | |", DONE, False),
    ],
)
def test_what_decides_a_status(roadmap, status, deferred):
    assert [(p.name, p.status, p.deferred) for p in read(roadmap).phases] == [("Oars", status, deferred)]


@pytest.mark.parametrize(
    ("roadmap", "done", "total"),
    [
        ("- [ ] Phase 1: Oars (3 plans)", None, 3),
        ("- [ ] Phase 1: Oars (1/3 plans)", 1, 3),
        ("### Phase 1: Oars\n**Plans**: 3 plans\n" + HEAD + "| 1. Oars | | Active | |", None, 3),
        ("| Phase | Milestone | Plans | Status |\n|-|-|-|-|\n| 1. Oars | 1/3 plans | Active |", 1, 3),
        ("| Phase | So far | Status |\n|-|-|-|\n| 1. Oars | 1/3 | Active |", 1, 3),
        ("| Phase | Effort | Status |\n|-|-|-|\n| 1. Oars | 3 | Active |", None, None),
        (HEAD + "| 1. Oars | 1/3/2026 | Active | |", None, None),
    ],
)
def test_the_count_of_plans(roadmap, done, total):
    assert [(p.plans_done, p.plans_total) for p in read(roadmap).phases] == [(done, total)]


@pytest.mark.parametrize(
    ("title", "milestone"),
    [
        ("[LOFT] Phase 2: Sails", None),
        ("[v6.0] Phase 2: Sails", "v6.0"),
        ("[KILN.03] 2: Sails", "v3.0"),
        ("Phase 2 (North Field): Sails", None),
        ("Phase 2 (v6.0): Sails", "v6.0"),
        ("v6.0 Phase 2 — Sails", "v6.0"),
    ],
)
@pytest.mark.parametrize("form", ["### {}", "### 🏁 {}", "- [ ] **{}** - Go fast", "- [ ] {}", HEAD + "| {} | | | |"])
def test_a_tag_is_part_of_neither_the_id_nor_the_name(form, title, milestone):
    plan = read(form.format(title))
    assert [(p.number, p.name, p.milestone) for p in plan.phases] == [("2", "Sails", milestone)]
    assert plan.milestones == ()


@pytest.mark.parametrize(
    "line", ["### [LOFT] 2: Sails", "- ✅ **v1.1** Phase 2 — shipped", "## v1.1 Phase 2 (shipped)"]
)
def test_a_tag_and_a_number_are_not_yet_a_phase(line):
    assert phases(line) == []


@pytest.mark.parametrize("group", ["2-4. Earlier work", "Phases 2–4", "**02 to 04**"])
def test_a_row_for_a_range_gives_its_status_to_the_phases_without_one(group):
    sections = "### Phase 1: A\n### Phase 2: B\n### Phase 3: C 🚧\n### Phase 4: D\n### Phase 5: E\n"
    plan = read(f"{sections}| Phase | Milestone | Status |\n|-|-|-|\n| {group} | v1.0 | Complete |")
    assert [phase.status for phase in plan.phases] == [TODO, DONE, BUSY, DONE, TODO]
    assert (plan.phases[1].status_source.line, plan.phases[1].milestone) == (8, "v1.0")


def test_a_range_does_not_reach_into_another_milestone():
    roadmap = "## v2.0 B\n### Phase 1: A\n## All\n| Phase | Milestone | Status |\n|-|-|-|\n| 1-4 | v1.0 | Done |"
    assert phases(roadmap) == [("1", "A", TODO)]
    assert phases(roadmap.replace("v1.0", "v2.0")) == [("1", "A", DONE)]


def row(name, milestone=""):
    return f"| 1. {name} | {milestone} | Done |\n"


TABLE = "\n| Phase | Milestone | Status |\n|-|-|-|\n"


@pytest.mark.parametrize(
    ("roadmap", "names"),
    [
        (TABLE + row("Oars") + row("Sails"), ["Oars", "Sails"]),
        (TABLE + row("Oars") + row("Oars, again"), ["Oars"]),
        (TABLE + row("Oars") + row(""), ["Oars"]),
        (TABLE + row("Oars", "v1.0") + row("Oars"), ["Oars"]),
        ("- [ ] Phase 1: Oars &amp; pins\n- **Phase 2: [Name]**", ["Oars & pins", None]),
        (TABLE + row("Oars", "v1.0") + row("Oars", "v2.0"), ["Oars", "Oars"]),
        (TABLE + row("Oars", "v1.0") + row("Sails", "v1"), ["Oars"]),
        (TABLE + row("Oars", "v1.0") + TABLE + row("Oars", "v2.0"), ["Oars"]),
        (TABLE + row("Oars") + TABLE + row("Sails"), ["Oars"]),
        ("## Progress" + TABLE + row("Oars") + TABLE + row("Sails"), ["Oars", "Sails"]),
        ("## Progress" + TABLE + row("Oars") + "## Overview" + TABLE + row("Sails"), ["Oars"]),
        ("- [x] Phase 1: Oars\n- [ ] Phase 1: Sails", ["Oars"]),
        ("- [x] Phase 1: Oars\n## v2.0 B\n- [ ] Phase 1: Sails", ["Oars", "Sails"]),
        ("- [x] Phase 1: Oars\n## v2.0 B\n- **Phase 1: Sails**", ["Oars"]),
        ("## v1.0 A\n- [x] Phase 1: Oars\n## v2.0 B\n- [x] Phase 1: Oars", ["Oars"]),
        ("### [K.01] 01: Oars\n### [K.02] 01: Sails", ["Oars", "Sails"]),
        ("### Phase 1: Oars\n### Phase 1: Sails", ["Oars"]),
        ("## v1.0 A\n- Phase 1: Oars\n## v2.0 B\n- Phase 1: Sails", ["Oars"]),
        ("| Phase | Goal |\n|-|-|\n| 1 | Row |\n| 2. Sails | Go |", ["Sails"]),
    ],
)
def test_when_a_repeated_id_is_another_phase(roadmap, names):
    assert [name for _, name, _ in phases(roadmap)] == names


def test_a_heading_joins_the_phase_with_its_name_else_the_one_in_its_milestone():
    table = TABLE + "| 1. Oars | v1.0 | |\n| 1. Sails | v2.0 | |\n"
    for heading in ("### Phase 1: Sails ✅", "## v2.0 B\n### Phase 1: Canvas ✅"):
        assert [status for _, _, status in phases(table + heading)] == [TODO, DONE]


def test_of_a_repeated_id_without_milestones_the_last_unfinished_one_is_current():
    roadmap = TABLE + "| 1. Oars | | |\n| 1. Sails | | |\n| 1. Keel | | Done |"
    assert read(roadmap, "Phase: 1").current == 1


def test_the_current_phase_keeps_a_status_of_its_own():
    assert phases(HEAD + "| 1. Oars | | Not started | |", "Phase: 1") == [("1", "Oars", TODO)]
    assert phases(HEAD + "| 1. Oars | | Marinating | |", "Phase: 1") == [("1", "Oars", TODO)]


def test_a_number_column_gives_the_id_of_a_name_that_starts_with_a_digit():
    assert phases("| # | Phase | Status |\n|-|-|-|\n| 2 | 3D views | Done |") == [("2", "3D views", DONE)]


@pytest.mark.parametrize("roadmap", ["### Phase 3-01: Oars", "| # | Phase | Status |\n|-|-|-|\n| 3-01 | Oars | |"])
def test_an_id_with_a_dash_is_one_phase_only_under_the_prefixed_convention(roadmap):
    assert [phase.number for phase in read_roadmap(scan(roadmap), id_style="prefixed").phases] == ["3-01"]
    assert phases(roadmap) == []


def test_an_empty_roadmap_is_not_a_missing_one():
    assert (read("").has_roadmap, read(None).has_roadmap) == (True, False)
    assert read(None).phases == read(None).milestones == ()


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Oars (3-5 days)", "Oars"),
        ("Oars [~2 weeks]", "Oars"),
        ("Oars (est. 4h, two people)", "Oars"),
        ("Oars ⚠️ needs a permit", "Oars"),
        ("⚠️ Oars", "Oars"),
        ("Charts (3D)", "Charts (3D)"),
        ("Tides (7 day view)", "Tides (7 day view)"),
    ],
)
def test_a_name_ends_before_an_estimate_or_a_warning_sign(title, name):
    assert phases(f"### Phase 1: {title}") == [("1", name, TODO)]


@pytest.mark.parametrize("group", ["1, 2, 4", "Phases 1-2, 4", "1 + 2 + 4", "1, 2 and 4"])
def test_a_row_for_a_list_of_phases_speaks_for_each(group):
    plan = read("".join(f"### Phase {number}: A\n" for number in "1234") + HEAD + f"| {group} | 3/3 | Complete | |")
    assert ([phase.status for phase in plan.phases], plan.findings) == ([DONE, DONE, TODO, DONE], ())


def test_a_renumbered_row_holds_nothing_open():
    plan = read(HEAD + "| 2. Oars | - | Renumbered to 4 | |\n### Phase 3: Sails (renumbered)")
    assert ([phase.deferred for phase in plan.phases], plan.findings) == ([True, True], ())
