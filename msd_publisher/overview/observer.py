"""One look at a project: the overview of the root that the user chose, or of each root."""

import os

from msd_publisher.errors import Error
from msd_publisher.overview import facts
from msd_publisher.snapshot import digest, freshness
from msd_publisher.snapshot.context import Context, shared_warnings
from msd_publisher.snapshot.digest import Digest, Json
from msd_publisher.snapshot.shelf import RootShelf
from msd_publisher.workspace import roots
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import SNAPSHOT, Project


class Observer:
    """Without `detailed`, only the keys of a table's row are filled.

    A follower gives a ledger, to learn all that the answer depends on. Anyone else gets the last publish's digest while
    that is fresh.
    """

    def __init__(self, project: Project, ledger: Ledger | None = None, *, detailed: bool = True) -> None:
        self._project = project
        self._ledger = ledger or Ledger()
        self._detailed = detailed
        self._glances = {} if ledger else freshness.recall(project) or {}
        self.warnings: list[Error] = []
        self.volatile = False  # The answer may change though nothing in the ledger does.

    def chosen_root(self, sub_project: str | None, workstream: str | None) -> Json:
        """Where several workstreams could be meant, the answer lists them and has no step of its own."""
        try:
            root = roots.chosen(self._project, sub_project, workstream, self._ledger)
        except roots.SeveralRootsError as several:
            listed = in_order_of_need([self._root_or_broken(root) for root in several.roots])
            holder = os.path.dirname(os.path.dirname(several.roots[0]))
            self.warnings.append(several)
            return self._root(holder) | {"step": None, "workstreams": listed}
        return self._root(root)

    def each_root(self) -> list[Json]:
        return [self._root_or_broken(root) for root in self._project.roots(self._ledger)]

    def broken(self, root: str, error: Error) -> Json:
        self.volatile = True  # What failed may have left no trace in the ledger.
        return facts.blank(self._project, root, self._ledger) | {"error": digest.of_error(error)}

    def _root_or_broken(self, root: str) -> Json:
        try:
            return self._root(root)
        except Error as error:
            return self.broken(root, error)

    def _root(self, root: str) -> Json:
        if self._detailed:
            self._ledger.follow(os.path.join(root, SNAPSHOT))
        context = Context(self._project)
        overview = facts.blank(self._project, root, self._ledger)
        if recalled := self._recall(root):
            overview |= self._facts(context, root, recalled)
        else:
            overview |= self._read(context, root)
        self.warnings += shared_warnings(context)
        return overview

    def _recall(self, root: str) -> Digest | None:
        if root not in self._glances:
            return None
        shelf = RootShelf(root=root, planning=self._project.planning, ledger=self._ledger)
        return digest.from_text(self._glances[root]["digest"], shelf)

    def _read(self, context: Context, root: str) -> Json:
        from msd_publisher.snapshot import describe
        from msd_publisher.snapshot.build import build

        built = build(context, root)
        found = self._facts(context, root, describe.digest(built))
        self._ledger.absorb(built.ledger)  # Only now does it hold the folders that the stages came from.
        self._ledger.is_in_doubt |= context.git.refs_have_moved_since_status()
        self.warnings += built.failures + built.warnings
        self.volatile |= built.volatile
        return found

    def _facts(self, context: Context, root: str, of_plan: Digest) -> Json:
        found = facts.headline(self._project, of_plan.headline, self._ledger)
        if self._detailed:
            found |= facts.details(context, root, of_plan, self._ledger)
        return found


def in_order_of_need(overviews: list[Json]) -> list[Json]:
    """The most pressing need first, then the broken, then the rest; among equals, the most recently active."""
    by_activity = sorted(overviews, key=lambda overview: overview["last_activity"] or "", reverse=True)
    return sorted(by_activity, key=_urgency)


def _urgency(overview: Json) -> int:
    if overview["attention"]:
        return facts.KINDS.index(overview["attention"][0]["kind"])
    if overview["error"]:
        return len(facts.KINDS)
    return len(facts.KINDS) + 1
