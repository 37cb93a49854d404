"""Deciding for one planning root, and carrying that out."""

import time
from contextlib import suppress
from pathlib import Path

from msd_publisher.answer import contract
from msd_publisher.answer.build import Answer
from msd_publisher.answer.stored import Stored
from msd_publisher.errors import Error, FileError, ForeignFileError, InUseError
from msd_publisher.publisher import tracking
from msd_publisher.publisher.activity import Activity
from msd_publisher.publisher.decide import Decision, Request, StoredFile, decide
from msd_publisher.publisher.report import Outcome, Result
from msd_publisher.system import clock, files, writes
from msd_publisher.workspace import tracked
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project


def settle(context: Context, answer: Answer, request: Request, activity: Activity) -> Outcome:
    path = answer.sources.stored.path
    writes.remove_temporaries(path)
    git = tracking.view_of(context, path, activity)
    decision = decide(_describe(context, answer), git, request)

    def outcome(result: Result, error: Error | None = None, backup: str | None = None) -> Outcome:
        return Outcome(
            path=path, result=result, answer=answer, tracked=git.tracks_the_file(), error=error, backup=backup
        )

    match decision:
        case Decision.LEAVE:
            return outcome("unchanged")
        case Decision.WAIT:
            return outcome("busy")
        case Decision.HOLD_TRACKED:
            return outcome("held", tracked.hold_notice(path))
        case Decision.HOLD_STASHED:
            return outcome("stashed", tracking.stash_notice(path))
        case Decision.REFUSE_FOREIGN:
            return outcome("failed", _refusal(answer.sources.stored))
        case Decision.REFUSE_UNKNOWN:
            return outcome("failed", tracking.unknown_notice(context, path))
    if answer.inputs_changed() or (request.background and _has_just_changed(answer.sources.stored)):  # the last look
        return outcome("busy")
    try:
        return outcome("written", backup=_write(context.project, answer))
    except Error as error:
        return outcome("failed", error)


def _write(project: Project, answer: Answer) -> str | None:
    """Gives the name of the backup, if there was a stranger's file to keep."""
    path, backup = answer.sources.stored.path, None
    try:
        readers_of_the_folder = path.parent.stat().st_mode & 0o044
        if answer.sources.stored.foreign or answer.sources.stored.error:
            backup = writes.unused_name(f"{path}.bak")
            path.rename(backup)
    except OSError as error:
        raise files.failure("write", path, error) from error
    try:
        _replace(project, path, contract.encode(answer.content), mode=0o600 | readers_of_the_folder)
    except FileError:
        if backup:
            with suppress(OSError):
                Path(backup).rename(path)
        raise
    return backup


def _replace(project: Project, path: Path, data: bytes, *, mode: int) -> None:
    """A temporary file that git can see breaks `git add -A`, so it is in the runtime folder where that can be."""
    try:
        writes.atomic(path, data, mode=mode, via=project.temporary)
    except InUseError:
        raise
    except FileError:  # That folder is on another disk, or closed to us.
        writes.atomic(path, data, mode=mode)


def _describe(context: Context, answer: Answer) -> StoredFile:
    stored = answer.sources.stored
    return StoredFile(
        exists=stored.exists,
        is_foreign=bool(stored.foreign or stored.error),
        is_stale=answer.is_stale(),
        is_behind=stored.is_from_the_future() or _is_older_than_an_input(context, answer),
    )


def _is_older_than_an_input(context: Context, answer: Answer) -> bool:
    """Readers compare `updated_at` with the documents' mtimes. An mtime in the future would never be passed."""
    now = clock.timestamp(time.time())
    inputs = answer.sources.ledger.file_stamps().items()
    stamps = (stamp for path, stamp in inputs if stamp and Path(path).is_relative_to(context.project.planning))
    return any(answer.sources.stored.predates(stamp) and clock.of_file(stamp) <= now for stamp in stamps)


def _has_just_changed(stored: Stored) -> bool:
    """It may be in a stash by now, or git may have restored it, which the decision did not know."""
    return files.stamp(stored.path) != stored.stamp


def _refusal(stored: Stored) -> Error:
    return stored.error or ForeignFileError(
        f"{stored.path} belongs to another tool ({stored.foreign}), so it was left alone.",
        "To replace it and keep a backup: msd-publish --once --force",
    )
