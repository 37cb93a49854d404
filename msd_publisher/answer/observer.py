"""One look at a project: the overview of the root that the user chose, or of each root. `agents` adds the sessions."""

import time
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from msd_publisher.answer import listing, overview
from msd_publisher.answer.build import build
from msd_publisher.answer.model import Overview
from msd_publisher.errors import Error
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.workspace import roots
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import SNAPSHOT, Project


class Extent(Enum):
    """How much is read. A field beyond it keeps its default."""

    NEXT = auto()  # a row, whose `next` is our step with its own reason, whatever the `classifier`
    ROW = auto()  # what the table of projects shows
    USUAL = auto()
    PLANS_AT_HAND = auto()  # the usual, and the plans of the phase at hand
    DETAIL = auto()


class Observer:
    """A follower gives a ledger, to learn all that the answer depends on."""

    def __init__(self, project: Project, ledger: Ledger | None = None, extent: Extent = Extent.USUAL) -> None:
        self._project = project
        self._ledger = ledger or Ledger()
        self._extent = extent
        self.warnings: list[Error] = []
        self.volatile = False  # The answer may change though nothing in the ledger does.

    def chosen_root(self, sub_project: str | None, workstream: str | None) -> Overview:
        """Where several workstreams could be meant, the answer lists them and has no step of its own."""
        try:
            root = roots.chosen(self._project, sub_project, workstream, self._ledger)
        except roots.SeveralRootsError as several:
            rows = listing.rows(map(self._root_or_broken, several.roots), time.time())
            self.warnings.append(several)
            holder = self._root(several.base)
            return replace(holder, step=None, workstreams=tuple(row.plan for row in rows))
        return self._root(root)

    def chosen_root_or_broken(self, sub_project: str | None, workstream: str | None) -> Overview:
        """For a follower: a plan that breaks or goes, as in a checkout, may come back. So that is an answer too."""
        planning = self._project.planning
        if not self._project.has_plan():
            return self._broken(planning, Error(f"there is no plan in {planning} now.", "It is shown when it is back."))
        try:
            return self.chosen_root(sub_project, workstream)
        except Error as error:
            return self._broken(planning, error)

    def each_root(self) -> list[Overview]:
        plans = map(self._root_or_broken, self._project.roots(self._ledger))
        return [overview.with_last_change(plan, self._project) for plan in plans]

    @cached_property
    def _usual(self) -> set[Path]:
        return roots.meant_without_a_choice(self._project, self._ledger)

    def _broken(self, root: Path, error: Error) -> Overview:
        self.volatile = True  # What failed may have left no trace in the ledger.
        return overview.of_failure(self._project, root, error, self._usual, self._ledger)

    def _root_or_broken(self, root: Path) -> Overview:
        try:
            return self._root(root)
        except Error as error:
            return self._broken(root, error)

    def _root(self, root: Path) -> Overview:
        ledger = self._ledger
        if self._extent not in (Extent.NEXT, Extent.ROW):
            ledger.follow(root / SNAPSHOT)
        context = Context(self._project)
        answer = build(context, root)
        plan = overview.row_of(answer, self._usual, ledger)
        if self._extent not in (Extent.NEXT, Extent.ROW):
            plan = overview.with_the_rest(plan, answer, ledger)
        if self._extent is Extent.NEXT and plan.step and answer.advice.next:
            plan = replace(plan, next=replace(answer.advice.next, reason=plan.step.why))
        if self._extent in (Extent.PLANS_AT_HAND, Extent.DETAIL):
            from msd_publisher.answer import detail  # Only these views load its readers.

            add = detail.with_detail if self._extent is Extent.DETAIL else detail.with_plans_at_hand
            plan = add(plan, answer)
        ledger.absorb(answer.sources.ledger)  # Phase folders are read lazily, so copy the ledger last.
        ledger.is_in_doubt |= context.git.refs_have_moved_since_status()
        self.warnings += answer.failures() + answer.warnings() + context.warnings()
        self.volatile |= answer.sources.is_volatile
        return plan
