import errno
import threading
from functools import partial

from msd_publisher.cli.watch import output_queue
from msd_publisher.cli.watch.output_queue import OutputQueue


def queue_that_notes_in(notes):
    return OutputQueue(on_reader_gone=partial(notes.append, "gone"), on_overflow=partial(notes.append, "overflow"))


def fail_with(number):
    raise OSError(number, "")


def test_a_stuck_reader_costs_only_the_backlog_and_that_is_said_once(monkeypatch):
    monkeypatch.setattr(output_queue, "BACKLOG", 2)
    notes = []
    stuck, reading = threading.Event(), threading.Event()
    output = queue_that_notes_in(notes)
    output.put(lambda: stuck.set() or reading.wait())
    stuck.wait()
    for line in range(5):
        output.put(partial(notes.append, line))
    reading.set()
    assert output.close()
    assert notes == ["overflow", 0, 1]


def test_a_full_disk_is_passed_over_and_a_closed_pipe_is_told():
    notes = []
    output = queue_that_notes_in(notes)
    output.put(partial(fail_with, errno.ENOSPC))
    output.put(partial(notes.append, "next"))
    output.put(partial(fail_with, errno.EPIPE))
    assert output.close()
    assert notes == ["next", "gone"]
