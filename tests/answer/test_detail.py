"""Goals, dependencies, documents, plans and requirements, read from a plan on disk."""

import json
import random
import re
from pathlib import Path

import pytest

import msd_publisher
from msd_publisher.answer.detail import with_detail, with_plans_at_hand
from msd_publisher.plan.detail.folder_detail import read_duration
from msd_publisher.plan.detail.model import PlanDetail, Requirement
from tests.advice.plans import built_in, lay, plan, says
from tests.support import resavings, run

FOLDER = "phases/01-gauges"
PLAN = f"{FOLDER}/01-02-PLAN.md"
SUMMARY = f"{FOLDER}/01-02-SUMMARY.md"
PROJECT = {
    "ROADMAP.md": """# Roadmap

### Phase 1: Gauges
**Goal**: Read the **café's** gauge,
and keep what it says
**Depends on**: Nothing (first phase)
**Requirements**: TIDE-01, TIDE-03

### Phase 2: Forecast
**Goal:** [To be planned]
**Depends on:** Phase 01 (the store)
""",
    "REQUIREMENTS.md": """# Requirements

- [x] **TIDE-01**: Read gauge data,
  every minute
- [ ] **TIDE-02:** Predict the marée
- [ ] TIDE-03: Keep a year

## v2 Requirements

- **LATER-01**: Draw charts

## Traceability

| Requirement | Phase | Status |
|---|---|---|
| TIDE-01 | Phase 1 | Complete |
| TIDE-02 | Phase 1, Phase 02 | Pending |
""",
    PLAN: """---
wave: 2
depends_on:
  - "01-01"
  - 1.10
autonomous: false  # It has a checkpoint.
---

<objective>
Store the café's readings
in one file.

Purpose: The forecast needs them.
</objective>
""",
    SUMMARY: """---
duration: 1h 15m
completed: 2026-03-02
---

# Résumé

- **Completed:** 2026-03-02T15:50:33+01:00
""",
}


def detail_of(place, files):
    return msd_publisher.inspect(lay(place, files), detail=True)


def only_plan(place, text="", summary=None):
    files = {"ROADMAP.md": PROJECT["ROADMAP.md"], PLAN: text} | ({} if summary is None else {SUMMARY: summary})
    (found,) = detail_of(place, files).phases[0].plans
    return found


def test_a_project_as_gsd_writes_it(tmp_path):
    detail = detail_of(tmp_path, PROJECT)
    assert [(phase.goal, phase.depends_on, phase.folder) for phase in detail.phases] == [
        ("Read the café's gauge, and keep what it says", (), FOLDER),
        (None, ("1",), None),
    ]
    assert detail.phases[0].plans == (
        PlanDetail(
            id="01-02",
            file=PLAN,
            objective="Store the café's readings in one file.",
            wave=2,
            depends_on=("01-01", "1.10"),
            autonomous=False,
            superseded=False,
            done=True,
            finished_at="2026-03-02T14:50:33Z",
            duration_seconds=4500,
        ),
    )
    assert detail.requirements == (
        Requirement(id="TIDE-01", text="Read gauge data, every minute", complete=True, phases=("1",)),
        Requirement(id="TIDE-02", text="Predict the marée", complete=False, phases=("1", "2")),
        Requirement(id="TIDE-03", text="Keep a year", complete=False, phases=("1",)),
    )
    assert detail.diagnostics == ()


@pytest.mark.parametrize("name", PROJECT)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, name):
    clean = detail_of(tmp_path, PROJECT)
    for form, data in resavings(PROJECT[name]).items():
        (tmp_path / ".planning" / name).write_bytes(data)
        assert msd_publisher.inspect(tmp_path, detail=True) == clean, form


def test_what_no_file_says_is_none(tmp_path):
    detail = detail_of(tmp_path, {"ROADMAP.md": "- [ ] **Phase 1: Gauges**\n", PLAN: "# Plan\n"})
    (phase,) = detail.phases
    assert (phase.goal, phase.depends_on, detail.requirements) == (None, None, None)
    assert phase.plans == (PlanDetail("01-02", PLAN, None, None, None, True, False, False, None, None),)


