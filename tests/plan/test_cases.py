"""Small invented plans, one for each kind of fault that users have reported. They are model-labelled."""

import json

import pytest

import msd_publisher
from tests.support import DATA, schema


@pytest.mark.parametrize("case", sorted((DATA / "cases").iterdir()), ids=lambda case: case.name)
def test_case_reads_as_labelled(case):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    del expected["why"]
    snapshot = msd_publisher.build(case).to_dict()
    schema("state-1.0").validate(snapshot)
    found = snapshot | {"next_command": snapshot["next"]["command"]}
    assert {key: found[key] for key in expected} == expected
