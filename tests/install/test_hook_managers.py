"""The real husky and lefthook, and a hooks folder of the team's or the user's own."""

import os
import shutil
import sysconfig

import pytest

from tests import needs
from tests.install.git_story import tell_the_story
from tests.install.wired import covered, hooks
from tests.support import commit, contents, finish_phase, git, is_fresh, run, script, settle, write

pytestmark = needs.sh

# Under `sh -e` too, only the status of the last line can fail this.
CHECK = "[ ! -e bad ] && true"
LEFTHOOK = "pre-push:\n  commands:\n    check:\n      run: test ! -e bad\n"


def husky(project):
    write(project / ".husky/pre-push", CHECK)
    run("husky", cwd=project)


def lefthook(project):
    write(project / "lefthook.yml", LEFTHOOK)
    run("lefthook", "install", cwd=project)


def teams_folder(project):
    script(project / ".githooks/pre-push", CHECK)
    script(project / ".githooks/prepare-commit-msg", "true")
    git(project, "config", "core.hooksPath", ".githooks")


@pytest.fixture(params=[husky, lefthook, teams_folder])
def manager(request, repository, hook_tools):
    request.param(repository)
    commit(repository)
    return request.param


def test_their_checks_still_fail_and_uninstall_gives_the_bytes_back(repository, tmp_path, manager, each_git):
    def files():
        return contents(repository, skipped=(".git/", ".planning")) | contents(repository / ".git/hooks")

    original = files()
    hooks(repository, "install")
    assert "created" not in hooks(repository, "install").stdout
    assert not any(sysconfig.get_path("scripts") in line for line in shared_lines(repository))

    git(tmp_path, "init", "-q", "--bare", "remote")
    bad = write(repository / "bad", "")
    assert run("git", "push", tmp_path / "remote", "main", cwd=repository, check=False).returncode == 1
    bad.unlink()
    git(repository, "push", tmp_path / "remote", "main")

    settle(repository)
    hooks(repository, "uninstall")
    assert files() == original


def shared_lines(project):
    return git(project, "grep", "--untracked", "-h", "").splitlines()


def test_all_that_status_claims_fires_in_silence(repository, tmp_path, manager, old_git):
    hooks(repository, "install")
    if manager is husky:  # as `npm install` does
        run("husky", cwd=repository)
    git(repository, "add", "-A")
    done = run("git", "commit", "-q", "--allow-empty", "-m", "hooks", cwd=repository)
    assert done.stdout + done.stderr == ""
    git(repository, "commit", "-q", "--allow-empty", "-m", "room for the story to go back")
    claimed = covered(repository)["git"]
    assert ("stash" in claimed, "push" in claimed) == (True, manager is husky)
    if manager is husky:  # A new work tree has no hook at all until husky runs there.
        git(repository, "config", "core.hooksPath", repository / ".husky/_")
    tell_the_story(repository, tmp_path, plain_hooks=True, push="push" in claimed)


def test_our_line_does_nothing_for_a_teammate(repository, tmp_path, hook_tools, old_git):
    husky(repository)
    hooks(repository, "install")
    commit(repository)
    git(tmp_path, "clone", "-q", repository, "theirs")
    run("husky", cwd=tmp_path / "theirs")
    done = run("git", "commit", "-q", "--allow-empty", "-m", "theirs", cwd=tmp_path / "theirs")
    assert done.stdout + done.stderr == ""
    assert covered(tmp_path / "theirs") == {}


@pytest.mark.parametrize("manager", [husky, teams_folder], indirect=True)
def test_uninstall_deletes_no_script_that_the_team_has_committed(repository, manager, old_git):
    hooks(repository, "install")
    git(repository, "add", "--force", "--", ".", ":!.planning")
    commit(repository)
    settle(repository)
    hooks(repository, "uninstall")
    assert git(repository, "ls-files", "--deleted") == ""
    assert not any("msd-relay" in line or "msd_leave" in line for line in shared_lines(repository))
    commit(repository)


def test_the_line_that_the_first_release_printed_no_longer_hides_a_failure(repository, hook_tools, each_git):
    husky(repository)
    printed = 'PATH=/opt/bin:"$PATH" msd-mark pre-push >/dev/null 2>&1 || true'
    check = write(repository / ".husky/pre-push", f"{CHECK}\n{printed}\n")
    other = write(repository / ".husky/post-merge", f"{printed}\n")
    write(repository / "bad", "")
    assert run("git", "hook", "run", "pre-push", cwd=repository, check=False).returncode == 0
    hooks(repository, "install")
    assert run("git", "hook", "run", "pre-push", "--", "a", "b", cwd=repository, check=False).returncode == 1
    assert "/opt/bin" not in check.read_text()
    assert not other.exists()


def test_status_does_not_claim_what_husky_or_lefthook_no_longer_runs(repository, tmp_path, hook_tools, old_git):
    hooks(repository, "install")
    write(repository / "lefthook.yml", LEFTHOOK.replace("pre-push", "prepare-commit-msg"))
    run("lefthook", "install", cwd=repository)
    assert covered(repository) == {}
    husky(repository)
    assert "stash" not in hooks(repository, "status").stdout.partition("Not covered")[0]
    hooks(repository, "install")
    assert "git" in covered(repository)
    shutil.rmtree(repository / ".husky/_")
    assert covered(repository) == {}


def test_for_a_folder_outside_the_project_we_print_lines_that_work(repository, tmp_path, old_git):
    git(repository, "config", "core.hooksPath", tmp_path / "mine")
    said = hooks(repository, "install").stdout
    assert not (tmp_path / "mine").exists()
    assert covered(repository) == {}
    for line in said.splitlines():
        name, is_instruction, command = line.strip().partition(":  ")
        if is_instruction:
            script(tmp_path / "mine" / os.path.basename(name), command)
    assert "git" in covered(repository)
    finish_phase(repository)
    commit(repository)
    settle(repository)
    assert is_fresh(repository)