@pytest.mark.parametrize(
    "first_phase",
    [
        "### Phase 1: A\n- **Goal:** Read it\n- **Status:** Planned",
        "### Phase 1: A\n**Goal:**\n\nRead it\n",
        "### Phase 1: A\n#### Goal\nRead\nit\n",
        "### Phase 1: A\nRead it\n\n**Plans:** 2",
        "### Phase 1: A\nSome words\n\nGoal: Read it <!-- for now -->\nDepends on: Nothing",
        "- [ ] **Phase 1: A**\n  - Goal: Read it\n- [ ] **Phase 2: B**",
        "| Phase | Goal | Status |\n|---|---|---|\n| 1. A | Read it | Pending |\n| 2. B | - | Pending |",
        "<details>\n<summary>Phase 1: A</summary>\n\n**Goal**: Read it\n</details>",
    ],
)
def test_the_forms_of_a_goal(tmp_path, first_phase):
    roadmap = f"# Roadmap\n\n{first_phase}\n\n### Phase 2: B\n**Goal:**\n**Plans:** 1\n\n## Notes\n**Goal:** Ship\n"
    assert [phase.goal for phase in detail_of(tmp_path, {"ROADMAP.md": roadmap}).phases] == ["Read it", None]


def test_a_very_long_goal_shows_that_it_is_cut(tmp_path):
    (phase,) = detail_of(tmp_path, {"ROADMAP.md": "### Phase 1: A\n**Goal**: " + "tide " * 500}).phases
    assert re.fullmatch(r"(tide ){190,200}\w*…", phase.goal)


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        ("Phase 2 (v1.0 has 3 parts) and Phase 4", "2 4"),
        ("Phases 1, 2, AND 4 — all 3 of them", "1 2 4"),
        ("Phases 2-4", "2 2.1 3 4"),
        ("01, 02.1", "1 2.1"),
        ("Phase 3; independent of Phase 4", "3"),
        ("Phase 3. Phase 4 may run beside it.", "3"),
        ("Phase 3, 40 fixtures", "3"),
        ("Phase 17 (archived)", "17"),
        ("Nothing hard. Phase 5 is independent of Phases 1-4", ""),
        ("v1.0 complete", ""),
        ("—", ""),
    ],
)
def test_what_a_phase_depends_on(tmp_path, written, numbers):
    headings = "".join(f"### Phase {number}: Step\n" for number in ("1", "2", "2.1", "3", "4", "5"))
    detail = detail_of(tmp_path, {"ROADMAP.md": f"{headings}**Depends on**: {written}\n"})
    assert detail.phases[-1].depends_on == tuple(numbers.split())


def test_a_range_of_hundreds_of_phases_gives_its_ends_and_a_diagnostic(tmp_path):
    roadmap = "".join(f"### Phase {number}: Step\n**Depends on**: Phases 1-{number - 1}\n" for number in range(1, 203))
    detail = detail_of(tmp_path, {"ROADMAP.md": roadmap})
    assert [len(phase.depends_on) for phase in detail.phases[-3:]] == [199, 200, 2]
    assert [(found.code, found.file) for found in detail.diagnostics] == [("range-too-wide", "ROADMAP.md")]


@pytest.mark.parametrize(
    ("name", "plan_id"),
    [("01-02-mail-PLAN.md", "01-02-mail"), ("plans/PLAN-2-mail.md", "01-02"), ("02-mail/PLAN.md", "01-02")],
)
def test_a_plan_has_one_id_in_the_whole_answer(tmp_path, name, plan_id):
    files = {"ROADMAP.md": PROJECT["ROADMAP.md"], f"{FOLDER}/{name}": "---\nautonomous: false\n---\n"}
    detail = detail_of(tmp_path, files)
    assert [found.id for found in detail.phases[0].plans] == [plan_id]
    assert detail.step.why.endswith(f"in plan {plan_id}.")


def test_each_document_has_its_kind(tmp_path):
    kinds = {
        ".continue-here.md": "handoff",
        "01-01-PLAN.md": "plan",
        "01-01-SUMMARY.md": "summary",
        "01-CONTEXT.md": "context",
        "01-HUMAN-UAT.md": "uat",
        "01-PLAN-CHECK.md": "other",
        "01-RESEARCH.md": "research",
        "01-SPEC.md": "spec",
        "01-UI-REVIEW.md": "review",
        "01-UI-SPEC.md": "ui-spec",
        "01-VERIFICATION.md": "verification",
        "deferred-items.md": "deferred-items",
        "plans/PLAN-02.md": "plan",
    }
    files = {f"{FOLDER}/{name}": "" for name in (*kinds, ".gitkeep", "._01-01-PLAN.md", "shot.png")}
    documents = detail_of(tmp_path, files | {"ROADMAP.md": PROJECT["ROADMAP.md"]}).phases[0].documents
    assert {document.file.removeprefix(f"{FOLDER}/"): document.kind for document in documents} == kinds


