"""Reading what a planning root offers into one value. Nothing here writes.

Phase folders are listed here, and opened only when the advice asks for them. All of it goes through the ledger.
"""

from dataclasses import dataclass
from pathlib import Path

from msd_publisher.advice.decide import Spelling
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Verdict
from msd_publisher.errors import Error
from msd_publisher.plan.model import Finding, Plan
from msd_publisher.plan.reader import Roadmap, read_plan
from msd_publisher.plan.text.lines import Document
from msd_publisher.quick.ledger import Ledger
from msd_publisher.snapshot import contract, documents, troubles
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.documents import Loaded
from msd_publisher.snapshot.folders import gather_facts
from msd_publisher.snapshot.plan_files import RootFiles
from msd_publisher.snapshot.stored import Stored
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace import config as configs
from msd_publisher.workspace import host, installs
from msd_publisher.workspace.config import HostConfig
from msd_publisher.workspace.settings import PREFIXES, Settings


@dataclass(frozen=True)
class Sources:
    root: Path
    settings: Settings
    stored: Stored
    roadmap: Loaded[Roadmap]
    state: Loaded[Document]
    facts: Facts
    files: RootFiles
    spelling: Spelling
    host_verdict: Verdict | None  # under `classifier = host`, if the host answered
    findings: list[Finding]
    warnings: list[Error]
    ledger: Ledger


def gather(context: Context, root: Path) -> Sources:
    project = context.project
    ledger = Ledger()
    ledger.absorb(context.ledger)
    config = configs.load(project, root, ledger)
    stored = Stored(root)
    files = RootFiles(root=root, planning=project.planning, ledger=ledger)
    roadmap = documents.load_roadmap(root, ledger, context.memory, files, prefixed_ids=config.prefixed_ids)
    state = documents.load_state(root, ledger, context.memory, files)
    plan = read_plan(roadmap.facts, state.facts, prefixed_ids=config.prefixed_ids)
    host_verdict, warnings = _ask_host(context, root, ledger)
    findings = [troubles.bad_config(bad, root) for bad in config.bad]
    _, workstream = project.names_of(root)
    prefix = context.settings.command_prefix or _prefix(context, stored, plan, config, ledger)
    return Sources(
        root=root,
        settings=context.settings,
        stored=stored,
        roadmap=roadmap,
        state=state,
        facts=gather_facts(plan, files, config, roadmap_is_lost=roadmap.lost),
        files=files,
        spelling=Spelling(prefix, workstream),
        host_verdict=host_verdict,
        findings=findings + troubles.plan_beside_workstreams(project, root, ledger),
        warnings=warnings + [troubles.bad_config_warning(bad) for bad in config.bad],
        ledger=ledger,
    )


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


def _ask_host(context: Context, root: Path, ledger: Ledger) -> tuple[Verdict | None, list[Error]]:
    if context.settings.classifier != "host":
        return None, []

    try:
        command = host.command(context.settings.host, context.project, ledger)
        return host.verdict(command, context.git, root, ledger), []
    except NoAnswerError as error:
        return None, [Error(f"{error} The built-in classifier chose the next step for {root}.", error.remedy)]
