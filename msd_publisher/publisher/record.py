"""What a round of publishing leaves for the next look: the memory, and the record of freshness."""

from msd_publisher.errors import FileError
from msd_publisher.publisher import one_root
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.report import Outcome, PublishReport
from msd_publisher.snapshot import contract, freshness, glance
from msd_publisher.snapshot.context import Context
from msd_publisher.system import files
from msd_publisher.workspace.ledger import Ledger


def keep(context: Context, report: PublishReport, request: Request) -> None:
    """Also completes the report's ledger."""
    for outcome in report.outcomes:
        report.ledger.absorb(outcome.built.ledger)
        if outcome.is_right():
            one_root.remember(context, outcome.built)
    in_place = [_is_in_place(outcome, report.ledger) for outcome in report.outcomes]
    _follow_tracking(context, report)
    context.memory.save()
    glances = {}
    if all(in_place) and _stamps_tell_all(report, request):
        untold = {"untold": "excluded"} if context.memory.facts.get("excluded") else {}
        glances = {outcome.root: glance.of(outcome.built) | untold for outcome in report.outcomes}
    freshness.save(context.project, report.ledger, glances)


def _is_in_place(outcome: Outcome, ledger: Ledger) -> bool:
    """The host writes the file without our lock, and may have done so an instant after us."""
    try:
        on_disk = ledger.read(outcome.path, files.DERIVED_LIMIT)
    except FileError:
        return False
    built = outcome.built
    expected = contract.encode(built.content) if outcome.result == "written" else built.stored.data
    return outcome.is_right() and on_disk == expected


def _follow_tracking(context: Context, report: PublishReport) -> None:
    """A file that stops being tracked, or loses its line in `info/exclude`, must get that line."""
    repository = context.project.repository
    if repository is None:
        return
    report.ledger.follow(repository.exclude_file)
    if any(outcome.tracked for outcome in report.outcomes):
        report.ledger.follow(repository.index)


def _stamps_tell_all(report: PublishReport, request: Request) -> bool:
    """Whether the next look would say the same, and nothing more, as long as the ledger holds."""
    has_more_to_say = report.warnings or report.failures()
    depends_on_more = request.contract or request.formatter or any(each.built.volatile for each in report.outcomes)
    return not has_more_to_say and not depends_on_more
