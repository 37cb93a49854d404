import pytest

from msd_publisher.freshness.ledger import Ledger
from msd_publisher.workspace import branch
from msd_publisher.workspace.project import Project
from tests.support import commit, git, make_project, run, write


def current(folder):
    return branch.current(Project(folder), Ledger())


def test_a_branch_a_detached_head_and_no_git(repository, tmp_path):
    git(repository, "checkout", "-q", "-b", "gsd/船-2")
    assert current(repository) == "gsd/船-2"
    git(repository, "checkout", "-q", "--detach")
    assert current(repository) is None
    assert current(make_project(tmp_path / "plain")) is None


def test_a_rebase_keeps_the_branch(repository):
    git(repository, "branch", "side")
    for name in ("main", "side"):
        git(repository, "checkout", "-q", name)
        write(repository / "clash", name)
        commit(repository)
    assert run("git", "rebase", "main", cwd=repository, check=False).returncode
    assert current(repository) == "side"


def test_a_reftable_is_asked_through_git(project):
    if run("git", "init", "-q", "--ref-format=reftable", project, check=False).returncode:
        pytest.skip("needs git 2.45")
    ledger = Ledger()
    assert branch.current(Project(project), ledger) == "main"
    git(project, "checkout", "-q", "-b", "side")
    assert ledger.has_changed()
