"""The one publish path: lock, gather, decide, write.

A file is written only when it is stale or older than an input. If the inputs change meanwhile we go
again, so an older snapshot never stands last. One root's failure does not cost the others.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from msd_publisher.errors import Error, FileError, LocksUnsupportedError
from msd_publisher.publisher import activity, leftovers, migration, one_root, record, settling, tracking, writing
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.report import Outcome, PublishReport
from msd_publisher.snapshot import freshness
from msd_publisher.snapshot.build import Built, build
from msd_publisher.snapshot.context import Context, shared_warnings
from msd_publisher.system import files, locks, writes
from msd_publisher.workspace import exclusion, git, host, log, runtime
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import SNAPSHOT, Project

_ROUNDS = 10


def publish(project: Project, request: Request, cause: str) -> PublishReport:
    """Refresh every planning root. `cause` is for the log. Raises what stops all roots alike."""
    questions = git.Questions(project)
    with _lock(project, request):
        writes.remove_temporaries(project.temporary)
        report = _round(project, request, questions)
        for _ in range(_ROUNDS):
            if report.put_off or not _has_moved_on(report):
                break
            report = _after(report, _round(project, request, questions))
        else:
            report = _still_moving(report, request)
    if not report.put_off:
        _log(project, report, request, cause)
    if request.background and questions.refs_have_moved_since_status():
        return report._replace(put_off=True)
    return report


@contextmanager
def _lock(project: Project, request: Request) -> Iterator[None]:
    """Where there can be no lock we do without: the rename is atomic, and a later round mends a lost race.

    The background makes no runtime folder, since the project may be on its way out.
    """
    runtime.refuse_links(project)
    with ExitStack() as stack:
        try:
            if not request.background or os.path.isdir(project.runtime):
                runtime.prepare(project)
                runtime.make_plain(project.runtime_file("lock"))
                stack.enter_context(locks.locked(project.runtime_file("lock")))
        except FileError as error:
            if not isinstance(error, LocksUnsupportedError) and not files.is_denied(error):
                raise
        yield


def _round(project: Project, request: Request, questions: git.Questions) -> PublishReport:
    ledger = Ledger()
    warnings = migration.carry_over(project, ledger)
    context = Context(project, request.contract, questions)
    ledger.absorb(context.ledger)
    roots = project.roots(ledger) if project.has_plan() or not request.background else []
    builds = [_build(context, root) for root in roots]
    gone = leftovers.find(context, roots, ledger)
    if not builds and not gone:
        return PublishReport(outcomes=[], ledger=ledger, warnings=[], removed=[])
    if not request.formatter:
        warnings += _keep_untracked(context, builds)
    if request.background and _must_put_off(project, request, builds, gone):
        return PublishReport.postponed()

    outcomes = [one_root.settle(context, built, request) for built in builds]
    created = [each.built for each in outcomes if each.result == "written" and not each.built.stored.exists]
    if request.background and writing.take_back_if_plan_goes(project, created):
        return PublishReport.postponed()._replace(taken_back=tuple(built.stored.path for built in created))
    leftovers.remove(context, gone)

    warnings += [warning for built in builds for warning in built.warnings] + shared_warnings(context)
    excluded = not request.background and bool(context.memory.facts.pop("excluded", False))
    report = PublishReport(outcomes=outcomes, ledger=ledger, warnings=warnings, removed=gone, excluded=excluded)
    record.keep(context, report, request)
    return report


def _build(context: Context, root: str) -> Built:
    host.wait_until_written(context.project, root)
    return build(context, root)


def _must_put_off(project: Project, request: Request, builds: list[Built], gone: list[str]) -> bool:
    roots = [os.path.dirname(path) for path in (*(built.stored.path for built in builds), *gone)]
    if request.patient and settling.is_in_flux(roots, freshness.last_ledger(project), closed=request.closed):
        return True
    if gone and leftovers.git_may_refill_folders(project):
        return True
    creates_a_file = any(not built.stored.exists for built in builds)
    return (creates_a_file or not request.hurried) and activity.removal_under_way(project)


def _keep_untracked(context: Context, builds: list[Built]) -> list[Error]:
    """List our untracked snapshots in `info/exclude`, before any is written. Gives a warning if that fails."""
    repository = context.project.repository
    ours = [built.stored for built in builds if not built.stored.foreign]
    if any(tracking.is_tracked(context, stored.path) is None and not stored.exists for stored in ours):
        tracking.assume_untracked(context)
    untracked = [stored.path for stored in ours if tracking.is_tracked(context, stored.path) is False]
    if repository is None or not context.settings.git_exclude:
        return []
    try:
        if exclusion.exclude(repository, untracked):
            context.memory.facts["excluded"] = True
            context.memory.save()
    except FileError as error:
        return [Error(f"{error} Git will show {SNAPSHOT} as untracked.", f"Add {SNAPSHOT} to .gitignore.")]
    return []


def _has_moved_on(report: PublishReport) -> bool:
    return any(outcome.built.inputs_changed() for outcome in report.outcomes)


def _after(earlier: PublishReport, later: PublishReport) -> PublishReport:
    """The later round's report, which still tells what the earlier one did."""
    written = {outcome.path: outcome for outcome in earlier.outcomes if outcome.result == "written"}

    def merged(outcome: Outcome) -> Outcome:
        if outcome.path in written and outcome.is_right():
            return outcome._replace(result="written", backup=outcome.backup or written[outcome.path].backup)
        return outcome

    return later._replace(
        outcomes=list(map(merged, later.outcomes)),
        removed=earlier.removed + later.removed,
        excluded=earlier.excluded or later.excluded,
    )


def _still_moving(report: PublishReport, request: Request) -> PublishReport:
    """The plan has changed under every round. The background lets others have the lock, and then returns."""
    if request.background:
        return report._replace(put_off=True)

    def given_up(outcome: Outcome) -> Outcome:
        if outcome.result != "busy":
            return outcome
        error = FileError(f"the plan kept changing, so {outcome.path} was not written.", "Try again in a moment.")
        return outcome._replace(result="failed", error=error)

    return report._replace(outcomes=list(map(given_up, report.outcomes)))


def _log(project: Project, report: PublishReport, request: Request, cause: str) -> None:
    """Every write, and the answer to every marker."""
    told = {"written", "held", "unchanged"} if cause and request.background else {"written"}
    results = [(outcome.path, str(outcome.result)) for outcome in report.outcomes if outcome.result in told]
    for path, result in results + [(path, "removed") for path in report.removed]:
        log.add(project, f"{cause or 'watch'} -> {os.path.relpath(path, project.planning)} {result}")
