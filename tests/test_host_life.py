"""One project through its life: the real host runs its commands, and the test writes what GSD's workflows write.

At each point, the step and both lists are what its owner would want to be told.
"""

import json
import os
import re
import shutil
import time
from datetime import UTC, datetime

import pytest

import msd_publisher
from tests.advice.plans import lay
from tests.conftest import AGENT_VARIABLES, NO_MAINTENANCE, OUR_VARIABLES, use_scratch_home
from tests.support import git, run

# For each point: the step's command, then `attention` and `open_items` as kinds with their phases.
LIFE = {
    "begun": ("discuss-phase 1", [], []),
    "planned": ("execute-phase 1", [], []),
    "executed": ("verify-work 1", [], []),
    "gaps found": ("plan-phase 1 --gaps", ["gaps 1"], []),
    "gaps planned": ("execute-phase 1 --gaps-only", [], []),
    "gaps closed": ("verify-work 1", [], []),
    "passed": ("discuss-phase 2", [], []),
    "a summary edited after its verification": ("verify-work 1", [], []),
    "verified again": ("discuss-phase 2", [], []),
    "first phase complete": ("discuss-phase 2", [], []),
    "paused": ("resume-work", ["paused 2", "blocker 2"], []),
    "resumed at once": ("execute-phase 2", [], []),
    "a person must check": ("verify-work 2", ["human-check 2"], []),
    "UAT failed": ("plan-phase 2 --gaps", ["gaps 2"], []),
    "UAT diagnosed": ("plan-phase 2 --gaps", ["gaps 2"], ["debug"]),
    "phase inserted": ("plan-phase 2 --gaps", ["gaps 2"], ["debug"]),
    "inserted phase planned": ("execute-phase 02.1 --gaps-only", [], ["gaps 2", "human-check 2", "debug"]),
    "inserted phase executed": ("verify-work 02.1", [], []),
    "inserted phase verified": ("discuss-phase 3", [], []),
    "second phase complete": ("discuss-phase 3", [], []),
    "a fix awaits a person": ("execute-phase 3", ["human-check"], []),
    "loose ends": ("execute-phase 3", [], ["quick-task", "todo", "deferred-item 3"]),
    "the active workstream": ("discuss-phase 1 --ws charts", [], ["todo"]),
    "the other workstream": ("execute-phase 3 --ws harbour", [], ["quick-task", "todo", "deferred-item 3"]),
    "a workstream paused": ("resume-work --ws harbour", ["paused 3"], ["quick-task", "todo", "deferred-item 3"]),
    "its neighbour goes on": ("discuss-phase 1 --ws charts", [], ["todo"]),
    "last phase complete": ("complete-milestone", [], ["quick-task", "todo", "deferred-item 3"]),
    "audit found gaps": ("complete-milestone", ["gaps"], ["quick-task", "todo", "deferred-item 3"]),
    "audit passed": ("complete-milestone", [], ["quick-task", "todo", "deferred-item 3"]),
    "loose ends acknowledged": ("complete-milestone", [], []),
    "closed": ("new-milestone", [], []),
    "moved after the close": ("new-milestone --ws harbour", [], []),
    "a new workstream with the archive's version": ("complete-milestone --ws charts", [], []),
    "second milestone named": ("new-milestone", [], []),
    "second milestone begun": ("discuss-phase 4", [], []),
    "second milestone planned": ("execute-phase 4", [], []),
    "second milestone finished": ("complete-milestone", [], []),
    "second milestone shipped": ("complete-milestone", [], []),
    "second milestone closed": ("new-milestone", [], []),
}
PHASES = {"1": "01-gauges", "2": "02-forecast", "2.1": "02.1-night-tides", "3": "03-alerts", "4": "04-moorings"}
GAP_PLAN = "gap_closure: true\n"
STATE = """---
gsd_state_version: '1.0'
milestone: v1.0
milestone_name: Harbour
status: planning
---

# Project State

## Current Position

Phase: 1 of 3 (Gauges)
Plan: 0 of 1 in current phase
Status: Ready to plan
Last activity: {today} — Roadmap created

Progress: [░░░░░░░░░░] 0%

## Session Continuity

Last session: {today}
Stopped at: Roadmap created
Resume file: None
"""
UAT = """---
status: {status}
phase: 02-forecast
updated: {now}
---

## Tests

### 1. High water by day
result: pass

### 2. High water at night
result: {result}

## Gaps

{gaps}
"""
GAP = '- truth: "High water is shown at night"\n  status: {status}\n  severity: major\n  test: 2\n'


