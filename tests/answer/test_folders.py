"""What gathering reads of the phase folders, and what it refuses to."""

import json
import os
import shutil

import pytest

from msd_publisher.answer import contract
from tests import needs
from tests.advice.plans import built_in, command_of, folder, lay, plan, says, stages_of
from tests.support import run, write

REPORT = "phases/01-step/01-VERIFICATION.md"


def read_in_phases(built):
    return {os.path.basename(path) for path in built.sources.ledger.file_stamps() if f"{os.sep}phases{os.sep}" in path}


def codes(built):
    return [(finding.code, finding.file, finding.line) for finding in built.findings]


def test_a_publish_reads_only_the_reports_of_finished_phases(tmp_path):
    built = built_in(lay(tmp_path, plan("x:verified x:executed :planned")))
    assert read_in_phases(built) == {"01-VERIFICATION.md", "03-01-PLAN.md"}
    assert stages_of(built) == ("verified", "executed", "planned")
    assert "01-01-SUMMARY.md" in read_in_phases(built)


@pytest.mark.parametrize(
    "change",
    [
        {REPORT: says("gaps_found")},
        {"phases/02-step/02-CONTEXT.md": ""},
        {"phases/02-step/plans/PLAN-01.md": ""},
        {"phases/02-step/.continue-here.md": says("paused")},
        {"HANDOFF.json": '{"phase": 2}'},
        {"../.codex/gsd-core/VERSION": ""},
        {"config.json": '{"runtime": "codex"}'},
        folder(3, "planned"),
    ],
    ids=lambda change: next(iter(change)),
)
def test_the_ledger_shows_whatever_changes_the_advice(tmp_path, change):
    before = built_in(lay(tmp_path, plan("x:verified :not_started")))
    assert not before.sources.ledger.has_changed()
    assert built_in(lay(tmp_path, change)).advice != before.advice
    assert before.sources.ledger.has_changed()


@pytest.mark.parametrize("linked", ["phases", "phases/01-step", REPORT])
@needs.links
def test_a_link_out_of_the_plan_is_named_and_not_followed(tmp_path, linked):
    project = lay(tmp_path / "project", plan(":gaps_found"))
    link = project / ".planning" / linked
    link.symlink_to(shutil.move(link, tmp_path / "outside"))
    assert (built_in(project).advice.attention, codes(built_in(project))) == ((), [("unreadable", linked, None)])
    link.unlink()
    link.symlink_to(shutil.move(tmp_path / "outside", project / ".planning/inside"))
    assert command_of(built_in(project)) == "plan-phase 1 --gaps"


def test_very_deep_folders_are_not_entered(tmp_path):
    lay(tmp_path, plan(":planned") | {"phases/01-step/" + "plans/" * 100 + "PLAN-09.md": ""})
    built = built_in(tmp_path)
    assert command_of(built) == "execute-phase 1"
    assert max(path.count(f"{os.sep}plans") for path in built.sources.ledger.paths()) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reports_handoffs_and_settings_are_read_in_any_encoding(tmp_path, encoding):
    lay(tmp_path, plan(":executed"))
    texts = {
        REPORT: says("gaps_found", "by: Zoë\n"),
        "HANDOFF.json": '{"next_action": "Café"}',
        "config.json": '{"runtime": "codex"}',
    }
    for name, text in texts.items():
        (tmp_path / ".planning" / name).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    advice = built_in(tmp_path).advice
    assert (advice.step.command, advice.stage) == ("$gsd-resume-work", "gaps_found")
    assert advice.attention[0].message == "Work is paused: Café"


@pytest.mark.parametrize("file", ["ROADMAP.md", "STATE.md", REPORT])
def test_a_stray_byte_is_named_and_costs_only_itself(tmp_path, file):
    lay(tmp_path, plan(":gaps_found"))
    assert codes(built_in(tmp_path)) == []
    before = built_in(tmp_path)
    line = (tmp_path / ".planning" / file).read_bytes().count(b"\n") + 2
    with open(tmp_path / ".planning" / file, "ab") as end:
        end.write("\n✓ caf".encode() + b"\xe9\n")
    assert codes(built_in(tmp_path)) == [("not-utf-8", file, line)]
    assert contract.same(built_in(tmp_path).content, before.content)
    warning = run("msd-publish", "--print", tmp_path).stderr
    assert os.path.basename(file) in warning
    assert "Save the file as UTF-8" in warning


def test_a_report_that_is_too_large_passes_nothing_and_is_named(tmp_path):
    built = built_in(lay(tmp_path, plan(":executed") | {REPORT: "x" * 2**22}))
    assert (command_of(built), codes(built)) == ("verify-work 1", [("too-large", REPORT, None)])
    assert str(tmp_path) not in built.findings[0].message


@pytest.mark.parametrize(
    ("text", "line"), [('{\n"a": 1,\n"b"\n}', 4), ("[]", None), ("[" * 100_000, None)], ids=["torn", "list", "deep"]
)
def test_a_config_that_does_not_parse_is_said_to(tmp_path, text, line):
    lay(tmp_path, plan(":planned") | {"config.json": text})
    assert codes(built_in(tmp_path)) == [("bad-config", "config.json", line)]
    done = run("msd-publish", "--print", tmp_path)
    assert "config.json" in done.stderr
    assert json.loads(done.stdout)["next"]["reason"] == "Phase 1 of 1 · executing"


def test_a_plan_beside_workstreams_gets_a_diagnostic_until_one_is_chosen(tmp_path):
    lay(tmp_path, plan(":planned") | {f"workstreams/deck/{name}": text for name, text in plan(":").items()})
    assert codes(built_in(tmp_path)) == [("plan-beside-workstreams", "ROADMAP.md", None)]
    write(tmp_path / ".planning/active-workstream", "deck\n")
    assert codes(built_in(tmp_path)) == []


def test_a_handoff_that_does_not_parse_is_named(tmp_path):
    built = built_in(lay(tmp_path, plan(":planned") | {"HANDOFF.json": "```json"}))
    assert (command_of(built), codes(built)) == ("execute-phase 1", [("unreadable", "HANDOFF.json", None)])


@needs.sh
def test_a_folder_whose_name_is_not_text_is_named(tmp_path):
    built = built_in(lay(tmp_path, plan(":") | {"phases/01-a\tb/01-01-PLAN.md": ""}))
    assert codes(built) == [("unreadable", "phases/01-a\\tb", None)]
