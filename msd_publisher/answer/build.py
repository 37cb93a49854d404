"""The one answer for a planning root, from its sources. It asks git only when the step depends on that.

`milestone`, `phases` and `next` fail apart. Where a document is bad and has no good copy, the values
of the snapshot on disk stand; without that, what can still be read.
"""

import time
from dataclasses import replace
from pathlib import Path

from msd_publisher.advice.decide import Advice
from msd_publisher.advice.diagnostics import about_folders
from msd_publisher.advice.model import Attention, PhaseProgress, Recommendation
from msd_publisher.advice.phase_work import listed, published
from msd_publisher.answer import contract, diagnostics
from msd_publisher.answer.documents import LAST_GOOD_STANDS
from msd_publisher.answer.gather import Sources
from msd_publisher.errors import Error
from msd_publisher.plan.model import Finding, MilestoneTitle
from msd_publisher.workspace.context import Context

_SITUATIONS_THAT_NEED_THE_ROADMAP = ("complete", "needs-first-phase", "unknown")


def build(context: Context, root: Path) -> "Answer":
    return Answer(Sources(context, root), time.time())


class Answer:
    def __init__(self, sources: Sources, now: float) -> None:
        facts = sources.facts
        self.sources = sources
        self.advice = Advice(facts, sources.spelling, sources.tree)
        self.phases = tuple(map(published, listed(facts), facts.plan.phases))  # with the statuses that are published
        self.findings = self._findings()
        self.kept = self._values_to_keep()  # those of the snapshot on disk, by their keys
        self.milestone = self._milestone()
        self.next = self._next()
        self.content = contract.content(
            sources.context.settings.contract,
            str(self.milestone) if self.milestone else None,
            self.kept["phases"] if "phases" in self.kept else list(map(contract.phase_entry, self.phases)),
            vars(self.next) if self.next else None,
            self.findings,
            now,
        )

    def is_stale(self) -> bool:
        return not contract.same(self.sources.stored.content, self.content)

    def inputs_changed(self) -> bool:
        return self.sources.ledger.has_changed()

    def phase_progress(self) -> tuple[PhaseProgress, ...]:
        """For each of the plan's phases. This reads every folder, which a publish does not."""
        return tuple(work.progress() for work in listed(self.sources.facts))

    def open_items(self) -> tuple[Attention, ...]:
        """This reads the debug sessions, quick tasks and todos, and every report of the milestone."""
        return self.advice.open_items(planning=self.sources.files.way_to_planning())

    def all_findings(self) -> list[Finding]:
        """With those about the files that were read after the snapshot was made."""
        return list(dict.fromkeys((*self.findings, *self.sources.files.findings())))

    def failures(self) -> list[Error]:
        """Of the documents that could not be read."""
        return [document.failure for document in (self.sources.roadmap, self.sources.state) if document.failure]

    def warnings(self) -> list[Error]:
        conflicts = [finding for finding in self._about_bad_documents() if finding.code == "conflict-markers"]
        worth_a_warning = [replace(finding, assumed=LAST_GOOD_STANDS) for finding in conflicts]
        worth_a_warning += [finding for finding in self.findings if finding.code == "not-utf-8"]
        return self.sources.warnings + [diagnostics.as_warning(each, self.sources.root) for each in worth_a_warning]

    def _about_bad_documents(self) -> list[Finding]:
        return [document.finding for document in (self.sources.roadmap, self.sources.state) if document.finding]

    def _findings(self) -> list[Finding]:
        """A bad document has one finding, which says so. What its stand-in holds is of no interest."""
        sources, about_bad = self.sources, self._about_bad_documents()
        bad = {finding.file for finding in about_bad}
        in_documents = (*sources.facts.plan.findings, *about_folders(sources.facts, self.advice.worklist))
        in_good_documents = [finding for finding in in_documents if finding.file not in bad]
        return about_bad + in_good_documents + sources.findings + sources.files.findings()

    def _values_to_keep(self) -> contract.Content:
        """Those that a lost document would make wrong."""
        stored, roadmap, state = self.sources.stored.content, self.sources.roadmap, self.sources.state
        would_be_wrong = {
            "phases": roadmap.lost,
            "milestone": roadmap.lost or state.lost,
            "next": state.lost or (roadmap.lost and self.advice.situation in _SITUATIONS_THAT_NEED_THE_ROADMAP),
        }
        return {key: stored[key] for key, is_wrong in would_be_wrong.items() if stored and is_wrong}

    def _milestone(self) -> MilestoneTitle | None:
        if "milestone" in self.kept:
            return contract.milestone_in(self.kept)
        current = self.sources.facts.plan.milestone
        return MilestoneTitle(current.version, current.name) if current else None

    def _next(self) -> Recommendation | None:
        sources = self.sources
        advised = sources.hosts_next or self.advice.next
        if advised and "next" in self.kept:
            kept = self.kept["next"]
            return kept and replace(advised, command=kept["command"], label=kept["label"], reason=kept["reason"])
        has_nothing_to_go_by = sources.roadmap.lost and sources.state.lost
        return None if has_nothing_to_go_by else advised
