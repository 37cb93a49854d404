from datetime import UTC, datetime

import pytest

from msd_publisher.advice import classifier
from msd_publisher.advice.classifier import Tree
from tests.plan.reading import read
from tests.support import roadmap, state

NOW = datetime(2026, 12, 25, tzinfo=UTC).timestamp()
OPEN, ALL_DONE, UNSTARTED = roadmap("Complete", "In Progress"), roadmap("Complete", "Deferred"), roadmap("-", "-")


def no_git():
    pytest.fail("git was asked, though its answer does not matter")


def classify(roadmap, state, tree=no_git):
    return classifier.classify(read(roadmap, state), now=NOW, prefix="/gsd:", failed_report=None, tree=tree)


@pytest.mark.parametrize(
    ("roadmap", "state", "situation"),
    [
        (OPEN, state("ready_to_plan"), "planning"),
        (OPEN, state("completed"), "unknown"),
        (OPEN, state("UAT-failed"), "verify-failed"),
        *(
            (ALL_DONE, state(word, 1), "complete")
            for word in ("milestone_complete", "Shipped", "archived", "between-milestones")
        ),
        (UNSTARTED, "Phase: 1 of 2\nStatus: planning", "needs-first-phase"),
        (UNSTARTED, "Phase: 2 of 2\nStatus: planning", "planning"),
        (UNSTARTED, "Phase: 1\nStatus: In progress", "executing"),
        (OPEN, "Status: planning", "planning"),
        ("# Roadmap", "Phase: 88 of 90\nStatus: planning", "planning"),
        (OPEN, state("planning", total=0), "needs-first-phase"),
        ("# Roadmap", state("Awaiting next milestone", total=0), "complete"),
    ],
)
def test_signals_are_read_as_people_write_them(roadmap, state, situation):
    assert classify(roadmap, state).situation == situation


def test_a_reason_never_says_47_of_7():
    assert classify(OPEN, state("executing", 47, 7)).reason == "Phase 47 · executing"
    assert classify(OPEN, state("planning", 47, 7)).reason == "Phase 47 — needs a plan"
    assert classify(OPEN, state("executing", "7.1", 7)).reason == "Phase 7.1 of 7 · executing"


@pytest.mark.parametrize(
    ("activity", "tree", "situation", "hours_left"),
    [
        ("2026-12-24", Tree(), "unknown", 48),
        ("2026-12-22T01:00:00+01:00 — wrote it", Tree(), "unknown", 0),
        ("2026-12-21 23:59", Tree(), "idle-stranded", None),
        ("Jan 5, 2020", Tree(), "idle-stranded", None),
        ("2026-12-01", Tree(dirty=True, unpushed=True), "unknown", None),
        ("2026-99-99", Tree(), "unknown", None),
        ("lately", Tree(unpushed=True), "idle-stranded", None),
    ],
)
def test_idleness(activity, tree, situation, hours_left):
    verdict = classify(OPEN, state("ready", extra=f"last_activity: {activity}\n"), lambda: tree)
    assert (verdict.situation, verdict.idle_at and (verdict.idle_at - NOW) / 3600) == (situation, hours_left)


def test_the_reports_folder_is_the_current_phases_else_the_last():
    names = ["02.1-x", "10-last", "9-y", "AB-02-coded", "notes"]
    assert classifier.phase_folder(read("", "Phase: 2"), names, False) == "AB-02-coded"
    assert classifier.phase_folder(read("", "Phase: 2.1"), names, False) == "02.1-x"
    assert classifier.phase_folder(read("", ""), names[:3], False) == "10-last"
