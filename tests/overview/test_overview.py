import contextlib
import dataclasses
import json
import shutil
import sys
from typing import get_args

import pytest

import msd_publisher
from msd_publisher.advice.model import AttentionKind, Stage, StepAction
from tests.advice.plans import folder, lay
from tests.support import DATA, finish_phase, run, runtime, schema, state, write

CASES = sorted(path.name for path in (DATA / "cases").iterdir() if path.is_dir())


@pytest.mark.parametrize("case", CASES)
def test_every_case_fits_the_schema(case):
    schema("overview").validate(msd_publisher.inspect(DATA / "cases" / case).to_dict())


def test_inspect_gives_what_the_command_prints(project):
    write(project / ".planning/STATE.md", state() + "## Blockers\n- No rope\n")
    run("msd-loop", "init", "rope", "--goal", "g", cwd=project)
    printed = json.loads(run("msd-state", "--json", cwd=project).stdout)
    overview = msd_publisher.inspect(project)
    assert overview.to_dict() == printed
    assert list(printed) == schema("overview").schema["required"]
    assert (overview.step.action, overview.attention[0].kind, overview.loops[0].slug) == ("unblock", "blocker", "rope")
    assert hash(overview) == hash(msd_publisher.inspect(project))
    with pytest.raises(dataclasses.FrozenInstanceError):
        overview.step.phase = "3"


def test_inspect_refuses_a_folder_without_a_plan(tmp_path):
    with pytest.raises(msd_publisher.NoProjectError):
        msd_publisher.inspect(tmp_path)


def test_the_schema_knows_every_word_of_the_advice():
    known = schema("overview").schema["$defs"]
    assert known["Stage"]["enum"] == list(get_args(Stage))
    assert known["Step"]["properties"]["action"]["enum"] == list(get_args(StepAction))
    assert known["Attention"]["properties"]["kind"]["enum"] == list(get_args(AttentionKind))


@pytest.mark.parametrize("case", CASES)
def test_a_published_plan_gives_the_overview_that_reading_it_gives(case, tmp_path):
    project = shutil.copytree(DATA / "cases" / case, tmp_path / "project")
    with contextlib.suppress(msd_publisher.Error):  # Some cases have a document that cannot be read.
        msd_publisher.publish(project)
    recalled = msd_publisher.inspect(project)
    (runtime(project) / "fresh").unlink()
    assert recalled == msd_publisher.inspect(project)


def test_a_fresh_plan_is_shown_without_its_roadmap_and_its_folders_are_still_read(project):
    def first_stage():
        probe = "import sys; from msd_publisher.cli.state import main; main(); print(*sys.modules, file=sys.stderr)"
        done = run(sys.executable, "-c", probe, "--json", cwd=project)
        return json.loads(done.stdout)["phases"][0]["stage"], "msd_publisher.plan.reader" in done.stderr.split()

    lay(project, folder(1, "executed") | folder(2, "planned"))
    assert first_stage() == ("executed", True)
    run("msd-publish", project)
    assert first_stage() == ("executed", False)
    summary = next(project.glob(".planning/phases/01-*/*SUMMARY.md"))
    write(summary, "---\nstatus: halted\n---\n")  # The step does not depend on it, so the file stays fresh.
    assert first_stage() == ("executing", False)
    finish_phase(project)
    assert first_stage() == ("executing", True)


def test_a_damaged_digest_is_read_anew(project):
    msd_publisher.publish(project)
    before = msd_publisher.inspect(project)
    record = runtime(project) / "fresh"
    record.write_bytes(record.read_bytes().replace(b'[{"error"', b'[["error"'))
    assert b'[["error"' in record.read_bytes()
    assert msd_publisher.inspect(project) == before
