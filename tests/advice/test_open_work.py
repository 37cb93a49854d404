"""Debug sessions, quick tasks, todos and deferred items are open where GSD's `audit-open` says so."""

import json
import re
from collections import Counter

import pytest

from msd_publisher.advice.debug_sessions import open_sessions
from msd_publisher.advice.open_work import open_work
from msd_publisher.plan.detail.deferred_items import open_entries
from msd_publisher.plan.detail.phase_references import PhaseNumbers
from msd_publisher.plan.folders.acknowledged import is_acknowledged
from msd_publisher.plan.folders.reports import Report
from tests.advice.plans import lay, says
from tests.plan.reading import Files
from tests.support import run

NO_PHASES = PhaseNumbers((), "plain")


def items_in(texts):
    return [session.as_item("debug") for session in open_sessions(Files(texts))] + open_work(Files(texts), NO_PHASES)


def on_disk(project):
    root = project / ".planning"
    return {path.relative_to(root).as_posix(): path.read_text("utf-8") for path in root.rglob("*.md")}


def audit(host, project):
    return json.loads(run(*host, "audit-open", "--json", cwd=project).stdout)["items"]


CATEGORIES = {
    "debug": "debug_sessions",
    "quick-task": "quick_tasks",
    "todo": "todos",
    "deferred-item": "deferred_items",
}

# Each has the word OPEN once in every entry that is open, and nowhere else.
DEFERRED = {
    "bullets": "- OPEN\n  status: open\n- two\n  status: resolved\n* three\n  **Status:** Resolved\n",
    "other words": "- OPEN\n  Status: resolved\n- OPEN\n  status: done\n- OPEN\n  status: resolved in 3\n- [x] OPEN\n",
    "nested": "- OPEN\n  - status: resolved\n  - more\n- OPEN\n  status: open\n  status: resolved\n",
    "one section": "# Notes\n- before\n## Deferred Items\n1. OPEN\n2. OPEN\n## Other\n- after\n",
    "headings": "# Later\n## OPEN\n- a\n- b\n## Prose\nwords\n## Mended\n- a\n- **Status:** resolved\n",
    "groups": "## Group\n- OPEN\n- OPEN\n### OPEN\n- a\n- b\n",
    "title": "# Deferred items of phase 3\n\n- OPEN\n- b\n",
    "table": "| Item | Status |\n|---|---|\n| OPEN | later |\n| b | resolved |\n| c | Done |\n",
    "fence": "- OPEN\n\n```\n- code\n```\n",
    "empty": "",
}
SAMPLES = {
    "debug/slow-start.md": says("investigating"),
    "debug/low-gauge.md": says("awaiting_human_verify"),
    "debug/cause-known.md": says("diagnosed"),
    "debug/mended.md": says("Resolved"),
    "debug/over.md": says("complete"),
    "debug/knowledge-base.md": "# Knowledge base\n",
    "debug/resolved/old.md": says("fixing"),
    "debug/trace.log": "",
    "quick/260302-k4f-new-logo/260302-k4f-PLAN.md": "",
    "quick/2-old-style/2-SUMMARY.md": "# Summary\n",
    "quick/3-half/3-SUMMARY.md": says("incomplete"),
    "quick/4-whole/4-SUMMARY.md": says("complete"),
    "quick/20260302-bare/SUMMARY.md": says("complete"),
    "quick/5-twice/5-SUMMARY.md": says("incomplete"),
    "quick/5-twice/5-twice-SUMMARY.md": says("complete"),
    "quick/notes.md": "",
    "todos/pending/fares.md": "---\ntitle: Sell bicycle fares\n---\n",
    "todos/completed/piers.md": "",
    "milestones/v0.9-phases/01-old/deferred-items.md": "- Archived\n",
    "milestones/v0.9-quick/1-old/1-PLAN.md": "",
} | {f"phases/{number:02}-step/deferred-items.md": text for number, text in enumerate(DEFERRED.values(), 1)}


@pytest.mark.parametrize("text", DEFERRED.values(), ids=DEFERRED)
def test_the_entries_of_deferred_items(text):
    assert [words.partition(" — ")[0] for _, words in open_entries(text)] == ["OPEN"] * text.count("OPEN")


def test_the_real_host_lists_the_same(host, tmp_path):
    theirs = audit(host, lay(tmp_path, SAMPLES))
    ours = items_in(SAMPLES)
    assert Counter(work.kind for work in ours) == {kind: len(theirs[name]) for kind, name in CATEGORIES.items()}
    sessions = {work.file for work in ours if work.kind == "debug"}
    assert sessions == {f"debug/{item['slug']}.md" for item in theirs["debug_sessions"]}
    tasks = {work.file.split("/")[1] for work in ours if work.kind == "quick-task"}
    assert tasks == {item["slug"] for item in theirs["quick_tasks"]}
    phases = Counter(work.phase for work in ours if work.kind == "deferred-item")
    assert phases == Counter(
        None if "archived_milestone" in item else item["phase"] for item in theirs["deferred_items"]
    )


