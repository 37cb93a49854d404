"""What the commands that are running mean for a write."""

import os
import subprocess

import pytest

from msd_publisher.publisher import activity
from msd_publisher.system import processes
from msd_publisher.system.processes import Command
from msd_publisher.workspace.project import Project
from tests import needs
from tests.support import git, make_project, wait_for


@pytest.fixture
def found(repository):
    return Project(str(repository))


@pytest.fixture
def running(monkeypatch, repository):
    """Have just these command lines at work in the repository."""

    def set_to(*lines, age=0):
        commands = [Command(words=line.split(), folder=str(repository), age=age) for line in lines]
        monkeypatch.setattr(
            processes, "commands", lambda names, **_: [each for each in commands if each.program.startswith(names)]
        )

    return set_to


@needs.sh
def test_a_real_git_counts_in_its_own_work_tree_alone(found, repository, monkeypatch):
    monkeypatch.setattr(activity, "_GIT_AGE", 3600)
    beside = repository.with_name(repository.name + "-2")
    git(repository, "worktree", "add", "-q", "--detach", beside)
    with subprocess.Popen(["sh", "-c", "git cat-file --batch; :"], cwd=beside, stdin=subprocess.PIPE):
        wait_for(lambda: activity.git_at_work(Project(str(beside)).repository))
        assert not activity.git_at_work(found.repository)


@pytest.mark.parametrize(
    ("line", "is_runner"),
    [
        ("prek run", True),
        ("/usr/bin/pre-commit run", True),
        ("python3 -mpre_commit hook-impl", True),
        ("python3 /venv/bin/pre-commit run", True),
        ("python3 .git/hooks/pre-commit", False),
        ("python3 manage.py", False),
    ],
)
def test_a_hook_runner_is_known_by_its_command_line(found, running, line, is_runner):
    running(line)
    assert activity.runner_at_work(found.repository) == is_runner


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
    assert activity.git_at_work(found.repository) == is_at_work
    assert activity.stash_at_work(found.repository) == is_stashing


def test_a_command_that_has_run_for_long_no_longer_counts(found, running):
    running("git log", "rm -rf .", age=3600)
    assert not activity.git_at_work(found.repository)
    assert not activity.removal_under_way(found)


@pytest.mark.parametrize(
    ("line", "is_locked", "may_be_writing"),
    [("git switch main", True, True), ("git switch main", False, False), ("git commit -a", True, False)],
)
def test_git_may_be_writing_files_while_it_holds_the_index(found, running, repository, line, is_locked, may_be_writing):
    running(line)
    if is_locked:
        (repository / ".git/index.lock").touch()
    assert activity.git_may_be_writing_files(found.repository) == may_be_writing


def test_git_was_just_used_goes_by_its_folder(found, repository, monkeypatch):
    monkeypatch.setattr(activity, "_GIT_AGE", 3600)
    assert activity.git_was_just_used(found.repository)
    os.utime(repository / ".git", (1, 1))
    assert not activity.git_was_just_used(found.repository)


@pytest.mark.parametrize(
    ("line", "removes"),
    [
        ("rm -rf .", True),
        ("rm -rf .planning", True),
        ("rm -rf build", False),
        ("rmate .", False),
        ("git worktree remove ../other", False),
    ],
)
def test_only_a_removal_that_takes_the_plan_counts(found, running, line, removes):
    running(line)
    assert activity.removal_under_way(found) == removes


def test_git_removes_no_project_that_is_outside_git(running, tmp_path):
    running("git worktree remove plain")
    assert not activity.removal_under_way(Project(str(make_project(tmp_path / "plain"))))


@pytest.mark.parametrize(
    ("line", "removes"), [("git worktree remove x", True), ("git worktree list", False), ("git remote remove x", False)]
)
def test_git_may_be_removing_a_linked_work_tree(repository, running, tmp_path, line, removes):
    git(repository, "worktree", "add", "-q", "--detach", tmp_path / "linked")
    running(line)
    assert activity.removal_under_way(Project(str(tmp_path / "linked"))) == removes
