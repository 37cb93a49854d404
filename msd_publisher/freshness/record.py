"""The record that a publish leaves: its ledger, and the fields of `msd-state line` for each planning root.

While nothing in the ledger has changed, the files are fresh and those fields are the answer.
The record is plain texts with NULs between, since importing a JSON parser costs more than the check.
"""

import os
import time
from collections.abc import Iterator

import msd_publisher
from msd_publisher.errors import FileError
from msd_publisher.freshness import finder
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import files
from msd_publisher.system.files import AnyPath

NAME = "fresh"
_END = "end"
_READERS = ("plan", "advice", "answer")  # the packages whose code decides the answer

Fields = dict[str, str]


class Record:
    def __init__(self, *, ledger: Ledger, lines: dict[str, Fields], saved_at: int) -> None:
        self.ledger = ledger
        self.lines = lines  # by the root's path from `.planning/`; none if the ledger cannot vouch for the files
        self.saved_at = saved_at

    def is_current(self) -> bool:
        """Whether the project's files are certainly still fresh."""
        clock_was_set_back = time.time_ns() < self.saved_at
        return bool(self.lines) and not clock_was_set_back and not self.ledger.has_changed()


def load(project: AnyPath, runtime: AnyPath) -> Record | None:
    """The last publish's record, if this very code wrote it for this very folder, and not for a copy's original."""
    if finder.is_behind_a_link(runtime):
        return None
    try:
        data = files.read(os.path.join(runtime, NAME), files.DERIVED_LIMIT, follow=False) or b""
        code, folder, saved_at, count, *texts, end = data.decode(errors="surrogatepass").split("\0")
        if code != _CODE or end != _END or not os.path.samefile(folder, project):
            return None
        split = 3 * int(count)
        return Record(ledger=Ledger.from_fields(texts[split:]), lines=_lines_in(texts[:split]), saved_at=int(saved_at))
    except (FileError, OSError, ValueError):
        return None


def is_current(project: AnyPath, runtime: AnyPath) -> bool:
    record = load(project, runtime)
    return record is not None and record.is_current()


def encode(project: AnyPath, ledger: Ledger, lines: dict[str, Fields]) -> bytes:
    rows = [(root, name, text.replace("\0", " ")) for root, fields in lines.items() for name, text in fields.items()]
    texts = [_CODE, os.fspath(project), str(time.time_ns()), str(len(rows))]
    texts += [text for row in rows for text in row]
    texts += [*ledger.to_fields(), _END]
    return "\0".join(texts).encode(errors="surrogatepass")


def _lines_in(texts: list[str]) -> dict[str, Fields]:
    lines: dict[str, Fields] = {}
    for start in range(0, len(texts), 3):
        root, name, text = texts[start : start + 3]
        lines.setdefault(root, {})[name] = text
    return lines


def _code_at_hand() -> str:
    """Another install may read a plan differently, and so may this one after an edit in a checkout."""
    package = os.path.dirname(os.path.abspath(msd_publisher.__file__))
    edits = [edit for name in _READERS for edit in _edits_in(os.path.join(package, name))]
    return f"{files.stamp(msd_publisher.__file__)} {sum(edits)}"


def _edits_in(folder: str) -> Iterator[int]:
    for child in list(os.scandir(folder)):
        if child.name.endswith(".py"):
            yield child.stat().st_mtime_ns
        elif child.name != "__pycache__" and child.is_dir():
            yield from _edits_in(child.path)


_CODE = _code_at_hand()  # now, since a watcher goes on with the code that it has loaded
