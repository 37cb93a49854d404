"""Telling where each planning root of a project stands, when that has changed."""

from collections.abc import Callable
from typing import NamedTuple

from msd_publisher.publisher import activity
from msd_publisher.publisher.report import Outcome, PublishReport
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built
from msd_publisher.snapshot.contract import Content as Json
from msd_publisher.watcher.changes import Outlook
from msd_publisher.watcher.packed import Packed
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project

# It gives the step and the needs. The overview, which knows them, lies above us.
Describe = Callable[[Project, Built, Ledger], Json]


class Update(NamedTuple):
    project: str
    path: str  # of the `state.json`
    old: Outlook | None  # None the first time
    new: Outlook


class News:
    __slots__ = ("_describe", "_tell", "_told")

    def __init__(self, tell: Callable[[Update], None], describe: Describe) -> None:
        self._tell = tell
        self._describe = describe
        self._told: dict[str, Packed[Outlook]] = {}  # by path

    def is_premature(self, project: Project, report: PublishReport) -> bool:
        """Git itself has swapped a tracked file, and will swap it again before its command ends."""
        swapped = [outcome for outcome in report.outcomes if self._was_swapped(outcome)]
        if not swapped:
            return False
        return report.ledger.has_changed() or _git_is_at_work(project)

    def tell(self, project: Project, report: PublishReport) -> None:
        """Adds what it reads to the report's ledger."""
        told = {}
        for outcome in report.outcomes:
            old = self._last_told(outcome.path)
            snapshot = _snapshot_on_disk(outcome, old)
            if snapshot is None:
                continue
            facts = self._describe(project, outcome.built, report.ledger)
            new = Outlook(snapshot=snapshot, step=facts["step"], attention=facts["attention"])
            told[outcome.path] = Packed(new)
            if new != old:
                self._tell(Update(project=project.folder, path=outcome.path, old=old, new=new))
        self._told = told

    def _last_told(self, path: str) -> Outlook | None:
        if path not in self._told:
            return None
        return self._told[path].unpack()

    def _was_swapped(self, outcome: Outcome) -> bool:
        if outcome.result != "unchanged":
            return False
        old = self._last_told(outcome.path)
        return old is not None and not contract.same(old.snapshot, outcome.on_disk())


def _git_is_at_work(project: Project) -> bool:
    repository = project.repository
    return repository is not None and (activity.git_at_work(repository) or activity.runner_at_work(repository))


def _snapshot_on_disk(outcome: Outcome, old: Outlook | None) -> Json | None:
    """A file that could not be brought up to date is no news."""
    if outcome.is_right():
        return outcome.on_disk()
    if old:
        return old.snapshot
    return None
