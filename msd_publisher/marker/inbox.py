"""Claimed markers, and the processes that they ask us to wait for. See `marker` for the protocol."""

import os
from contextlib import suppress

from msd_publisher.errors import FileError
from msd_publisher.marker.leaving import DIRTY
from msd_publisher.system import files, processes
from msd_publisher.workspace.project import Project

WAIT = 1.0
_CLAIM = "claimed."


class Inbox:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._due: dict[str, None] = {}  # boundaries that the next publish answers, in order
        # For each recorded process: its boundaries, and when we stop waiting; None once we have.
        self._awaited: dict[int, tuple[dict[str, None], float | None]] = {}
        # Each claim's file stays until its markers are answered, so that a successor finds them.
        self._claims: dict[str, set[int]] = {}

    def adopt_orphans(self, now: float) -> None:
        for name in files.names_in(self._project.runtime):
            owner = name.removeprefix(_CLAIM).partition(".")[0]
            path = self._project.runtime_file(name)
            if not name.startswith(_CLAIM) or not owner.isdecimal() or path in self._claims:
                continue
            if int(owner) == os.getpid() or not processes.is_running(int(owner)):
                self._claim(path, now)

    def has_marker(self) -> bool:
        return os.path.isfile(self._project.runtime_file(DIRTY))

    def collect(self, now: float) -> None:
        """Claim new markers, and note the processes that have ended or have had their second."""
        if self.has_marker():
            self._claim(self._project.runtime_file(DIRTY), now)
        for pid, (boundaries, deadline) in list(self._awaited.items()):
            if not processes.is_running(pid):
                del self._awaited[pid]
            elif deadline is not None and now >= deadline:
                self._awaited[pid] = boundaries, None
            else:
                continue
            self._due |= boundaries

    def _claim(self, path: str, now: float) -> None:
        claim = self._project.runtime_file(f"{_CLAIM}{os.getpid()}.{os.urandom(4).hex()}")
        try:
            os.rename(path, claim)
        except FileNotFoundError:
            return  # Another publisher has it.
        except OSError as error:
            raise files.failure("claim", path, error) from error
        text = ""
        with suppress(FileError):
            text = (files.read(claim, follow=False) or b"").decode(errors="replace")
        self._claims[claim] = set()
        for line in dict.fromkeys(text.splitlines() or ["0 mark"]):
            first, _, boundary = line.partition(" ")
            is_pid = first.isdecimal() and len(first) < 10
            pid, boundary = (int(first), boundary[:80]) if is_pid else (0, line[:80])
            if processes.is_running(pid):
                if pid not in self._awaited:
                    self._claims[claim].add(pid)
                boundaries, deadline = self._awaited.get(pid, ({}, None))
                self._awaited[pid] = boundaries | {boundary: None}, deadline or now + WAIT
            else:
                self._due[boundary or "mark"] = None

    def cause(self) -> str:
        """The boundaries that call for a publish now; empty when none does."""
        return ", ".join(self._due)

    def answered(self) -> None:
        self._due.clear()
        for claim, pids in list(self._claims.items()):
            if pids.isdisjoint(self._awaited):
                files.remove(claim)
                del self._claims[claim]

    def is_waiting(self) -> bool:
        return bool(self._awaited)

    def is_counting_down(self) -> bool:
        return any(deadline for _, deadline in self._awaited.values())

    def hand_back(self) -> list[tuple[int, str]]:
        """Give up the processes still awaited, for the caller to leave new markers for."""
        awaited = [(pid, ", ".join(boundaries)) for pid, (boundaries, _) in self._awaited.items()]
        self._awaited.clear()
        self.answered()
        return awaited
