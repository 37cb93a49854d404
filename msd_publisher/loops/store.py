"""Loops on disk: finding, reading and changing them.

A read takes no lock and changes nothing. A change is read, made and written under a lock, through
a synced temporary file and a rename, so parallel writers lose no update and a crash leaves the
old file or the new one. A file that does not read is never written.
"""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msd_publisher.errors import Error, LocksUnsupportedError
from msd_publisher.loops import checks, codec, lifecycle, version_1
from msd_publisher.loops.model import Listing, Loop, LoopError, Problem, Skill, State, Tier
from msd_publisher.loops.places import SUFFIX, Places, absolute
from msd_publisher.loops.reading import loop_from
from msd_publisher.loops.refusals import as_argument, refusal
from msd_publisher.system import files, locks, writes
from msd_publisher.system.files import AnyPath

_LIST_THEM = "Try: msd-loop list --all"


def now() -> str:
    """The time, as a loop's timestamps have it."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Store:
    """The loops that a project sees: those in `folder` or $MSD_LOOP_DIR, else in the usual folders."""

    def __init__(self, folder: AnyPath | None = None, *, project: AnyPath = ".") -> None:
        self._places = Places(project, folder)
        self._folder_was_given = bool(folder)

    def create(self, slug: str, goal: str, *, tier: Tier = "standard", skill: Skill = "loop-plan") -> Loop:
        """Start a loop. Never overwrites."""
        self._require_unused(slug)  # Before a folder is made, and again when nobody else can take the slug.
        state = lifecycle.new(slug, goal, now=now(), tier=tier, skill=skill)
        state["project"] = str(self._places.project)
        data = _bytes_to_write(state)
        folder = self._places.folder_for_a_new_loop()
        path = folder / (slug + SUFFIX)
        self._places.require_inside(path)
        _make_folder(folder)
        with _locked(path):
            self._require_unused(slug)
            writes.atomic(path, data, durable=True)
        return Loop(path=str(path), state=state, version=2, warnings=())

    def load(self, loop: AnyPath) -> Loop:
        """Read a loop by its slug or path."""
        return _load(self._locate(loop))

    def update(self, loop: AnyPath, change: Callable[[State], State]) -> Loop:
        """Apply a rule. The first change to a version 1 file backs it up and upgrades it."""
        path = self._locate(loop)
        self._places.require_inside(path)
        real_path = Path(os.path.realpath(path))
        with _locked(real_path):
            old_data = files.read(real_path) or b""
            old = loop_from(old_data, real_path)
            state = change(old.state)
            state["updated_at"] = now()
            _replace(real_path, old, old_data, _bytes_to_write(state))
        changed = Loop(path=str(path), state=state, version=2, warnings=checks.warnings_for_change(old.state, state))
        was_pointed_at = self._folder_was_given or _is_a_path(loop)
        if not was_pointed_at and self.owns(changed) is False:
            return changed._replace(warnings=(self._other_project(state), *changed.warnings))
        return changed

    def listing(self) -> Listing:
        """Every loop in the folders, whoever's it is."""
        listing = Listing(loops=[], unreadable=[])
        for path in self._places.files(files.names_in):
            try:
                listing.loops.append(_load(path))
            except Error as error:
                listing.unreadable.append((str(path), error))
        return listing

    def owns(self, loop: Loop) -> bool | None:
        """Whether a loop is this project's. None for one in a shared folder that names no project."""
        return self._places.owns(loop)

    def _other_project(self, state: State) -> Problem:
        return Problem("project", f"is {state['project']}, but this change was made from {self._places.project}")

    def _require_unused(self, slug: str) -> None:
        taken = self._places.files_of(slug)
        for path in taken:
            if not self._is_another_projects(path):
                raise refusal("slug", f"{path} already exists", f"show {as_argument(slug)}")
        if taken:
            message = f'"{slug}" is taken by a loop of another project, which also uses {taken[0].parent}'
            raise refusal("slug", f"{message}; choose another name", "init SLUG --goal GOAL")

    def _is_another_projects(self, path: Path) -> bool:
        try:
            return self.owns(_load(path)) is False
        except Error:
            return False

    def _locate(self, loop: AnyPath) -> Path:
        name = os.fspath(loop)
        if _is_a_path(name):
            if not os.path.exists(absolute(name)):
                raise LoopError(f'there is no loop "{name}".', _LIST_THEM)
            return absolute(name)
        paths = self._places.files_of(name.removesuffix(SUFFIX))
        if not paths:
            folders = ", ".join(map(str, self._places.folders()))
            raise LoopError(f'there is no loop "{name}" in {folders}.', _LIST_THEM)
        if len(paths) > 1:
            both = " and ".join(map(str, paths))
            raise LoopError(f'"{name}" is in two folders: {both}.', "Give the path, or --dir.", field="slug")
        return paths[0]


def _is_a_path(loop: AnyPath) -> bool:
    name = os.fspath(loop)
    is_a_file_here = name.endswith(".json") and os.path.lexists(name)
    return bool(os.path.dirname(name)) or is_a_file_here


def _load(path: Path) -> Loop:
    return loop_from(files.read(path), path)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise files.failure("create", folder, error) from error


def _bytes_to_write(state: State) -> bytes:
    """Refuses what would not read again."""
    if found := checks.errors_for_writing(state):
        raise LoopError(f"after this change, {found[0].field} {found[0].message}.", field=found[0].field)
    if codec.is_too_deep(state):
        raise LoopError("after this change, the file would be too deep to read.", "Store a flatter value.")
    data = codec.encode(state)
    if len(data) > files.LIMIT:
        raise LoopError("after this change, the file would be too large to read.", "Store less in it.")
    return data


def _replace(path: Path, old: Loop, old_data: bytes, new_data: bytes) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    if old.version == 1:
        version_1.back_up(path, old_data, mode)
    writes.atomic(path, new_data, mode=mode, durable=True)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    lock = Path(f"{path}.lock")
    try:
        with locks.locked(lock):
            try:
                writes.remove_temporaries(path)
                yield
            finally:
                writes.remove(lock)  # Safe: whoever locks it next checks that it is still there.
    except LocksUnsupportedError:
        writes.remove(lock)
        raise
