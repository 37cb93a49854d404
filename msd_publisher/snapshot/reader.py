"""The file if it is fresh, else the markdown. Readers never write, and take no lock.

Status lines come through here, so the markdown reader is imported only when it is needed.
"""

from __future__ import annotations

import os

from msd_publisher.snapshot import contract
from msd_publisher.snapshot.stored import Stored, plan_files
from msd_publisher.system import files
from msd_publisher.workspace.project import DOCUMENTS, Project

FRESH, OUTDATED = "fresh", "outdated"
_TICK = 20_000_000  # nanoseconds by which a file system's clock may lag


def read(project: Project, root: str) -> tuple[contract.Content, str]:
    """A snapshot, and `FRESH` if it is the file's; else why the file would not do."""
    stored = Stored(root)
    reason = stored.fault()
    if stored.content and stored.stamp:
        stamps = {path: files.stamp(path) for path in plan_files(project, root)}
        if any(map(stored.predates, stamps.values())):
            reason = OUTDATED
        elif not _is_in_doubt(stored, stored.stamp, stamps, root):
            return stored.content, FRESH

    from msd_publisher.snapshot import build as snapshot

    built = snapshot.build(snapshot.Context(project), root)
    if reason is None and stored.content and _agree(stored.content, built.content):
        return stored.content, FRESH
    return built.content, reason or OUTDATED


def _is_in_doubt(stored: Stored, own: files.Stamp, stamps: dict[str, files.Stamp | None], root: str) -> bool:
    """Whether a document may have changed though `updated_at` does not show it."""
    for stamp in filter(None, stamps.values()):
        # The clock was set back; or it was saved within one tick, or moved here with its old mtime.
        if stamp[0] > own[0] or (stamp[1] >= own[1] and stored.predates((stamp[1] + _TICK, 0, 0, 0))):
            return True
    has_roadmap, has_state = (stamps[os.path.join(root, name)] is not None for name in DOCUMENTS)
    if not has_roadmap and stored.content and stored.content["phases"]:
        return True
    return not (has_roadmap and has_state) and (files.stamp(root) or own)[0] > own[1]  # One may have been deleted.


def _agree(stored: contract.Content, built: contract.Content) -> bool:
    """Equal in what contract 1.0 holds, whichever version each is."""
    one, other = (
        contract.content("1.0", each["milestone"], each["phases"], each["next"], [], 0) for each in (stored, built)
    )
    return one == other
