"""Git's view of a snapshot: the facts that `decide` asks for, and what a person is told about them."""

from pathlib import Path

from msd_publisher.errors import Error, FileError
from msd_publisher.publisher.activity import Activity
from msd_publisher.system import files
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.repository import Repository
from msd_publisher.workspace.tracked import is_in_a_stash, is_tracked


class OutsideGit:
    """The view of a project that has no repository."""

    def tracks_the_file(self) -> bool:
        return False

    has_stashed_the_file = file_differs_from_index = is_in_operation = tracks_the_file
    command_is_under_way = hook_runner_is_at_work = tracks_the_file
    index_has_changed = may_be_starting_to_track = may_be_stashing_the_file = tracks_the_file


class InsideGit:
    def __init__(self, context: Context, repository: Repository, path: Path, activity: Activity) -> None:
        self._context = context
        self._repository = repository
        self._path = path
        self._activity = activity

    def tracks_the_file(self) -> bool | None:
        return is_tracked(self._context, self._path)

    def has_stashed_the_file(self) -> bool | None:
        """None when this publish has no git call left."""
        is_stashed = is_in_a_stash(self._context, self._path)
        return False if is_stashed is None and self._context.git.problem else is_stashed

    def file_differs_from_index(self) -> bool:
        status = self._context.git.status()
        return status is not None and self._repository.relative(self._path) in status.unstaged

    def is_in_operation(self) -> bool:
        return self._repository.in_operation()

    def command_is_under_way(self) -> bool:
        """Now, and not at our first look."""
        return Activity(self._context.project).git_is_at_work()

    def hook_runner_is_at_work(self) -> bool:
        return self._activity.runner_is_at_work()

    def may_be_stashing_the_file(self) -> bool:
        return self._activity.stash_is_at_work()

    def index_has_changed(self) -> bool:
        """Since git's first answer."""
        return files.stamp(self._repository.index) != self._context.git.index_stamp

    def may_be_starting_to_track(self) -> bool:
        """A checkout writes its files before its index."""
        return Activity(self._context.project).git_may_be_writing_files() or self.index_has_changed()


def view_of(context: Context, path: Path, activity: Activity) -> InsideGit | OutsideGit:
    repository = context.project.repository
    if repository is None:
        return OutsideGit()
    return InsideGit(context, repository, path, activity)


def stash_notice(path: Path) -> Error:
    return FileError(
        f"{path} is in a git stash. It is not made again, since git stash pop would fail on it.",
        "Pop or drop that stash. To make the file all the same: msd-publish --force",
    )


def unknown_notice(context: Context, path: Path) -> Error:
    return Error(
        f"{context.git.problem} So it is not known whether git tracks {path}, and it was left alone.",
        "Mend git, or publish by hand: msd-publish --once",
    )