def test_plans_in_a_folder_that_no_phase_of_the_roadmap_has_are_listed_apart(tmp_path):
    others = ["phases/01-older-try/01-01-PLAN.md", "phases/9-ahead/09-01-PLAN.md", "phases/10-later/10-01-PLAN.md"]
    strays = {"phases/01-notes.md": "", "phases/3-notes.txt": "", "phases/drafts/PLAN.md": ""}
    detail = detail_of(tmp_path, PROJECT | strays | dict.fromkeys(others, "---\nwave: 3\n---\n"))
    assert [found.file for found in detail.phases[0].plans] == [PLAN]
    assert [other.number for other in detail.other_folders] == ["1", "9", "10"]
    assert [(found.file, found.wave) for other in detail.other_folders for found in other.plans] == [
        (file, 3) for file in others
    ]


def test_plans_come_in_the_order_of_their_numbers(tmp_path):
    names = ["01-10-PLAN.md", "01-2-store-PLAN.md", "plans/PLAN-03.md"]
    files = {f"{FOLDER}/{name}": "" for name in names} | {"ROADMAP.md": PROJECT["ROADMAP.md"]}
    assert [found.id for found in detail_of(tmp_path, files).phases[0].plans] == ["01-2-store", "01-03", "01-10"]


@pytest.mark.parametrize(
    ("text", "objective"),
    [
        ("<objective>Store it.</objective>\nMore", "Store it."),
        ("<objective>\nStore it.\nPurpose: none\n</objective>", "Store it."),
        ("<objective>\n## Store\n\nStore it.\n</objective>", "Store it."),
        ("<objective>\nStep one: store it.\n</objective>", "Step one: store it."),
        ("<objective>\n@tides/core stores it.\n@notes.md\n</objective>", "@tides/core stores it."),
        ("---\nobjective: Store it.\n---\n", "Store it."),
        ("# Plan\n\n## Objective\n\nStore\nit.\n\nMore", "Store it."),
        ("# Plan\n\n**Goal:** Store it.\n", "Store it."),
        ("<objective>\n</objective>\nMore", None),
    ],
)
def test_the_forms_of_an_objective(tmp_path, text, objective):
    assert only_plan(tmp_path, text).objective == objective


@pytest.mark.parametrize(
    ("written", "names"), [("[]", ()), ("", ()), ("none", ()), ("01", ("01",)), ("01, 02", ("01", "02"))]
)
def test_what_a_plan_depends_on(tmp_path, written, names):
    assert only_plan(tmp_path, f"---\ndepends_on: {written}\n---\n").depends_on == names


def test_a_value_that_cannot_be_read_is_a_diagnostic(tmp_path):
    detail = detail_of(tmp_path, PROJECT | {PLAN: "---\nwave: last\ndepends_on: [01-01\nautonomous: mostly\n---\n"})
    (found,) = detail.phases[0].plans
    assert (found.wave, found.depends_on, found.autonomous) == (None, None, False)
    assert [(finding.file, finding.line) for finding in detail.diagnostics] == [(PLAN, 2), (PLAN, 3), (PLAN, 4)]


def test_a_superseded_plan_and_a_halted_one_are_not_done(tmp_path):
    superseded = only_plan(tmp_path, says("superseded"))
    assert (superseded.superseded, superseded.done) == (True, False)
    halted = only_plan(tmp_path, summary=says("halted", "completed: 2026-03-02\n"))
    assert (halted.done, halted.finished_at) == (False, None)


