"""Knowing from stamps alone that a project's files are fresh.

Most markers follow no change. So a publish leaves a record: its ledger, and a few texts for each
planning root. While the ledger holds, those texts are the answer, and no reader is loaded.
The record is plain fields with NULs between, since importing a JSON parser costs more than the check.
"""

from __future__ import annotations

import os
import time

import msd_publisher
from msd_publisher.errors import FileError
from msd_publisher.system import files
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project

Glances = dict[str, dict[str, str]]  # for each planning root, texts by name
_NAME = "fresh"
_END = "end"


class _Record:
    def __init__(self, *, ledger: Ledger, glances: Glances, saved_at: int) -> None:
        self.ledger = ledger
        self.glances = glances  # none if the ledger alone cannot vouch for the files
        self.saved_at = saved_at


def recall(project: Project) -> Glances | None:
    """What the last publish found, if its files are certainly still fresh."""
    record = _load(project)
    if record is None or not record.glances:
        return None
    clock_was_set_back = time.time_ns() < record.saved_at
    if clock_was_set_back or record.ledger.has_changed():
        return None
    return record.glances


def last_ledger(project: Project) -> Ledger | None:
    """What the last publish read, whether or not it still holds."""
    record = _load(project)
    return record.ledger if record else None


def _load(project: Project) -> _Record | None:
    """The last publish's record, if this very install wrote it."""
    try:
        data = files.read(project.runtime_file(_NAME), files.DERIVED_LIMIT, follow=False) or b""
        writer, saved_at, count, *fields, end = data.decode(errors="surrogatepass").split("\0")
        if writer != _writer(project) or end != _END:
            return None
        split = 3 * int(count)
        return _Record(
            ledger=Ledger.from_fields(fields[split:]), glances=_parse_glances(fields[:split]), saved_at=int(saved_at)
        )
    except (FileError, ValueError):
        return None


def save(project: Project, ledger: Ledger, glances: Glances) -> None:
    """Call it under the lock. Without a record the next look is only slower, so a failure is none."""
    from msd_publisher.workspace import runtime  # The status line only reads.

    rows = [(root, name, text.replace("\0", " ")) for root, texts in glances.items() for name, text in texts.items()]
    fields = [_writer(project), str(time.time_ns()), str(len(rows))]
    fields += [field for row in rows for field in row]
    fields += [*ledger.to_fields(), _END]
    runtime.store(project, _NAME, "\0".join(fields).encode(errors="surrogatepass"))


def _parse_glances(fields: list[str]) -> Glances:
    glances: Glances = {}
    for start in range(0, len(fields), 3):
        root, name, text = fields[start : start + 3]
        glances.setdefault(root, {})[name] = text
    return glances


def _writer(project: Project) -> str:
    """Another install of this package may read a plan differently, and a copied project has other files."""
    package = os.path.abspath(msd_publisher.__file__)
    return f"{msd_publisher.__version__} {files.stamp(package)} {project.folder}"
