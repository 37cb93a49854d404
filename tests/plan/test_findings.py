import pytest

from tests.plan.reading import HEAD, read

COMPLETE = f"{HEAD}| 1. A | 2/2 | Complete | |\n"
NOT_STARTED = f"{HEAD}| 1. A | 0/2 | Not started | |\n"
CONFLICT = "\n<<<<<<< ours\n- [ ] Phase 1: A\n=======\n- [x] Phase 2: B\n>>>>>>> x"


@pytest.mark.parametrize(
    ("roadmap", "state", "code", "place", "says"),
    [
        (None, "", "no-roadmap", "ROADMAP.md:None", "no roadmap"),
        ("# Roadmap\n## v1.0 A", "", "no-phases", "ROADMAP.md:None", "no phases"),
        (f"{HEAD}| 1. A | | Marinating | |", "", "unknown-status", "ROADMAP.md:3", '"Marinating"'),
        (NOT_STARTED + "- [x] Phase 1: A", "", "table-contradicts-tick", "ROADMAP.md:3", "ROADMAP.md:4 is ticked"),
        (COMPLETE + "- [ ] Phase 1: A", "", "table-contradicts-tick", "ROADMAP.md:3", "ROADMAP.md:4 is empty"),
        (
            f"{HEAD}| 1. A | 0/2 | Active | |\n- [x] Phase 1: A",
            "",
            "table-contradicts-tick",
            "ROADMAP.md:3",
            "in progress",
        ),
        (f"## ✅ v1 A\n{NOT_STARTED}- [x] Phase 1: A", "", "table-contradicts-tick", "ROADMAP.md:4", "as pending"),
        (COMPLETE, "Phase: 1\nStatus: executing", "table-contradicts-state", "ROADMAP.md:3", "STATE.md:2"),
        (
            COMPLETE + "| 2. B | 1/2 | In Progress | |",
            "Phase: 1\nStatus: Executing Phase 1",
            "table-contradicts-state",
            "ROADMAP.md:3",
            '"Executing Phase 1"',
        ),
        (COMPLETE, '---\nstatus: x\nstopped_at: "a "b" c"\n---', "bad-front-matter", "STATE.md:3", "YAML"),
        (CONFLICT, "", "conflict-markers", "ROADMAP.md:2", "conflict"),
        (COMPLETE, CONFLICT, "conflict-markers", "STATE.md:2", "conflict"),
    ],
)
def test_each_diagnostic_names_its_line(roadmap, state, code, place, says):
    (finding,) = read(roadmap, state).findings
    assert (finding.code, f"{finding.file}:{finding.line}") == (code, place)
    assert says in finding.message
    assert finding.assumed.endswith(".") and finding.fix.endswith(".")


QUIET = {
    "phase add leaves no row": (COMPLETE + "### Phase 2: B", ""),
    "a phase is begun before its row changes": (NOT_STARTED, "Phase: 1\nStatus: executing"),
    "the row is complete before STATE.md moves on": (
        COMPLETE + "| 2. B | 0/2 | Not started | |",
        "---\nstatus: executing\n---\nPhase: 1\nStatus: Executing Phase 1",
    ),
    "a complete phase is being verified": (COMPLETE, "Phase: 1\nStatus: verifying"),
    "complete speaks of the phase before": (NOT_STARTED, "Phase: 1\nStatus: completed"),
    "the project is in progress, and its phase done": (COMPLETE, "Phase: 1 of 2 — COMPLETE\nStatus: In progress"),
    "the same, in the front matter": (COMPLETE, "---\ncurrent_phase: 1 (done)\nstatus: executing\n---"),
    "only the front matter lags": (COMPLETE, "---\nstatus: executing\n---\nPhase: 1\nStatus: Ready to plan"),
    "there is no table": ("- [x] Phase 1: A", "Phase: 1\nStatus: executing"),
    "gap plans reopen a ticked phase": (f"- [x] Phase 1: A\n{HEAD}| 1. A | 2/3 | In Progress | |", ""),
    "an empty box in a shipped milestone": (f"## ✅ v1.0 A\n- [ ] Phase 1: A\n{COMPLETE}", ""),
    "a box that is not empty": (f"- [~] Phase 1: A\n{COMPLETE}", ""),
    "a bullet without a box": (f"- **Phase 1: A**\n{COMPLETE}", ""),
    "a tick and a complete row": (f"- [x] Phase 1: A\n{COMPLETE}", ""),
    "an empty box and an open row": (f"- [ ] Phase 1: A\n{NOT_STARTED}", ""),
    "a ticked phase that was dropped": (f"- [x] Phase 1: A\n{HEAD}| 1. A | | Cancelled | |", ""),
    "a row without a status": (f"- [x] Phase 1: A\n{HEAD}| 1. A | | - | |", ""),
    "between milestones": ("- ✅ **v1.0 A** - Phases 1-4", ""),
    "only an index of what has shipped": ("## Shipped milestones\n| Milestone | Date |\n|-|-|\n| v1.0 | May |", ""),
    "a colon in a value, which GSD reads too": (COMPLETE, "---\nstopped_at: Phase 2: done\n---"),
    "an example of a conflict": (f"{COMPLETE}```{CONFLICT}\n```", ""),
}


@pytest.mark.parametrize("situation", QUIET)
def test_what_needs_no_action_gives_no_diagnostic(situation):
    assert read(*QUIET[situation]).findings == ()


def test_each_document_gives_at_most_fifty():
    rows = "".join(f"| {number}. A | | Marinating | |\n" for number in range(1, 60))
    files = [finding.file for finding in read(HEAD + rows, "---\n" + "key: [\n" * 60 + "---").findings]
    assert (files.count("ROADMAP.md"), files.count("STATE.md")) == (50, 50)


@pytest.mark.parametrize(
    ("cell", "lines"), [("Hotfix for the bell", [4]), ("1-4. Earlier work", []), ("**Total**", [])]
)
def test_a_row_whose_id_cannot_be_read_does_not_vanish_in_silence(cell, lines):
    found = read(f"{HEAD}| 5. Hull | 1/1 | Complete | - |\n| {cell} | 1/1 | Complete | - |").findings
    assert [finding.line for finding in found if finding.code == "unreadable-row"] == lines
