"""The file if it is fresh, else the markdown. Readers never write, and take no lock."""

import os
from pathlib import Path

from msd_publisher.quick import record
from msd_publisher.quick.ledger import VARIABLE
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import build
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.stored import Stored
from msd_publisher.system import clock, files, timing
from msd_publisher.workspace.project import DOCUMENTS, HOST_CONFIG, SETTINGS, SNAPSHOT, Project

FRESH, OUTDATED = "fresh", "outdated"


def read(project: Project, root: Path) -> tuple[contract.Content, str]:
    """A snapshot, and `FRESH` if it is the file's; else why the file would not do."""
    stored = Stored(root)
    stamps = [stamp for stamp in map(files.stamp, _documents(project, root)) if stamp]
    reason = stored.fault()
    if any(map(stored.predates, stamps)):
        reason = OUTDATED
    if stored.content and not reason and not _is_in_doubt(project, stored, stamps):
        return stored.content, FRESH
    built = build(Context(project), root)
    if stored.content and not reason and _agree(stored.content, built.content):
        return stored.content, FRESH
    return built.content, reason or OUTDATED


def _documents(project: Project, root: Path) -> list[Path]:
    own = [root / name for name in (*DOCUMENTS, HOST_CONFIG)]
    return own + [project.planning / name for name in (HOST_CONFIG, SETTINGS)]


def _is_in_doubt(project: Project, stored: Stored, stamps: list[files.Stamp]) -> bool:
    """Whether the plan may have changed though `updated_at` does not show it."""
    return (
        stored.is_from_the_future()
        or any(_may_be_newer(stamp, stored) for stamp in stamps)
        or _may_have_lost_a_document(stored)
        or _may_have_changed_since_our_publish(project)
    )


def _may_be_newer(stamp: files.Stamp, stored: Stored) -> bool:
    """It was saved within one tick of the snapshot, or was moved here with its old mtime."""
    if stored.stamp is None or stored.content is None:
        return True
    if files.modified_at(stamp) > files.modified_at(stored.stamp):
        return True
    if files.changed_at(stamp) < files.changed_at(stored.stamp):
        return False
    return bool(clock.timestamp(files.changed_at(stamp) / 1e9 + timing.FILE_CLOCK_LAG) > stored.content["updated_at"])


def _may_have_lost_a_document(stored: Stored) -> bool:
    return not all(os.path.exists(stored.path.with_name(name)) for name in DOCUMENTS)


def _may_have_changed_since_our_publish(project: Project) -> bool:
    """The step also depends on the phases' folders, which only our own record covers."""
    last = record.load(project.folder, project.runtime)
    if last is None:  # The host wrote the file, or another install of this package did.
        return True
    last.ledger.keep_only(lambda kind, name: kind != VARIABLE and Path(name).name != SNAPSHOT)
    return last.ledger.has_changed()


def _agree(stored: contract.Content, built: contract.Content) -> bool:
    """Equal in what contract 1.0 holds, whichever version each is."""
    return _core_of(stored) == _core_of(built)


def _core_of(snapshot: contract.Content) -> contract.Content:
    return contract.content("1.0", snapshot["milestone"], snapshot["phases"], snapshot["next"], [], 0)
