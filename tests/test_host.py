"""Against the real host: its answers, its boundaries, and its classifier as a setting."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import msd_publisher
from msd_publisher.publisher import host_locks
from tests import needs
from tests.support import (
    CHECKOUT,
    HANG,
    HOST_TOOLS,
    commit,
    files_in,
    finish_phase,
    git,
    make_project,
    published,
    roadmap,
    run,
    runtime,
    script,
    state,
    statuses,
    wait_for,
    with_git,
    write,
)

STATES = {
    "paused": state(extra="paused_at: the quay\n"),
    "blocked": state() + "\n## Blockers\n\n- no rope\n- low tide\n",
    "verify-failed": state("verify-failed"),
    "needs-first-phase": state("planning", 1, total=0),
    "complete": state("completed"),
    "planning": state("planning", "02"),
    "executing": state().replace("progress:\n", "progress:\n  percent: 50\n"),
    "verify-pending": state("verifying"),
    "idle-stranded": state("ready"),
}
ROWS = {"complete": ("Complete", "Complete"), "needs-first-phase": ("Not started", "Not started")}


def with_headings(project):
    """The host numbers a new phase after the last heading."""
    with (project / ".planning/ROADMAP.md").open("a") as file:
        file.write("\n### Phase 1: Step 1\n\n### Phase 2: Step 2\n")


def with_unpushed_commit(project):
    git(project, "init", "-q")
    commit(project)
    git(project, "init", "-q", "--bare", ".git/origin")
    git(project, "remote", "add", "origin", ".git/origin")
    git(project, "push", "-q", "-u", "origin", "main")
    commit(project)


def without_time_and_step(data):
    """`next` has our step's command and label, where GSD has `progress --next`."""
    return re.sub(r'"(updated_at|command|label)": "[^"]+"', "", data)


@pytest.mark.parametrize("situation", ["no-project", *STATES])
@needs.sh
def test_every_situation_equals_the_hosts_byte_for_byte_but_for_the_step(host, tmp_path, situation):
    if situation != "no-project":
        text = roadmap(*ROWS.get(situation, ("Complete", "In Progress")))
        write(tmp_path / ".planning/ROADMAP.md", text.replace("Step 1", 'Größe "帆" \\ 🚢'))
        write(tmp_path / ".planning/STATE.md", STATES[situation])
        if situation == "complete":  # Until the milestone is archived, we say to complete it.
            write(tmp_path / ".planning/milestones/v1.0-ROADMAP.md", text)
        if situation == "idle-stranded":
            with_unpushed_commit(tmp_path)
        theirs = json.loads(run(HOST_TOOLS / "oracle", tmp_path).stdout)["snapshot"]
        serialise = "process.stdout.write(JSON.stringify(JSON.parse(process.argv[1]), null, 2) + '\\n')"
        their_bytes = run(host[0], "-e", serialise, json.dumps(theirs)).stdout
        assert without_time_and_step(run("msd-publish", "--print").stdout) == without_time_and_step(their_bytes)
    entry = json.loads(run(*host, "smart-entry", "--json").stdout)
    ours = json.loads(run("msd-state", "next", "--json").stdout)
    assert ours["situation"] == entry["situation"] == situation
    if situation != "no-project":  # In a project that command gives our own step.
        ours = json.loads(run("msd-state", "--json").stdout)["next"]
        assert (ours["situation"], ours["reason"]) == (situation, entry["summary"])
    others = [action for action in entry["actions"][1:] if action["command"].split()[0] != ours["command"].split()[0]]
    assert ours["alternatives"] == [{key: action[key] for key in ("command", "label")} for action in others]