def test_each_item_says_what_is_wanted_and_what_to_type():
    texts = {
        "debug/low-gauge.md": says("awaiting_human_verify", 'trigger: "The gauge reads low"\n'),
        "debug/slow-start.md": says("fixing"),
        "quick/260302-k4f-new-logo/260302-k4f-PLAN.md": "",
        "quick/3-half/3-SUMMARY.md": says("incomplete"),
        "todos/pending/fares.md": "---\ntitle: Sell bicycle fares\n---\n",
        "phases/02-tickets/deferred-items.md": "## Deferred Items\n\n- The **retry** budget\n  is fixed\n",
    }
    assert [(work.message, work.command, work.line) for work in items_in(texts)] == [
        ("Confirm the fix of debug session low-gauge: The gauge reads low", "debug continue low-gauge", 2),
        ("Debug session slow-start is open (fixing)", "debug continue slow-start", 2),
        ("Quick task new-logo has not run to its end", "quick resume new-logo", None),
        ('Quick task half is "incomplete", and not "complete"', "quick resume half", 2),
        ("Sell bicycle fares", "capture --list", None),
        ("The retry budget is fixed", "audit-uat", 3),
    ]


def test_a_session_that_awaits_a_person_says_since_when():
    texts = {
        "debug/a.md": says("awaiting_human_verify", "created: 2026-03-01\nupdated: 2026-03-02T10:00:00+01:00\n"),
        "debug/b.md": says("verifying", "created: 2026-03-01\n"),
    }
    found = [(session.awaits_person(), session.updated().iso()) for session in open_sessions(Files(texts))]
    assert found == [(True, "2026-03-02T09:00:00Z"), (False, "2026-03-01")]


@pytest.mark.parametrize("name", ["Two Words", "a;b", "--diagnose", "x" * 61])
def test_a_name_that_gsd_would_refuse_is_no_part_of_a_command(name):
    texts = {f"debug/{name}.md": says("fixing"), f"quick/1-{name}/1-PLAN.md": ""}
    assert [work.command for work in items_in(texts)] == ["debug", "quick list"]


def test_a_file_that_cannot_be_read_stays_open():
    paths = ["debug/a.md", "quick/1-a/1-SUMMARY.md", "todos/pending/a.md", "phases/01-a/deferred-items.md"]
    assert [work.file for work in items_in(dict.fromkeys(paths))] == paths


def test_an_editors_hidden_files_are_no_work():
    assert items_in({"debug/._a.md": "", "todos/pending/.#a.md": "", "quick/.trash/a.md": ""}) == []


def test_a_workstream_has_the_projects_todos():
    files = Files({"../../todos/pending/a.md": "# Shared\n", "todos/pending/b.md": ""})
    found = open_work(files, NO_PHASES, planning="../../")
    assert [(work.message, work.file) for work in found] == [("Shared", "../../todos/pending/a.md")]


UAT = "phases/01-step/01-UAT.md"
VERIFICATION = "phases/01-step/01-VERIFICATION.md"


def test_a_mark_holds_for_as_long_as_the_real_host_honours_it(host, tmp_path):
    lay(
        tmp_path,
        {
            "debug/slow.md": says("fixing"),
            "quick/1-logo/1-PLAN.md": "",
            "todos/pending/fares.md": "# Fares\n",
            "phases/01-step/deferred-items.md": "- Retry\n",
            UAT: says("partial") + "### 1. A\nresult: [pending]\n### 2. B\nresult: pending\n",
            VERIFICATION: says("human_needed"),
        },
    )

    def still_open():
        texts = on_disk(tmp_path)
        reports = {"uat_gaps": UAT, "verification_gaps": VERIFICATION}
        ours = {CATEGORIES[work.kind] for work in items_in(texts)}
        ours |= {name for name, path in reports.items() if not is_acknowledged(Report(texts[path]))}
        assert ours == {name for name, items in audit(host, tmp_path).items() if items}
        return ours

    def edit(path, old, new):
        lay(tmp_path, {path: re.sub(old, new, on_disk(tmp_path)[path], count=1)})

    assert len(still_open()) == 6
    for words in (
        "debug_sessions --slug slow",
        "quick_tasks --dir 1-logo",
        "todos --filename fares.md",
        "deferred_items --phase 01 --file deferred-items.md --text Retry",
        "uat_gaps --phase 01 --file 01-UAT.md",
        "verification_gaps --phase 01 --file 01-VERIFICATION.md",
    ):
        run(*host, "audit-open", "acknowledge", "--milestone", "v1.0", "--category", *words.split(), cwd=tmp_path)
    assert still_open() == set()

    edit("debug/slow.md", "status: fixing", "status: awaiting_human_verify")
    edit("quick/1-logo/1-logo-SUMMARY.md", "status: missing", "status: incomplete")
    edit("todos/pending/fares.md", "# Fares", "# Other fares")
    edit(UAT, "result: pending", "result: issue")
    edit(VERIFICATION, "status: human_needed", "status: gaps_found")
    assert still_open() == {"debug_sessions", "quick_tasks", "uat_gaps", "verification_gaps"}


@pytest.mark.parametrize(
    "mark",
    ["true", "{status: gaps_found}", "{at: 2026-03-02, status: gaps_found}", "{milestone: v1.0, at: 2026-03-02}"],
)
def test_a_mark_that_is_not_whole_counts_for_nothing(mark):
    assert not is_acknowledged(Report(says("gaps_found", f"audit_acknowledged: {mark}\n")))
