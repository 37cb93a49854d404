"""The one publish path: lock, read, classify, rename.

The file is written only when it is stale or older than an input. If the inputs change meanwhile we
go again, so an older snapshot never stands last. One root's failure does not cost the others.
"""

import os
import time
from contextlib import suppress
from typing import Literal, NamedTuple

from msd_publisher.errors import Error, FileError, ForeignFileError
from msd_publisher.publisher import tracking
from msd_publisher.snapshot import build as snapshot
from msd_publisher.snapshot import contract
from msd_publisher.snapshot.build import Built, Context
from msd_publisher.snapshot.stored import modified_at
from msd_publisher.system import clock, files, locks
from msd_publisher.workspace import git, host, memory
from msd_publisher.workspace.project import SNAPSHOT, Project, make_plain

# `held` stays so until something changes; `busy` is worth another try in a moment.
Result = Literal["written", "unchanged", "held", "busy", "failed"]
_ROUNDS = 10


class Request(NamedTuple):
    background: bool = False
    force: bool = False
    contract: str | None = None
    exclude: bool = True  # False for the pre-commit hook of teams that track the file
    hurried: bool = False  # Look for a hook runner only if git has just been used: the look costs milliseconds.


class Outcome(NamedTuple):
    path: str
    result: Result
    built: Built
    tracked: bool | None
    error: Error | None = None  # why it failed or is held
    backup: str | None = None

    def on_disk(self) -> "contract.Content":
        """What the file holds now, if it is right."""
        return (self.result == "unchanged" and self.built.stored.content) or self.built.content


class Report(NamedTuple):
    outcomes: list[Outcome]
    warnings: list[Error]
    excluded: bool  # `info/exclude` has gained a line that no person was told of yet

    def failures(self) -> list[Error]:
        """What a person should mend: a file that was not written, a document that was not read."""
        failed = [outcome.error for outcome in self.outcomes if outcome.error and outcome.result == "failed"]
        return failed + [failure for outcome in self.outcomes for failure in outcome.built.failures]


def publish(project: Project, request: Request, cause: str) -> Report:
    """Refresh every planning root. `cause` is for the log. Raises what stops all roots alike."""
    project.prepare()
    lock = project.runtime_file("lock")
    make_plain(lock)
    with locks.locked(lock):
        files.remove_temporaries(memory.temporary(project))
        outcomes: dict[str, Outcome] = {}
        warnings: list[Error] = []
        roots, excluded = project.roots(), False
        for round_ in range(_ROUNDS):
            context = Context(project, request.contract)
            for root in roots:
                outcome = _publish_root(context, root, request, warnings, last=round_ == _ROUNDS - 1)
                if root not in outcomes or (outcomes[root].result, outcome.result) != ("written", "unchanged"):
                    outcomes[root] = outcome
                else:
                    outcomes[root] = outcome._replace(result="written", backup=outcomes[root].backup)
            excluded |= not request.background and bool(context.memory.facts.pop("excluded", False))
            context.memory.save()
            roots = [root for root in roots if outcomes[root].built.inputs_changed()]
            if not roots or not project.has_plan():
                break
    for root, outcome in outcomes.items():
        warnings += outcome.built.warnings
        if root in roots and request.background:  # Still being edited: let others have the lock, then return.
            outcomes[root] = outcome._replace(result="busy")
        if outcome.result == "written" or (cause and request.background and outcome.result in ("held", "unchanged")):
            name = os.path.relpath(outcome.path, project.planning)
            memory.log(project, f"{cause or 'watch'} -> {name} {outcome.result}")
    return Report(list(outcomes.values()), warnings + snapshot.shared_warnings(context), excluded)


def _publish_root(context: Context, root: str, request: Request, warnings: list[Error], *, last: bool) -> Outcome:
    host.wait_until_written(context.project, root)
    built = snapshot.build(context, root)
    path = os.path.join(root, SNAPSHOT)
    files.remove_temporaries(path)
    tracked = None
    try:
        _check_owner(built, request)
        stale = built.is_stale()
        if stale or not request.background or _is_behind(built):
            tracked = tracking.is_tracked(context, path)
        due = stale or (tracked is False and request.exclude and _is_behind(built))
        if due and request.background and (held := _hold(context, built, tracked, request)):
            return Outcome(path, held[0], built, tracked, held[1])
        if tracked is None and not built.stored.exists:
            tracking.assume_untracked(context)
            tracked = False
        hidden = tracked is False and request.exclude and _exclude(context, path, warnings)
        if due and built.inputs_changed() and not last:
            return Outcome(path, "busy" if request.background else "unchanged", built, tracked)
        backup = _write(context, built, hidden) if due else None
    except Error as error:
        return Outcome(path, "failed", built, tracked, error)
    for document, data in built.good.items():
        context.memory.keep_good(document, data)
    context.memory.facts[context.memory.key("prefix", path)] = contract.prefix_in(built.content)
    return Outcome(path, "written" if due else "unchanged", built, tracked, backup=backup)


