"""Where the folders are unclear, or show that the roadmap is out of date."""

from collections.abc import Iterator
from itertools import chain, islice

from msd_publisher.advice.at_hand import Headway
from msd_publisher.advice.facts import Facts
from msd_publisher.advice.phase_work import PhaseWork, listed
from msd_publisher.plan.file_names import PhaseFile
from msd_publisher.plan.model import ROADMAP, Finding
from msd_publisher.plan.outcomes import of_verification
from msd_publisher.plan.reports import Report
from msd_publisher.plan.statuses import read_status

_MOST = 50  # Contract 1.1 carries them, and the file must stay small.


def about_folders(facts: Facts, headway: Headway) -> list[Finding]:
    behind = (_table_behind_folder(work) for work in listed(facts) if _is_behind(work))
    return list(islice(chain(behind, _unreadable_statuses(headway)), _MOST))


def _is_behind(work: PhaseWork) -> bool:
    # The host verifies its current phase first, and ticks the row a moment later.
    if work.is_ticked() or work.is_given_up() or work.facts.is_current(work.number):
        return False
    return work.folder is not None and bool(work.folder.outcomes) and work.stage() == "verified"


def _unreadable_statuses(headway: Headway) -> Iterator[Finding]:
    for work in headway.phases:
        if work.folder is None:
            continue
        for file in (*work.folder.verifications, *work.folder.uats):
            report = work.folder.report(file)
            if report.has_unreadable_status() or (work is headway.at_hand and _has_unknown_verdict(file, report)):
                yield _unreadable_status(file, report)


def _has_unknown_verdict(file: PhaseFile, report: Report) -> bool:
    """`draft` and `in progress` are no verdict either, but they are understood."""
    if file.kind != "verification" or of_verification(file, report):
        return False
    return read_status(report.status) not in ("pending", "planned", "in_progress")


def _unreadable_status(file: PhaseFile, report: Report) -> Finding:
    words = "passed, gaps_found or human_needed" if file.kind == "verification" else "testing, partial or complete"
    return Finding(
        code="unreadable-status",
        file=file.path,
        line=report.line,
        message="the report's status cannot be read",
        assumed="It is not a pass.",
        fix=f"Write `status:` and one word: {words}.",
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
