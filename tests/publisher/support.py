"""A background publish in the test's own process, and what came of it."""

from msd_publisher.publisher import attempts
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.runtime import prepare
from tests.support import runtime


def in_background(project, cause="mark", **options):
    found = Project(project)
    prepare(found)
    report, _ = attempts.in_background(found, cause, **options)
    return report


def results(report):
    return [outcome.result for outcome in report.outcomes]


def log_of(project):
    return [line.partition("] ")[2] for line in (runtime(project) / "log").read_text(encoding="utf-8").splitlines()]
