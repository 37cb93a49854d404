"""Loops on disk: finding, reading and changing them.

A read takes no lock and changes nothing. A change is read, made and written under a lock, through
a synced temporary file and a rename, so parallel writers lose no update and a crash leaves the
old file or the new one. A file that does not read is never written.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from msd_publisher.errors import Error, FileError
from msd_publisher.loops import checks, codec, rules, version1
from msd_publisher.loops.model import SUFFIX, LoopError, Problem, Skill, State, Tier
from msd_publisher.system import files, locks
from msd_publisher.system.text import decode

Place = str | os.PathLike[str]
_MEND = "The file was left as it is. Correct it by hand, or restore it from a backup."


class Loop(NamedTuple):
    path: str
    state: State  # in version 2 form, whatever the file's
    version: int  # of the file
    warnings: tuple[Problem, ...]


class Listing(NamedTuple):
    loops: list[Loop]
    unreadable: list[tuple[str, Error]]  # each path that is no valid loop, and why


def now() -> str:
    """The time, as a loop's timestamps have it."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Store:
    """The loops that a project sees: those in `folder` or $MSD_LOOP_DIR, else in the usual plan folders."""

    def __init__(self, folder: Place | None = None, *, project: Place = ".") -> None:
        start = os.path.realpath(project)
        self._repository = _above(start, ".git") or _above(start, ".planning") or start
        self._project = _above(start, ".git", ".planning") or start
        self._named = folder or os.environ.get("MSD_LOOP_DIR")
        usual = [os.path.join(self._repository, *parts) for parts in ((".codex", "loop"), (".pi", "plans"))]
        usual.append(os.path.join("~", ".claude", "plans"))
        self._folders = [
            os.path.abspath(os.path.expanduser(path)) for path in ([self._named] if self._named else usual)
        ]

    def create(self, slug: str, goal: str, *, tier: Tier = "standard", skill: Skill = "loop-plan") -> Loop:
        """Start a loop, in the project's own plan folder if it has one. Never overwrites."""
        state = rules.new(slug, goal, now=now(), tier=tier, skill=skill)
        state["project"] = self._project
        folder = next(filter(os.path.isdir, self._folders), self._folders[-1])
        path = os.path.join(folder, slug + SUFFIX)
        self._stay_inside(path)
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise files.failure("create", folder, error) from error
        with _locked(path):
            if taken := self._paths_of(slug):
                raise rules.refusal("slug", f"{taken[0]} already exists", f"show {slug}")
            files.write_atomic(path, codec.encode(state), durable=True)
        return Loop(path, state, 2, ())

    def load(self, loop: Place) -> Loop:
        """Read a loop by its slug or path."""
        return _read(self._locate(loop))[0]

    def update(self, loop: Place, change: Callable[[State], State]) -> Loop:
        """Apply a rule. The first change to a version 1 file backs it up and upgrades it."""
        named = self._locate(loop)
        self._stay_inside(named)
        path = os.path.realpath(named)
        with _locked(path):
            old, old_data = _read(path)
            state = change(old.state)
            state["updated_at"] = now()
            if found := checks.errors(state):
                raise LoopError(f"after this change, {found[0].field} {found[0].message}.", field=found[0].field)
            if codec.is_too_deep(state) or len(data := codec.encode(state)) > files.LIMIT:
                raise LoopError(
                    "after this change, the file would be too large or too deep to read.", "Store less in it."
                )
            mode = os.stat(path).st_mode & 0o7777
            if old.version == 1:
                files.write_atomic(files.unused_name(path + ".v1.bak"), old_data, mode=mode, durable=True, via=path)
            files.write_atomic(path, data, mode=mode, durable=True)
        return Loop(named, state, 2, tuple(checks.warnings(state)))

    def listing(self) -> Listing:
        """Every loop in the folders, whoever's it is."""
        found = Listing([], [])
        for folder in {os.path.realpath(folder): folder for folder in self._folders}.values():
            for path in (os.path.join(folder, name) for name in files.names_in(folder) if name.endswith(SUFFIX)):
                try:
                    found.loops.append(_read(path)[0])
                except Error as error:
                    found.unreadable.append((path, error))
        return found

    def owns(self, loop: Loop) -> bool | None:
        """Whether a loop is this project's. None for one in a shared folder that names no project."""
        recorded = loop.state.get("project")
        if recorded in (self._project, self._repository):
            return True
        shared = os.path.join(os.path.expanduser("~"), ".claude", "")
        if loop.path.startswith(os.path.join(self._repository, "")) and not loop.path.startswith(shared):
            # A clone or a move outdates the recorded folder, but a sibling project's is still in here.
            return not str(recorded).startswith(os.path.join(self._repository, "")) or self._project == self._repository
        return False if isinstance(recorded, str) else None

    def _paths_of(self, slug: str) -> list[str]:
        paths = (os.path.join(folder, slug + SUFFIX) for folder in self._folders)
        return list({os.path.realpath(path): path for path in paths if os.path.lexists(path)}.values())

    def _locate(self, loop: Place) -> str:
        name = os.fspath(loop)
        if os.path.dirname(name) or (name.endswith(".json") and os.path.lexists(name)):
            paths = [path for path in [os.path.abspath(os.path.expanduser(name))] if os.path.exists(path)]
            where = ""
        else:
            paths, where = self._paths_of(name.removesuffix(SUFFIX)), f" in {', '.join(self._folders)}"
        if not paths:
            raise LoopError(f'there is no loop "{name}"{where}.', "Try: msd-loop list --all")
        if len(paths) > 1:
            raise LoopError(f'"{name}" is in two folders: {" and ".join(paths)}.', "Give the path, or --dir.", "slug")
        return paths[0]

    def _stay_inside(self, path: str) -> None:
        """A cloned repository's links must not lead our writes out of it."""
        inside = os.path.join(self._repository, "")
        ours = not self._named and os.path.dirname(path) in self._folders[:2]
        if ours and not os.path.realpath(path).startswith(inside):
            raise FileError(
                f"{path} leads outside the repository, so nothing was written.", "Name the real folder with --dir."
            )