def lifecycle(tmp_path, name, command, *, delete):
    """Run the host's whole lifecycle. Gives, for each step, the host's file if deleted, and the one that settled."""
    record = tmp_path / f"{name}.jsonl"
    after = script(
        tmp_path / f"{name}-after",
        f"""import json, sys, pathlib
sys.path.insert(0, {str(CHECKOUT)!r})
from tests.support import *
here = pathlib.Path.cwd()
theirs = None
if {delete}:
    theirs = published(here)
    theirs["have_run"] = [path.parent.name.split("-")[0] for path in here.glob(".planning/phases/*/*-SUMMARY.md")]
    (here / ".planning/state.json").unlink()
    run("msd-mark", sys.argv[1])
settle(here)
assert is_fresh(here)
print(json.dumps([sys.argv[1], theirs, published(here)]), file=open({str(record)!r}, "a"))""",
        sys.executable,
    )
    calls = tmp_path / f"{name}.calls"
    wrapper = script(
        tmp_path / f"{name}-host",
        f'out=$({command} "$@" 2>&1); status=$?; echo "$status $out" >>{calls}; echo "$out"; exit $status',
    )
    settings = {"HOST": str(wrapper), "AFTER_STEP": str(after), "EXPECT_PUBLISH": "0"}
    run(HOST_TOOLS / "lifecycle", tmp_path / name, env=os.environ | settings, timeout=900)
    output = re.sub(r"\d{4}-\d\d-\d\d(T[\d:.]+Z)?", "TIME", calls.read_text().replace(f"{tmp_path}/{name}", "DIR"))
    return [json.loads(line) for line in record.read_text().splitlines()], output


def as_we_count(theirs):
    """We call a phase in progress as soon as a plan has run, and the host only once its row says so."""
    have_run = set(map(float, theirs["have_run"]))
    return [
        phase | {"status": "in_progress"}
        if phase["status"] == "pending" and float(phase["number"]) in have_run
        else phase
        for phase in theirs["phases"]
    ]


def test_the_lifecycle_with_markers_alone_and_under_msd_run(host, tmp_path):
    steps, output = lifecycle(tmp_path, "plain", shlex.join(host), delete=True)
    assert len(steps) == 25
    for step, theirs, ours in steps:
        # We also list the phases that have no row. test_host_steps.py has the advice.
        listed = {phase["number"] for phase in theirs["phases"]}
        assert [phase for phase in ours["phases"] if phase["number"] in listed] == as_we_count(theirs), step
        assert ours["milestone"].startswith(theirs["milestone"]), step
    by_step = {step: ours for step, _, ours in steps}
    assert [phase["number"] for phase in by_step["phase-insert"]["phases"]] == ["1", "01.1", "2", "3", "4", "5"]
    assert by_step["milestone-complete"]["next"]["command"] == "/gsd:new-milestone"

    wrapped, wrapped_output = lifecycle(tmp_path, "wrapped", "msd-run " + shlex.join(host), delete=False)
    assert wrapped_output == output
    assert [ours | {"updated_at": ""} for _, _, ours in wrapped] == [ours | {"updated_at": ""} for _, _, ours in steps]
    log = (runtime(tmp_path / "wrapped") / "log").read_text()
    for boundary in (
        *(
            f"state {name}"
            for name in ("begin-phase", "planned-phase", "advance-plan", "complete-phase", "milestone-switch")
        ),
        *(f"phase {name}" for name in ("add", "add-batch", "insert", "remove", "complete")),
        "milestone complete",
    ):
        assert re.search(rf"{boundary}(,| ->)", log), boundary


def test_under_msd_run_phase_add_does_not_wait_for_git_status(host, repository, tmp_path):
    with_headings(repository)
    asked = tmp_path / "asked"
    slow = with_git(tmp_path / "bin", f'case " $* " in *" status "*) touch {asked} ;; esac')
    run(*host, "phase", "add", "Inline", cwd=repository, env=slow)
    assert asked.exists()
    asked.unlink()
    slow = with_git(tmp_path / "bin", f'case " $* " in *" status "*) touch {asked}; {HANG} ;; esac')
    run("msd-run", "sh", "-c", shlex.join([*host, "phase", "add", "Keel"]), cwd=repository, env=slow)
    wait_for(lambda: published(repository)["phases"][-1]["name"] == "Keel")
    assert not asked.exists()


@needs.links
def test_the_host_publishes_as_before_when_no_marker_can_be_left(host, project, tmp_path):
    (project / ".planning/.cache").symlink_to(tmp_path)
    run("msd-run", *host, "phase", "add", "Keel", cwd=project)
    assert statuses(project) == ["complete", "in_progress"]


