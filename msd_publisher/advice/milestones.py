"""Which milestone a phase belongs to, and whether that milestone is over.

The roadmap may say that a milestone has shipped. Closing it with GSD also leaves its roadmap under `milestones/`, and
then it is archived. Some projects keep the running milestone's roadmap there too, so that file alone proves nothing.
"""

from functools import cached_property

from msd_publisher.plan.model import Plan, PlanFiles
from msd_publisher.plan.status_line import says_milestone_complete
from msd_publisher.plan.text.ids import version_key, version_order, whole_number

ARCHIVED_ROADMAP = "-ROADMAP.md"


class Milestones:
    def __init__(self, plan: Plan, files: PlanFiles, archive_folders: list[str]) -> None:
        self._plan = plan
        self._files = files
        self._named = {version_key(milestone.version): milestone for milestone in plan.milestones}
        self.current = plan.milestone.version if plan.milestone else None
        self._archives = {  # the path of each archived roadmap, by its version's key
            version_key(name.removesuffix(ARCHIVED_ROADMAP)): f"{folder}/{name}"
            for folder in archive_folders
            for name in files.names(folder)
            if name.endswith(ARCHIVED_ROADMAP) and name.isprintable()
        }

    # What belongs to which

    @cached_property
    def current_phases(self) -> frozenset[int]:
        """Their indexes. Where no phase is marked as the current milestone's, all that have not shipped are."""
        phases = self._plan.phases
        own = [index for index, phase in enumerate(phases) if phase.is_in(self._plan.milestone)]
        if not own:
            return frozenset(index for index, phase in enumerate(phases) if not self.has_shipped(phase.milestone))
        # GSD's `phase add` puts a phase after the last one, under no milestone.
        added = [index for index in range(own[0], len(phases)) if phases[index].milestone is None]
        return frozenset(own + added)

    def of_unlisted(self, number: str) -> str | None:
        """For a phase that the roadmap no longer lists, or not yet: the milestone whose range has it."""
        if not number[:1].isdigit():
            return None
        holders = [each.version for each in self._plan.milestones if whole_number(number) in (each.phases or ())]
        return self.current if any(map(self.is_current, holders)) else next(reversed(holders), None)

    def is_current(self, version: str | None) -> bool:
        return version is not None and self.current is not None and version_key(version) == version_key(self.current)

    # What is over

    def has_shipped(self, version: str | None) -> bool:
        """By the roadmap's word."""
        milestone = self._named.get(version_key(version)) if version else None
        return milestone is not None and milestone.shipped

    def is_archived(self, version: str | None) -> bool:
        if version is None or self.archive_of(version) is None:
            return False
        return not self.is_current(version) or self._current_shows_its_close

    def is_over(self, version: str | None) -> bool:
        return self.has_shipped(version) or self.is_archived(version)

    def archive_of(self, version: str) -> str | None:
        return self._archives.get(version_key(version))

    def archive_after(self, version: str) -> str | None:
        """That of a later milestone. Only plain numbers can be compared: `depot-v2` is no later than `v3`."""
        own = version_order(version)
        return next(
            (path for key, path in self._archives.items() if key[:1].isdigit() and version_order(key) > own), None
        )

    def last_archive(self) -> str | None:
        """None in a project that has never archived a milestone."""
        return self._archives[max(self._archives, key=version_order)] if self._archives else None

    def is_between_milestones(self) -> bool:
        """Closing a milestone removes REQUIREMENTS.md, and starting the next one writes it anew."""
        return bool(self._archives) and not self._files.exists("REQUIREMENTS.md")

    @cached_property
    def _current_shows_its_close(self) -> bool:
        """By more than its roadmap under `milestones/`, which may be the running one."""
        current = self._plan.milestone
        if current is None or (current.shipped and not current.is_shipped_only_by_link):
            return True
        if any(self._plan.phases[index].is_open() for index in self.current_phases):
            return False
        if current.is_marked_active and not self.current_phases:  # It leaves the list of its phases to that file.
            return says_milestone_complete(self._plan)
        requirements = (self.archive_of(current.version) or "").replace(ARCHIVED_ROADMAP, "-REQUIREMENTS.md")
        return self.is_between_milestones() or self._files.exists(requirements)
