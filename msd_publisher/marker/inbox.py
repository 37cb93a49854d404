"""Claimed markers, and the processes that they ask us to wait for. Quiet markers import this."""

from __future__ import annotations

import os
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.marker.leaving import DIRTY
from msd_publisher.system import files, processes, writes
from msd_publisher.workspace.project import Project

WAIT = 1.0  # seconds before we publish without the process's end
GIVE_UP = 1800.0  # seconds after which we stop waiting for it at all
_CLAIM = "claimed."
_LONGEST_BOUNDARY = 80


class _Awaited:
    """A process that may still change the plan."""

    def __init__(self, process: processes.Process, now: float) -> None:
        self.pid = process.pid
        self.birth = process.birth
        self.boundaries: dict[str, None] = {}
        self.publish_at: float | None = None  # None once it has had its second
        self.give_up_at = now + GIVE_UP

    def is_over(self, now: float) -> bool:
        process = processes.look_up(self.pid)
        return process is None or process.birth != self.birth or now >= self.give_up_at


class Inbox:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._due: dict[str, None] = {}  # boundaries that the next publish answers, in order
        self._awaited: dict[int, _Awaited] = {}
        # Each claim's file stays until its markers are answered, so that a successor finds them.
        self._claims: dict[str, set[int]] = {}
        self._has_adopted = False

    def has_marker(self) -> bool:
        return os.path.isfile(self._project.runtime_file(DIRTY))

    def collect(self, now: float) -> None:
        """Claim new markers, and note the processes that have ended or have had their second."""
        if not self._has_adopted:
            self._adopt_claims(now)
        if self.has_marker():
            self._claim(self._project.runtime_file(DIRTY), now)
        for awaited in list(self._awaited.values()):
            if awaited.is_over(now):
                del self._awaited[awaited.pid]
                self._due |= awaited.boundaries
            elif awaited.publish_at is not None and now >= awaited.publish_at:
                awaited.publish_at = None
                self._due |= awaited.boundaries

    def _adopt_claims(self, now: float) -> None:
        """Their publisher is dead or suspended, or else we both answer them, which does no harm."""
        self._has_adopted = True
        for name in files.names_in(self._project.runtime):
            if name.startswith(_CLAIM):
                self._claim(self._project.runtime_file(name), now)

    def _claim(self, path: str, now: float) -> None:
        claim = self._project.runtime_file(_CLAIM + os.urandom(6).hex())
        try:
            writes.rename(path, claim)
        except FileNotFoundError:
            return  # Another publisher has it.
        except OSError as error:
            raise files.failure("claim", path, error) from error
        self._claims[claim] = set()
        for line in _lines_of(claim):
            name, _, boundary = line.partition(" ")
            self._note(claim, _process_named(name), boundary[:_LONGEST_BOUNDARY] or "mark", now)

    def _note(self, claim: str, process: processes.Process | None, boundary: str, now: float) -> None:
        if process is None:
            self._due[boundary] = None
            return
        if process.pid not in self._awaited:
            self._awaited[process.pid] = _Awaited(process, now)
            self._claims[claim].add(process.pid)
        awaited = self._awaited[process.pid]
        awaited.boundaries[boundary] = None
        if awaited.publish_at is None:
            awaited.publish_at = now + WAIT

    def cause(self) -> str:
        """The boundaries that call for a publish now; empty when none does."""
        return ", ".join(self._due)

    def answered(self) -> None:
        self._due.clear()
        for claim, pids in list(self._claims.items()):
            if pids.isdisjoint(self._awaited):
                writes.remove(claim)
                del self._claims[claim]

    def is_waiting(self) -> bool:
        return bool(self._awaited)

    def is_counting_down(self) -> bool:
        return any(awaited.publish_at is not None for awaited in self._awaited.values())

    def hand_back(self) -> list[tuple[int, str]]:
        """Give up the processes still awaited, for the caller to leave new markers for."""
        handed = [(awaited.pid, ", ".join(awaited.boundaries)) for awaited in self._awaited.values()]
        self._awaited.clear()
        self.answered()
        return handed


def _lines_of(claim: str) -> list[str]:
    """Each line once. A claim that is empty or unreadable still stands for a marker."""
    text = ""
    with suppress(FileError):
        text = (files.read(claim, follow=False) or b"").decode(errors="replace")
    return list(dict.fromkeys(filter(None, text.split("\n")))) or ["0 mark"]


def _process_named(name: str) -> processes.Process | None:
    """The process behind "pid@birth" or "pid@git". In another pid namespace, the pid alone names someone else."""
    pid, _, sign = name.partition("@")
    if not pid.isdecimal() or len(pid) > 9 or int(pid) <= 1:
        return None
    process = processes.look_up(int(pid))
    if process and sign not in ("", process.birth, process.name):
        return None
    return process
