"""Publishing where nobody looks on. A failure is saved for the next command in the foreground."""

import os
import time

from msd_publisher.errors import Error
from msd_publisher.publisher import activity, leftovers, settling
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.publish import publish
from msd_publisher.publisher.report import PublishReport
from msd_publisher.snapshot import freshness
from msd_publisher.workspace import log, memory, runtime
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project

PATIENCE = 2.0  # seconds. A plan that stays in flux for longer is published as it is.
_PAUSE = 0.01


def in_background(
    project: Project, cause: str, *, hurried: bool = False, closed: bool = False
) -> tuple[PublishReport | None, Error | None]:
    """The report, unless all roots failed alike; and the first failure."""
    report = None
    try:
        report = _publish_when_whole(project, cause, Request(background=True, hurried=hurried, closed=closed))
        failure = next(iter(report.failures()), None)
    except Error as error:
        failure = error
    except Exception as error:  # A bug in one publish must not end a watcher, nor go unseen.
        failure = Error(f"internal error: {error!r}.", "Run msd-publish --once for the details, and report them.")
    if not project.has_plan():
        return report, None
    if failure:
        _save(project, cause, failure)
    elif report and not report.is_busy():
        memory.forget_failure(project)
    return report, failure


def _publish_when_whole(project: Project, cause: str, request: Request) -> PublishReport:
    # A hurried publish does not wait. If the plan is in flux when it comes to write, it is put off.
    is_whole = request.hurried or _wait_until_whole(project, closed=request.closed)
    if not os.path.isdir(project.planning):  # The git folder may be the next to go, so not even a lock is made.
        return PublishReport(outcomes=[], ledger=Ledger(), warnings=[], removed=[])
    if not request.hurried and activity.removal_under_way(project):
        return PublishReport.postponed()
    report = publish(project, request._replace(patient=is_whole), cause)
    if report.taken_back:
        leftovers.remove_folders_of(project, report.taken_back)
    return report


def _wait_until_whole(project: Project, *, closed: bool) -> bool:
    """False when our patience ran out first."""
    last = freshness.last_ledger(project)
    deadline = time.monotonic() + PATIENCE
    while settling.is_in_flux(project.roots(), last, closed=closed):
        if time.monotonic() > deadline:
            return False
        time.sleep(_PAUSE)
    return True


def _save(project: Project, cause: str, failure: Error) -> None:
    try:
        runtime.refuse_links(project)
    except Error:
        return
    if memory.save_failure(project, failure) or cause:
        log.add(project, f"{cause or 'watch'} -> failed: {failure}")
