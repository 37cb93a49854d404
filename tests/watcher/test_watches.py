"""Which events wake a job."""

import pytest

from msd_publisher.system.file_events import Event, EventKind
from msd_publisher.watcher.watches import Interest, concerns


@pytest.mark.parametrize(
    ("kind", "name", "is_there", "wakes"),
    [
        (EventKind.CLOSED, "dirty", True, True),
        (EventKind.CHANGED, "dirty", True, True),
        (EventKind.CHANGED, "dirty", False, False),
        (EventKind.WRITING, "dirty", True, False),
        (EventKind.CLOSED, "log", True, False),
    ],
)
def test_a_marker_wakes_once_it_is_written_and_its_claim_does_not(tmp_path, kind, name, is_there, wakes):
    interest = Interest()
    interest.add_arrival_of(tmp_path / "dirty")
    if is_there:
        (tmp_path / name).touch()
    assert concerns(Event(kind, tmp_path, name), interest.by_folder()[tmp_path]) == wakes
