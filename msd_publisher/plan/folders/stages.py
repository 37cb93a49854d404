"""A phase's folder to its stage. Every step of the work leaves a file there.

The plans and their summaries say how far the phase has run, and then the reports say how it came out.
`03-VERIFICATION.md` wins over longer names. Gaps win over a check, and a check over a pass.
Each question reads no more than it needs, and nothing twice.
"""

from functools import cached_property
from typing import Literal

from msgspec import Struct

from msd_publisher.plan.folders import file_names
from msd_publisher.plan.folders.file_names import FileKind, PhaseFile, plan_number, read_file_name
from msd_publisher.plan.folders.outcomes import CheckOutcome, of_uat, of_verification
from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.model import PlanFiles, Source

Stage = Literal["not_started", "discussed", "planned", "executing", "executed", "gaps_found", "human_check", "verified"]

_WORST_FIRST = ("gaps_found", "human_check", "verified")


class StageAndSource(Struct, frozen=True):
    stage: Stage
    source: Source  # the file that shows it


class PhaseFolder:
    def __init__(self, *, path: str, number: str, plans_due: int, files: PlanFiles) -> None:
        self.path = path
        self.number = number
        self._plans_due = plans_due  # as the roadmap counts them, while the phase is open
        self._files = files
        self._reports: dict[str, Report | None] = {}

    # What it holds, by the names alone

    @cached_property
    def names(self) -> list[str]:
        return self._files.names(self.path)

    @cached_property
    def paths(self) -> list[str]:
        """From the planning root, with what lies one folder down."""
        paths = [f"{self.path}/{name}" for name in self.names]
        for name in filter(file_names.may_hold_plans, self.names):
            paths += [f"{self.path}/{name}/{below}" for below in self._files.names(f"{self.path}/{name}")]
        return paths

    @cached_property
    def plans(self) -> list[PhaseFile]:
        return file_names.without_documents(self._of_kind("plan"), self.number)

    @cached_property
    def summaries(self) -> list[PhaseFile]:
        return self._of_kind("summary")

    @cached_property
    def verifications(self) -> list[PhaseFile]:
        found = list(filter(self._is_about_this_phase, self._of_kind("verification")))
        return [file for file in found if file_names.is_phases_own(file, self.number)] or found

    @cached_property
    def uats(self) -> list[PhaseFile]:
        return list(filter(self._is_about_this_phase, self._of_kind("uat")))

    def is_begun(self) -> bool:
        return self._first_work() is not None

    def summary_of(self, plan: PhaseFile) -> PhaseFile | None:
        return self._summary_by_plan.get(plan.path)

    def has_run(self, number: str) -> bool:
        """Whether the plan with this number, as `plan_number` gives it, has a summary."""
        return any(plan_number(summary, self.number) == number for summary in self.summaries)

    # Its plans

    def report(self, file: PhaseFile) -> Report:
        """A file that cannot be read says nothing."""
        return self._read(file) or Report("")

    def is_superseded(self, plan: PhaseFile) -> bool:
        return self.report(plan).says("superseded")

    @cached_property
    def waiting_plans(self) -> list[PhaseFile]:
        """The plans that have no summary, and are not superseded."""
        return [plan for plan in self.plans if not self.summary_of(plan) and not self.is_superseded(plan)]

    def summaries_that_say(self, *phrases: str) -> list[PhaseFile]:
        return [summary for summary in self.summaries if self.report(summary).says(*phrases)]

    def summaries_of_gap_plans(self) -> list[PhaseFile]:
        summaries = (self.summary_of(plan) for plan in self.plans if self.report(plan).closes_gaps())
        return list(filter(None, summaries))

    def runnable_plans(self) -> list[PhaseFile]:
        """GSD skips a plan that depends on a halted one, also by way of others."""
        stopped = {plan_number(summary, self.number) for summary in self.summaries_that_say("halted")}
        runnable = self.waiting_plans
        while stopped:
            skipped = [plan for plan in runnable if stopped & self._dependencies(plan)]
            runnable = [plan for plan in runnable if plan not in skipped]
            stopped = {plan_number(plan, self.number) for plan in skipped}
        return runnable

    # Its reports

    @cached_property
    def verdicts(self) -> list[CheckOutcome]:
        """What the verifier has said."""
        said = (of_verification(file, report) for file in self.verifications if (report := self._read(file)))
        return list(filter(None, said))

    @cached_property
    def outcomes(self) -> list[CheckOutcome]:
        """What its reports say, worst first. A clean UAT is the check that a verification asked for."""
        by_user = list(filter(None, (of_uat(file, report) for file in self.uats if (report := self._read(file)))))
        outcomes = self.verdicts + by_user
        if any(outcome.stage == "verified" for outcome in by_user):
            outcomes = [outcome for outcome in self.verdicts if outcome.stage != "human_check"] + by_user
        return sorted(outcomes, key=lambda outcome: _WORST_FIRST.index(outcome.stage))

    @cached_property
    def open_outcomes(self) -> list[CheckOutcome]:
        """The gaps and the checks, without the gaps whose plans have run since."""
        unsettled = (outcome for outcome in self.outcomes if outcome.stage != "verified")
        return [outcome for outcome in unsettled if not self._summary_that_closed(outcome)]

    # Its stage

    @cached_property
    def stage_and_source(self) -> StageAndSource:
        if self.summaries or self._pass_outweighs_waiting_plans():
            return self._while_executing() or self._once_executed()
        if self.waiting_plans:
            return StageAndSource("planned", Source(self.waiting_plans[0].path))
        if self._has_passed_without_plans():
            return StageAndSource(self.outcomes[0].stage, self.outcomes[0].source)
        if file := self._first_work():
            return StageAndSource("discussed", Source(file.path))
        return StageAndSource("not_started", Source(self.path))

    def _has_passed_without_plans(self) -> bool:
        """An empty report says too little for that. A UAT may still hold the phase."""
        return any(verdict.stage == "verified" and verdict.report.status for verdict in self.verdicts)

    def _while_executing(self) -> StageAndSource | None:
        if self.waiting_plans and not self._pass_outweighs_waiting_plans():
            return StageAndSource("executing", Source(self.waiting_plans[0].path))
        if self._lacks_plans_that_the_roadmap_counts():
            return StageAndSource("executing", Source(self.path))
        for summary in self.summaries_that_say("halted", "blocked"):
            return StageAndSource("executing", Source(summary.path, self.report(summary).line))
        return None

    def _lacks_plans_that_the_roadmap_counts(self) -> bool:
        """The roadmap's count is for a folder that has no plans of its own to count."""
        return not self.plans and len(self.summaries) < self._plans_due and not self.outcomes

    def _once_executed(self) -> StageAndSource:
        if not self.outcomes:
            return StageAndSource("executed", Source(self.summaries[-1].path))
        worst = self.outcomes[0]
        if worst.stage == "gaps_found":
            return self._with_gaps(worst)
        if worst.stage == "verified" and (summary := self._summary_that_no_pass_covers()):
            return StageAndSource("executed", Source(summary.path))
        return StageAndSource(worst.stage, worst.source)

    def _with_gaps(self, gaps: CheckOutcome) -> StageAndSource:
        """Once their plans have run, the phase is to be checked again."""
        still_open = next((outcome for outcome in self.open_outcomes if outcome.stage == "gaps_found"), None)
        if still_open is None and (summary := self._summary_that_closed(gaps)):
            return StageAndSource("executed", Source(summary.path))
        return StageAndSource("gaps_found", (still_open or gaps).source)

    def _summary_that_closed(self, outcome: CheckOutcome) -> PhaseFile | None:
        """The summary of the last plan for gaps, unless the report came after it."""
        summaries = self.summaries_of_gap_plans() if outcome.stage == "gaps_found" else []
        if not summaries or self._came_after(outcome, summaries[-1]):
            return None
        return summaries[-1]

    def _came_after(self, outcome: CheckOutcome, summary: PhaseFile) -> bool:
        """By their times where those tell. Gaps are often found, closed and found again on one day."""
        reported, summed_up = outcome.report.written(), self.report(summary).written()
        if reported and summed_up:
            if reported.is_before(summed_up):
                return False
            if summed_up.is_before(reported):
                return True
        if outcome.file.kind == "uat":
            return outcome.report.has_tested(summary.path) or self._gap_plans_were_for_the_verifier(outcome.report)
        return outcome.report.is_second_look()

    def _gap_plans_were_for_the_verifier(self, uat: Report) -> bool:
        """GSD diagnoses a UAT before it plans for its gaps."""
        return not uat.says("diagnosed") and any(verdict.report.is_second_look() for verdict in self.verdicts)

    def _pass_outweighs_waiting_plans(self) -> bool:
        """The verifier has looked at the result, so a plan without a summary has run, unless it is a later one."""
        passes = [outcome.report for outcome in self._passes() if outcome.report.status]
        if not passes or not self.waiting_plans or self.outcomes[0].stage == "gaps_found":
            return False
        if any(self.report(plan).closes_gaps() for plan in self.waiting_plans):
            return False
        return all(self._covers(passes[0], plan) for plan in self.waiting_plans)

    def _summary_that_no_pass_covers(self) -> PhaseFile | None:
        """A pass is stale once a plan has run that it did not look at."""
        passes = [outcome.report for outcome in self._passes()]
        for plan in self.plans:
            summary = self.summary_of(plan)
            if summary and passes and not any(self._covers(report, plan, summary) for report in passes):
                return summary
        return None

    def _passes(self) -> list[CheckOutcome]:
        """The verifier's, for the whole phase. `03-01-VERIFICATION.md` speaks for one plan."""
        passed = (outcome for outcome in self.outcomes if outcome.stage == "verified")
        of_the_verifier = (outcome for outcome in passed if outcome.file.kind == "verification")
        return [outcome for outcome in of_the_verifier if not plan_number(outcome.file, self.number)[:1].isdigit()]

    def _covers(self, verification: Report, *files: PhaseFile) -> bool:
        """Whether it lists any of these. One that lists no files covers all."""
        covered = ["/" + path.replace("\\", "/") for path in verification.front.items("covered_files")]
        endings = tuple(file.path.removeprefix(self.path) for file in files)
        return not covered or any(path.endswith(endings) for path in covered)

    def _dependencies(self, plan: PhaseFile) -> set[str]:
        """The numbers of this phase's plans among its `depends_on`."""
        names = (name.upper().removesuffix(".MD").removesuffix("-PLAN") for name in self._depends_on(plan))
        others = filter(None, (read_file_name(f"{name}-PLAN.md") for name in names))
        own = (other for other in others if len(other.before) == 1 or self._is_about_this_phase(other))
        return {plan_number(other, self.number) or file_names.without_round(other.before[0]) for other in own}

    def _depends_on(self, plan: PhaseFile) -> list[str]:
        return self.report(plan).front.items("depends_on")

    def _is_about_this_phase(self, file: PhaseFile) -> bool:
        """After a renumbering, the plans and the reports still carry the old id."""
        named = file_names.phase_named_by(file)
        if named is None or named in map(file_names.without_round, self.number.split("-")):
            return True
        return any(file_names.phase_named_by(plan) == named and len(plan.before) > 1 for plan in self.plans)

    def _first_work(self) -> PhaseFile | None:
        """A UAT alone does not begin a phase, and nor does another phase's report."""
        files = (*self._of_kind("context"), *self.plans, *self.summaries, *self.verifications)
        return next(iter(files), None)

    def _read(self, file: PhaseFile) -> Report | None:
        if file.path not in self._reports:
            self._reports[file.path] = self._files.parsed(file.path, Report)
        return self._reports[file.path]

    def _of_kind(self, kind: FileKind) -> list[PhaseFile]:
        return self._files_by_kind.get(kind, [])

    @cached_property
    def _files_by_kind(self) -> dict[FileKind, list[PhaseFile]]:
        """Only plans and summaries count one folder down."""
        by_kind: dict[FileKind, list[PhaseFile]] = {}
        for path in self.paths:
            subfolder, _, _ = path[len(self.path) + 1 :].rpartition("/")
            file = read_file_name(path, subfolder)
            if file and (file.kind in ("plan", "summary") or not subfolder):
                by_kind.setdefault(file.kind, []).append(file)
        return by_kind

    @cached_property
    def _summary_by_plan(self) -> dict[str, PhaseFile]:
        return file_names.pair(self.plans, self.summaries, self.number)
