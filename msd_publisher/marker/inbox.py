"""Claimed markers, and the processes that they ask us to wait for."""

import os
from pathlib import Path

from msgspec import Struct, field
from psutil import Process

from msd_publisher.freshness import claims
from msd_publisher.freshness.claims import CLAIMED, DIRTY, Marker
from msd_publisher.system import files, processes, timing, writes


class _Awaited(Struct, kw_only=True):
    """A process that may still change the plan."""

    process: Process
    give_up_at: float
    publish_at: float | None = None  # None once it has had its second
    boundaries: dict[str, None] = field(default_factory=dict)

    def is_over(self, now: float) -> bool:
        return processes.has_ended(self.process) or now >= self.give_up_at


class Inbox:
    def __init__(self, runtime: Path) -> None:
        self._runtime = runtime
        self._due: dict[str, None] = {}  # boundaries that the next publish answers, in order
        self._awaited: dict[int, _Awaited] = {}
        # Each claim's file stays until its markers are answered, so that a successor finds them.
        self._claims: dict[str, set[int]] = {}
        self._has_adopted = False

    def has_marker(self) -> bool:
        return os.path.isfile(self._runtime / DIRTY)

    def collect(self, now: float) -> None:
        """Claim new markers, and note the processes that have ended or have had their second."""
        if not self._has_adopted:
            self._adopt_claims(now)
        if self.has_marker():
            self._claim(self._runtime / DIRTY, now)
        for pid, awaited in list(self._awaited.items()):
            if awaited.is_over(now):
                del self._awaited[pid]
                self._due |= awaited.boundaries
            elif awaited.publish_at is not None and now >= awaited.publish_at:
                awaited.publish_at = None
                self._due |= awaited.boundaries

    def _adopt_claims(self, now: float) -> None:
        """Their publisher is dead or suspended, or else we both answer them, which does no harm."""
        self._has_adopted = True
        for name in files.names_in(self._runtime):
            if name.startswith(CLAIMED):
                self._claim(self._runtime / name, now)

    def _claim(self, path: Path, now: float) -> None:
        claim = claims.claim(path)
        if claim is None:
            return
        self._claims[claim] = set()
        for marker in claims.markers_in(claim):
            self._note(claim, marker, now)

    def _note(self, claim: str, marker: Marker, now: float) -> None:
        process = _process_named_by(marker)
        if process is None:
            self._due[marker.boundary] = None
            return
        if process.pid not in self._awaited:
            self._awaited[process.pid] = _Awaited(process=process, give_up_at=now + timing.GIVE_UP)
            self._claims[claim].add(process.pid)
        awaited = self._awaited[process.pid]
        awaited.boundaries[marker.boundary] = None
        if awaited.publish_at is None:
            awaited.publish_at = now + timing.PROCESS_WAIT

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
        handed = [(pid, ", ".join(awaited.boundaries)) for pid, awaited in self._awaited.items()]
        self._awaited.clear()
        self.answered()
        return handed


def _process_named_by(marker: Marker) -> Process | None:
    """In another pid namespace, the pid alone names someone else."""
    process = processes.look_up(marker.pid) if marker.names_a_process() else None
    if process and marker.sign in ("", processes.birth_of(process), processes.name_of(process)):
        return process
    return None
