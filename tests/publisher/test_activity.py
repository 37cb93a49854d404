"""What the commands that are running mean for a write."""

import subprocess

import pytest

from msd_publisher.publisher import guard
from msd_publisher.publisher.activity import Activity
from msd_publisher.system import processes, timing
from msd_publisher.system.processes import Command
from msd_publisher.workspace.project import Project
from tests import needs
from tests.support import git, make_project, wait_for


@pytest.fixture
def found(repository):
    return Project(repository)


@pytest.fixture
def running(monkeypatch, repository):
    """Have just these command lines at work in the repository."""

    def set_to(*lines, age=0, folder=repository):
        commands = [Command(words=line.split(), folder=folder, age=age) for line in lines]
        monkeypatch.setattr(
            processes, "commands", lambda names: [each for each in commands if each.program.startswith(names)]
        )

    return set_to


@needs.sh
def test_a_real_git_counts_in_its_own_work_tree_alone(found, repository, monkeypatch):
    monkeypatch.setattr(timing, "GIT_AGE", 3600)
    beside = repository.with_name(repository.name + "-2")
    git(repository, "worktree", "add", "-q", "--detach", beside)
    with subprocess.Popen(["sh", "-c", "git cat-file --batch; :"], cwd=beside, stdin=subprocess.PIPE):
        wait_for(lambda: Activity(Project(beside)).git_is_at_work())
        assert not Activity(found).git_is_at_work()


@pytest.mark.parametrize(
    ("line", "is_runner"),
    [
        ("prek run", True),
        ("/usr/bin/pre-commit run", True),
        ("python3 -mpre_commit hook-impl", True),
        ("python3 /venv/bin/pre-commit run", True),
        ("python3 .git/hooks/pre-commit", False),
        ("python3 -m pre_commit", True),
        ("python3 manage.py", False),
        ("python3 /bin/pipx install pre-commit", False),
        ("python3 -m pip install pre-commit", False),
        ("pre-commit autoupdate", False),
        ("prekick run", False),
    ],
)
def test_a_hook_runner_is_known_by_its_command_line(found, running, line, is_runner):
    running(line)
    assert Activity(found).runner_is_at_work() == is_runner


@pytest.mark.parametrize(
    ("lines", "is_at_work", "is_stashing"),
    [
        (["git stash --all"], True, True),
        (["git -C stash -c stash --no-pager log"], True, False),
        (["git -C here -c a=b --no-pager stash"], True, True),
        (["git commit"], True, False),
        (["git commit", "vi .git/COMMIT_EDITMSG"], False, False),
        (["git rebase", "git commit", "vi .git/COMMIT_EDITMSG"], True, False),
        (["gitk stash"], False, False),
    ],
)
def test_git_is_at_work_unless_it_waits_for_a_message(found, running, lines, is_at_work, is_stashing):
    running(*lines)
    assert Activity(found).git_is_at_work() == is_at_work
    assert Activity(found).stash_is_at_work() == is_stashing


def test_a_command_that_has_run_for_long_no_longer_counts(found, running):
    running("git log", "rm -rf .", age=3600)
    assert not Activity(found).git_is_at_work()
    assert not guard.is_being_removed(found)


@pytest.mark.parametrize(
    ("line", "is_locked", "may_be_writing"),
    [("git switch main", True, True), ("git switch main", False, False), ("git commit -a", True, False)],
)
def test_git_may_be_writing_files_while_it_holds_the_index(found, running, repository, line, is_locked, may_be_writing):
    running(line)
    if is_locked:
        (repository / ".git/index.lock").touch()
    assert Activity(found).git_may_be_writing_files() == may_be_writing


def test_a_runner_in_a_nested_worktree_holds_only_that_one(found, running, repository):
    nested = repository / ".claude/worktrees/w"
    git(repository, "worktree", "add", "-q", "--detach", nested)
    running("pre-commit run", folder=nested)
    assert (Activity(Project(nested)).runner_is_at_work(), Activity(found).runner_is_at_work()) == (True, False)


@pytest.mark.parametrize(
    ("line", "removes"),
    [
        ("rm -rf .", True),
        ("rm -rf .planning", True),
        ("rm -rf .git", True),
        ("rm -rf build", False),
        ("rmate .", False),
        ("git worktree remove ../other", False),
    ],
)
def test_only_a_removal_that_takes_the_plan_counts(found, running, line, removes):
    running(line)
    assert guard.is_being_removed(found) == removes


@pytest.mark.parametrize(
    ("line", "removes"),
    [
        ("git worktree remove ../linked", True),
        ("git -C here worktree remove --force linked", True),
        ("git worktree remove other", False),
        ("git worktree list", False),
        ("git remote remove linked", False),
    ],
)
def test_git_removes_only_the_work_tree_that_it_names(repository, running, tmp_path, line, removes):
    git(repository, "worktree", "add", "-q", "--detach", tmp_path / "linked")
    running(line)
    assert guard.is_being_removed(Project(tmp_path / "linked")) == removes


def test_a_namesake_in_another_repository_is_not_taken_for_ours(repository, running, tmp_path):
    git(repository, "worktree", "add", "-q", "--detach", tmp_path / "linked")
    running("git worktree remove linked", folder=make_project(tmp_path / "elsewhere/linked").parent)
    assert not guard.is_being_removed(Project(tmp_path / "linked"))
