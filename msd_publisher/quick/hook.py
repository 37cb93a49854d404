"""A marker that follows no change to the plan, as most do. `marker` describes the protocol."""

import os
import sys
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.freshness import finder, log, record
from msd_publisher.freshness.claims import ALIVE, CLAIMED, DIRTY, NOTHING_CHANGED, Marker, claim, markers_in
from msd_publisher.system import files, writes


def serve_if_quiet(project: str) -> bool:
    """A publisher's whole life, if no marker follows a change. Else False, and the ordinary one adopts our claim."""
    runtime = finder.runtime_of(project)
    dirty = os.path.join(runtime, DIRTY)
    last = record.load(project, runtime)
    if last is None or any(name.startswith(CLAIMED) for name in files.names_in(runtime)):
        return False
    with suppress(FileError, OSError):
        while claimed := claim(dirty):
            markers = markers_in(claimed)
            if any(map(_may_call_for_a_wait, markers)) or not last.is_current():
                return False
            log.add(runtime, f"{', '.join(dict.fromkeys(each.boundary for each in markers))} -> {NOTHING_CHANGED}")
            writes.remove(claimed)
        _stop_answering_as_alive(runtime)
        return last.is_current() and not os.path.exists(dirty)
    return False


def _may_call_for_a_wait(marker: Marker) -> bool:
    if not marker.names_a_process():
        return False
    if sys.platform == "win32":  # There, signal 0 is Ctrl-C.
        return True
    try:
        os.kill(marker.pid, 0)
    except ProcessLookupError:
        return False
    return True


def _stop_answering_as_alive(runtime: str) -> None:
    with open(files.open_regular(os.path.join(runtime, ALIVE), os.O_WRONLY), "wb") as file:
        file.truncate()
