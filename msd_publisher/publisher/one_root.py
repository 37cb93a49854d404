"""Deciding for one planning root, and carrying that out."""

import os
import time

from msd_publisher.errors import Error, ForeignFileError
from msd_publisher.publisher import tracking, writing
from msd_publisher.publisher.decide import Decision, Request, StoredFile, decide
from msd_publisher.publisher.report import Outcome, Result
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built
from msd_publisher.snapshot.context import Context
from msd_publisher.snapshot.stored import Stored
from msd_publisher.system import clock, paths, writes


def settle(context: Context, built: Built, request: Request) -> Outcome:
    path = built.stored.path
    writes.remove_temporaries(path)
    git = tracking.view_of(context, path, hurried=request.hurried)
    decision = decide(_describe(context, built), git, request)

    def outcome(result: Result, error: Error | None = None, backup: str | None = None) -> Outcome:
        return Outcome(path=path, result=result, built=built, tracked=git.tracks_the_file(), error=error, backup=backup)

    match decision:
        case Decision.LEAVE:
            return outcome("unchanged")
        case Decision.WAIT:
            return outcome("busy")
        case Decision.HOLD_TRACKED:
            return outcome("held", tracking.hold_notice(path))
        case Decision.HOLD_STASHED:
            return outcome("held", tracking.stash_notice(path))
        case Decision.REFUSE_FOREIGN:
            return outcome("failed", _refusal(built.stored))
        case Decision.REFUSE_UNKNOWN:
            return outcome("failed", tracking.unknown_notice(context, path))
    if built.inputs_changed() or (request.background and _was_just_taken_away(built.stored)):  # the last look
        return outcome("busy")
    try:
        return outcome("written", backup=writing.write(context.project, built))
    except Error as error:
        return outcome("failed", error)


def remember(context: Context, built: Built) -> None:
    for document, data in built.good.items():
        context.memory.keep_good(document, data)
    context.memory.note_published(built.stored.path, contract.prefix_in(built.content))


def _describe(context: Context, built: Built) -> StoredFile:
    stored = built.stored
    return StoredFile(
        exists=stored.exists,
        is_foreign=bool(stored.foreign or stored.error),
        is_stale=built.is_stale(),
        is_behind=stored.is_from_the_future() or _is_older_than_an_input(context, built),
    )


def _is_older_than_an_input(context: Context, built: Built) -> bool:
    """Readers compare `updated_at` with the documents' mtimes. An mtime in the future would never be passed."""
    now = clock.timestamp(time.time())
    inputs = built.ledger.file_stamps().items()
    stamps = (stamp for path, stamp in inputs if stamp and paths.is_inside(path, context.project.planning))
    return any(built.stored.predates(stamp) and clock.of_file(stamp) <= now for stamp in stamps)


def _was_just_taken_away(stored: Stored) -> bool:
    """It may be in a stash by now, which the decision did not know."""
    return stored.exists and not os.path.lexists(stored.path)


def _refusal(stored: Stored) -> Error:
    return stored.error or ForeignFileError(
        f"{stored.path} belongs to another tool ({stored.foreign}), so it was left alone.",
        "To replace it and keep a backup: msd-publish --once --force",
    )
