"""Taking our `state.json` away from a planning root that has gone.

Git removes a folder with its last tracked file, unless ours is still in it. The host would take
such a folder for a workstream.
"""

import os
import time

from msd_publisher.publisher import activity, settling, tracking
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.stored import Stored
from msd_publisher.system import paths
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project


def find(context: Context, roots: list[str], ledger: Ledger) -> list[str]:
    """Our untracked snapshots in folders that are not among the `roots`."""
    current = set(roots)
    former = (folder for folder in context.project.possible_roots(ledger) if folder not in current)
    ours = [stored.path for stored in map(Stored, former) if stored.content]
    return [path for path in ours if tracking.is_tracked(context, path) is False]


def remove(context: Context, snapshots: list[str]) -> None:
    project = context.project
    for path in snapshots:
        context.memory.forget(path)
        try:
            os.unlink(path)
        except OSError:
            continue
        _remove_empty_folders(project, os.path.dirname(path))


def remove_folders_of(project: Project, taken_back: tuple[str, ...]) -> None:
    """`git clean` spares a folder with our file in it. But a remover at work would fail on one that has gone."""
    time.sleep(settling.QUIET)
    if git_may_refill_folders(project) or activity.removal_under_way(project):
        return
    for path in taken_back:
        _remove_empty_folders(project, os.path.dirname(path))


def git_may_refill_folders(project: Project) -> bool:
    return project.repository is not None and activity.git_may_be_writing_files(project.repository)


def _remove_empty_folders(project: Project, start: str) -> None:
    top = project.repository.top if project.repository else project.folder
    for folder in paths.upward(start):
        if folder == top or not paths.is_inside(folder, top):
            return
        try:
            os.rmdir(folder)
        except OSError:
            return
