"""The real Git LFS. Its remote is a folder, which gets the objects only if its pre-push hook runs."""

import pytest

from tests import needs
from tests.install.wired import FIRST_EVENTS, covered, hook_names, hooks, wire_as_the_first_release
from tests.support import commit, contents, finish_phase, git, is_fresh, make_project, run, settle, write

pytestmark = [pytest.mark.usefixtures("lfs", "each_git"), needs.sh]


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote")
    return tmp_path / "remote"


def commit_a_large_file(project):
    git(project, "lfs", "install", "--skip-repo")
    git(project, "lfs", "track", "*.bin")
    write(project / "large.bin", "large")
    commit(project)


def push_uploads(project, remote):
    git(project, "remote", "add", "origin", remote.as_uri())
    git(project, "push", "-q", "origin", "main")
    return any(path.is_file() for path in remote.glob("lfs/objects/*/*/*"))


@pytest.mark.parametrize("lfs_comes_first", [False, True])
def test_both_work_whichever_came_first(repository, remote, lfs_comes_first):
    if lfs_comes_first:
        git(repository, "lfs", "install")
    hooks(repository, "install")
    finish_phase(repository)
    commit_a_large_file(repository)
    assert push_uploads(repository, remote)
    git(repository, "lfs", "install")
    settle(repository)
    assert is_fresh(repository)


def test_install_repairs_a_project_whose_hooks_the_first_release_took(repository, remote):
    wire_as_the_first_release(repository)
    commit_a_large_file(repository)
    assert run("git", "lfs", "install", cwd=repository, check=False).returncode == 2
    assert "older than this package" in hooks(repository, "status").stdout
    assert "git lfs push --all" in hooks(repository, "install").stderr
    assert {"pre-push", "post-commit"} <= set(hook_names(repository))
    assert push_uploads(repository, remote)
    git(repository, "lfs", "install")
    assert "older" not in hooks(repository, "status").stdout


def test_install_takes_the_first_releases_line_out_of_the_hooks_of_lfs(repository):
    git(repository, "lfs", "install")
    original = contents(repository / ".git/hooks")
    wire_as_the_first_release(repository)
    assert "git lfs push" not in hooks(repository, "install").stderr
    assert original.items() <= contents(repository / ".git/hooks").items()


def test_the_repair_moves_every_project_of_the_repository(repository):
    other = make_project(repository / "other")
    wire_as_the_first_release(repository, places=(".", "other"))
    hooks(repository, "install")
    assert set(hook_names(repository)) & set(FIRST_EVENTS) <= {"post-index-change"}
    assert "git" in covered(other)
    commit(repository)
    settle(other)
    assert is_fresh(other)
