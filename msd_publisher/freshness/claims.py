"""Claiming markers. `marker` describes the protocol."""

import os
from contextlib import suppress

from msd_publisher.errors import FileError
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