def _check_owner(built: Built, request: Request) -> None:
    stored = built.stored
    if stored.error and not (request.force and os.path.isfile(stored.path)):
        raise stored.error
    if stored.foreign and not request.force:
        raise ForeignFileError(
            f"{stored.path} belongs to another tool ({stored.foreign}), so it was left alone.",
            "To replace it and keep a backup: msd-publish --once --force",
        )


def _is_behind(built: Built) -> bool:
    """Readers compare `updated_at` with the documents' mtimes. An mtime in the future would never be passed."""
    now = clock.timestamp(time.time())
    return any(
        stamp and built.stored.predates(stamp) and modified_at(stamp) <= now and os.path.isfile(path)
        for path, stamp in built.ledger.file_stamps().items()
    )


def _hold(context: Context, built: Built, tracked: bool | None, request: Request) -> tuple[Result, Error | None] | None:
    """Why the background may not write now."""
    repository, path = context.git.repository, built.stored.path
    if not context.project.has_plan():
        return "unchanged", None
    if repository is None:
        return None
    if tracked is None and built.stored.exists:
        cause = f"{context.git.problem} So it is not known whether git tracks {path}, and it was left alone."
        return "failed", Error(cause, "Mend git, or publish by hand: msd-publish --once")
    if (not request.hurried or tracking.recently_used(repository)) and tracking.runner_at_work(repository):
        return "busy", None
    if not tracked:
        return ("busy", None) if tracking.index_is_changing(context, repository) else None
    # Looked at before and after the status, which takes long enough for a command to start.
    for ask in (True, False):
        if tracking.git_at_work(repository):
            return "busy", None
        if repository.in_operation() or (ask and not tracking.plan_has_changes(context, repository, built)):
            return "held", tracking.hold_notice(path)
    return None


def _exclude(context: Context, path: str, warnings: list[Error]) -> bool:
    """Keep the file out of git. True when git cannot see a temporary file beside it."""
    repository = context.git.repository
    if repository is None or not context.settings.git_exclude:
        return repository is None
    try:
        if git.exclude(repository, path):
            context.memory.facts["excluded"] = True
    except FileError as error:
        warnings.append(Error(f"{error} Git will show {SNAPSHOT} as untracked.", f"Add {SNAPSHOT} to .gitignore."))
        return False
    return True


def _write(context: Context, built: Built, hidden: bool) -> str | None:
    """Write the snapshot, and give the name of the backup if there was a stranger's file to keep."""
    path, backup = built.stored.path, None
    try:
        mode = 0o600 | (os.stat(os.path.dirname(path)).st_mode & 0o044)
        if built.stored.foreign or built.stored.error:
            os.rename(path, backup := files.unused_name(path + ".bak"))
    except OSError as error:
        raise files.failure("write", path, error) from error
    try:
        # A temporary file that git can see breaks `git add -A`; the runtime folder ignores itself.
        via = None if hidden else memory.temporary(context.project)
        files.write_atomic(path, contract.encode(built.content), mode=mode, via=via)
    except FileError:
        if backup:
            with suppress(OSError):
                os.rename(backup, path)
        raise
    return backup


def in_background(project: Project, cause: str, request: Request) -> tuple[Report | None, Error | None]:
    """Publish, and save a failure for the next foreground command. Also gives that failure."""
    report = None
    try:
        report = publish(project, request, cause)
        failure = next(iter(report.failures()), None)
    except Error as error:
        failure = error
    except Exception as error:  # A bug in one publish must not end a watcher, nor go unseen.
        failure = Error(f"internal error: {error!r}.", "Run msd-publish --once for the details, and report them.")
    if project.has_plan():
        with suppress(Error):
            project.prepare()
            if failure is None:
                memory.forget_failure(project)
            elif memory.save_failure(project, failure) or cause:
                memory.log(project, f"{cause or 'watch'} -> failed: {failure}")
    return report, failure
