"""The branch that a work tree is on. Git is run only for a reftable, which cannot be read without it."""

from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace import git_calls
from msd_publisher.workspace.git_calls import Call
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.repository import Repository

_BRANCHES = "refs/heads/"
_IN_A_REFTABLE = "refs/heads/.invalid"
# A rebase detaches HEAD, and notes the branch here.
_HEADS = ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name")


def current(project: Project, ledger: Ledger) -> str | None:
    """None outside git, and when HEAD is detached."""
    if project.repository is None:
        return None
    for name in _HEADS:
        ref = _ref_in(project.repository.folder / name, ledger)
        if ref == _IN_A_REFTABLE:
            ref = _ref_from_git(project.repository, ledger)
        if ref.startswith(_BRANCHES):
            return ref.removeprefix(_BRANCHES)
    return None


def _ref_in(path: Path, ledger: Ledger) -> str:
    try:
        data = ledger.read(path, 8192) or b""
    except FileError:
        return ""
    return data.decode(errors="replace").removeprefix("ref:").strip()


def _ref_from_git(repository: Repository, ledger: Ledger) -> str:
    ledger.follow(repository.folder / "reftable" / "tables.list")
    try:
        return git_calls.run(Call.BRANCH, repository.top).strip()
    except NoAnswerError:
        return ""
