"""What one look at a project shares between its planning roots."""

import os
from functools import cached_property
from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import user_folders
from msd_publisher.workspace import git, settings
from msd_publisher.workspace.memory import Memory
from msd_publisher.workspace.project import SNAPSHOT, Project


class Context:
    def __init__(self, project: Project, contract: str | None = None, questions: git.Questions | None = None) -> None:
        self.project = project
        self.ledger = _ledger_of_settings(project)  # Each root's ledger starts with this one.
        self.settings = settings.load(project, contract=contract)
        self.memory = Memory(project)
        self.git = questions or git.Questions(project)

    @cached_property
    def missing_snapshots(self) -> list[Path]:
        """Those that were missing when first asked for, though we may have written some since."""
        snapshots = (root / SNAPSHOT for root in self.project.roots())
        return [snapshot for snapshot in snapshots if not os.path.lexists(snapshot)]

    def warnings(self) -> list[Error]:
        """What went wrong for the whole project, once its roots are read."""
        warnings = list(self.settings.warnings)
        if problem := self.git.problem:
            warnings.append(
                Error(f"{problem} Git's signals count as unknown in {self.project.folder}.", problem.remedy)
            )
        return warnings


def _ledger_of_settings(project: Project) -> Ledger:
    ledger = Ledger()
    for name in (*settings.VARIABLES.values(), *user_folders.CONFIG_VARIABLES):
        ledger.variable(name)
    ledger.follow(settings.project_file(project))
    ledger.follow(settings.user_file())
    return ledger
