"""The branch that a work tree is on. Git is run only for a reftable, which cannot be read without it."""

import os

from msd_publisher.errors import FileError
from msd_publisher.system import programs
from msd_publisher.workspace import git
from msd_publisher.workspace.git_environment import safe_environment
from msd_publisher.workspace.ledger import Ledger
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
        ref = _ref_in(os.path.join(project.repository.folder, *name.split("/")), ledger)
        if ref == _IN_A_REFTABLE:
            ref = _ref_from_git(project.repository, ledger)
        if ref.startswith(_BRANCHES):
            return ref.removeprefix(_BRANCHES)
    return None


def _ref_in(path: str, ledger: Ledger) -> str:
    try:
        return _as_ref(ledger.read(path, 8192) or b"")
    except FileError:
        return ""


def _ref_from_git(repository: Repository, ledger: Ledger) -> str:
    ledger.follow(os.path.join(repository.folder, "reftable", "tables.list"))
    command = ["git", "symbolic-ref", "--quiet", "HEAD"]
    try:
        return _as_ref(programs.output(command, repository.top, safe_environment(), git.TIMEOUT))
    except programs.NoAnswerError:
        return ""


def _as_ref(data: bytes) -> str:
    return data.decode(errors="replace").removeprefix("ref:").strip()
