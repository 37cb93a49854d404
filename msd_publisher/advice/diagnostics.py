"""Where the folders are unclear, or show that the roadmap is out of date."""

from collections.abc import Iterator
from itertools import chain, islice

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.phase_work import PhaseWork, listed
from msd_publisher.advice.steps import audit_before_closing
from msd_publisher.advice.worklist import Worklist
from msd_publisher.plan.folders.file_names import PhaseFile
from msd_publisher.plan.folders.outcomes import of_verification
from msd_publisher.plan.folders.reports import Report
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import ROADMAP, Finding
from msd_publisher.plan.text.statuses import read_status

_MOST = 50  # Contract 1.1 carries them, and the file must stay small.
_STATUS_WORDS = {
    "verification": "passed, gaps_found or human_needed",
    "uat": "testing, partial or complete",
    "summary": "complete, halted or blocked",
    "audit": "passed, gaps_found or tech_debt",
}


def about_folders(facts: Facts, worklist: Worklist) -> list[Finding]:
    behind = (_table_behind_folder(work) for work in listed(facts) if _is_behind(work))
    return list(islice(chain(behind, _refused_statuses(worklist), _unreadable_statuses(facts, worklist)), _MOST))


def _is_behind(work: PhaseWork) -> bool:
    # The host verifies its current phase first, and ticks the row a moment later.
    if work.is_ticked() or work.is_given_up() or work.facts.is_current(work.number):
        return False
    return work.folder is not None and bool(work.folder.outcomes) and work.stage() == "verified"


def _refused_statuses(worklist: Worklist) -> Iterator[Finding]:
    for work in worklist.phases:
        if work.refusal and work.refusal.is_misspelled:
            yield Finding(
                code="refused-status",
                file=work.refusal.source.file,
                line=work.refusal.source.line,
                message=f"GSD will not complete phase {work.number}, since its verification lacks `status: passed`",
                assumed="The phase is still to be verified.",
                fix="If it has passed, write `status: passed` in the front matter, in lower case.",
            )


def _unreadable_statuses(facts: Facts, worklist: Worklist) -> Iterator[Finding]:
    for work in worklist.phases:
        if work.folder:
            yield from _in_folder(work.folder, is_at_hand=work is worklist.at_hand)
    audit = audit_before_closing(facts, worklist)
    if audit and audit.report.has_unreadable_status():
        yield _unreadable_status(audit.file, audit.report, "audit")


def _in_folder(folder: PhaseFolder, *, is_at_hand: bool) -> Iterator[Finding]:
    """Summaries are many, and only those of the phase at hand can stop the work."""
    for file in (*folder.verifications, *folder.uats, *(folder.summaries if is_at_hand else ())):
        report = folder.report(file)
        if report.has_unreadable_status() or (is_at_hand and _has_unknown_verdict(file, report)):
            yield _unreadable_status(file.path, report, file.kind)


def _has_unknown_verdict(file: PhaseFile, report: Report) -> bool:
    """`draft` and `in progress` are no verdict either, but they are understood."""
    if file.kind != "verification" or of_verification(file, report):
        return False
    return read_status(report.status) not in ("pending", "planned", "in_progress")


def _unreadable_status(path: str, report: Report, kind: str) -> Finding:
    return Finding(
        code="unreadable-status",
        file=path,
        line=report.line,
        message="the report's status cannot be read",
        assumed="Its plan has run." if kind == "summary" else "It is not a pass.",
        fix=f"Write `status:` and one word: {_STATUS_WORDS[kind]}.",
    )


def _table_behind_folder(work: PhaseWork) -> Finding:
    return Finding(
        code="table-behind-folder",
        file=ROADMAP,
        line=work.in_roadmap()[0].line,
        message=f"phase {work.number} is not marked complete, but {work.in_folder()[0].file} has verified it",
        assumed="It is finished for the next step, and is not published as complete.",
        fix="Mark it complete in the roadmap.",
    )
