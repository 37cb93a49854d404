"""Noting in a ledger what we depend on without reading it ourselves."""

import os

from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project


def note_outline(ledger: Ledger, project: Project) -> None:
    """Depend on whether a project has a plan, and on which planning roots it has."""
    ledger.exists(project.planning)
    project.roots(ledger)
    if not project.has_plan():  # Any file makes it one, such as the first in `research/`.
        for name in ledger.names(project.planning):
            ledger.names(os.path.join(project.planning, name))


def note_folder(ledger: Ledger, folder: str) -> None:
    """Depend on each file in a folder that other code is about to read."""
    for name in ledger.names(folder):
        ledger.follow(os.path.join(folder, name))
