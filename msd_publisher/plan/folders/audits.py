"""A milestone's audit, which lies beside the roadmap until the milestone is archived."""

import re

from msgspec import Struct

from msd_publisher.plan.folders.outcomes import FAILED
from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.model import PlanFiles
from msd_publisher.plan.text.ids import version_key
from msd_publisher.plan.text.moments import Moment

# Some releases of GSD write the version twice. A second audit may have a word added, as in `-RERUN`.
_NAME = re.compile(r"(?:(?P<version>.+?)(?:-(?P=version))?-)?MILESTONE-AUDIT(?:-[\w.-]+)?\.md", re.I)


class Audit(Struct, frozen=True):
    version: str
    file: str
    report: Report

    def found_gaps(self) -> bool:
        return self.report.says(*FAILED)


def latest_audit(files: PlanFiles, version: str) -> Audit | None:
    audits = []
    for name in filter(str.isprintable, files.names("")):
        named = _NAME.fullmatch(name)
        if named is None or not _may_be(named["version"], version):
            continue
        report = Report(files.text(name) or "")
        if named["version"] or _may_be(report.front.text("milestone"), version):
            audits.append(Audit(version=version, file=name, report=report))
    return max(audits, key=_recency, default=None)


def _may_be(said: str | None, version: str) -> bool:
    return not said or version_key(said) == version_key(version)


def _recency(audit: Audit) -> tuple[list[Moment], int]:
    """By its own time. Of two with one time, the longer name is the second audit's."""
    written = audit.report.written()
    return [written] if written else [], len(audit.file)
