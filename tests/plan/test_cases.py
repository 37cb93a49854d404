"""Small invented plans, one for each kind of fault that users have reported. They are model-labelled."""

import json

import pytest

import msd_publisher
from tests.support import DATA, schema

LABELS = {case.name: json.loads((case / "expected.json").read_bytes()) for case in sorted((DATA / "cases").iterdir())}


@pytest.mark.parametrize("case", [case for case, labels in LABELS.items() if labels.keys() & {"phases", "milestone"}])
def test_the_phases_and_the_milestone_are_as_labelled(case):
    snapshot = msd_publisher.build(DATA / "cases" / case).to_dict()
    schema("state-1.0").validate(snapshot)
    expected = {key: value for key, value in LABELS[case].items() if key in ("phases", "milestone")}
    assert {key: snapshot[key] for key in expected} == expected
