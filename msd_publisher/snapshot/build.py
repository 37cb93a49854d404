"""A planning root's sources to its snapshot. `compute` is pure, and asks for git's answer only when it matters.

`milestone`, `phases` and `next` fail apart. Where a document is bad and has no good copy, the values
of the snapshot on disk stand; without that, what can still be read.
"""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from msd_publisher.advice import decide
from msd_publisher.advice.diagnostics import table_behind_folders
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Advice, Item, PhaseProgress, Tree, Verdict
from msd_publisher.advice.phase_work import listed
from msd_publisher.errors import Error
from msd_publisher.plan.lines import Document
from msd_publisher.plan.model import Finding, MilestoneTitle, Plan
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.documents import LAST_GOOD_STANDS
from msd_publisher.snapshot.gather import Sources, gather
from msd_publisher.snapshot.plan_files import RootFiles
from msd_publisher.snapshot.stored import Stored
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.spellings import PREFIXES


@dataclass(frozen=True)
class Built:
    content: contract.Content
    milestone: MilestoneTitle | None
    roadmap: Document | None
    files: RootFiles
    facts: Facts
    advice: Advice
    findings: list[Finding]
    stored: Stored
    ledger: Ledger  # all that was read
    good: dict[str, bytes | None]  # the documents that read well; None for one that is not there
    kept: list[str]  # the keys whose values are those of the snapshot on disk
    failures: list[Error]  # documents that could not be read
    warnings: list[Error]
    volatile: bool  # Git or the host had a say, so the answer may change though nothing in the ledger does.

    @property
    def plan(self) -> Plan:
        return self.facts.plan

    @property
    def verdict(self) -> Verdict:
        return self.advice.verdict

    def phase_progress(self) -> tuple[PhaseProgress, ...]:
        """For each of the plan's phases. This reads every folder, which a publish does not."""
        return tuple(work.progress() for work in listed(self.facts))

    def open_items(self) -> tuple[Item, ...]:
        return ()

    def all_findings(self) -> list[Finding]:
        """With those about the files that were read after the snapshot was built."""
        return list(dict.fromkeys((*self.findings, *self.files.findings())))

    def is_stale(self) -> bool:
        return not contract.same(self.stored.content, self.content)

    def inputs_changed(self) -> bool:
        return self.ledger.has_changed()


def build(context: Context, root: Path) -> Built:
    """Gather a planning root, then compute its snapshot."""
    sources = gather(context, str(root))
    volatile = context.settings.classifier == "host"

    def tree() -> Tree:
        nonlocal volatile
        status = context.git.status()
        volatile |= not context.git.follow_refs(sources.ledger)
        return Tree(dirty=status.has_users_changes(), unpushed=status.ahead) if status else Tree()

    built = compute(sources, tree, time.time())
    return replace(built, volatile=volatile)


def compute(sources: Sources, tree: Callable[[], Tree], now: float) -> Built:
    advice = _advice(sources, tree)
    findings = _findings(sources)
    kept = _keys_to_keep(sources, advice)
    milestone = _milestone(sources, kept)
    values = _values(sources, milestone, advice.verdict)
    if sources.stored.content:
        values |= {key: sources.stored.content[key] for key in kept}
    documents = (sources.roadmap, sources.state)
    return Built(
        content=contract.content(
            sources.settings.contract, values["milestone"], values["phases"], values["next"], findings, now
        ),
        milestone=milestone,
        roadmap=sources.roadmap.facts.document if sources.roadmap.facts else None,
        files=sources.files,
        facts=sources.facts,
        advice=advice,
        findings=findings,
        stored=sources.stored,
        ledger=sources.ledger,
        good={document.path: document.data for document in documents if not document.finding},
        kept=kept,
        failures=[document.failure for document in documents if document.failure],
        warnings=sources.warnings + _conflict_warnings(sources),
        volatile=False,
    )


def _values(sources: Sources, milestone: MilestoneTitle | None, verdict: Verdict) -> contract.Content:
    plan = sources.facts.plan
    nothing_to_go_by = sources.roadmap.lost and sources.state.lost
    recommended = asdict(verdict.actions[0]) | {"reason": verdict.reason}
    return {
        "milestone": str(milestone) if milestone else None,
        "phases": [contract.phase_entry(phase) for phase in plan.phases],
        "next": None if nothing_to_go_by else recommended,
    }


def _milestone(sources: Sources, kept: list[str]) -> MilestoneTitle | None:
    if "milestone" in kept and sources.stored.content:
        return contract.milestone_in(sources.stored.content)
    current = sources.facts.plan.milestone
    return MilestoneTitle(current.version, current.name) if current else None


def _keys_to_keep(sources: Sources, advice: Advice) -> list[str]:
    """The values that a lost document would make wrong."""
    if not sources.stored.content:
        return []
    keeps = {
        "phases": sources.roadmap.lost,
        "milestone": sources.roadmap.lost or sources.state.lost,
        "next": sources.state.lost or (sources.roadmap.lost and not _state_alone_decides(advice)),
    }
    return [key for key, keep in keeps.items() if keep]


def _state_alone_decides(advice: Advice) -> bool:
    return advice.verdict.situation not in ("complete", "needs-first-phase", "unknown")


def _findings(sources: Sources) -> list[Finding]:
    """A bad document has one finding, which says so. What its stand-in holds is of no interest."""
    about_bad = [document.finding for document in (sources.roadmap, sources.state) if document.finding]
    bad = {finding.file for finding in about_bad}
    in_documents = (*sources.facts.plan.findings, *table_behind_folders(sources.facts))
    in_reports = sources.files.findings()
    return about_bad + [finding for finding in in_documents if finding.file not in bad] + sources.findings + in_reports


def _conflict_warnings(sources: Sources) -> list[Error]:
    return [
        Error(f"{document.path}:{finding.line}: {finding.message}. {LAST_GOOD_STANDS}", finding.fix)
        for document in (sources.roadmap, sources.state)
        if (finding := document.finding) and finding.code == "conflict-markers"
    ]


def _advice(sources: Sources, tree: Callable[[], Tree]) -> Advice:
    if sources.host_verdict is None:
        return decide.advise(sources.facts, prefix=sources.prefix, tree=tree)
    advice = decide.advise(sources.facts, prefix=sources.prefix, tree=Tree)
    return replace(advice, verdict=_respelled(sources.host_verdict, sources.prefix))


def _respelled(verdict: Verdict, prefix: str) -> Verdict:
    """The host's verdict, with the prefix that the user's install answers to."""
    actions = []
    for action in verdict.actions:
        if action.command.startswith(PREFIXES):
            action = replace(action, command=prefix + action.command[len(prefix) :])
        actions.append(action)
    return replace(verdict, actions=tuple(actions))
