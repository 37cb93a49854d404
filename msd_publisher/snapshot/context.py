"""What one look at a project shares between its planning roots."""

from msd_publisher.errors import Error
from msd_publisher.quick.ledger import Ledger
from msd_publisher.system import user_folders
from msd_publisher.workspace import git, settings
from msd_publisher.workspace.memory import Memory
from msd_publisher.workspace.project import Project


class Context:
    def __init__(self, project: Project, contract: str | None = None, questions: git.Questions | None = None) -> None:
        self.project = project
        self.ledger = _ledger_of_settings(project)  # Each root's ledger starts with this one.
        self.settings = settings.load(project, contract=contract)
        self.memory = Memory(project)
        self.git = questions or git.Questions(project)


def _ledger_of_settings(project: Project) -> Ledger:
    ledger = Ledger()
    for name in (*settings.VARIABLES.values(), *user_folders.CONFIG_VARIABLES):
        ledger.variable(name)
    ledger.follow(settings.project_file(project))
    ledger.follow(settings.user_file())
    return ledger


def shared_warnings(context: Context) -> list[Error]:
    """What went wrong for the whole project, once its roots are built."""
    warnings = list(context.settings.warnings)
    if problem := context.git.problem:
        warnings.append(Error(f"{problem} Git's signals count as unknown in {context.project.folder}.", problem.remedy))
    return warnings
