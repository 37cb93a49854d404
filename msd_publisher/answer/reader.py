"""The file if it is fresh, else the markdown. Readers never write, and take no lock."""

from pathlib import Path

from msd_publisher.answer import contract
from msd_publisher.answer.build import build
from msd_publisher.answer.stored import Stored
from msd_publisher.freshness import record
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project

FRESH, OUTDATED = "fresh", "outdated"


def read(project: Project, root: Path) -> tuple[contract.Content, str]:
    """A snapshot, and `FRESH` if it is the file's; else why the file would not do."""
    stored = Stored(root)
    if stored.content and _is_on_record(project, stored):
        return stored.content, FRESH
    answer = build(Context(project), root)
    if stored.content and _agree(stored.content, answer.content):
        return stored.content, FRESH
    return answer.content, stored.fault() or OUTDATED


def _is_on_record(project: Project, stored: Stored) -> bool:
    """The last publish left this very file, and nothing that it rests on has changed since."""
    last = record.load(project.folder, project.runtime)
    return last is not None and last.ledger.file_stamps().get(str(stored.path)) == stored.stamp and last.is_current()


def _agree(stored: contract.Content, answer: contract.Content) -> bool:
    """Equal in what contract 1.0 holds, whichever version each is."""
    return _core_of(stored) == _core_of(answer)


def _core_of(snapshot: contract.Content) -> contract.Content:
    return contract.content("1.0", snapshot["milestone"], snapshot["phases"], snapshot["next"], [], 0)
