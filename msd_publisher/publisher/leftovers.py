"""Taking our `state.json` away from a planning root that has gone.

Git removes a folder with its last tracked file, unless ours is still in it. The host would take
such a folder for a workstream.
"""

from contextlib import suppress
from pathlib import Path

from msd_publisher.answer.stored import Stored
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import paths
from msd_publisher.workspace import tracked
from msd_publisher.workspace.context import Context


def find(context: Context, roots: list[Path], ledger: Ledger) -> list[Path]:
    """Our untracked snapshots in folders that are not among the `roots`."""
    current = set(roots)
    former = (folder for folder in context.project.possible_roots(ledger) if folder not in current)
    ours = [stored.path for stored in map(Stored, former) if stored.content]
    return [path for path in ours if tracked.is_tracked(context, path) is False]


def remove(context: Context, snapshots: list[Path]) -> None:
    """With each goes every folder that it alone kept alive."""
    project = context.project
    top = project.repository.top if project.repository else project.folder
    for path in snapshots:
        context.memory.forget(path)
        with suppress(OSError):
            path.unlink()
            for folder in reversed(paths.steps_down(top, path.parent)):
                folder.rmdir()