def now():
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def roadmap(*names, first=1, milestone="v1.0 Harbour", shipped=""):
    phases = list(enumerate(names, first))
    return "\n".join(
        [
            f"# Roadmap: Tide Table\n\n{shipped}## Phases\n\n### 🚧 {milestone} (In Progress)\n",
            *(f"- [ ] **Phase {number}: {name}**" for number, name in phases),
            *(f"\n#### Phase {number}: {name}\n**Goal**: {name} work\n**Plans**: TBD" for number, name in phases),
            "\n## Progress\n\n| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|",
            *(f"| {number}. {name} | 0/0 | Not started | - |" for number, name in phases),
            "",
        ]
    )


class Life:
    def __init__(self, host, project, overviews):
        self.host = host
        self.project = project
        self.overviews = overviews

    def gsd(self, *commands):
        """The host reports some refusals in its answer, with exit status 0."""
        for command in commands:
            answer = run(*self.host, *command.split(), cwd=self.project).stdout
            assert '"error":' not in answer, command

    def fork(self, name):
        return Life(self.host, shutil.copytree(self.project, self.project.with_name(name)), self.overviews)

    def commit(self, *, minutes_ago):
        date = {"GIT_COMMITTER_DATE": f"{int(time.time()) - 60 * minutes_ago} +0000"}
        git(self.project, "add", "-A")
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        git(self.project, *identity, "commit", "-qm", "Work", env=os.environ | NO_MAINTENANCE | date)

    def write(self, phase, name, text):
        folder = PHASES[phase]
        lay(self.project, {f"phases/{folder}/{folder.partition('-')[0]}-{name}": text})

    def look(self, point, **options):
        self.overviews[point] = msd_publisher.inspect(self.project, **options)

    def plan(self, phase, *numbers, front=""):
        for number in numbers:
            text = f"---\nplan: 0{number}\nwave: {number}\n{front}---\n\n<objective>Part {number}</objective>\n"
            self.write(phase, f"0{number}-PLAN.md", text)
        words = f"--phase {phase} --name {PHASES[phase].partition('-')[2]} --plans {numbers[-1]}"
        self.gsd(f"state planned-phase {words}", f"state begin-phase {words}")

    def execute(self, phase, number):
        self.write(phase, f"0{number}-SUMMARY.md", f"---\nstatus: complete\ncompleted: {now()}\n---\n\n# Summary\n")
        self.gsd("state advance-plan", f"roadmap update-plan-progress {phase}")

    def verify(self, phase, status, more=""):
        self.write(phase, "VERIFICATION.md", f"---\nverified: {now()}\nstatus: {status}\n{more}---\n\n# Report\n")

    def uat(self, status, result, gap=None):
        gaps = GAP.format(status=gap) if gap else ""
        self.write("2", "UAT.md", UAT.format(status=status, now=now(), result=result, gaps=gaps))

    def debug(self, path, status):
        lay(self.project, {f"debug/{path}.md": f"---\nstatus: {status}\nupdated: {now()}\n---\n"})

    def resolve(self, slug):
        (self.project / f".planning/debug/{slug}.md").unlink()
        self.debug(f"resolved/{slug}", "resolved")


def gaps_and_their_closure(life):
    life.look("begun")
    life.plan("1", 1)
    life.look("planned")
    life.execute("1", 1)
    life.look("executed")
    life.verify("1", "gaps_found", 'gaps:\n  - truth: "A reading survives a restart"\n    status: failed\n')
    life.look("gaps found")
    life.plan("1", 2, front=GAP_PLAN)
    life.look("gaps planned")
    life.execute("1", 2)
    life.look("gaps closed")
    life.verify("1", "passed", "re_verification:\n  previous_status: gaps_found\n")
    a_summary_that_is_edited_after_its_verification(life)
    life.gsd("phase complete 1")
    life.look("first phase complete")


def a_summary_that_is_edited_after_its_verification(life):
    """In a copy that is a repository, since only there a file's time counts."""
    fork = life.fork("repository")
    git(fork.project, "init", "-q")
    fork.commit(minutes_ago=2)
    fork.look("passed")
    fork.write("1", "02-SUMMARY.md", "---\nstatus: complete\n---\n\n# Summary\n\nThe parser was mended too.\n")
    fork.commit(minutes_ago=1)
    fork.look("a summary edited after its verification")
    assert run(*fork.host, "phase", "complete", "1", cwd=fork.project, check=False).returncode != 0
    fork.verify("1", "passed")
    fork.look("verified again")
    fork.gsd("phase complete 1")


