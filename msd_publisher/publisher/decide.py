"""When we write. Pure: it asks its two witnesses for a fact only when the answer depends on it.

A derived file that git tracks cannot be fresh and harmless at once, since rewriting it breaks
rebases, pulls and switches. So only someone who asks for it turns a clean file into a modified one.
"""

from enum import Enum, auto
from typing import Protocol

from msgspec import Struct


class Decision(Enum):
    WRITE = auto()
    LEAVE = auto()  # It is right as it is.
    WAIT = auto()  # Someone is at work; try again in a moment.
    HOLD_TRACKED = auto()  # until something else has modified the file
    HOLD_STASHED = auto()  # until the stash is popped, which would fail on a file that we made again
    REFUSE_FOREIGN = auto()
    REFUSE_UNKNOWN = auto()  # Git does not say whether it tracks the file.


class Request(Struct, frozen=True, kw_only=True):
    background: bool = False
    spares_tracked: bool = False  # In the foreground too, a tracked file that is clean stays so.
    force: bool = False
    contract: str | None = None
    formatter: bool = False  # the pre-commit hook of teams that track the file on purpose
    waits_for_quiet: bool = True  # Put off a plan that is half saved or is being taken away.
    save_has_ended: bool = False  # The writer was seen to close its file.


class StoredFile(Struct, frozen=True, kw_only=True):
    exists: bool
    is_foreign: bool  # another tool's, or unreadable
    is_stale: bool
    is_behind: bool  # Its `updated_at` would make a reader doubt it.


class GitView(Protocol):
    def tracks_the_file(self) -> bool | None: ...
    def has_stashed_the_file(self) -> bool | None: ...
    def file_differs_from_index(self) -> bool: ...
    def is_in_operation(self) -> bool: ...
    def command_is_under_way(self) -> bool: ...
    def hook_runner_is_at_work(self) -> bool: ...
    def index_has_changed(self) -> bool: ...
    def may_be_starting_to_track(self) -> bool: ...
    def may_be_stashing_the_file(self) -> bool: ...


def decide(file: StoredFile, git: GitView, request: Request) -> Decision:
    if file.is_foreign and not request.force:
        return Decision.REFUSE_FOREIGN
    if not _is_due(file, git, request):
        return Decision.LEAVE
    if not request.background:
        return _in_foreground(file, git, request)
    if git.hook_runner_is_at_work():
        return Decision.WAIT
    tracked = git.tracks_the_file()
    if tracked is None and file.exists:
        return Decision.REFUSE_UNKNOWN
    if tracked:
        return _for_tracked_file(git)
    return _for_untracked_file(file, git)


def _is_due(file: StoredFile, git: GitView, request: Request) -> bool:
    """A tracked file is never rewritten for its timestamp alone."""
    if file.is_stale:
        return True
    return file.is_behind and not request.formatter and git.tracks_the_file() is False


def _in_foreground(file: StoredFile, git: GitView, request: Request) -> Decision:
    if git.tracks_the_file():
        is_spared = request.spares_tracked and not git.file_differs_from_index()
        return Decision.HOLD_TRACKED if is_spared else Decision.WRITE
    if not file.exists and not request.force and git.has_stashed_the_file():
        return Decision.HOLD_STASHED
    return Decision.WRITE


def _for_tracked_file(git: GitView) -> Decision:
    if git.command_is_under_way():
        return Decision.WAIT
    if git.is_in_operation() or not git.file_differs_from_index():
        return Decision.HOLD_TRACKED
    # The status takes long enough for a command to start.
    if git.command_is_under_way() or git.is_in_operation() or git.index_has_changed():
        return Decision.WAIT
    return Decision.WRITE


def _for_untracked_file(file: StoredFile, git: GitView) -> Decision:
    if not file.exists:
        stashed = git.has_stashed_the_file()
        if stashed is None:
            return Decision.WAIT
        if stashed:
            return Decision.HOLD_STASHED
    if git.may_be_stashing_the_file() or git.may_be_starting_to_track():
        return Decision.WAIT
    return Decision.WRITE
