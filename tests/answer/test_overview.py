import dataclasses
import json
from typing import get_args

import pytest

import msd_publisher
from msd_publisher.advice.model import ItemKind, Stage, StepAction
from msd_publisher.cli.state.views import words
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.detail.model import DocumentKind
from tests.advice.plans import folder, lay
from tests.support import DATA, make_project, roadmap, run, schema, state, write

CASES = sorted(path.name for path in (DATA / "cases").iterdir() if path.is_dir())


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("detail", [False, True])
def test_every_case_fits_the_schema(case, detail):
    schema("overview").validate(msd_publisher.inspect(DATA / "cases" / case, detail=detail).to_dict())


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
    assert known["Attention"]["properties"]["kind"]["enum"] == list(get_args(ItemKind)) == list(words.KINDS)
    assert known["PhaseDocument"]["properties"]["kind"]["enum"] == list(get_args(DocumentKind))


def test_detail_is_null_unless_it_is_asked_for(project):
    lay(project, folder(1, "executed") | folder(2, "planned") | folder(7, "planned"))
    write(project / ".planning/REQUIREMENTS.md", "- [x] **BOAT-01**: It floats\n")
    usual = msd_publisher.inspect(project)
    assert (usual.requirements, usual.phases[0].plans, usual.phases[0].folder, usual.other_folders) == (None,) * 4

    detailed = msd_publisher.inspect(project, detail=True)
    assert [(plan.id, plan.done) for phase in detailed.phases for plan in phase.plans] == [
        ("01-01", True),
        ("02-01", False),
    ]
    assert [(other.number, other.plans[0].id) for other in detailed.other_folders] == [("07", "07-01")]
    schema("overview").validate(detailed.to_dict())
    assert detailed.requirements[0].id == "BOAT-01"
    assert json.loads(run("msd-state", "--json", "--detail", project).stdout) == detailed.to_dict()
    assert json.loads(run("msd-state", "projects", "--json", "--detail", project).stdout) == [detailed.to_dict()]


def test_a_plan_waits_since_its_latest_need(project):
    write(project / ".planning/STATE.md", state(extra="last_updated: 2020-01-01\n") + "## Blockers\n- No rope\n")
    run("msd-loop", "init", "rope", "--goal", "g", "--dir", project / ".codex/loop", cwd=project)
    file = project / ".codex/loop/rope.state.json"
    for changed_at, expected in (
        ("2021-02-03T04:05:06Z", "2021-02-03T04:05:06Z"),
        ("2019-01-01T00:00:00Z", "2020-01-01"),
    ):
        write(file, json.dumps(json.loads(file.read_bytes()) | {"phase": "gate", "updated_at": changed_at}))
        overview = msd_publisher.inspect(project)
        assert ([need.kind for need in overview.attention], overview.waiting_since) == (["blocker", "loop"], expected)


@pytest.mark.parametrize("command", [["msd-publish"], ["msd-state", "projects", "--json"]], ids=" ".join)
def test_many_workstreams_are_listed_no_more_often_than_few(tmp_path, monkeypatch, command):
    listed, names = [], Ledger.names
    monkeypatch.setattr(Ledger, "names", lambda self, *what: listed.append(what[0]) or names(self, *what))

    def listings_with(count):
        workstreams = make_project(tmp_path / str(count)) / ".planning/workstreams"
        for number in range(count):
            write(workstreams / f"{number}/ROADMAP.md", roadmap("Complete"))
        run(*command, tmp_path / str(count))
        return listed.count(workstreams)

    assert 0 < listings_with(2) == listings_with(6)