def _above(folder: str, *names: str) -> str | None:
    while not any(os.path.exists(os.path.join(folder, name)) for name in names):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


@contextmanager
def _locked(path: str) -> Iterator[None]:
    with locks.locked(path + ".lock"):
        try:
            files.remove_temporaries(path)
            yield
        finally:
            files.remove(path + ".lock")  # Safe: whoever locks it next checks that it is still there.


def _read(path: str) -> tuple[Loop, bytes]:
    data = files.read(path)
    try:
        state, version = _parse(decode(data or b"", path).rstrip("\x1a"), os.path.basename(path).removesuffix(SUFFIX))
    except LoopError as error:
        raise LoopError(f"{path}: {error}.", error.remedy or _MEND, error.field, error.problems) from None
    return Loop(path, state, version, tuple(checks.warnings(state))), data or b""


def _parse(text: str, slug: str) -> tuple[State, int]:
    if not text.strip():
        raise LoopError("it is empty")
    value = codec.parse(text)
    if isinstance(value, dict) and version1.is_version_1(value):
        return version1.upgraded(value, slug), 1
    if not isinstance(value, dict) or "schema_version" not in value:
        raise LoopError(
            'it is not a loop\'s state (it has no "schema_version")', "It is another tool's file.", "schema_version"
        )
    if type(version := value["schema_version"]) is int and version > 2:
        raise LoopError(
            f"schema_version {version} is newer than the 2 that we know", "Upgrade msd-publisher.", "schema_version"
        )
    state: State = value  # type: ignore[assignment]
    found = checks.errors(state)
    if found:  # Only then, since converting copies the whole loop.
        state = codec.whole_numbers(state)
        found = checks.errors(state)
    if found:
        more = f" (and {len(found) - 1} more)" if len(found) > 1 else ""
        raise LoopError(f"{found[0].field} {found[0].message}{more}", field=found[0].field, problems=tuple(found))
    return state, 2
