"""What decides whether a project has a plan, and which planning roots."""

import os

from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project


def note_outline(ledger: Ledger, project: Project) -> None:
    """Note each folder in which a new name can bring a planning root, or the plan itself."""
    ledger.exists(project.planning)
    for base in (project.planning, *_subfolders(ledger, project.planning)):
        if os.path.basename(base) == "workstreams":
            continue
        if "workstreams" in ledger.names(base):
            for stream in _subfolders(ledger, os.path.join(base, "workstreams")):
                ledger.names(stream)


def _subfolders(ledger: Ledger, folder: str) -> list[str]:
    paths = (os.path.join(folder, name) for name in ledger.names(folder))
    return [path for path in paths if os.path.isdir(path)]