@pytest.mark.parametrize(
    ("summary", "finished_at", "seconds"),
    [
        ("---\nmetrics:\n  duration: 3min\n  completed: 2026-03-02\n---\n", "2026-03-02", 180),
        ("---\nmetrics:\n  duration_minutes: 4\n  completed_date: '2026-03-02'\n---\n", "2026-03-02", 240),
        ("- **Duration:** 28 min\n- **Completed:** 2026-03-02T14:50:33Z\n", "2026-03-02T14:50:33Z", 1680),
        ("---\ncompleted: 2026-03-09\n---\n**Completed:** 2026-03-02T14:50:33Z\n", "2026-03-09", None),
        ("---\nduration: Xmin\ncompleted: YYYY-MM-DD\n---\n", None, None),
    ],
)
def test_times_come_from_the_summary(tmp_path, summary, finished_at, seconds):
    found = only_plan(tmp_path, summary=summary)
    assert (found.done, found.finished_at, found.duration_seconds) == (True, finished_at, seconds)


def test_durations():
    known = {
        "~12min": 720,
        "2m 5s": 125,
        "1h30m": 5400,
        "1.5 hours (2 sittings)": 5400,
        "1,5 h": 5400,
        "2 days": 172800,
    }
    unknown = dict.fromkeys(["12", "2-3h", "1h30", "1h - 2h", "1 session", "ongoing", "1,200s", ""])
    assert {text: read_duration(text) for text in known | unknown} == known | unknown


@pytest.mark.parametrize(
    ("text", "complete"),
    [
        ("- [X] `A-01` — Read it", True),
        ("- **A-01**: Read it\n- AI-assisted: no", None),
        ("### A-01: Read it\n", None),
        ("| ID | Description | Status |\n|---|---|---|\n| **A-01** | Read it | ✅ Done |", True),
        ("- **A-01**: Read it\n\n| Requirement | Status |\n|---|---|\n| A-01 | Pending |", False),
        ("- [ ] **A-01**: Read it\n\n| Requirement | Status |\n|---|---|\n| A-01 | Complete |", False),
    ],
)
def test_the_forms_of_a_requirement(tmp_path, text, complete):
    found = detail_of(tmp_path, {"REQUIREMENTS.md": text, "ROADMAP.md": PROJECT["ROADMAP.md"]}).requirements
    assert found == (Requirement(id="A-01", text="Read it", complete=complete, phases=()),)


HIVES = "".join(f"- [ ] **{name}**: Keep bees\n" for name in ("HIV-01", "HIV-02", "HIV-03", "HIV-10", "TAG-02"))


def traced(place, roadmap, table=""):
    found = detail_of(place, {"ROADMAP.md": roadmap, "REQUIREMENTS.md": f"{HIVES}\n{table}"}).requirements
    return " ".join(requirement.id for requirement in found if requirement.phases == ("1",))


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("HIV-01..HIV-03, TAG-02", "HIV-01 HIV-02 HIV-03 TAG-02"),
        ("HIV-01..03", "HIV-01 HIV-02 HIV-03"),
        ("HIV-01 through HIV-03", "HIV-01 HIV-02 HIV-03"),
        ("HIV-02–HIV-10", "HIV-02 HIV-03 HIV-10"),
        ("HIV-01-HIV-03", "HIV-01 HIV-02 HIV-03"),
        ("HIV-01, HIV-03", "HIV-01 HIV-03"),
        ("HIV-01 - 3 hives", "HIV-01"),
    ],
)
def test_a_range_of_requirements_includes_its_middle(tmp_path, written, names):
    assert traced(tmp_path, f"### Phase 1: Hives\n**Requirements**: [{written}]\n") == names
    assert traced(tmp_path, "### Phase 1: Hives\n", f"| Requirement | Phase |\n|-|-|\n| {written} | 1 |") == names


@pytest.mark.parametrize(
    "table",
    [
        "| Status | Requirement | Phase |\n|-|-|-|\n| ☑ | HIV-02 | Phase 1 |",
        "| Phase | Status | Req ID |\n|-|-|-|\n| 1 | Done | HIV-02 |",
        "| Phase | Requirements |\n|-|-|\n| Phase 1 | HIV-02 |",
        "| Requirement | Phase | ID |\n|-|-|-|\n| Keep bees | 1 | HIV-02 |",
    ],
)
def test_a_traceability_table_is_read_by_its_headers(tmp_path, table):
    assert traced(tmp_path, "### Phase 1: Hives\n", table) == "HIV-02"


