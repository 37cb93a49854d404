"""Reading ROADMAP.md and STATE.md. For one that is unreadable or in conflict, its last good copy stands in."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct

from msd_publisher.answer import diagnostics
from msd_publisher.answer.plan_files import RootFiles
from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan import findings
from msd_publisher.plan.model import ROADMAP, STATE, Finding
from msd_publisher.plan.reader import Roadmap, read_roadmap
from msd_publisher.plan.state import State, read_state
from msd_publisher.plan.text.lines import scan
from msd_publisher.workspace.memory import Memory

LAST_GOOD_STANDS = "The last good values stand, if there are any."
Parsed = TypeVar("Parsed", Roadmap, State)


class Loaded(Struct, Generic[Parsed], frozen=True):
    """One document of a planning root."""

    path: Path
    facts: Parsed | None  # None when there is no such file
    data: bytes | None = None  # its bytes, if it read well
    finding: Finding | None = None  # why it did not
    failure: FileError | None = None
    lost: bool = False  # It is bad, and there is no good copy.


def load_roadmap(
    root: Path, ledger: Ledger, memory: Memory, files: RootFiles, *, prefixed_ids: bool
) -> Loaded[Roadmap]:
    path = root / ROADMAP
    return _load(
        path,
        ledger,
        memory,
        lambda data: read_roadmap(scan(files.decoded(path.name, data)), prefixed_ids=prefixed_ids),
    )


def load_state(root: Path, ledger: Ledger, memory: Memory, files: RootFiles, *, prefixed_ids: bool) -> Loaded[State]:
    path = root / STATE
    return _load(
        path, ledger, memory, lambda data: read_state(scan(files.decoded(path.name, data)), prefixed_ids=prefixed_ids)
    )


def _load(path: Path, ledger: Ledger, memory: Memory, parse: Callable[[bytes], Parsed]) -> Loaded[Parsed]:
    root, name = path.parent, path.name
    failure = None
    try:
        data = ledger.read(path)
        if data is None:
            return Loaded(path=path, facts=None)
        facts = parse(data)
        if facts.conflict is None:
            return Loaded(path=path, facts=facts, data=data)
        finding = findings.conflict(name, facts.conflict)
    except FileError as error:
        facts, failure = parse(b""), error
        finding = diagnostics.unreadable(name, error, root, assumed=LAST_GOOD_STANDS)
    last_good = memory.last_good(path)
    if last_good is not None:
        facts = parse(last_good)
    return Loaded(path=path, facts=facts, finding=finding, failure=failure, lost=last_good is None)