def a_pause_and_a_resume(life):
    life.plan("2", 1, 2)
    life.execute("2", 1)
    handoff = {"timestamp": now(), "phase": "2", "plan": 2, "task": 1, "status": "paused", "next_action": "Fit it"}
    handoff["human_actions_pending"] = [{"action": "Renew the almanac's key", "blocking": True}]
    note = f"---\ncontext: phase\nphase: 02-forecast\ntask: 1\nstatus: in_progress\nlast_updated: {now()}\n---\n"
    lay(life.project, {"HANDOFF.json": json.dumps(handoff), "phases/02-forecast/.continue-here.md": note})
    life.look("paused")

    (life.project / ".planning/HANDOFF.json").unlink()
    state = (life.project / ".planning/STATE.md").read_text("utf-8")
    resumed = re.sub(r"Stopped at: .*", "Stopped at: Session resumed, proceeding to execute phase 2", state)
    lay(life.project, {"STATE.md": resumed})
    life.look("resumed at once")
    life.execute("2", 2)


def a_failed_uat_and_an_inserted_phase(life):
    life.verify("2", "human_needed", 'human_verification:\n  - test: "High water at night"\n')
    life.uat("testing", "[pending]")
    life.look("a person must check")
    life.uat("complete", "issue", gap="failed")
    life.look("UAT failed")
    life.uat("diagnosed", "issue", gap="failed")
    life.debug("night-tide", "diagnosed")
    life.look("UAT diagnosed")

    life.gsd("phase insert 2 Night tides")
    life.look("phase inserted")
    life.plan("2.1", 1, front=GAP_PLAN)
    life.look("inserted phase planned")
    life.execute("2.1", 1)
    life.uat("resolved", "issue", gap="resolved")  # Executing an inserted phase settles its parent's UAT.
    life.resolve("night-tide")
    life.look("inserted phase executed")
    life.verify("2.1", "passed")
    life.gsd("phase complete 2.1")
    life.look("inserted phase verified")

    life.verify("2", "passed")
    life.gsd("phase complete 2")
    life.look("second phase complete")


def work_beside_the_phases(life):
    life.plan("3", 1)
    life.debug("late-alert", "awaiting_human_verify")
    life.look("a fix awaits a person")
    life.resolve("late-alert")
    loose_ends = {
        "quick/260302-k4f-new-logo/260302-k4f-PLAN.md": "<objective>Draw a logo</objective>\n",
        "todos/pending/moon.md": "---\ntitle: Show the moon\n---\n",
        "phases/03-alerts/deferred-items.md": "## Deferred Items\n\n- Retries\n",
    }
    lay(life.project, loose_ends)
    life.look("loose ends")


def a_second_workstream(life):
    """In a copy, since GSD moves the whole plan into a workstream of its own."""
    fork = life.fork("workstreams")
    fork.gsd("workstream create charts --migrate-name harbour", "workstream set charts")
    # The move leaves `quick/` behind, where GSD's audit no longer looks. A new task goes into its workstream.
    task = "workstreams/harbour/quick/260303-m2a-icons/260303-m2a-PLAN.md"
    lay(fork.project, {"workstreams/charts/ROADMAP.md": roadmap("Axes"), task: "<objective>Icons</objective>\n"})
    fork.look("the active workstream")
    fork.look("the other workstream", workstream="harbour")
    handoff = {"timestamp": now(), "phase": "3", "phase_dir": ".planning/workstreams/harbour/phases/03-alerts"}
    lay(fork.project, {"HANDOFF.json": json.dumps(handoff)})
    fork.look("a workstream paused", workstream="harbour")
    fork.look("its neighbour goes on")


def the_audit_and_the_close(life):
    life.execute("3", 1)
    life.verify("3", "passed")
    life.gsd("phase complete 3")
    life.look("last phase complete")

    audit = "---\nmilestone: v1.0\naudited: {}\nstatus: {}\n---\n\n# Audit\n"
    gaps = 'gaps_found\ngaps:\n  requirements:\n    - id: "TIDE-01"\n      status: "unsatisfied"'
    lay(life.project, {"v1.0-MILESTONE-AUDIT.md": audit.format(now(), gaps)})
    life.look("audit found gaps")
    lay(life.project, {"v1.0-MILESTONE-AUDIT.md": audit.format(now(), "passed")})
    life.look("audit passed")

    acknowledge = "audit-open acknowledge --milestone v1.0 --category"
    life.gsd(
        f"{acknowledge} quick_tasks --dir 260302-k4f-new-logo",
        f"{acknowledge} todos --filename moon.md",
        f"{acknowledge} deferred_items --phase 03 --file deferred-items.md --text Retries",
    )
    life.look("loose ends acknowledged")
    life.gsd("milestone complete v1.0 --name Harbour --confirm")
    (life.project / ".planning/REQUIREMENTS.md").unlink()
    life.look("closed")