@pytest.mark.parametrize(
    ("body", "autonomous"),
    [
        ('<tasks>\n  <task type="checkpoint:human-verify" gate="blocking">\n', False),
        ("<task id='2' type='checkpoint:decision'>\n", False),
        ('<task type="auto">\n<name>Save a checkpoint</name>\n', True),
        ('```\n<task type="checkpoint:decision">\n```\n', True),
        ('Add no `<task type="checkpoint:decision">` here.\n', True),
    ],
)
def test_a_checkpoint_task_stops_for_a_person_whatever_the_front_matter_says(tmp_path, body, autonomous):
    assert only_plan(tmp_path, f"---\nautonomous: true\n---\n{body}").autonomous == autonomous


def test_the_plans_at_hand_cost_no_other_phases_files(tmp_path):
    built = built_in(lay(tmp_path, plan("x:verified ~:executing :planned", current=2)))
    usual = msd_publisher.inspect(tmp_path)
    before = set(built.sources.ledger.paths())
    plans = with_plans_at_hand(usual, built).phases[1].plans
    assert [(found.id, found.done) for found in plans] == [("02-01", True), ("02-02", False)]
    assert all("02-step" in str(path) for path in set(built.sources.ledger.paths()) - before)


def test_an_edit_of_what_only_the_detail_reads_shows_in_the_ledger(tmp_path):
    plain, detailed = built_in(lay(tmp_path, PROJECT)), built_in(tmp_path)
    with_detail(msd_publisher.inspect(tmp_path), detailed)
    lay(tmp_path, {"REQUIREMENTS.md": "- [x] **TIDE-02**: Done now"})
    assert (plain.inputs_changed(), detailed.inputs_changed()) == (False, True)


def test_no_scrambling_of_the_files_loses_a_plan(tmp_path):
    chance = random.Random(26)
    pieces = re.findall(r"\w+|\W", "".join(PROJECT.values()))
    for _ in range(60):
        files = dict(PROJECT)
        for name in (PLAN, SUMMARY, "REQUIREMENTS.md"):
            parts = re.findall(r"\w+|\W", files[name])
            files[name] = "".join(chance.choice(pieces) if chance.random() < 0.1 else part for part in parts)
        assert [found.file for found in detail_of(tmp_path, files).phases[0].plans] == [PLAN]


def filled_template(host, name, blanks):
    """The first markdown block of one of the real host's templates."""
    text = (Path(host[-1]).parent.parent / "templates" / name).read_text("utf-8")
    block = text.partition("```markdown\n")[2].partition("\n```")[0]
    for blank, value in blanks.items():
        block = block.replace(blank, value)
    return block


def test_the_real_host_agrees_on_a_project_made_from_its_templates(host, tmp_path):
    category = {"[Category 2]\n\n- [ ] **[CAT]-01": "Gauges\n\n- [x] **GAUGE-01", "[REQ-ID]": "GAUGE-01", "[N]": "2"}
    no_checkpoint = {'type="checkpoint': 'type="auto'}
    order = {"wave: N": "wave: 2", "depends_on: []": 'depends_on: ["01-01"]', "autonomous: true": "autonomous: false"}
    files = {
        "ROADMAP.md": filled_template(host, "roadmap.md", {}),
        "REQUIREMENTS.md": filled_template(host, "requirements.md", category),
        f"{FOLDER}/01-01-PLAN.md": filled_template(host, "phase-prompt.md", {"wave: N": "wave: 1"} | no_checkpoint),
        f"{FOLDER}/01-01-SUMMARY.md": filled_template(host, "summary.md", {}),
        f"{FOLDER}/01-02-mail-PLAN.md": filled_template(host, "phase-prompt.md", order),
    }
    ours = detail_of(tmp_path, files)
    theirs = json.loads(run(*host, "planning", "inspect", cwd=tmp_path).stdout)
    assert len(ours.requirements) == 5
    assert [(found.id, found.text, found.complete, list(found.phases)) for found in ours.requirements] == [
        (found["id"], found["text"], found["complete"], found["mappedPhases"]) for found in theirs["requirements"]
    ]
    keys = ("id", "objective", "wave", "dependsOn", "autonomous", "hasSummary")
    assert [
        (found.id, found.objective, found.wave, list(found.depends_on), found.autonomous, found.done)
        for found in ours.phases[0].plans
    ] == [tuple(found[key] for key in keys) for found in theirs["phases"][0]["plans"]]
