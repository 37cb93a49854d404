"""Which events wake a job, and which folders are watched for it."""

import pytest

from msd_publisher.system.file_events import Event, EventKind
from msd_publisher.watcher.watches import Interest, Watches, concerns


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


def test_a_watch_that_ends_while_it_is_being_added_is_added_again(tmp_path):
    """The folder that takes its place may have the same inode, so nothing else would tell."""
    added = []

    class EndsTheFirstWatch:
        def __init__(self, listener, _tops):
            self.tell = listener
            self.remove = lambda _folder: None

        def add(self, folder):
            added.append(folder)
            if len(added) == 1:
                self.tell(Event(EventKind.DOUBT, folder))

    watches = Watches(EndsTheFirstWatch, [], lambda _owner, _event: None)
    for _ in range(3):
        watches.keep("job", {tmp_path: frozenset({"ROADMAP.md"})})
    assert added == [tmp_path, tmp_path]
