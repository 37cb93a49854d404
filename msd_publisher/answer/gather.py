"""Reading what a planning root offers into one value. Nothing here writes.

Phase folders are listed here, and opened only when the advice asks for them. All of it goes through the ledger.
"""

from pathlib import Path

from msd_publisher.advice.model import Recommendation, Tree
from msd_publisher.advice.spelling import Spelling
from msd_publisher.answer import contract, diagnostics
from msd_publisher.answer.documents import Documents
from msd_publisher.answer.folders import gather_facts
from msd_publisher.answer.plan_files import RootFiles
from msd_publisher.answer.stale_passes import StalePasses
from msd_publisher.answer.stored import Stored
from msd_publisher.errors import Error
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.model import ROADMAP, STATE, Plan
from msd_publisher.plan.reader import read_plan, read_roadmap
from msd_publisher.plan.state import read_state
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace import config as configs
from msd_publisher.workspace import host, installs
from msd_publisher.workspace.config import HostConfig
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.settings import PREFIXES


class Sources:
    def __init__(self, context: Context, root: Path) -> None:
        project = context.project
        self.context = context
        self.root = root
        self.ledger = ledger = Ledger()
        ledger.absorb(context.ledger)
        self._tree_is_volatile = False

        config = configs.load(project, root, ledger)
        self.stored = Stored(root)
        self.files = RootFiles(root=root, planning=project.planning, ledger=ledger)
        documents = Documents(root, ledger, context.memory, self.files, id_style=config.id_style)
        self.roadmap = documents.load(ROADMAP, read_roadmap)
        self.state = documents.load(STATE, read_state)
        plan = read_plan(self.roadmap.facts, self.state.facts)
        self._stale_passes = StalePasses(context, root, ledger)
        self.facts = gather_facts(
            plan, self.files, config, self._stale_passes.is_stale, roadmap_is_lost=self.roadmap.lost
        )

        _, workstream = project.names_of(root)
        prefix = context.settings.command_prefix or _prefix(context, self.stored, plan, config, ledger)
        self.spelling = Spelling(prefix, workstream)
        self.findings = [
            *(diagnostics.bad_config(bad, root) for bad in config.bad),
            *diagnostics.plan_beside_workstreams(project, root, ledger),
            *diagnostics.bad_workstream_name(workstream),
        ]
        self.warnings = [diagnostics.bad_config_warning(bad) for bad in config.bad]
        self.hosts_next = self._ask_host()  # under `classifier = host`, if the host answers

    @property
    def is_volatile(self) -> bool:
        """Git or the host had a say, so the answer may change though nothing in the ledger does."""
        return self.context.settings.classifier == "host" or self._tree_is_volatile or self._stale_passes.is_volatile

    def tree(self) -> Tree:
        """This runs git."""
        status = self.context.git.status()
        self._tree_is_volatile |= not self.context.git.follow_refs(self.ledger)
        return Tree(dirty=status.has_users_changes(), unpushed=status.ahead) if status else Tree()

    def _ask_host(self) -> Recommendation | None:
        context = self.context
        if context.settings.classifier != "host" or not self.spelling.is_possible():
            return None
        try:
            command = host.command(context.settings.host, context.project, self.ledger)
            return host.recommendation(command, context.git, self.root, self.spelling.prefix, self.ledger)
        except NoAnswerError as error:
            message = f"{error} The built-in classifier chose the next step for {self.root}."
            self.warnings.append(Error(message, error.remedy))
            return None


def _prefix(context: Context, stored: Stored, plan: Plan, config: HostConfig, ledger: Ledger) -> str:
    last_seen = _prefix_last_seen(context, stored)
    by_default = last_seen or ("/msd:" if plan.position.is_msd else "/gsd:")
    installed = installs.prefix(context.project.folder, ledger, runtime=config.runtime, last_seen=by_default)
    return installed or by_default


def _prefix_last_seen(context: Context, stored: Stored) -> str | None:
    if seen := contract.prefix_in(stored.content):
        return seen
    remembered = context.memory.last_prefix(stored.path)
    if remembered in PREFIXES:
        return str(remembered)
    return contract.prefix_in(Stored(context.project.planning).content)
