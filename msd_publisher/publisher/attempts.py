"""A publish, with its failure saved until a later one succeeds.

The next command in the foreground shows a saved failure, and GSD writes the file itself for as long as there is one.
"""

from msd_publisher.errors import Error
from msd_publisher.freshness import log
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.publish import publish
from msd_publisher.publisher.report import PublishReport
from msd_publisher.workspace import memory, runtime
from msd_publisher.workspace.project import Project


def in_foreground(project: Project, request: Request, cause: str) -> PublishReport:
    """Raises what stops all roots alike."""
    try:
        report = publish(project, request, cause)
    except Error as error:
        _save(project, cause, error)
        raise
    if failures := report.failures():
        _save(project, cause, failures[0])
    else:
        memory.forget_failure(project)
    return report


def in_background(
    project: Project, cause: str, *, waits_for_quiet: bool = True, save_has_ended: bool = False
) -> tuple[PublishReport | None, Error | None]:
    """The report, unless all roots failed alike; and the first failure. A plan in flux is put off, not waited for."""
    if project.is_gone():
        return PublishReport(), None
    report = None
    try:
        report = publish(
            project, Request(background=True, waits_for_quiet=waits_for_quiet, save_has_ended=save_has_ended), cause
        )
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


def _save(project: Project, cause: str, failure: Error) -> None:
    try:
        runtime.refuse_links(project)
    except Error:
        return
    if memory.save_failure(project, failure) or cause:
        log.add(project.runtime, f"{cause or 'watch'} -> failed: {failure}")
