"""The advice for the small plans that come from users' reports. They are model-labelled."""

import json
import shutil

import pytest

from msd_publisher.plan.ids import phase_key
from tests.advice.plans import built_in, stages_of
from tests.support import DATA


@pytest.mark.parametrize("case", sorted((DATA / "cases").iterdir()), ids=lambda case: case.name)
def test_case_is_advised_as_labelled(case, tmp_path):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    built = built_in(shutil.copytree(case, tmp_path / "case"))
    step, published = built.advice.step, built.content["next"]
    stages = {phase_key(phase.number): stage for phase, stage in zip(built.plan.phases, stages_of(built), strict=True)}
    found = {
        "next_command": published["command"],
        "next_label": published["label"],
        "step": {"action": step.action, "phase": step.phase},
        "stages": {number: stages.get(phase_key(number)) for number in expected.get("stages", ())},
        "attention": [item.kind for item in built.advice.attention],
        "diagnostics": [finding.code for finding in built.findings],
    }
    labelled = found.keys() & expected.keys()
    assert {key: found[key] for key in labelled} == {key: expected[key] for key in labelled}
    assert expected.get("reason_has", "") in published["reason"]
    assert expected.get("reason_lacks", "Phase ?") not in published["reason"]
