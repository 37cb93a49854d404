"""Reading ROADMAP.md and STATE.md. For one that is unreadable or in conflict, its last good copy stands in."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from msd_publisher.answer import diagnostics
from msd_publisher.answer.parse_cache import ParseCache
from msd_publisher.answer.plan_files import RootFiles
from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan import findings
from msd_publisher.plan.model import Finding
from msd_publisher.plan.reader import Roadmap
from msd_publisher.plan.state import State
from msd_publisher.plan.text.ids import IdStyle
from msd_publisher.plan.text.lines import scan
from msd_publisher.system.files import LIMIT
from msd_publisher.system.text import decode
from msd_publisher.workspace.memory import Memory

LAST_GOOD_STANDS = "The last good values stand, if there are any."
Parsed = TypeVar("Parsed", Roadmap, State)
# The facts of a roadmap take about ten times its bytes.
_CACHE = ParseCache(capacity=2**20, largest_file=LIMIT)


class Loaded(Struct, Generic[Parsed], frozen=True):
    """One document of a planning root."""

    path: Path
    facts: Parsed | None  # None when there is no such file
    data: bytes | None = None  # its bytes, if it read well
    finding: Finding | None = None  # why it did not
    failure: FileError | None = None
    lost: bool = False  # It is bad, and there is no good copy.


class _Read(Struct, Generic[Parsed], frozen=True):
    facts: Parsed
    data: bytes
    stray_line: int | None


class Documents:
    """The two documents of one planning root."""

    def __init__(self, root: Path, ledger: Ledger, memory: Memory, files: RootFiles, *, id_style: IdStyle) -> None:
        self._root = root
        self._ledger = ledger
        self._memory = memory
        self._files = files
        self._id_style = id_style

    def load(self, name: str, reader: Callable[..., Parsed]) -> Loaded[Parsed]:
        path = self._root / name
        try:
            read: _Read[Parsed] | None = _CACHE.read(str(path), self._ledger, _read, reader, self._id_style)
        except FileError as error:
            finding = diagnostics.unreadable(name, error, self._root, assumed=LAST_GOOD_STANDS)
            nothing = _read(b"", reader, self._id_style).facts
            return self._with_last_good(Loaded(path=path, facts=nothing, finding=finding, failure=error), reader)
        if read is None:
            return Loaded(path=path, facts=None)
        self._files.note_stray_byte(name, read.stray_line)
        if read.facts.conflict is None:
            return Loaded(path=path, facts=read.facts, data=read.data)
        finding = findings.conflict(name, read.facts.conflict)
        return self._with_last_good(Loaded(path=path, facts=read.facts, finding=finding), reader)

    def _with_last_good(self, bad: Loaded[Parsed], reader: Callable[..., Parsed]) -> Loaded[Parsed]:
        data = self._memory.last_good(bad.path)
        if data is None:
            return replace(bad, lost=True)
        return replace(bad, facts=_read(data, reader, self._id_style).facts)


def _read(data: bytes, reader: Callable[..., Parsed], id_style: IdStyle) -> _Read[Parsed]:
    text = decode(data)
    return _Read(reader(scan(text), id_style=id_style), data, diagnostics.line_of_stray_byte(text))
