"""A phase's folder to its stage. Every step of the work leaves a file there.

Each question lists and reads no more than it needs, and nothing twice.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from msd_publisher.plan.file_names import FileKind, PhaseFile, files_of_kind, is_phases_own, pair, read_file_name
from msd_publisher.plan.model import PlanFiles
from msd_publisher.plan.reports import Report, read_report

Stage = Literal["not_started", "discussed", "planned", "executing", "executed", "gaps_found", "human_check", "verified"]

Shelf = PlanFiles

_PASSED = ("passed", "pass", "verified", "complete", "completed")
_VERIFICATION_WORDS: dict[Stage, tuple[str, ...]] = {
    "gaps_found": ("gaps found", "failed", "fail"),
    "human_check": ("human needed",),
    "verified": (*_PASSED, ""),
}
_UAT_WORDS: dict[Stage, tuple[str, ...]] = {
    "gaps_found": ("diagnosed", "failed", "fail", "gaps found"),
    "human_check": ("testing", "partial"),
    "verified": _PASSED,
}
_WORST_FIRST = ("gaps_found", "human_check", "verified")


@dataclass(frozen=True)
class Standing:
    """A stage, and the file that shows it."""

    stage: Stage
    file: str
    line: int | None = None


class PhaseFolder:
    def __init__(self, *, path: str, number: str, plans_due: int, shelf: PlanFiles) -> None:
        self.path = path
        self.number = number
        self.plans_due = plans_due  # as the roadmap counts them, while the phase is open
        self._files = shelf
        self._reports: dict[str, Report | None] = {}
        self._by_kind: dict[FileKind, list[PhaseFile]] = {}

    def is_begun(self) -> bool:
        return any(map(read_file_name, self.paths))

    def has_summary(self) -> bool:
        return bool(self._of_kind("summary"))

    def holds(self, name: str) -> bool:
        return name in self._names

    @cached_property
    def standing(self) -> Standing:
        if self.has_summary():
            return self._unfinished_work() or self._outcome()
        if self.waiting_plans:
            return Standing("planned", self.waiting_plans[0].path)
        if file := next(filter(None, map(read_file_name, self.paths)), None):
            return Standing("discussed", file.path)
        return Standing("not_started", self.path)

    def is_at(self, stage: Stage) -> bool:
        """Like asking `standing`, but plans and summaries stay unread where the reports rule a stage out."""
        if stage in _WORST_FIRST and (self.verdict is None or self.verdict.stage != stage):
            return False
        return self.standing.stage == stage

    @cached_property
    def verdict(self) -> Standing | None:
        """What the reports say. Gaps win over a check, and a check over a pass."""
        verifications = self._of_kind("verification")
        own = [file for file in verifications if is_phases_own(file, self.number)]
        by_verifier = self._verdicts(own or verifications, _VERIFICATION_WORDS)
        by_user = self._verdicts(self._of_kind("uat"), _UAT_WORDS)
        if any(verdict.stage == "verified" for verdict in by_user):
            by_verifier = [verdict for verdict in by_verifier if verdict.stage != "human_check"]
        return min(by_verifier + by_user, key=lambda verdict: _WORST_FIRST.index(verdict.stage), default=None)

    @cached_property
    def waiting_plans(self) -> list[PhaseFile]:
        """The plans that have no summary, and will get one."""
        return [plan for plan in self.plans if not self.summary_of(plan) and not self.is_superseded(plan)]

    @property
    def plans(self) -> list[PhaseFile]:
        return self._of_kind("plan")

    def summary_of(self, plan: PhaseFile) -> PhaseFile | None:
        return self._summaries.get(plan.path)

    def is_superseded(self, plan: PhaseFile) -> bool:
        return self._report(plan).says("superseded")

    def summary_that_says(self, *phrases: str) -> Standing | None:
        for summary in self._of_kind("summary"):
            report = self._report(summary)
            if report.says(*phrases):
                return Standing("executing", summary.path, report.line)
        return None

    def _unfinished_work(self) -> Standing | None:
        if self.waiting_plans:
            return Standing("executing", self.waiting_plans[0].path)
        if self._lacks_plans_that_the_roadmap_counts():
            return Standing("executing", self.path)
        return self.summary_that_says("halted", "blocked")

    def _lacks_plans_that_the_roadmap_counts(self) -> bool:
        if not self.plans_due or self.verdict:
            return False
        accounted_for = max(len(self._of_kind("summary")), len(self.plans))
        return accounted_for < self.plans_due

    def _outcome(self) -> Standing:
        if self.verdict is None:
            return Standing("executed", self._of_kind("summary")[-1].path)
        if self.verdict.stage == "gaps_found" and (closing := self._summary_that_closed(self.verdict)):
            return Standing("executed", closing.path)
        return self.verdict

    def _summary_that_closed(self, gaps: Standing) -> PhaseFile | None:
        """The summary of the last plan for these gaps, unless the report came after it."""
        gap_plans = [plan for plan in self.plans if self._report(plan).closes_gaps]
        summaries = [summary for plan in gap_plans if (summary := self._summaries.get(plan.path))]
        if not summaries:
            return None
        report = self._read(gaps.file) or Report()
        if _came_after(report, self._report(summaries[-1])):
            return None
        return summaries[-1]

    def _verdicts(self, files: list[PhaseFile], words: dict[Stage, tuple[str, ...]]) -> list[Standing]:
        reports = {file.path: report for file in files if (report := self._read(file.path)) is not None}
        return [
            Standing(stage, path, report.line)
            for path, report in reports.items()
            for stage, phrases in words.items()
            if report.says(*phrases)
        ]

    def _report(self, file: PhaseFile) -> Report:
        return self._read(file.path) or Report()

    def _read(self, path: str) -> Report | None:
        """None for a file that cannot be read."""
        if path not in self._reports:
            text = self._files.text(path)
            self._reports[path] = None if text is None else read_report(text)
        return self._reports[path]

    def _of_kind(self, kind: FileKind) -> list[PhaseFile]:
        if kind not in self._by_kind:
            self._by_kind[kind] = files_of_kind(self.paths, kind)
        return self._by_kind[kind]

    @cached_property
    def _summaries(self) -> dict[str, PhaseFile]:
        """By their plans' paths."""
        return pair(self.plans, self._of_kind("summary"), self.number)

    @cached_property
    def paths(self) -> list[str]:
        paths = [f"{self.path}/{name}" for name in self._names]
        if self.holds("plans"):
            paths += [f"{self.path}/plans/{name}" for name in self._files.names(f"{self.path}/plans")]
        return paths

    @cached_property
    def _names(self) -> list[str]:
        return self._files.names(self.path)


def _came_after(report: Report, summary: Report) -> bool:
    """By their times where those tell; else a second look follows the work that it looks at."""
    if report.written and summary.written:
        if report.written.is_before(summary.written):
            return False
        if summary.written.is_before(report.written):
            return True
    return report.is_second_look
