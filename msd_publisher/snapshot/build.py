"""A planning root's sources to its snapshot. `compute` is pure, and asks for git's answer only when it matters.

`milestone`, `phases` and `next` fail apart. Where a document is bad and has no good copy, the values
of the snapshot on disk stand; without that, what can still be read.
"""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from msd_publisher.advice.decide import Decision, with_verdict
from msd_publisher.advice.diagnostics import about_folders
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.model import Advice, Item, PhaseProgress, Tree, Verdict
from msd_publisher.advice.phase_work import listed, published
from msd_publisher.errors import Error
from msd_publisher.plan.model import Finding, MilestoneTitle, Plan
from msd_publisher.plan.text.lines import Document
from msd_publisher.quick.ledger import Ledger
from msd_publisher.snapshot import contract, troubles
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.documents import LAST_GOOD_STANDS
from msd_publisher.snapshot.gather import Sources, gather
from msd_publisher.snapshot.plan_files import RootFiles
from msd_publisher.snapshot.stored import Stored
from msd_publisher.workspace.settings import PREFIXES


@dataclass(frozen=True)
class Built:
    content: contract.Content
    milestone: MilestoneTitle | None
    roadmap: Document | None
    files: RootFiles
    plan: Plan  # with the statuses that are published
    facts: Facts
    decision: Decision
    advice: Advice
    findings: list[Finding]
    stored: Stored
    ledger: Ledger  # all that was read
    good: dict[Path, bytes | None]  # the documents that read well; None for one that is not there
    kept: list[str]  # the keys whose values are those of the snapshot on disk
    failures: list[Error]  # documents that could not be read
    warnings: list[Error]
    volatile: bool  # Git or the host had a say, so the answer may change though nothing in the ledger does.

    @property
    def verdict(self) -> Verdict:
        return self.advice.verdict

    def phase_progress(self) -> tuple[PhaseProgress, ...]:
        """For each of the plan's phases. This reads every folder, which a publish does not."""
        return tuple(work.progress() for work in listed(self.facts))

    def open_items(self) -> tuple[Item, ...]:
        """This reads the debug sessions, quick tasks and todos, and every report of the milestone."""
        return self.decision.open_items(planning=self.files.way_to_planning())

    def all_findings(self) -> list[Finding]:
        """With those about the files that were read after the snapshot was built."""
        return list(dict.fromkeys((*self.findings, *self.files.findings())))

    def is_stale(self) -> bool:
        return not contract.same(self.stored.content, self.content)

    def inputs_changed(self) -> bool:
        return self.ledger.has_changed()


def build(context: Context, root: Path) -> Built:
    """Gather a planning root, then compute its snapshot."""
    sources = gather(context, root)
    volatile = context.settings.classifier == "host"

    def tree() -> Tree:
        nonlocal volatile
        status = context.git.status()
        volatile |= not context.git.follow_refs(sources.ledger)
        return Tree(dirty=status.has_users_changes(), unpushed=status.ahead) if status else Tree()

    built = compute(sources, tree, time.time())
    return replace(built, volatile=volatile)


def compute(sources: Sources, tree: Callable[[], Tree], now: float) -> Built:
    decision = Decision(sources.facts, sources.spelling)
    advice = _advice(sources, decision, tree)
    plan = _as_published(sources.facts)
    findings = _findings(sources, decision)
    kept = _keys_to_keep(sources, advice)
    milestone = _milestone(sources, kept)
    values = _values(sources, plan, milestone, advice.verdict)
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
        plan=plan,
        facts=sources.facts,
        decision=decision,
        advice=advice,
        findings=findings,
        stored=sources.stored,
        ledger=sources.ledger,
        good={document.path: document.data for document in documents if not document.finding},
        kept=kept,
        failures=[document.failure for document in documents if document.failure],
        warnings=_warnings(sources, findings),
        volatile=False,
    )


def _values(sources: Sources, plan: Plan, milestone: MilestoneTitle | None, verdict: Verdict) -> contract.Content:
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


def _findings(sources: Sources, decision: Decision) -> list[Finding]:
    """A bad document has one finding, which says so. What its stand-in holds is of no interest."""
    about_bad = [document.finding for document in (sources.roadmap, sources.state) if document.finding]
    bad = {finding.file for finding in about_bad}
    in_documents = (*sources.facts.plan.findings, *about_folders(sources.facts, decision.headway))
    in_reports = sources.files.findings()
    return about_bad + [finding for finding in in_documents if finding.file not in bad] + sources.findings + in_reports


def _advice(sources: Sources, decision: Decision, tree: Callable[[], Tree]) -> Advice:
    if sources.host_verdict is None:
        return decision.advice(tree)
    verdict = _respelled(sources.host_verdict, sources.spelling.prefix)
    return with_verdict(decision.advice(Tree), verdict, sources.spelling)


def _as_published(facts: Facts) -> Plan:
    phases = (published(work, phase) for work, phase in zip(listed(facts), facts.plan.phases, strict=True))
    return replace(facts.plan, phases=tuple(phases))


def _warnings(sources: Sources, findings: list[Finding]) -> list[Error]:
    about_documents = [document.finding for document in (sources.roadmap, sources.state) if document.finding]
    conflicts = [finding for finding in about_documents if finding.code == "conflict-markers"]
    stray_bytes = [finding for finding in findings if finding.code == "not-utf-8"]
    return [
        *sources.warnings,
        *(troubles.as_warning(replace(finding, assumed=LAST_GOOD_STANDS), sources.root) for finding in conflicts),
        *(troubles.as_warning(finding, sources.root) for finding in stray_bytes),
    ]


def _respelled(verdict: Verdict, prefix: str) -> Verdict:
    """The host's verdict, with the prefix that the user's install answers to."""
    actions = []
    for action in verdict.actions:
        if action.command.startswith(PREFIXES):
            action = replace(action, command=prefix + action.command[len(prefix) :])
        actions.append(action)
    return replace(verdict, actions=tuple(actions))
