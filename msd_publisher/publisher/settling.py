"""Telling a plan that is half saved, or is being taken away, from one that has merely changed.

A plan that grows or is reworded is published at once. A loss waits for quiet: an editor may have
emptied a file and not yet written it, and `rm -rf` fails on a file that appears behind it.
"""

import os
import time
from collections.abc import Iterator

from msd_publisher.plan.model import ROADMAP
from msd_publisher.system import files, paths
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import DOCUMENTS

QUIET = 0.4  # seconds
QUIET_AT_FIRST = 0.05  # with no earlier look to compare with
_REWORDING = 16  # bytes by which a changed status may shorten a roadmap


def is_in_flux(roots: list[str], last: Ledger | None, now: float | None = None, *, closed: bool = False) -> bool:
    """`last` is the ledger of the previous look at these planning roots.

    `closed` says that the writer was seen to close its file. A roadmap may then be a little shorter without a wait.
    """
    now = time.time() if now is None else now
    before = last.file_stamps() if last else {}
    documents = (os.path.join(root, name) for root in roots for name in DOCUMENTS)
    texts = dict.fromkeys([*documents, *(path for path in before if path.endswith(".md"))])
    if any(_is_cut_short(path, before.get(path), closed) and _changed_within(QUIET, path, now) for path in texts):
        return True
    if last is None:
        return any(_changed_within(QUIET_AT_FIRST, folder, now) for folder in _folders_of(roots))
    lost = last.lost_paths()
    if not lost:
        return False
    scenes = {_nearest_folder(path) for path in lost} | set(_folders_of(roots))
    return any(_changed_within(QUIET, folder, now) for folder in scenes)


def _is_cut_short(path: str, before: files.Stamp | None, closed: bool) -> bool:
    stamp = files.stamp(path)
    if stamp is None or stamp == before:
        return False
    size = files.size_of(stamp)
    if size == 0:
        return True
    if before is None or not files.is_same_file(stamp, before):
        return False  # It was renamed into place, whole.
    if os.path.basename(path) == ROADMAP and not closed:
        return size < files.size_of(before) - _REWORDING
    return size < files.size_of(before) * 0.75


def _changed_within(seconds: float, path: str, now: float) -> bool:
    """After the clock is set back, a time far in the future is long ago."""
    stamp = files.stamp(path)
    return stamp is not None and abs(now - files.changed_at(stamp) / 1e9) < seconds


def _folders_of(roots: list[str]) -> Iterator[str]:
    for root in roots:
        yield root
        entries = (os.path.join(root, name) for name in files.names_in(root) if not name.startswith("."))
        yield from filter(os.path.isdir, entries)


def _nearest_folder(path: str) -> str:
    return next(filter(os.path.isdir, paths.upward(path)), path)
