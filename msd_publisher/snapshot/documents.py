"""Reading ROADMAP.md and STATE.md. For one that is unreadable or in conflict, its last good copy stands in."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from msd_publisher.errors import FileError
from msd_publisher.plan import findings
from msd_publisher.plan.lines import Document, scan
from msd_publisher.plan.model import ROADMAP, STATE, Finding
from msd_publisher.plan.reader import Roadmap, read_roadmap
from msd_publisher.snapshot import troubles
from msd_publisher.system.text import decode
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.memory import Memory

LAST_GOOD_STANDS = "The last good values stand, if there are any."
Parsed = TypeVar("Parsed", Roadmap, Document)


@dataclass(frozen=True)
class Loaded(Generic[Parsed]):
    """One document of a planning root."""

    path: str
    facts: Parsed | None  # None when there is no such file
    data: bytes | None = None  # its bytes, if it read well
    finding: Finding | None = None  # why it did not
    failure: FileError | None = None
    lost: bool = False  # It is bad, and there is no good copy.


def load_roadmap(root: str, ledger: Ledger, memory: Memory, *, prefixed_ids: bool) -> Loaded[Roadmap]:
    path = os.path.join(root, ROADMAP)
    return _load(path, ledger, memory, lambda data: read_roadmap(scan(decode(data, path)), prefixed_ids=prefixed_ids))


def load_state(root: str, ledger: Ledger, memory: Memory) -> Loaded[Document]:
    path = os.path.join(root, STATE)
    return _load(path, ledger, memory, lambda data: scan(decode(data, path)))


def _load(path: str, ledger: Ledger, memory: Memory, parse: Callable[[bytes], Parsed]) -> Loaded[Parsed]:
    root, name = os.path.split(path)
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
        finding = troubles.unreadable(name, error, root, assumed=LAST_GOOD_STANDS)
    last_good = memory.last_good(Path(path))
    if last_good is not None:
        facts = parse(last_good)
    return Loaded(path=path, facts=facts, finding=finding, failure=failure, lost=last_good is None)
