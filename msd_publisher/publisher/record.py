"""What a round of publishing leaves for the next look: the memory, and the record that the fast path answers from."""

from contextlib import suppress

from msd_publisher.answer import contract, line_fields
from msd_publisher.answer.build import Answer
from msd_publisher.errors import FileError
from msd_publisher.freshness import pointer, record
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.freshness.record import Fields
from msd_publisher.publisher.decide import Request
from msd_publisher.publisher.report import Outcome, PublishReport
from msd_publisher.system import files
from msd_publisher.workspace import roots, runtime
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project


def keep(context: Context, report: PublishReport, request: Request) -> None:
    """Also completes the report's ledger. Without a record the next look is only slower, so errors are ignored."""
    project = context.project
    lines = _lines_of(project, report)
    for outcome in report.outcomes:
        report.ledger.absorb(outcome.answer.sources.ledger)
        if outcome.is_right():
            _remember(context, outcome.answer)
    in_place = [_is_in_place(outcome, report.ledger) for outcome in report.outcomes]
    _follow_tracking(context, report)
    context.memory.save()
    can_vouch = all(in_place) and _stamps_tell_all(report, request)
    runtime.store(project, record.NAME, record.encode(project.folder, report.ledger, lines if can_vouch else {}))


def _remember(context: Context, answer: Answer) -> None:
    for document in (answer.sources.roadmap, answer.sources.state):
        if not document.finding:
            context.memory.keep_good(document.path, document.data)
    context.memory.note_published(answer.sources.stored.path, contract.prefix_in(answer.content))


def _lines_of(project: Project, report: PublishReport) -> dict[str, Fields]:
    waiting_loops = line_fields.count_waiting_loops(project, report.ledger)
    meant = roots.meant_without_a_choice(project, report.ledger)
    by_root = {each.root: line_fields.of(each.answer, meant, waiting_loops=waiting_loops) for each in report.outcomes}
    lines = {root.relative_to(project.planning).as_posix(): fields for root, fields in by_root.items()}
    with suppress(roots.SeveralRootsError):
        if usual := by_root.get(roots.usual(project, project.planning, report.ledger)):
            lines[pointer.USUAL_ROOT] = usual
    return lines


def _is_in_place(outcome: Outcome, ledger: Ledger) -> bool:
    """The host writes the file without our lock, and may have done so an instant after us."""
    try:
        on_disk = ledger.read(outcome.path, files.DERIVED_LIMIT)
    except FileError:
        return False
    answer = outcome.answer
    expected = contract.encode(answer.content) if outcome.result == "written" else answer.sources.stored.data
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
    has_more_to_say = report.is_unsure or report.failures()
    depends_on_more = (
        request.contract or request.formatter or any(each.answer.sources.is_volatile for each in report.outcomes)
    )
    return not has_more_to_say and not depends_on_more
