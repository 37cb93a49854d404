"""What one look at a plan took from the world, so that anyone can tell later whether it still holds.

Gathering reads through a ledger and in no other way. The publisher, the watcher and the fast path
then follow exactly what was read.

A stamp (times, size and inode) shows nearly every change. It misses a second write of the same size
within one tick of the file system's clock. So what was written only just now also gets a checksum.
"""

from __future__ import annotations

import os
import time
from binascii import crc32

from msd_publisher.errors import FileError
from msd_publisher.freshness.finder import SNAPSHOT
from msd_publisher.system import files, timing
from msd_publisher.system.files import AnyPath

FILE, FOLDER, PRESENCE, VARIABLE = "file", "folder", "presence", "variable"
# Our own files are never an input, or each publish would call for another.
_OUR_NAMES = (SNAPSHOT, ".cache")


class Entry:
    """How one thing looked."""

    __slots__ = ("content", "ending", "settled", "stamp")

    def __init__(
        self, *, stamp: files.Stamp | None = None, content: str = "", settled: bool = False, ending: str = ""
    ) -> None:
        self.stamp = stamp
        self.content = content  # a checksum, or the value itself
        self.settled = settled  # Any further change will show in the stamp.
        self.ending = ending  # In a folder, only the names that end so count.


class Ledger:
    def __init__(self) -> None:
        self.entries: dict[tuple[str, str], Entry] = {}  # by kind, and path or name
        self.is_in_doubt = False  # Something changed between its use and its entry.

    def read(self, path: AnyPath, limit: int = files.LIMIT) -> bytes | None:
        """The bytes of a regular file, or None when there is none. Raises FileError."""
        stamp = files.stamp(path)  # Before the read, so that a change in between shows.
        entry = Entry(stamp=stamp, settled=is_settled(stamp))
        self._note(FILE, path, entry)
        data = files.read(path, limit)
        if not entry.settled:
            entry.content = _checksum(data)
        return data

    def follow(self, path: AnyPath) -> None:
        """Note a file that other code is about to read."""
        stamp = files.stamp(path)
        entry = Entry(stamp=stamp, settled=is_settled(stamp))
        if not entry.settled:
            entry.content = _file_checksum(path)
        self._note(FILE, path, entry)

    def names(self, folder: AnyPath, ending: str = "") -> list[str]:
        """The sorted names in a folder, without our own; none when it is missing or unreadable."""
        names, entry = _listed(folder, ending)
        self._note(FOLDER, folder, entry)
        return names

    def exists(self, path: AnyPath) -> bool:
        presence = _presence(path)
        self._note(PRESENCE, path, Entry(content=presence))
        return bool(presence)

    def variable(self, name: str) -> str:
        """A variable of the environment; empty when it is not set."""
        value = os.environ.get(name, "")
        self._note(VARIABLE, name, Entry(content=value))
        return value

    def _note(self, kind: str, name: AnyPath, entry: Entry) -> None:
        self.entries.setdefault((kind, os.fspath(name)), entry)

    def absorb(self, other: Ledger) -> None:
        """Depend on all that another ledger depends on, too."""
        for key, entry in other.entries.items():
            self.entries.setdefault(key, entry)

    def paths(self) -> list[str]:
        """Each file and folder that was looked at, whether or not it was there."""
        return [name for kind, name in self.entries if kind != VARIABLE]

    def file_stamps(self) -> dict[str, files.Stamp | None]:
        return {name: entry.stamp for (kind, name), entry in self.entries.items() if kind == FILE}

    def has_changed(self) -> bool:
        holds = (_still_holds(kind, name, entry) for (kind, name), entry in self.entries.items())
        return self.is_in_doubt or not all(holds)

    def lost_paths(self) -> list[str]:
        return [name for (_, name), entry in self.entries.items() if entry.stamp and not os.path.lexists(name)]

    def to_fields(self) -> list[str]:
        """Six texts for each entry, none with a NUL."""
        fields: list[str] = []
        for (kind, name), entry in self.entries.items():
            stamp = " ".join(map(str, entry.stamp or ()))
            fields += (kind, name, stamp, entry.content, "settled" * entry.settled, entry.ending)
        return fields

    @classmethod
    def from_fields(cls, fields: list[str]) -> Ledger:
        """Raises ValueError for what `to_fields` did not give."""
        ledger = cls()
        for start in range(0, len(fields), 6):
            kind, name, stamp, content, settled, ending = fields[start : start + 6]
            entry = Entry(stamp=_parse_stamp(stamp), content=content, settled=bool(settled), ending=ending)
            ledger.entries[kind, name] = entry
        return ledger


def is_settled(stamp: files.Stamp | None) -> bool:
    """Whether the clock has moved on since the last change, so that the next one gets another stamp."""
    if stamp is None:
        return True
    if not files.STAMPS_SHOW_EVERY_CHANGE:
        return False
    return time.time() - files.changed_at(stamp) / 1e9 > timing.COARSEST_TICK


def _still_holds(kind: str, name: str, entry: Entry) -> bool:
    if kind == VARIABLE:
        return os.environ.get(name, "") == entry.content
    if kind == PRESENCE:
        return _presence(name) == entry.content
    stamp = files.stamp(name)
    if stamp == entry.stamp and entry.settled:
        return True
    if kind == FOLDER:
        _, now = _listed(name, entry.ending)
        holds = bool(now.stamp) == bool(entry.stamp) and now.content == entry.content
    else:
        now = Entry(stamp=stamp, settled=is_settled(stamp))
        holds = stamp == entry.stamp and _file_checksum(name) == entry.content
    if holds:  # A long-lived caller need not read it again and again.
        entry.stamp, entry.settled = now.stamp, now.settled
    return holds


def _listed(folder: AnyPath, ending: str) -> tuple[list[str], Entry]:
    """The names in a folder, and an entry that also knows what each of them is."""
    stamp = files.stamp(folder)
    settled = is_settled(stamp)
    kinds = _kinds_in(folder, ending) if stamp else {}
    names = sorted(kinds)
    checksum = _checksum(os.fsencode("\0".join([f"{name}/{kinds[name]}" for name in names])))
    has_links = not {FILE, FOLDER}.issuperset(kinds.values())  # Their targets move unseen.
    return names, Entry(stamp=stamp, content=checksum, settled=settled and not has_links, ending=ending)


def _kinds_in(folder: AnyPath, ending: str) -> dict[str, str]:
    try:
        with os.scandir(folder) as children:
            return {
                child.name: _kind_of(child)
                for child in children
                if child.name.endswith(ending) and not child.name.startswith(_OUR_NAMES)
            }
    except OSError:
        return {}


def _kind_of(child: os.DirEntry[str]) -> str:
    """For a link, where it leads: one that leaves the plan is not followed."""
    if child.is_symlink():
        return os.path.realpath(child.path)
    return FOLDER if child.is_dir() else FILE


def _presence(path: AnyPath) -> str:
    return "there" * os.path.lexists(path)


def _checksum(data: bytes | None) -> str:
    return "" if data is None else str(crc32(data))


def _file_checksum(path: AnyPath) -> str:
    try:
        return _checksum(files.read(path))
    except FileError:
        return ""


def _parse_stamp(text: str) -> files.Stamp | None:
    if not text:
        return None
    modified, changed, size, inode = map(int, text.split())
    return modified, changed, size, inode
