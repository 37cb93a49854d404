"""How a phase's verification or UAT came out, and a milestone's audit."""

import re
from typing import Literal

from msgspec import Struct

from msd_publisher.plan.folders.file_names import PhaseFile
from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.model import PlanFiles, Source
from msd_publisher.plan.text import patterns
from msd_publisher.plan.text.ids import version_key
from msd_publisher.plan.text.moments import Moment

PASSED = ("passed", "pass", "verified", "complete", "completed")
FAILED = ("gaps found", "failed", "fail")
_UNDER_WAY = ("testing", "partial")

# Some releases of GSD write the version twice. A second audit may have a word added, as in `-RERUN`.
_AUDIT_NAME = patterns.lazy(r"(?:(?P<version>.+?)(?:-(?P=version))?-)?MILESTONE-AUDIT(?:-[\w.-]+)?\.md", re.I)


class CheckOutcome(Struct, frozen=True):
    stage: Literal["gaps_found", "human_check", "verified"]
    file: PhaseFile
    report: Report

    @property
    def source(self) -> Source:
        return Source(self.file.path, self.report.line)

    def wanted(self) -> list[str]:
        """The gaps, or the tests to try, as far as the report names them."""
        report = self.report
        if self.file.kind == "uat":
            return report.uat.open_gaps if self.stage == "gaps_found" else report.uat.untried
        if self.stage == "gaps_found":
            return report.titles("gaps") or report.listed_under("gaps")
        return report.titles("human_verification") or report.listed_under("human verification")


def of_verification(file: PhaseFile, report: Report) -> CheckOutcome | None:
    """One that gives no status at all is a pass. One whose status cannot be read never is."""
    if report.says(*FAILED):
        return CheckOutcome("gaps_found", file, report)
    if report.says("human needed"):
        return CheckOutcome("human_check", file, report)
    if report.says(*PASSED) or report.line is None:
        return CheckOutcome("verified", file, report)
    return None


def of_uat(file: PhaseFile, report: Report) -> CheckOutcome | None:
    if report.says("resolved"):  # GSD's word, once it has closed every gap
        return CheckOutcome("verified", file, report)
    uat = report.uat
    if uat.open_gaps or (report.says("diagnosed", *FAILED) and not uat.is_mended):
        return CheckOutcome("gaps_found", file, report)
    if report.has_unreadable_status():
        return None
    if report.says(*PASSED) or uat.is_answered:
        return CheckOutcome("verified", file, report)
    if report.says(*_UNDER_WAY) or (report.says("diagnosed") and uat.untried):
        return CheckOutcome("human_check", file, report)
    return CheckOutcome("verified", file, report) if uat.is_mended else None


class Audit(Struct, frozen=True):
    """It lies beside the roadmap until its milestone is archived."""

    version: str
    file: str
    report: Report

    def found_gaps(self) -> bool:
        return self.report.says(*FAILED)


def latest_audit(files: PlanFiles, version: str) -> Audit | None:
    audits = []
    for name in filter(str.isprintable, files.names("")):
        named = _AUDIT_NAME.fullmatch(name)
        if named is None or not _may_be(named["version"], version):
            continue
        report = files.parsed(name, Report) or Report("")
        if named["version"] or _may_be(report.front.text("milestone"), version):
            audits.append(Audit(version=version, file=name, report=report))
    return max(audits, key=_recency, default=None)


def _may_be(said: str | None, version: str) -> bool:
    return not said or version_key(said) == version_key(version)


def _recency(audit: Audit) -> tuple[list[Moment], int]:
    """By its own time. Of two with one time, the longer name is the second audit's."""
    written = audit.report.written()
    return [written] if written else [], len(audit.file)
