"""Plans in which one condition of a rule alone decides the step."""

import json
from dataclasses import astuple

import pytest

from tests.advice.plans import command_of, folder, plan, says

HEADINGS = {"ROADMAP.md": "### Phase 1: Oars ✅\n### Phase 2: Sails\n"}
THREE_MILESTONES = """\
## v0.9 Dock
- [{0}] **Phase 1: Piles**
- [{0}] **Phase 2: Paint**
## {1} v1.0 Crossing
- [{2}] **Phase 3: Hull** {3}
## v1.1 Return
- [{4}] **Phase 4: Fares**
"""


def milestones(*, dock="x", mark="", hull="x", note="", fares=" "):
    return {"ROADMAP.md": THREE_MILESTONES.format(dock, mark, hull, note, fares)}


def without(name, files):
    return {path: text for path, text in files.items() if path != name}


def shipped(files):
    return files | {"ROADMAP.md": files["ROADMAP.md"].replace("🚧", "✅").replace("## Progress", "")}


STEPS = {
    "being STATE.md's phase does not put it in progress": (plan("", current=2) | HEADINGS, "discuss-phase 2"),
    "a folder of notes is not begun": (plan("x:executing :not_started"), "execute-phase 1"),
    "a finished current phase reopens no shipped milestone": (
        shipped(plan("x:verified :planned", status="executing", current=1)),
        "complete-milestone",
    ),
    "nor does a phase of another milestone": (
        plan("", status="executing", current=4) | milestones(mark="✅", hull=" ") | folder(3, "planned"),
        "discuss-phase 4",
    ),
    "a verified last phase lets the next milestone count": (
        plan("") | milestones(hull=" ") | folder(3, "verified"),
        "discuss-phase 4",
    ),
    "an earlier milestone does not": (plan("") | milestones(dock=" ", fares="x"), "complete-milestone"),
    "only phase 0 goes before the roadmap": (
        plan("x:verified :", current=1.5) | folder(1.5, "planned"),
        "discuss-phase 2",
    ),
    "unlisted folders go by number": (
        plan("x:verified") | {"phases/10-late/PLAN.md": "", "phases/9-early/PLAN.md": ""},
        "execute-phase 9",
    ),
    "without a roadmap no folder counts": (without("ROADMAP.md", plan("") | folder(1, "planned")), "discuss-phase"),
    "nor does STATE.md's phase": (without("ROADMAP.md", plan("", status="executing", current=3)), "discuss-phase"),
    "nor that, once the roadmap has deferred it": (plan("-:", status="executing", current=1), "discuss-phase"),
    "a status without a phase names none": (plan("", status="executing"), "discuss-phase"),
    "a folder with a code is not past the roadmap": (
        plan("x:verified") | {"phases/K1-spike/PLAN.md": ""},
        "complete-milestone",
    ),
    "a phase that never ran shows no habit": (plan("x:verified x:planned x:executed :"), "verify-work 3"),
    "an unlisted phase has the habit of the listed": (
        plan("x:executed " * 3) | folder(4, "executed"),
        "complete-milestone",
    ),
    "a shipped phase is over": (shipped(plan("x:executing")), "complete-milestone"),
    "unless the status names a step": (shipped(plan("x:executing", status="executing")), "execute-phase 1"),
    "an unlisted folder outweighs the status": (
        plan("x:", status="planning") | folder(2, "planned"),
        "execute-phase 02",
    ),
    "and so does a deferred phase's": (plan("-:planned :", status="executing"), "discuss-phase 2"),
    "work has reached a finished phase without a folder": (plan(": x: :"), "discuss-phase 3"),
    "a first phase may be executing": (plan(": :", status="executing"), "execute-phase 1"),
    "finished work elsewhere makes it no new project": (
        plan("") | milestones(hull=" ", note="(cancelled)", fares="x"),
        "new-milestone",
    ),
    "a status at rest needs a milestone for that": (
        {"ROADMAP.md": "# Roadmap\n", "STATE.md": "Status: done\n"},
        "discuss-phase",
    ),
    "a handoff for an open phase of a later milestone is current": (
        plan("") | milestones(hull=" ") | {"HANDOFF.json": '{"phase": "4"}'},
        "resume-work",
    ),
}


@pytest.mark.parametrize("case", STEPS)
def test_the_step(advised, case):
    files, command = STEPS[case]
    assert command_of(advised(files)) == command


@pytest.mark.parametrize(
    ("files", "why", "evidence"),
    [
        ({"PROJECT.md": ""}, "There is no roadmap yet.", []),
        (plan(""), "The roadmap lists no phase to work on.", [("ROADMAP.md", None)]),
        (
            plan("x: :", status="executing"),
            'Phase 2 has no files yet, and the status is "executing".',
            [("STATE.md", 3), ("ROADMAP.md", 10)],
        ),
    ],
)
def test_a_step_without_a_folder_says_what_it_goes_by(advised, files, why, evidence):
    step = advised(files).advice.step
    assert (step.why, [(source.file, source.line) for source in step.evidence]) == (why, evidence)


def test_a_later_milestone_in_state_md_has_no_progress_only_once_the_last_is_archived(advised):
    files = {"ROADMAP.md": "## v1.0 Crossing\n- [x] **Phase 1: Oars**\n", "STATE.md": "---\nmilestone: v1.1\n---\n"}
    built = advised(files)
    assert (command_of(built), astuple(built.advice.progress)) == ("complete-milestone", (1, 1))


def test_a_pause_takes_the_first_handoff_that_has_a_next_action(advised):
    files = plan("x: :") | {"HANDOFF.json": json.dumps({"phase": "2"})}
    files[".continue-here.md"] = says("paused") + "<next_action>\nRow\n</next_action>\n"
    assert advised(files).advice.attention[0].message == "Work is paused: Row"
