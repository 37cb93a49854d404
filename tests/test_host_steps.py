"""With the real host at work, the step is the one that a user would take, and nothing gives a diagnostic."""

import json
import os
import shlex
import shutil
from datetime import UTC, datetime

import pytest

from tests import needs
from tests.advice.plans import built_in, command_of, kinds_of, lay, plan, says
from tests.support import HOST_TOOLS, run, script

pytestmark = needs.sh

STEPS = {
    "planned-phase-1": "execute-phase 1",
    "begin-phase-1": "execute-phase 1",
    "advance-plan-1-1": "execute-phase 1",
    "advance-plan-1-2": "verify-work 1",
    "complete-phase-1": "discuss-phase 2",
    "phase-complete-1": "discuss-phase 2",
    "phase-add": "discuss-phase 2",
    "phase-add-batch": "discuss-phase 2",
    "phase-insert": "discuss-phase 01.1",
    "phase-remove-5": "discuss-phase 01.1",
    "phase-remove-4": "discuss-phase 01.1",
    "planned-phase-1.1": "execute-phase 01.1",
    "begin-phase-1.1": "execute-phase 01.1",
    "advance-plan-1.1-1": "verify-work 01.1",
    "phase-complete-1.1": "discuss-phase 2",
    "planned-phase-2": "execute-phase 2",
    "begin-phase-2": "execute-phase 2",
    "advance-plan-2-1": "verify-work 2",
    "phase-complete-2": "discuss-phase 3",
    "planned-phase-3": "execute-phase 3",
    "begin-phase-3": "execute-phase 3",
    "advance-plan-3-1": "verify-work 3",
    "phase-complete-3": "complete-milestone",
    "milestone-complete": "new-milestone",
    "milestone-switch": "new-milestone",
}


@pytest.fixture(scope="module")
def lifecycle(host, tmp_path_factory):
    """Copies of the plan: under `steps/` after each boundary, under `calls/` before every command of the host."""
    folder = tmp_path_factory.mktemp("lifecycle")
    copy = 'mkdir -p "$copy" && cp -R .planning "$copy"'
    after = script(folder / "after", f'copy={folder}/steps/"$1"; {copy}')
    wrapper = script(folder / "host", f'copy={folder}/calls/$$; {copy}; exec {shlex.join(host)} "$@"')
    settings = {"PATH": os.environ["PATH"], "HOME": str(folder), "HOST": str(wrapper), "AFTER_STEP": str(after)}
    run(HOST_TOOLS / "lifecycle", folder / "project", env=settings, timeout=900)
    return folder


def test_every_step_of_the_lifecycle(lifecycle):
    assert {copy.name: command_of(built_in(copy)) for copy in (lifecycle / "steps").iterdir()} == STEPS


def test_no_state_of_the_lifecycle_gives_a_diagnostic_or_needs_a_person(lifecycle):
    states = [built_in(copy) for copy in lifecycle.glob("[sc]*/*")]
    assert len(states) > len(STEPS)
    assert [found for built in states for found in (*built.findings, *built.advice.attention)] == []


def test_a_phase_with_gaps_a_pause_and_a_resume(host, lifecycle, tmp_path):
    project = shutil.copytree(lifecycle / "steps/phase-complete-1", tmp_path / "project")

    def after(files, *commands):
        lay(project, {f"phases/02-forecast/{name}": text for name, text in files.items()})
        assert built_in(project).findings == []
        for command in commands:
            assert '"error":' not in run(*host, *command.split(), cwd=project).stdout
            assert built_in(project).findings == []
        built = built_in(project)
        return command_of(built), [kind for kind, _ in kinds_of(built)]

    planned = "state planned-phase --phase 2 --name Forecast --plans"
    begin = "state begin-phase --phase 2 --name Forecast --plans"
    advance = ("state advance-plan", "state update-progress", "roadmap update-plan-progress 2")
    gap_plan = "---\ngap_closure: true\n---\n"
    for_gaps = "execute-phase 2 --gaps-only"
    assert after({}) == ("discuss-phase 2", [])
    assert after({"02-CONTEXT.md": "# Context"}) == ("plan-phase 2", [])
    assert after({"02-01-PLAN.md": "# Plan"}, f"{planned} 1", f"{begin} 1") == ("execute-phase 2", [])
    assert after({"02-01-SUMMARY.md": "# Summary"}, *advance) == ("verify-work 2", [])
    assert after({"02-VERIFICATION.md": says("gaps_found")}) == ("plan-phase 2 --gaps", ["gaps"])
    assert after({"02-02-PLAN.md": gap_plan}, f"{planned} 2", f"{begin} 2") == (for_gaps, [])

    handoff = {"phase": "02", "status": "paused", "timestamp": datetime.now(UTC).isoformat()}
    lay(project, {"HANDOFF.json": json.dumps(handoff)})
    assert after({}, "state record-session --stopped-at Paused") == ("resume-work", ["paused"])
    (project / ".planning/HANDOFF.json").unlink()
    assert after({}, "state record-session --stopped-at Resumed") == (for_gaps, [])

    assert after({"02-02-SUMMARY.md": "# Summary"}, *advance) == ("verify-work 2", [])
    assert after({"02-VERIFICATION.md": says("passed")}, "phase complete 2") == ("complete-milestone", [])


TOTAL = "total_phases: 2\n"
LONG_AGO = "last_activity: 2020-01-01\n"


@pytest.mark.parametrize(
    ("files", "theirs", "ours"),
    [
        (plan("x:verified :planned", current=2, front=TOTAL), "Unsure of state", "executing"),
        (plan("x:verified :executed", status="planning", current=2, front=TOTAL), "needs a plan", "ready to verify"),
        (plan("x:verified x:verified", status="planning", current=2, front=TOTAL), "needs a plan", "new milestone"),
        (plan("x:verified :planned", status="executing", current=2), "your first phase", "executing"),
        (plan("x:verified :", status="planning", front=TOTAL), "Phase ?", "Phase 2"),
        (plan("x:verified :gaps_found", status="executing", current=2, front=TOTAL), "executing", "failed"),
        (plan(":planned :", status="executing", front=TOTAL) | {"HANDOFF.json": '{"phase": 1}'}, "executing", "paused"),
        (plan("x:verified :planned", current=2, front=TOTAL + LONG_AGO), "time to ship", "executing"),
    ],
)
def test_the_manuals_departures_from_the_host_are_true(host, tmp_path, files, theirs, ours):
    lay(tmp_path, files)
    assert theirs in json.loads(run(*host, "smart-entry", "--json", cwd=tmp_path).stdout)["summary"]
    assert ours in built_in(tmp_path).next.reason