def a_workstream_after_the_archive(life):
    """GSD leaves the archive at the top."""
    fork = life.fork("moved")
    fork.gsd("workstream create charts --migrate-name harbour")
    assert (fork.project / ".planning/milestones/v1.0-ROADMAP.md").exists()
    fork.look("moved after the close", workstream="harbour")
    finished = roadmap("Axes").replace("Not started", "Complete").replace("[ ]", "[x]")
    lay(fork.project, {"workstreams/charts/ROADMAP.md": finished})
    fork.look("a new workstream with the archive's version", workstream="charts")


def a_second_milestone(life):
    life.gsd("state milestone-switch --milestone v1.1 --name Estuary")
    lay(life.project, {"REQUIREMENTS.md": "# Requirements\n\n- [ ] **MOOR-01**: Find a mooring\n"})
    life.look("second milestone named")
    shipped = "## Milestones\n\n- ✅ **v1.0 Harbour** - Phases 1-3 (shipped)\n\n"
    lay(life.project, {"ROADMAP.md": roadmap("Moorings", first=4, milestone="v1.1 Estuary", shipped=shipped)})
    life.look("second milestone begun")
    life.plan("4", 1)
    life.look("second milestone planned")
    life.execute("4", 1)
    life.verify("4", "passed")
    life.gsd("phase complete 4")
    life.look("second milestone finished")
    run(*life.host, "state", "update", "Status", "v1.1 shipped — PR #4", cwd=life.project)
    life.look("second milestone shipped")
    life.gsd("milestone complete v1.1 --name Estuary --confirm")
    (life.project / ".planning/REQUIREMENTS.md").unlink()
    life.look("second milestone closed")


@pytest.fixture(scope="module")
def overviews(host, tmp_path_factory):
    """What we say at each point of the life."""
    folder = tmp_path_factory.mktemp("life")
    start = {
        "config.json": "{}\n",
        "PROJECT.md": "# Tide Table\n",
        "REQUIREMENTS.md": "# Requirements\n\n- [ ] **TIDE-01**: Predict high water\n",
        "ROADMAP.md": roadmap("Gauges", "Forecast", "Alerts"),
        "STATE.md": STATE.format(today=now()[:10]),
    }
    life = Life(host, lay(folder / "project", start), overviews={})
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in [name for name in os.environ if name.startswith(OUR_VARIABLES + AGENT_VARIABLES)]:
            monkeypatch.delenv(name)
        use_scratch_home(tmp_path_factory.mktemp("home"), monkeypatch)
        gaps_and_their_closure(life)
        a_pause_and_a_resume(life)
        a_failed_uat_and_an_inserted_phase(life)
        work_beside_the_phases(life)
        a_second_workstream(life)
        the_audit_and_the_close(life)
        a_workstream_after_the_archive(life)
        a_second_milestone(life)
    assert list(life.overviews) == list(LIFE)
    return life.overviews


def kinds(items):
    return [f"{item.kind} {item.phase}" if item.phase else item.kind for item in items]


@pytest.mark.parametrize("point", LIFE)
def test_the_step_and_both_lists(overviews, point):
    overview = overviews[point]
    command = overview.step.command[len("/gsd:") :]
    assert (command, kinds(overview.attention), kinds(overview.open_items)) == LIFE[point]


@pytest.mark.parametrize(
    ("point", "wanted", "command"),
    [
        ("gaps found", "A reading survives a restart", "plan-phase 1 --gaps"),
        ("paused", "Fit it", "resume-work"),
        ("a person must check", "High water at night", "verify-work 2"),
        ("UAT failed", "at night", "plan-phase 2 --gaps"),
        ("a fix awaits a person", "late-alert", "debug continue late-alert"),
        ("audit found gaps", "TIDE-01", 'phase --insert 3 "Close the gaps of the audit"'),
    ],
)
def test_an_alarm_says_what_is_wanted_and_what_to_type(overviews, point, wanted, command):
    alarm = overviews[point].attention[0]
    assert wanted in alarm.message
    assert alarm.command[len("/gsd:") :] == command


def test_every_command_of_a_workstream_names_it(overviews):
    commands = [item.command for item in overviews["the other workstream"].open_items]
    assert [command.endswith(" --ws harbour") for command in commands] == [True] * 3


def test_no_file_of_the_life_is_reported_as_faulty(overviews):
    """Between two commands, the roadmap may lag behind a folder."""
    codes = {found.code for overview in overviews.values() for found in overview.diagnostics}
    assert codes <= {"table-behind-folder"}
