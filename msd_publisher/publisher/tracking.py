"""Git's view of a snapshot: the facts that `decide` asks for, and what a person is told about them."""

import os
import shlex

from msd_publisher.errors import Error
from msd_publisher.publisher import activity
from msd_publisher.snapshot.context import Context
from msd_publisher.system import files
from msd_publisher.workspace.project import SNAPSHOT
from msd_publisher.workspace.repository import Repository


class OutsideGit:
    """The view of a project that has no repository."""

    def tracks_the_file(self) -> bool:
        return False

    has_stashed_the_file = plan_has_uncommitted_changes = is_in_operation = tracks_the_file
    command_is_under_way = hook_runner_is_at_work = tracks_the_file
    may_be_starting_to_track = may_be_stashing_the_file = tracks_the_file


class InsideGit:
    def __init__(self, context: Context, repository: Repository, path: str, *, hurried: bool) -> None:
        self._context = context
        self._repository = repository
        self._path = path
        self._hurried = hurried

    def tracks_the_file(self) -> bool | None:
        return is_tracked(self._context, self._path)

    def has_stashed_the_file(self) -> bool | None:
        """None when this publish has no git call left. Work trees share their stashes, so only ours counts."""
        if not self._context.memory.has_published(self._path):
            return False
        stashed = self._context.git.stashed_snapshots()
        if stashed is None:
            return False if self._context.git.problem else None
        return self._repository.relative(self._path) in stashed

    def plan_has_uncommitted_changes(self) -> bool:
        """In the snapshot itself, or in a tracked file of its plan."""
        status = self._context.git.status()
        root = os.path.dirname(self._repository.relative(self._path))
        planning = os.path.dirname(self._repository.relative(os.path.join(self._context.project.planning, SNAPSHOT)))
        return status is not None and any(_is_of_the_plan(path, root, planning) for path in status.changed)

    def is_in_operation(self) -> bool:
        return self._repository.in_operation()

    def command_is_under_way(self) -> bool:
        return activity.git_at_work(self._repository)

    def hook_runner_is_at_work(self) -> bool:
        return self._is_worth_a_look_at_processes() and activity.runner_at_work(self._repository)

    def may_be_stashing_the_file(self) -> bool:
        return self._is_worth_a_look_at_processes() and activity.stash_at_work(self._repository)

    def _is_worth_a_look_at_processes(self) -> bool:
        return not self._hurried or activity.git_was_just_used(self._repository)

    def may_be_starting_to_track(self) -> bool:
        """A checkout writes its files before its index."""
        if activity.git_may_be_writing_files(self._repository):
            return True
        return files.stamp(self._repository.index) != self._context.git.index_stamp


def view_of(context: Context, path: str, *, hurried: bool) -> InsideGit | OutsideGit:
    repository = context.project.repository
    if repository is None:
        return OutsideGit()
    return InsideGit(context, repository, path, hurried=hurried)


def _is_of_the_plan(path: str, root: str, planning: str) -> bool:
    """A file of the planning root, a phase's file, or the settings. Not another workstream's."""
    if path in (f"{planning}/config.json", f"{planning}/publisher.json"):
        return True
    return os.path.dirname(path) == root or path.startswith((f"{root}/phases/", f"{root}/milestones/"))


def is_tracked(context: Context, path: str) -> bool | None:
    """Remembered until the index changes. None when git gives no answer and none is remembered."""
    repository, facts = context.project.repository, context.memory.facts
    if repository is None:
        return False
    index = list(context.git.index_stamp or ())
    if facts.get("index") != index and (answer := context.git.tracked_snapshots()) is not None:
        facts.update(index=index, tracked=sorted(answer))
    tracked = facts.get("tracked")
    if not isinstance(tracked, list):
        return None
    return repository.relative(path) in tracked


def assume_untracked(context: Context) -> None:
    """We create the file ourselves while git is silent. Git is asked again next time."""
    context.memory.facts.update(index=None, tracked=[])


def tracked_snapshots(context: Context) -> list[str]:
    snapshots = (os.path.join(root, SNAPSHOT) for root in context.project.roots())
    return [path for path in snapshots if is_tracked(context, path)]


def hold_notice(path: str) -> Error:
    folder, name = os.path.split(path)
    return Error(
        f"git tracks {path}, so it is refreshed in the background only while the plan has uncommitted changes.",
        f"To keep it always fresh: git -C {shlex.quote(folder)} rm --cached {name}",
    )


def stash_notice(path: str) -> Error:
    return Error(
        f"{path} is in a git stash. It is not made again in the background, since git stash pop would fail on it.",
        "Pop or drop that stash, or run msd-publish.",
    )


def unknown_notice(context: Context, path: str) -> Error:
    return Error(
        f"{context.git.problem} So it is not known whether git tracks {path}, and it was left alone.",
        "Mend git, or publish by hand: msd-publish --once",
    )