def test_a_host_without_the_private_export_is_left_alone(host, tmp_path):
    main = write(tmp_path / "gsd-tools.cjs", "console.log('ran', process.noDeprecation); process.exit(3)")
    done = run("msd-run", host[0], main, check=False, env=os.environ | {"NODE_OPTIONS": "--no-deprecation"})
    assert (done.returncode, done.stdout, done.stderr) == (3, "ran true\n", "")


def test_the_watcher_restores_our_answer_after_the_hosts(host, project, watch):
    with_headings(project)
    watch(project)
    wait_for(lambda: published(project))
    run(*host, "phase", "add", "Keel", cwd=project)
    wait_for(lambda: [phase["name"] for phase in published(project)["phases"]] == ["Step 1", "Step 2", "Keel"])


def test_the_classifier_setting_takes_next_from_the_host(host, tmp_path, monkeypatch):
    project = make_project(tmp_path / "p", repository=True, status="ready_to_plan")
    make_project(tmp_path / "w", status="verifying")
    (project / ".planning/workstreams").mkdir()
    (tmp_path / "w/.planning").rename(project / ".planning/workstreams/deck")
    git(project, "config", "core.fsmonitor", str(script(tmp_path / "monitor", f"touch {tmp_path}/ran")))
    assert "needs a plan" in msd_publisher.build(project).next.reason
    monkeypatch.setenv("MSD_CLASSIFIER", "host")
    monkeypatch.setenv("MSD_HOST", shlex.join(host))
    before = files_in(project)
    assert msd_publisher.build(project).next.reason == "Unsure of state — showing progress"
    assert "ready to verify" in msd_publisher.build(project, workstream="deck").next.reason
    assert files_in(project) == before
    assert not (tmp_path / "ran").exists()


@needs.links
def test_the_classifier_setting_finds_the_installed_host(host, tmp_path, monkeypatch):
    project = make_project(tmp_path / "p", repository=True, status="ready_to_plan")
    monkeypatch.setenv("MSD_CLASSIFIER", "host")
    write(project / ".claude/gsd-core/bin/gsd-tools.cjs", "require('fs').writeFileSync(__dirname + '/ran', '')")
    assert "never run" in run("msd-publish", project).stderr
    assert not (project / ".claude/gsd-core/bin/ran").exists()
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/gsd-core").symlink_to(Path(host[1]).parents[1])
    advice = msd_publisher.build(project).next
    assert (advice.command, advice.reason) == ("/gsd-progress", "Unsure of state — showing progress")


@pytest.mark.parametrize(
    ("body", "cause"),
    [(None, "not found"), (HANG, "no answer in 5 s"), ("echo '[1]'", "no recommendation"), ("exit 3", "exit status 3")],
)
def test_a_bad_host_falls_back_with_a_warning(project, tmp_path, body, cause):
    command = script(tmp_path / "host", body) if body else tmp_path / "absent"
    done = run("msd-publish", project, env=os.environ | {"MSD_CLASSIFIER": "host", "MSD_HOST": str(command)})
    assert cause in done.stderr
    assert published(project)["next"]["reason"] == "Phase 2 of 2 · executing"


@pytest.mark.parametrize(("lock", "form"), [(".lock", '{"pid": %d}'), ("STATE.md.lock", "%d")])
def test_we_wait_while_a_live_host_holds_its_lock(project, monkeypatch, lock, form):
    path = write(project / ".planning" / lock, form % os.getpid())

    def host_finishes(_):
        finish_phase(project)
        path.unlink()

    monkeypatch.setattr(host_locks.time, "sleep", host_finishes)
    msd_publisher.publish(project)
    assert statuses(project) == ["complete", "complete"]


def test_we_wait_neither_for_a_dead_host_nor_for_a_milestone_claim(project, monkeypatch):
    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    write(project / ".planning/.lock", json.dumps({"pid": dead.pid}))
    write(project / ".planning/milestone.lock", json.dumps({"pid": os.getpid()}))
    monkeypatch.setattr(host_locks.time, "sleep", lambda _: pytest.fail("waited"))
    assert msd_publisher.publish(project)[0].written
