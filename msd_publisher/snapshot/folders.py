"""The phase folders, handoffs and archive of a planning root, read through the ledger and only when asked for.

No listing follows a link out of the plan, and nothing is searched: each path has a known depth.
"""

import os
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from msd_publisher.advice.facts import Archive, Facts
from msd_publisher.errors import FileError
from msd_publisher.plan import folder_names
from msd_publisher.plan.folder_names import FolderName
from msd_publisher.plan.handoffs import CONTINUE_HERE, HANDOFF, Handoff, read_continue_here, read_handoff
from msd_publisher.plan.ids import version_key
from msd_publisher.plan.model import Plan
from msd_publisher.plan.reports import Report, read_report
from msd_publisher.plan.scope import read_scope
from msd_publisher.plan.stages import PhaseFolder
from msd_publisher.plan.status_line import read_status_line
from msd_publisher.system import json_files
from msd_publisher.system.paths import is_inside
from msd_publisher.system.text import decode
from msd_publisher.workspace.config import Config
from msd_publisher.workspace.ledger import Ledger

_LARGEST_REPORT = 2 * 1024 * 1024
_LARGEST_KEPT = 64 * 1024
Parsed = TypeVar("Parsed")


class RootShelf:
    def __init__(self, *, root: str, planning: str, ledger: Ledger) -> None:
        self._root = root
        self._planning = planning
        self._ledger = ledger
        self._reports: dict[str, Report | None] = {}
        self.failures: dict[str, FileError] = {}  # by path from the root

    def names(self, folder: str) -> list[str]:
        path = self._path(folder)
        if self._leads_out(path):
            self._ledger.follow(path)  # A real folder may take the link's place.
            return []
        return self._ledger.names(path)

    def report(self, path: str) -> Report | None:
        if path not in self._reports:
            self._reports[path] = self._read(path, _report_in)
        return self._reports[path]

    def handoffs(self, folder: PhaseFolder | None) -> list[Handoff]:
        found = []
        if values := self._read(HANDOFF, _object_in):
            found.append(read_handoff(values))
        paths = [CONTINUE_HERE]
        if folder and folder.holds(CONTINUE_HERE):
            paths.append(f"{folder.path}/{CONTINUE_HERE}")
        return found + [read_continue_here(path, text) for path in paths if (text := self._read(path, decode))]

    def archive(self) -> Archive:
        roadmaps = {
            version_key(name.removesuffix("-ROADMAP.md")): f"milestones/{name}"
            for name in self.names("milestones")
            if name.endswith("-ROADMAP.md")
        }
        return Archive(roadmaps=roadmaps, has_requirements=self._ledger.exists(self._path("REQUIREMENTS.md")))

    def _read(self, path: str, parse: Callable[[bytes, str], Parsed]) -> Parsed | None:
        full_path = self._path(path)
        if self._leads_out(full_path):
            self._ledger.follow(full_path)
            return None
        try:
            data = self._ledger.read(full_path, _LARGEST_REPORT)
            return None if data is None else parse(data, full_path)
        except FileError as error:
            self.failures[path] = error
            return None

    def _path(self, path: str) -> str:
        return os.path.join(self._root, *path.split("/"))

    def _leads_out(self, path: str) -> bool:
        return os.path.islink(path) and not is_inside(os.path.realpath(path), os.path.realpath(self._planning))


def _object_in(data: bytes, path: str) -> dict[str, Any]:
    """An agent writes this JSON by hand, and another reads it as prose."""
    from msd_publisher.system import jsonc

    try:
        return json_files.as_object(jsonc.load(decode(data, path)))
    except ValueError as error:
        raise FileError(f"{path} is not valid JSON: {error}.", "Correct the file, or delete it.") from error


def _report_in(data: bytes, path: str) -> Report:
    if len(data) > _LARGEST_KEPT:
        return read_report(decode(data, path))
    return _kept_report_in(data, path)


# Most looks of a watcher find the same reports as the last.
@lru_cache(128)
def _kept_report_in(data: bytes, path: str) -> Report:
    return read_report(decode(data, path))


def gather_facts(plan: Plan, shelf: RootShelf, config: Config, *, roadmap_is_lost: bool) -> Facts:
    names = _folder_names(plan, shelf, config)
    scope = read_scope(plan)
    assignment = folder_names.assign(plan.phases, names, scope)
    folders = {
        index: PhaseFolder(path=name.path, number=name.number, phase=plan.phases[index], shelf=shelf)
        for index, name in sorted(assignment.folders.items())
    }
    unlisted = [
        PhaseFolder(path=name.path, number=name.number, phase=None, shelf=shelf) for name in assignment.unlisted
    ]
    return Facts(
        plan=plan,
        scope=scope,
        said=read_status_line(plan),
        roadmap_is_lost=roadmap_is_lost,
        folders=folders,
        unlisted=unlisted,
        verifier=config.verifier,
        archive=shelf.archive,
        handoffs=shelf.handoffs,
    )


def _folder_names(plan: Plan, shelf: RootShelf, config: Config) -> list[FolderName]:
    found = []
    for parent in ("phases", *_current_milestones_folders(plan, shelf)):
        for name in shelf.names(parent):
            folder = folder_names.read_folder_name(f"{parent}/{name}", prefixed_ids=config.prefixed_ids)
            if folder and not name.endswith(".md") and name.isprintable():
                found.append(folder)
    return found


def _current_milestones_folders(plan: Plan, shelf: RootShelf) -> list[str]:
    """`milestones/v2.0-phases`, or `milestones/v2.0/phases`."""
    if plan.milestone is None:
        return []
    folders = []
    for name in shelf.names("milestones"):
        if version_key(name.removesuffix("-phases")) != version_key(plan.milestone.version):
            continue
        folder = f"milestones/{name}"
        folders.append(f"{folder}/phases" if "phases" in shelf.names(folder) else folder)
    return folders
