"""The one publish path: lock, gather, decide, write.

A file is written only when it is stale or older than an input. If the inputs change meanwhile we go
again, so an older snapshot never stands last. One root's failure does not cost the others.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec.structs import replace

from msd_publisher.answer.build import Answer, build
from msd_publisher.errors import Error, FileError, LocksUnsupportedError
from msd_publisher.freshness import log
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.publisher import guard, host_locks, leftovers, one_root, record, runtime_move
from msd_publisher.publisher.activity import Activity
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.report import Outcome, PublishReport
from msd_publisher.system import files, locks, writes
from msd_publisher.workspace import exclusion, git, runtime, tracked
from msd_publisher.workspace.context import Context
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
            if request.background and questions.knows_status():
                break  # Another round would judge the newer plan by that answer.
            report = _after(report, _round(project, request, questions))
        else:
            report = _still_moving(report, request)
    if not report.put_off and not project.is_gone():
        _log(project, report, request, cause)
    if request.background and _status_is_out_of_date(questions, report):
        return replace(report, put_off=True)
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
                writes.make_plain(project.runtime / "lock")
                stack.enter_context(locks.locked(project.runtime / "lock", guarding=project.planning))
        except FileError as error:
            if not isinstance(error, LocksUnsupportedError) and not files.is_denied(error):
                raise
        yield


def _round(project: Project, request: Request, questions: git.Questions) -> PublishReport:
    ledger = Ledger()
    runtime_move.carry_over(project, questions, ledger)
    context = Context(project, request.contract, questions)
    ledger.absorb(context.ledger)
    roots = project.roots(ledger) if project.has_plan() or not request.background else []
    answers = [_build(context, root) for root in roots]
    gone = leftovers.find(context, roots, ledger)
    if not answers and not gone:
        return PublishReport(ledger=ledger)
    activity = Activity(project)
    if request.background and _must_put_off(project, request, roots, gone, activity):
        return PublishReport(put_off=True)

    warnings = [] if request.formatter else _keep_untracked(context, answers)
    outcomes = [one_root.settle(context, answer, request, activity) for answer in answers]
    leftovers.remove(context, gone)

    is_unsure = bool(warnings or context.git.problem)
    warnings += [warning for answer in answers for warning in answer.warnings()] + context.warnings()
    excluded = not request.background and context.memory.facts.exclusion_is_untold
    if excluded:
        context.memory.facts.exclusion_is_untold = False
    report = PublishReport(
        outcomes=outcomes, ledger=ledger, warnings=warnings, is_unsure=is_unsure, removed=gone, excluded=excluded
    )
    record.keep(context, report, request)
    return report


def _build(context: Context, root: Path) -> Answer:
    host_locks.wait_until_written(context.project, root)
    return build(context, root)


def _must_put_off(project: Project, request: Request, roots: list[Path], gone: list[Path], activity: Activity) -> bool:
    concerned = roots + [snapshot.parent for snapshot in gone]
    if request.waits_for_quiet and guard.is_in_flux(
        concerned, guard.last_ledger(project), save_has_ended=request.save_has_ended
    ):
        return True
    git_may_refill_folders = bool(gone) and activity.git_may_be_writing_files()
    return git_may_refill_folders or guard.is_being_removed(project, activity)


def _keep_untracked(context: Context, answers: list[Answer]) -> list[Error]:
    """List our untracked snapshots in `info/exclude`, before any is written. Gives a warning if that fails."""
    repository = context.project.repository
    ours = [answer.sources.stored for answer in answers if not answer.sources.stored.foreign]
    if any(tracked.is_tracked(context, stored.path) is None and not stored.exists for stored in ours):
        tracked.assume_untracked(context)
    untracked = [stored.path for stored in ours if tracked.is_tracked(context, stored.path) is False]
    if repository is None or not context.settings.git_exclude:
        return []
    try:
        if exclusion.exclude(repository, untracked):
            context.memory.facts.exclusion_is_untold = True
            context.memory.save()
    except FileError as error:
        return [Error(f"{error} Git will show {SNAPSHOT} as untracked.", f"Add {SNAPSHOT} to .gitignore.")]
    return []


def _has_moved_on(report: PublishReport) -> bool:
    return any(outcome.answer.inputs_changed() for outcome in report.outcomes)


def _status_is_out_of_date(questions: git.Questions, report: PublishReport) -> bool:
    """Only a new publish asks git again."""
    return questions.knows_status() and (_has_moved_on(report) or questions.refs_have_moved_since_status())


def _after(earlier: PublishReport, later: PublishReport) -> PublishReport:
    """The later round's report, which still tells what the earlier one did."""
    written = {outcome.path: outcome for outcome in earlier.outcomes if outcome.result == "written"}

    def merged(outcome: Outcome) -> Outcome:
        if outcome.path in written and outcome.is_right():
            return replace(outcome, result="written", backup=outcome.backup or written[outcome.path].backup)
        return outcome

    return replace(
        later,
        outcomes=list(map(merged, later.outcomes)),
        removed=earlier.removed + later.removed,
        excluded=earlier.excluded or later.excluded,
    )


def _still_moving(report: PublishReport, request: Request) -> PublishReport:
    """The plan has changed under every round. The background lets others have the lock, and then returns."""
    if request.background:
        return replace(report, put_off=True)

    def given_up(outcome: Outcome) -> Outcome:
        if outcome.result != "busy":
            return outcome
        error = FileError(f"the plan kept changing, so {outcome.path} was not written.", "Try again in a moment.")
        return replace(outcome, result="failed", error=error)

    return replace(report, outcomes=list(map(given_up, report.outcomes)))


def _log(project: Project, report: PublishReport, request: Request, cause: str) -> None:
    """Every write, and the answer to every marker."""
    told = {"written", "held", "unchanged"} if cause and request.background else {"written"}
    results = [(outcome.path, str(outcome.result)) for outcome in report.outcomes if outcome.result in told]
    for path, result in results + [(path, "removed") for path in report.removed]:
        log.add(project.runtime, f"{cause or 'watch'} -> {path.relative_to(project.planning)} {result}")
