"""Which milestone a phase belongs to, and whether that milestone is over."""

import json

import pytest

from tests.advice.plans import command_of, folder, kinds_of, open_kinds_of, plan, says

REQUIREMENTS = {"REQUIREMENTS.md": ""}
SHIPPED = "- ✅ **v1.0 Crossing** - Phases 1-2 (shipped)\n"
LINKED = "- [v1.0](milestones/v1.0-ROADMAP.md) Crossing (phases 1-2)\n"


def archive(*versions):
    return {f"milestones/{version}-ROADMAP.md": "" for version in versions}


def closed(roadmap=SHIPPED, **state):
    return plan("", **state) | {"ROADMAP.md": roadmap} | archive("v1.0")


def rows(*phases):
    """Each phase as its milestone and its status, such as `v1.0 Complete`."""
    body = "".join(f"| {at}. Step | {phase.replace(' ', ' | ', 1)} |\n" for at, phase in enumerate(phases, 1))
    return {"ROADMAP.md": f"| Phase | Milestone | Status |\n|-|-|-|\n{body}"}


STEPS = {
    "a folder that has run is remains": (closed() | REQUIREMENTS | folder(2, "executed"), "new-milestone"),
    "also past the range": (closed() | REQUIREMENTS | folder(3, "executed"), "new-milestone"),
    "also once STATE.md names the next milestone": (
        closed() | REQUIREMENTS | folder(3, "executed") | {"STATE.md": "---\nmilestone: v1.1\nstatus: planning\n---"},
        "new-milestone",
    ),
    "a new folder is work": (closed() | REQUIREMENTS | folder(3, "discussed"), "plan-phase 03"),
    "so is STATE.md's, while it runs": (closed(current=3) | folder(3, "executing"), "execute-phase 03"),
    "a status that was never changed is no step": (closed(status="executing", current=2), "new-milestone"),
    "nor does it reopen a phase": (
        closed(SHIPPED + "\n- [x] **Phase 1: A**\n- [ ] **Phase 2: B**", status="executing", current=2),
        "new-milestone",
    ),
    "a link may lead to the running milestone's roadmap": (
        closed(LINKED) | REQUIREMENTS | folder(2, "planned"),
        "execute-phase 02",
    ),
    "unless its requirements are archived too": (
        closed(LINKED) | REQUIREMENTS | folder(2, "executed") | {"milestones/v1.0-REQUIREMENTS.md": ""},
        "new-milestone",
    ),
    "shipped and not archived is to be closed": (
        plan("x:verified", status="v1.0 shipped", current=1) | archive("v0.9"),
        "complete-milestone",
    ),
    "also where its phases are folded away": (
        plan("") | {"ROADMAP.md": SHIPPED} | archive("v0.9") | REQUIREMENTS,
        "complete-milestone",
    ),
    "not where STATE.md only plans the next one": (
        plan("x:verified", status="planning", current=1) | archive("v0.9"),
        "new-milestone",
    ),
    "not in a project that never archives": (plan("x:verified", status="v1.0 shipped"), "new-milestone"),
    "STATE.md's phase counts in a later milestone once it is planned": (
        plan("", current=2) | rows("v1.0 Pending", "v1.1 Pending") | folder(2, "planned"),
        "execute-phase 2",
    ),
    "and not before": (
        plan("", current=2) | rows("v1.0 Pending", "v1.1 Pending") | folder(2, "discussed"),
        "discuss-phase 1",
    ),
}


@pytest.mark.parametrize("case", STEPS)
def test_the_step(advised, case):
    files, command = STEPS[case]
    assert command_of(advised(files)) == command


@pytest.mark.parametrize(
    ("finished", "archived", "state", "command"),
    [
        (5, "v1.1", "", "discuss-phase 7"),
        (5, "v1.1", "Milestone: v1.0", "discuss-phase 7"),
        (4, "v1.1", "", "execute-phase 1"),
        (5, "v0.9", "", "execute-phase 1"),
        (5, "v1.1", "Phase: 1\nStatus: Executing", "execute-phase 1"),
    ],
)
def test_a_phase_is_left_behind_after_a_later_archive_and_five_finished_phases(
    advised, finished, archived, state, command
):
    files = rows("v1.0 In progress", *["v1.1 Complete"] * finished, "v1.2 Pending") | folder(1, "executing")
    built = advised(files | archive(archived) | {"STATE.md": state})
    assert command_of(built) == command
    assert open_kinds_of(built) == [("left-behind", "1")] * (command == "discuss-phase 7")


@pytest.mark.parametrize(
    ("front", "is_paused"), [("milestone: v0.9 Dock", False), ("phase: 07-piles", False), ("milestone: v1.0", True)]
)
def test_a_note_to_continue_an_archived_milestone_is_no_pause(advised, front, is_paused):
    files = plan(":planned") | archive("v0.9") | {".continue-here.md": says("paused", f"{front}\n")}
    files["ROADMAP.md"] = "- ✅ **v0.9 Dock** - Phases 6-7\n" + files["ROADMAP.md"]
    assert (command_of(advised(files)) == "resume-work") == is_paused


def test_after_the_close_only_a_new_handoff_pauses_and_nothing_old_waits(advised):
    old = closed(body="Stopped at: Awaiting your approval\n") | {".continue-here.md": says("paused")}
    assert (command_of(advised(old)), kinds_of(advised(old))) == ("new-milestone", [])
    assert command_of(advised(old | {"HANDOFF.json": json.dumps({"next_action": "Think"})})) == "resume-work"


OARS = "## 🚧 v1.0 Crossing\n- [x] **Phase 1: Oars**\n"


@pytest.mark.parametrize(
    ("roadmap", "more", "command"),
    [
        (OARS, {}, "new-milestone"),
        (OARS.replace("Oars", "Charts"), {}, "complete-milestone"),
        (OARS, {"ROADMAP.md": OARS}, "complete-milestone"),
    ],
    ids=["the plan that was moved", "another plan", "a plan stays at the top"],
)
def test_the_archive_at_the_top_counts_for_the_plan_that_was_moved(advised, roadmap, more, command):
    files = {"milestones/v1.0-ROADMAP.md": OARS, "workstreams/deck/ROADMAP.md": roadmap, "active-workstream": "deck"}
    assert command_of(advised(files | more)) == f"{command} --ws deck"


@pytest.mark.parametrize(
    ("roadmap", "codes"),
    [
        (SHIPPED.replace("v1.0", "v0.9") + "- 🚧 **v1.0 B** - [all](milestones/v1.0-ROADMAP.md)", ["phases-elsewhere"]),
        ("## v1.0 B\n\nSee `v1.0/ROADMAP.md`.", ["phases-elsewhere", "no-phases"]),
        ("- ✅ **v1.0 B** - [all](milestones/v1.0-ROADMAP.md)", []),
        ("- 🚧 **v1.0 B** - [all](milestones/v1.0-ROADMAP.md)\n\n- [ ] **Phase 1: Oars**", []),
    ],
)
def test_a_roadmap_that_only_links_to_its_running_milestones_phases_is_said_to(advised, roadmap, codes):
    assert [found.code for found in advised(plan("") | {"ROADMAP.md": roadmap}).findings] == codes
