"""Git's view of a snapshot: the facts that `decide` asks for, and what a person is told about them."""

import shlex
from pathlib import Path, PurePosixPath

from msd_publisher.errors import Error
from msd_publisher.publisher.activity import Activity
from msd_publisher.snapshot.context import Context
from msd_publisher.system import files
from msd_publisher.workspace.project import HOST_CONFIG, SETTINGS, SNAPSHOT
from msd_publisher.workspace.repository import Repository


class OutsideGit:
    """The view of a project that has no repository."""

    def tracks_the_file(self) -> bool:
        return False

    has_stashed_the_file = plan_has_uncommitted_changes = is_in_operation = tracks_the_file
    command_is_under_way = hook_runner_is_at_work = tracks_the_file
    may_be_starting_to_track = may_be_stashing_the_file = tracks_the_file


class InsideGit:
    def __init__(self, context: Context, repository: Repository, path: Path, activity: Activity) -> None:
        self._context = context
        self._repository = repository
        self._path = path
        self._activity = activity

    def tracks_the_file(self) -> bool | None:
        return is_tracked(self._context, self._path)

    def has_stashed_the_file(self) -> bool | None:
        """None when this publish has no git call left. Work trees share their stashes, so only ours counts."""
        if not self._context.memory.has_published(self._path):
            return False
        is_stashed = self._context.git.has_stashed_any(_published_snapshots(self._context))
        return False if is_stashed is None and self._context.git.problem else is_stashed

    def plan_has_uncommitted_changes(self) -> bool:
        """In the snapshot itself, or in a tracked file of its plan."""
        status = self._context.git.status()
        root = PurePosixPath(self._repository.relative(self._path)).parent
        planning = PurePosixPath(self._repository.relative(self._context.project.planning / SNAPSHOT)).parent
        changed = map(PurePosixPath, status.changed if status else ())
        return any(_is_of_the_plan(path, root, planning) for path in changed)

    def is_in_operation(self) -> bool:
        return self._repository.in_operation()

    def command_is_under_way(self) -> bool:
        """Now, and not at our first look."""
        return Activity(self._context.project).git_is_at_work()

    def hook_runner_is_at_work(self) -> bool:
        return self._activity.runner_is_at_work()

    def may_be_stashing_the_file(self) -> bool:
        return self._activity.stash_is_at_work()

    def may_be_starting_to_track(self) -> bool:
        """A checkout writes its files before its index."""
        if Activity(self._context.project).git_may_be_writing_files():
            return True
        return files.stamp(self._repository.index) != self._context.git.index_stamp


def view_of(context: Context, path: Path, activity: Activity) -> InsideGit | OutsideGit:
    repository = context.project.repository
    if repository is None:
        return OutsideGit()
    return InsideGit(context, repository, path, activity)


def _published_snapshots(context: Context) -> list[Path]:
    """A stash takes them all along, so one git call answers for them all."""
    snapshots = (root / SNAPSHOT for root in context.project.roots())
    return [path for path in snapshots if context.memory.has_published(path)]


def _is_of_the_plan(path: PurePosixPath, root: PurePosixPath, planning: PurePosixPath) -> bool:
    """A file of the planning root, a phase's file, or the settings. Not another workstream's."""
    if path in (planning / HOST_CONFIG, planning / SETTINGS):
        return True
    return path.parent == root or any(path.is_relative_to(root / name) for name in ("phases", "milestones"))


def is_tracked(context: Context, path: Path) -> bool | None:
    """Remembered until the index changes. None when git gives no answer and none is remembered."""
    repository, facts = context.project.repository, context.memory.facts
    if repository is None:
        return False
    index = list(context.git.index_stamp or ())
    if facts.index_stamp != index and (answer := context.git.tracked_snapshots()) is not None:
        facts.index_stamp, facts.tracked = index, sorted(answer)
    return None if facts.tracked is None else repository.relative(path) in facts.tracked


def assume_untracked(context: Context) -> None:
    """We create the file ourselves while git is silent. Git is asked again next time."""
    facts = context.memory.facts
    facts.index_stamp, facts.tracked = None, []


def tracked_snapshots(context: Context) -> list[Path]:
    snapshots = (root / SNAPSHOT for root in context.project.roots())
    return [path for path in snapshots if is_tracked(context, path)]


def hold_notice(path: Path) -> Error:
    return Error(
        f"git tracks {path}, so it is refreshed in the background only while the plan has uncommitted changes.",
        f"To keep it always fresh: git -C {shlex.quote(str(path.parent))} rm --cached {path.name}",
    )


def stash_notice(path: Path) -> Error:
    return Error(
        f"{path} is in a git stash. It is not made again in the background, since git stash pop would fail on it.",
        "Pop or drop that stash, or run msd-publish.",
    )


def unknown_notice(context: Context, path: Path) -> Error:
    return Error(
        f"{context.git.problem} So it is not known whether git tracks {path}, and it was left alone.",
        "Mend git, or publish by hand: msd-publish --once",
    )
