"""Reading all that a planning root offers into one value. Nothing here writes."""

import os
from typing import NamedTuple

from msd_publisher.advice import classifier
from msd_publisher.advice.classifier import Verdict
from msd_publisher.errors import Error, FileError
from msd_publisher.plan import Roadmap, read_plan
from msd_publisher.plan.lines import Document
from msd_publisher.plan.model import Plan
from msd_publisher.snapshot import contract, documents
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.documents import Loaded
from msd_publisher.snapshot.stored import Stored
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.system.text import decode
from msd_publisher.workspace import host
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.settings import Settings
from msd_publisher.workspace.spellings import PREFIXES


class Sources(NamedTuple):
    root: str
    settings: Settings
    stored: Stored
    roadmap: Loaded[Roadmap]
    state: Loaded[Document]
    plan: Plan
    prefix: str
    failed_report: str | None
    host_verdict: Verdict | None  # under `classifier = host`, if the host answered
    warnings: list[Error]
    ledger: Ledger


def gather(context: Context, root: str) -> Sources:
    ledger = Ledger()
    ledger.absorb(context.ledger)
    for path in host.config_files(context.project, root):
        ledger.follow(path)
    prefixed_ids = host.uses_prefixed_ids(context.project, root)
    stored = Stored(root)
    roadmap = documents.load_roadmap(root, ledger, context.memory, prefixed_ids=prefixed_ids)
    state = documents.load_state(root, ledger, context.memory)
    plan = read_plan(roadmap.facts, state.facts, prefixed_ids=prefixed_ids)
    host_verdict, warnings = _ask_host(context, root)
    return Sources(
        root=root,
        settings=context.settings,
        stored=stored,
        roadmap=roadmap,
        state=state,
        plan=plan,
        prefix=_prefix(context, root, stored, plan),
        failed_report=_failed_report(root, plan, prefixed_ids, ledger),
        host_verdict=host_verdict,
        warnings=warnings,
        ledger=ledger,
    )


def _prefix(context: Context, root: str, stored: Stored, plan: Plan) -> str:
    if chosen := context.settings.command_prefix or contract.prefix_in(stored.content):
        return chosen
    remembered = context.memory.facts.get(context.memory.key("prefix", stored.path))
    if remembered in PREFIXES:
        return str(remembered)
    if root != context.project.planning and (main := contract.prefix_in(Stored(context.project.planning).content)):
        return main
    return "/msd:" if plan.position.is_msd else "/gsd:"


def _failed_report(root: str, plan: Plan, prefixed_ids: bool, ledger: Ledger) -> str | None:
    phases = os.path.join(root, "phases")
    name = classifier.phase_folder(plan, ledger.names(phases), prefixed_ids)
    if name is None:
        return None
    folder = os.path.join(phases, name)
    for report in filter(classifier.is_report, ledger.names(folder)):
        path = os.path.join(folder, report)
        try:
            if classifier.report_failed(decode(ledger.read(path) or b"", path)):
                return f"phases/{name}/{report}"
        except FileError:
            continue  # A report that cannot be read reports nothing.
    return None


def _ask_host(context: Context, root: str) -> tuple[Verdict | None, list[Error]]:
    if context.settings.classifier != "host":
        return None, []
    try:
        return host.verdict(context.settings.host, context.git, root), []
    except NoAnswerError as error:
        return None, [Error(f"{error} The built-in classifier chose the next step.", error.remedy)]
