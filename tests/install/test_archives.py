"""An unpacked archive brings its own `.git`, which must lead no write of msd-hooks out of it."""

import shutil
import sys

import pytest

from tests import needs
from tests.install.wired import covered, hooks, whole, wire_as_the_first_release
from tests.support import commit, finish_phase, git, is_fresh, make_project, run, script, settle, write

pytestmark = needs.sh


@pytest.fixture
def victim(tmp_path):
    """Another repository of the user's."""
    return make_project(tmp_path / "victim", repository=True)


def replace_by_link(path, target):
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


def assert_stays_inside(archive, victim, *flags):
    (archive / ".claude").mkdir()
    before = whole(victim)
    for words in (["install", *flags], ["uninstall"]):
        done = hooks(archive, *words, check=False)
        settle(archive)
        assert "Traceback" not in done.stderr
        assert whole(victim) == before


@pytest.mark.parametrize("name", ["config", "hooks", "info", "info/exclude"])
def test_a_link_in_the_git_folder(repository, victim, each_git, name):
    replace_by_link(repository / ".git" / name, victim / ".git" / name)
    assert_stays_inside(repository, victim)


def test_a_linked_hooks_folder_gets_no_relay_for_a_runner(repository, victim):
    replace_by_link(repository / ".git/hooks", victim / ".git/hooks")
    assert_stays_inside(repository, victim, "--pre-commit")


def test_a_linked_hooks_folder_loses_none_of_the_other_repositorys_hooks(repository, victim, each_git):
    wire_as_the_first_release(victim)
    replace_by_link(repository / ".git/hooks", victim / ".git/hooks")
    assert_stays_inside(repository, victim)


def test_a_link_where_a_kept_hook_would_be_mirrored(repository, victim, old_git):
    script(repository / ".git/hooks/prepare-commit-msg", "pass", sys.executable)
    (repository / ".git/hooks.msd").symlink_to(victim / ".planning")
    assert_stays_inside(repository, victim)


def test_a_linked_index_is_not_untracked_from(tracked, victim):
    shutil.copy(tracked / ".git/index", victim / ".git/index")
    replace_by_link(tracked / ".git/index", victim / ".git/index")
    assert_stays_inside(tracked, victim, "--untrack")


def test_a_commondir_that_names_another_repository(repository, victim, each_git):
    write(repository / ".git/commondir", f"{victim}/.git\n")
    assert_stays_inside(repository, victim)


@pytest.mark.parametrize("kind", ["file", "link"])
def test_a_git_entry_that_names_another_work_trees_folder(tmp_path, victim, each_git, kind):
    archive = make_project(tmp_path / "archive")
    if kind == "file":
        write(archive / ".git", f"gitdir: {victim}/.git\n")
    else:
        (archive / ".git").symlink_to(victim / ".git")
    assert_stays_inside(archive, victim)


@pytest.mark.parametrize("kind", ["worktrees", "modules"])
def test_a_git_file_that_names_the_folder_of_a_linked_work_tree_or_a_submodule(repository, tmp_path, victim, kind):
    if kind == "worktrees":
        git(victim, "worktree", "add", "-q", tmp_path / "inner")
    else:
        git(victim, "-c", "protocol.file.allow=always", "submodule", "add", repository, "inner")
    archive = make_project(tmp_path / "archive")
    write(archive / ".git", f"gitdir: {victim}/.git/{kind}/inner\n")
    assert_stays_inside(archive, victim)
    assert "the git folder of another work tree" in hooks(archive, "install", check=False).stderr


def test_the_repair_of_lfs_follows_no_setting_out(repository, victim, lfs):
    wire_as_the_first_release(repository)
    (repository / ".git/lfs/objects").mkdir(parents=True)
    git(repository, "config", "core.hooksPath", victim / ".git/hooks")
    git(repository, "config", "lfs.storage", victim / "storage")
    assert_stays_inside(repository, victim)


def test_for_a_hooks_folder_that_the_user_linked_we_print_lines_that_work(repository, tmp_path, old_git):
    (tmp_path / "mine").mkdir()
    replace_by_link(repository / ".git/hooks", tmp_path / "mine")
    for line in hooks(repository, "install").stdout.splitlines():
        hook, is_instruction, command = line.strip().partition(":  ")
        if is_instruction:
            script(repository / hook, command)
    assert "git" in covered(repository)
    assert "Add each line" not in hooks(repository, "install").stdout


@pytest.mark.parametrize("kind", ["elsewhere", "store/.git", "submodule"])
def test_a_git_folder_that_git_itself_put_elsewhere_is_the_repositorys_own(tmp_path, victim, each_git, kind):
    if kind != "submodule":
        project = tmp_path / "clone"
        (tmp_path / "store").mkdir()
        git(tmp_path, "clone", "-q", "--separate-git-dir", tmp_path / kind, victim, project)
    else:
        project = tmp_path / "outer/inner"
        git(tmp_path, "init", "-q", "outer")
        run("git", "-c", "protocol.file.allow=always", "submodule", "add", victim, "inner", cwd=project.parent)
    hooks(project, "install")
    finish_phase(project)
    commit(project)
    settle(project)
    assert is_fresh(project)
