"""Claiming markers, and answering those that follow no change. `marker` describes the protocol."""

import os
import sys
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.quick import log, places, record
from msd_publisher.system import files, writes
from msd_publisher.system.files import AnyPath

DIRTY, ALIVE = "dirty", "alive"
CLAIMED = "claimed."
NOTHING_CHANGED = "nothing has changed"
_LONGEST_BOUNDARY = 80


class Marker:
    def __init__(self, line: str) -> None:
        process, _, boundary = line.partition(" ")
        pid, _, sign = process.partition("@")
        self.pid = int(pid) if pid.isdecimal() and len(pid) < 10 else 0  # a process that may still change the plan
        self.sign = sign  # its birth or its name
        self.boundary = boundary[:_LONGEST_BOUNDARY] or "mark"

    def names_a_process(self) -> bool:
        """Process 1 is that of another pid namespace."""
        return self.pid > 1


def is_switched_off() -> bool:
    return os.environ.get("MSD_SKIP", "") not in ("", "0")


def claim(path: AnyPath) -> str | None:
    """Take a file of markers, and give its new path. None when another publisher has it. Raises FileError."""
    claimed = os.path.join(os.path.dirname(path), CLAIMED + os.urandom(6).hex())
    try:
        writes.rename(path, claimed)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise files.failure("claim", path, error) from error
    return claimed


def markers_in(claimed: AnyPath) -> list[Marker]:
    """Each line once. A claim that is empty or unreadable still stands for a marker."""
    text = ""
    with suppress(FileError):
        text = (files.read(claimed, follow=False) or b"").decode(errors="replace")
    lines = list(dict.fromkeys(filter(None, text.split("\n")))) or ["0 mark"]
    return [Marker(line) for line in lines]


def serve_if_quiet(project: str) -> bool:
    """A publisher's whole life, if no marker follows a change. Else False, and the ordinary one adopts our claim."""
    runtime = places.runtime_of(project)
    dirty = os.path.join(runtime, DIRTY)
    last = record.load(project, runtime)
    if last is None or any(name.startswith(CLAIMED) for name in files.names_in(runtime)):
        return False
    with suppress(FileError, OSError):
        while claimed := claim(dirty):
            markers = markers_in(claimed)
            if any(map(_may_call_for_a_wait, markers)) or not last.holds():
                return False
            log.add(runtime, f"{', '.join(dict.fromkeys(each.boundary for each in markers))} -> {NOTHING_CHANGED}")
            writes.remove(claimed)
        _stop_answering_as_alive(runtime)
        return last.holds() and not os.path.exists(dirty)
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
