"""How a verification or a UAT came out."""

from typing import Literal

from msgspec import Struct

from msd_publisher.plan.folders.acknowledged import is_acknowledged
from msd_publisher.plan.folders.file_names import PhaseFile
from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.folders.uat import read_uat
from msd_publisher.plan.model import Source

PASSED = ("passed", "pass", "verified", "complete", "completed")
FAILED = ("gaps found", "failed", "fail")
_UNDER_WAY = ("testing", "partial")


class Outcome(Struct, frozen=True):
    stage: Literal["gaps_found", "human_check", "verified"]
    file: PhaseFile
    report: Report
    wanted: tuple[str, ...] = ()  # the gaps, or the tests to try, as far as the report names them

    @property
    def source(self) -> Source:
        return Source(self.file.path, self.report.line)

    def is_acknowledged(self) -> bool:
        return is_acknowledged(self.report.text)


def of_verification(file: PhaseFile, report: Report) -> Outcome | None:
    """One that gives no status at all is a pass. One whose status cannot be read never is."""
    if report.says(*FAILED):
        return Outcome("gaps_found", file, report, tuple(report.titles("gaps") or report.listed_under("gaps")))
    if report.says("human needed"):
        tests = report.titles("human_verification") or report.listed_under("human verification")
        return Outcome("human_check", file, report, tuple(tests))
    if report.says(*PASSED) or report.line is None:
        return Outcome("verified", file, report)
    return None


def of_uat(file: PhaseFile, report: Report) -> Outcome | None:
    if report.says("resolved"):  # GSD's word, once it has closed every gap
        return Outcome("verified", file, report)
    uat = read_uat(report.text)
    if uat.open_gaps or (report.says("diagnosed", *FAILED) and not uat.is_mended):
        return Outcome("gaps_found", file, report, tuple(uat.open_gaps))
    if report.has_unreadable_status():
        return None
    if report.says(*PASSED) or uat.is_answered:
        return Outcome("verified", file, report)
    if report.says(*_UNDER_WAY) or (report.says("diagnosed") and uat.untried):
        return Outcome("human_check", file, report, tuple(uat.untried))
    return Outcome("verified", file, report) if uat.is_mended else None
