import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import msd_publisher
from tests.plan.reading import HEAD, phases
from tests.support import make_project, resavings, schema

NAMES = st.lists(
    st.sampled_from(["Oars", "hull", "Größe", "帆", "v2", "snake_case", "I/O", "C++", "3D"]), min_size=1, max_size=4
)
IDS = st.builds(
    "{}{}{}".format, st.sampled_from(["", "0", "K"]), st.integers(1, 400), st.sampled_from(["", ".1", ".10", "a"])
)
PLANS = st.lists(
    st.tuples(IDS, NAMES.map(" ".join), st.sampled_from(["complete", "pending"])),
    min_size=1,
    max_size=8,
    unique_by=lambda phase: phase[0].lstrip("0"),
)
# What comes first, the line of each phase, and the words for complete and pending.
SPELLINGS = [
    (HEAD, "| {0}. {1} | 0/0 | {2} | - |", "Complete", "Not started"),
    (HEAD, "|**Phase {0}: {1}**|0/0|{2}|-|", "✅ Done", "📋 Planned"),
    ("| status | NAME | Phase |\n|:-|:-:|-:|\n", "| {2} | {1} | {0} |", "SHIPPED (late)", "Planning complete"),
    ("## Phases\n", "- [{2}] **Phase {0}: {1}** - what it does", "x", " "),
    ("<details><summary>Old</summary>\n", "    * [{2}] Phase {0} — {1} (2 plans)", "X", " "),
    ("", "### Phase {0}: {1} {2}\nGoal: float", "✅", ""),
    ("", "## 🏁 Fase {0} — {1}\n\n**Status**: {2}", "Completed", "Not started"),
]
PIECES = st.sampled_from(
    [*"|#*-[]()`~_:.\n\n\n\r\t 1", "---\n", "Phase ", "Status", "v1.0", "<!--", "-->", "<details>",
     "</details>", "<summary>", HEAD, "- [x] ", "<<<<<<< ", "=======", ">>>>>>> ", "milestone: ",
     "current_phase: ", "progress:\n  ", "🚧", "&a ", "²"]
)  # fmt: skip
DOCUMENTS = st.binary(max_size=200) | st.lists(PIECES, max_size=40).map(lambda pieces: "".join(pieces).encode())


@given(PLANS, st.sampled_from(SPELLINGS), st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from([" ", "\xa0", "\t"]))
@settings(max_examples=300)
def test_a_generated_plan_reads_back_in_every_spelling(plan, spelling, newline, space):
    head, line, *words = spelling
    text = head + "\n".join(line.format(number, name, words[status == "pending"]) for number, name, status in plan)
    assert phases(text.replace("\n", newline).replace(" ", space)) == plan


@given(DOCUMENTS, DOCUMENTS, st.sampled_from(["1.0", "1.1"]))
@settings(max_examples=400)
def test_any_bytes_give_a_snapshot_that_fits_the_contract(tmp_path, roadmap, state, version):
    planning = make_project(tmp_path) / ".planning"
    (planning / "ROADMAP.md").write_bytes(roadmap)
    (planning / "STATE.md").write_bytes(state)
    snapshot = msd_publisher.build(tmp_path, contract=version)
    schema(f"state-{version}").validate(snapshot.to_dict())
    assert snapshot.to_json().endswith(b"}\n")


TEXTS = {
    "ROADMAP.md": f"# Roadmap\n\n## v1.0 Café — (In Progress)\n\n{HEAD}| 1. Größe | 1/2 | In progress | - |\n",
    "STATE.md": "---\nstatus: executing\ncurrent_phase: 1\nprogress:\n  total_phases: 3\n---\n\n# État\n",
    "publisher.json": '{\n  "command_prefix": "/msd-"\n}\n',
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_resaved_file_gives_the_clean_files_result(project, name):
    for each, text in TEXTS.items():
        (project / ".planning" / each).write_text(text, encoding="utf-8")
    clean = msd_publisher.build(project)
    assert (clean.milestone, clean.next.command) == ("v1.0 — Café", "/msd-execute-phase 1")
    for how, data in resavings(TEXTS[name]).items():
        (project / ".planning" / name).write_bytes(data)
        found = msd_publisher.build(project)
        assert (found.milestone, found.phases, found.next) == (clean.milestone, clean.phases, clean.next), how
