import dataclasses
import json
import os

import pytest

import msd_publisher
from tests.support import files_in, finish_phase, published, roadmap, write
from tests.watcher.support import ready_to_ship


def test_a_fresh_file_is_taken_as_it_is_with_keys_from_a_later_contract(project):
    msd_publisher.publish(project)
    content = published(project) | {"contract": "1.7.0", "later": 1}
    content["phases"][0]["later"] = 2
    write(project / ".planning/state.json", json.dumps(content))
    reading = msd_publisher.read(project)
    assert (reading.source, reading.reason, reading.snapshot.milestone) == ("file", "fresh", "v1.0 — Crossing")
    assert reading.snapshot.phases[0] == msd_publisher.Phase(number="1", name="Step 1", status="complete")
    assert reading.snapshot.to_dict() == content
    with pytest.raises(dataclasses.FrozenInstanceError):
        reading.snapshot.milestone = None


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (None, "missing"),
        ('{"contract": "1.0.0", "flav', "damaged"),
        ('{"contract": "2.0.0"}', "foreign"),
        ("{}", "foreign"),
    ],
)
def test_a_file_that_will_not_do_falls_back_to_the_markdown(project, text, reason):
    if text:
        write(project / ".planning/state.json", text)
    before = files_in(project)
    reading = msd_publisher.read(project)
    assert (reading.source, reading.reason, reading.snapshot.milestone) == ("markdown", reason, "v1.0 — Crossing")
    assert files_in(project) == before


@pytest.mark.parametrize("change", ["edit", "move in", "delete", "clock set back"])
def test_a_change_in_the_very_next_instant_outdates_the_file(project, change):
    path, older = project / ".planning/ROADMAP.md", write(project / "older", roadmap("Complete"))
    os.utime(older, (1, 1))
    for _ in range(20):
        write(path, roadmap("Complete", "In Progress"))
        msd_publisher.publish(project)
        assert msd_publisher.read(project).source == "file"
    if change == "clock set back":
        write(path.with_name("state.json"), json.dumps(published(project) | {"updated_at": "2999-01-01T00:00:00.000Z"}))
        os.utime(path.with_name("state.json"), (2, 2))
    {"move in": lambda: older.replace(path), "delete": path.unlink}.get(change, lambda: finish_phase(project))()
    reading = msd_publisher.read(project)
    assert (reading.reason, reading.snapshot.phases) == ("outdated", msd_publisher.build(project).phases)


def test_a_change_in_git_alone_outdates_the_file(repository, tmp_path):
    project = repository
    ready_to_ship(project, tmp_path / "remote")
    msd_publisher.publish(project)
    assert msd_publisher.read(project).snapshot.next.command == "/gsd:ship"
    write(project / "source", "edited")
    reading = msd_publisher.read(project)
    assert (reading.reason, reading.snapshot.next) == ("outdated", msd_publisher.build(project).next)
