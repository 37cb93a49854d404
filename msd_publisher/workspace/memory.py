"""What we remember between runs, in the runtime folder. Any of it may be lost or damaged at any time."""

import json
import os
import time
import zlib
from typing import Any

from msd_publisher.errors import Error, FileError
from msd_publisher.system import clock, files, json_files, writes
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import DOCUMENTS, Project


class Memory:
    """Small facts by name. Anyone may read them; `save` needs the lock."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._saved = _load(project.runtime_file("memory.json"))
        self.facts = dict(self._saved)

    def key(self, kind: str, path: str) -> str:
        return f"{kind} {os.path.relpath(path, self._project.planning)}"

    def has_published(self, snapshot: str) -> bool:
        return self.key("prefix", snapshot) in self.facts

    def note_published(self, snapshot: str, prefix: str | None) -> None:
        self.facts[self.key("prefix", snapshot)] = prefix

    def forget(self, snapshot: str) -> None:
        """The planning root has gone, and its last good copies must not stand in for a later one's."""
        self.facts.pop(self.key("prefix", snapshot), None)
        for name in DOCUMENTS:
            self.keep_good(os.path.join(os.path.dirname(snapshot), name), None)

    def save(self) -> None:
        if self.facts != self._saved and runtime.store(self._project, "memory.json", json.dumps(self.facts).encode()):
            self._saved = dict(self.facts)

    def last_good(self, document: str) -> bytes | None:
        try:
            packed = files.read(self._project.runtime_file(self._copy_name(document)), follow=False)
            return None if packed is None else zlib.decompressobj().decompress(packed, files.LIMIT)
        except (FileError, zlib.error):
            return None

    def keep_good(self, document: str, data: bytes | None) -> None:
        """The copy is compressed, so that a search of `.planning/` does not find each line twice."""
        key, name = self.key("good", document), self._copy_name(document)
        if data is None:
            if self.facts.pop(key, None) is not None:
                writes.remove(self._project.runtime_file(name))
            return
        checksum = zlib.crc32(data)
        if self.facts.get(key) != checksum and runtime.store(self._project, name, zlib.compress(data, 1)):
            self.facts[key] = checksum

    def _copy_name(self, document: str) -> str:
        return f"good.{zlib.crc32(os.fsencode(self.key('good', document))):08x}"


def _load(path: str) -> dict[str, Any]:
    return json_files.as_object(json_files.load(path))


def save_failure(project: Project, error: Error) -> bool:
    """Keep a background failure for the next foreground command. False when it is already kept."""
    known = last_failure(project)
    if known and known["message"] == str(error):
        return False
    failure = {"at": clock.timestamp(time.time()), "message": str(error), "remedy": error.remedy}
    runtime.store(project, runtime.FAILURE, json.dumps(failure).encode())
    return True


def last_failure(project: Project) -> dict[str, str] | None:
    saved = _load(project.runtime_file(runtime.FAILURE))
    return {key: str(saved.get(key, "")) for key in ("at", "message", "remedy")} if saved else None


def forget_failure(project: Project) -> None:
    writes.remove(project.runtime_file(runtime.FAILURE))
