"""What we remember between runs, in the runtime folder. Any of it may be lost or damaged at any time."""

import json
import os
import time
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from msd_publisher.errors import Error, FileError
from msd_publisher.system import clock, files, json_files, writes
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import DOCUMENTS, Project

_NAME = "memory.json"
_PREFIX, _GOOD = "prefix ", "good "  # before a path from `.planning/`, in the file's keys


class RememberedFacts(Struct, kw_only=True):
    prefixes: dict[str, str | None] = field(default_factory=dict)  # of the commands in each snapshot that we published
    good_copies: dict[str, int] = field(default_factory=dict)  # the checksum of each document's last good copy
    tracked: list[str] | None = None  # the snapshots that git tracks, if that is known
    index_stamp: list[int] | None = None  # of the index in which that was so
    exclusion_is_untold: bool = False  # `info/exclude` has gained a line that no person was told of yet


@dataclass(frozen=True, kw_only=True)
class Failure:
    """Why the last publish left a file wrong."""

    at: str
    message: str
    remedy: str


class Memory:
    """Anyone may read it; `save` needs the lock."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.facts = _facts_in(_load(project.runtime / _NAME))
        self._saved = _as_stored(self.facts)

    def has_published(self, snapshot: Path) -> bool:
        return self._key(snapshot) in self.facts.prefixes

    def last_prefix(self, snapshot: Path) -> str | None:
        return self.facts.prefixes.get(self._key(snapshot))

    def note_published(self, snapshot: Path, prefix: str | None) -> None:
        self.facts.prefixes[self._key(snapshot)] = prefix

    def forget(self, snapshot: Path) -> None:
        """The planning root has gone, and its last good copies must not stand in for a later one's."""
        self.facts.prefixes.pop(self._key(snapshot), None)
        for name in DOCUMENTS:
            self.keep_good(snapshot.with_name(name), None)

    def save(self) -> None:
        stored = _as_stored(self.facts)
        if stored != self._saved and runtime.store(self._project, _NAME, stored):
            self._saved = stored

    def last_good(self, document: Path) -> bytes | None:
        try:
            packed = files.read(self._project.runtime / self._copy_name(document), follow=False)
            return None if packed is None else zlib.decompressobj().decompress(packed, files.LIMIT)
        except (FileError, zlib.error):
            return None

    def keep_good(self, document: Path, data: bytes | None) -> None:
        """The copy is compressed, so that a search of `.planning/` does not find each line twice."""
        copies, key, name = self.facts.good_copies, self._key(document), self._copy_name(document)
        if data is None:
            if copies.pop(key, None) is not None:
                writes.remove(self._project.runtime / name)
            return
        checksum = zlib.crc32(data)
        is_kept = copies.get(key) == checksum and files.is_private(self._project.runtime / name)
        if not is_kept and runtime.store(self._project, name, zlib.compress(data, 1)):
            copies[key] = checksum

    def _key(self, path: Path) -> str:
        return str(path.relative_to(self._project.planning))

    def _copy_name(self, document: Path) -> str:
        return f"good.{zlib.crc32(os.fsencode(_GOOD + self._key(document))):08x}"


def _facts_in(stored: dict[str, Any]) -> RememberedFacts:
    def under(kind: str, is_sound: type | tuple[type, ...]) -> dict[str, Any]:
        entries = ((key, value) for key, value in stored.items() if key.startswith(kind))
        return {key.removeprefix(kind): value for key, value in entries if isinstance(value, is_sound)}

    def listed(key: str) -> list[Any] | None:
        return stored[key] if isinstance(stored.get(key), list) else None

    return RememberedFacts(
        prefixes=under(_PREFIX, (str, type(None))),
        good_copies=under(_GOOD, int),
        tracked=listed("tracked"),
        index_stamp=listed("index"),
        exclusion_is_untold=bool(stored.get("excluded")),
    )


def _as_stored(facts: RememberedFacts) -> bytes:
    stored: dict[str, object] = {
        "tracked": facts.tracked,
        "index": facts.index_stamp,
        "excluded": facts.exclusion_is_untold,
    }
    stored |= {_PREFIX + path: prefix for path, prefix in facts.prefixes.items()}
    stored |= {_GOOD + path: checksum for path, checksum in facts.good_copies.items()}
    return json.dumps(stored).encode()  # orjson refuses a path that is not UTF-8.


def _load(path: Path) -> dict[str, Any]:
    return json_files.as_object(json_files.load(path))


def save_failure(project: Project, error: Error) -> bool:
    """Keep it for the next foreground command, and for the preload. False when it is already kept."""
    known = last_failure(project)
    if known and known.message == str(error):
        return False
    failure = Failure(at=clock.timestamp(time.time()), message=str(error), remedy=error.remedy)
    runtime.store(project, runtime.FAILURE, json.dumps(asdict(failure)).encode())
    return True


def last_failure(project: Project) -> Failure | None:
    saved = _load(project.runtime / runtime.FAILURE)
    if not saved:
        return None
    return Failure(**{key: str(saved.get(key, "")) for key in ("at", "message", "remedy")})


def forget_failure(project: Project) -> None:
    writes.remove(project.runtime / runtime.FAILURE)
