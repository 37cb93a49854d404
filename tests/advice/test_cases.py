"""The advice for the small plans that come from users' reports. They are model-labelled."""

import json
import shutil

import pytest

from msd_publisher.plan.text.ids import phase_key
from tests.advice.plans import built_in
from tests.support import DATA

IN_ANY_ORDER = ("attention", "open_items", "diagnostics")


def is_among(command, labels):
    """A label is in GSD's words: it may lack the arguments, and `progress --next` stands for any step in a phase."""
    name, *arguments = command.split()
    spellings = {command, name, *[f"{name[:5]}progress --next"] * bool(arguments)}
    return not spellings.isdisjoint([labels] if isinstance(labels, str) else labels)


@pytest.mark.parametrize("case", sorted((DATA / "cases").iterdir()), ids=lambda case: case.name)
def test_case_is_advised_as_labelled(case, tmp_path):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    expected |= {key: set(expected[key]) for key in IN_ANY_ORDER if key in expected}
    built = built_in(shutil.copytree(case, tmp_path / "case"))
    step, published = built.advice.step, built.content["next"]
    progress = dict(zip((phase_key(phase.number) for phase in built.phases), built.phase_progress(), strict=True))

    def of(key):
        return {number: progress[phase_key(number)] for number in expected.get(key, ())}.items()

    found = {
        "step": {"action": step.action, "phase": step.phase},
        "step_command": step.command,
        "stages": {number: phase.stage for number, phase in of("stages")},
        "counts": {number: [phase.plans_done, phase.plans_total] for number, phase in of("counts")},
        "attention": {item.kind for item in built.advice.attention},
        "open_items": {item.kind for item in built.open_items()},
        "diagnostics": {finding.code for finding in built.all_findings()},
    }
    labelled = found.keys() & expected.keys()
    assert {key: found[key] for key in labelled} == {key: expected[key] for key in labelled}
    assert published["command"] == step.command
    assert is_among(step.command, expected.get("next_command", step.command))
    assert expected.get("reason_has", "") in published["reason"]
    assert expected.get("reason_lacks", "Phase ?") not in published["reason"]
