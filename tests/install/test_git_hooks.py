import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from msd_publisher.marker.liveness import Presence
from msd_publisher.workspace.project import Project
from tests import needs
from tests.install.git_story import tell_the_story
from tests.install.wired import copy_of_our_commands, covered, hook_names, hooks, path_without_us
from tests.support import (
    commit,
    contents,
    files_in,
    finish_phase,
    git,
    is_fresh,
    make_project,
    published,
    run,
    runtime,
    script,
    settle,
    statuses,
    write,
)

pytestmark = needs.sh


def test_the_snapshot_is_fresh_after_every_git_command(repository, tmp_path, each_git):
    said = hooks(repository, "install").stdout
    assert "Covered:\n  git commit" in said
    status = hooks(repository, "status").stdout
    assert all(words in status for words in ("only msd-run", "only msd-watch"))
    sees_push = "push" in covered(repository)["git"]
    assert sees_push == (each_git == "new_git")
    tell_the_story(repository, tmp_path, plain_hooks=True, push=sees_push)


@pytest.mark.parametrize("flag", ["--amend", "--allow-empty"])
def test_a_commit_that_leaves_the_index_alone_is_seen(repository, each_git, flag):
    hooks(repository, "install")
    finish_phase(repository)
    git(repository, "commit", "-q", "--no-verify", flag, "-m", "again")
    settle(repository)
    assert is_fresh(repository)


def test_a_rebases_own_commits_leave_no_second_marker(repository, old_git):
    hooks(repository, "install")
    finish_phase(repository)
    commit(repository)
    settle(repository)
    with closing(Presence(Project(repository).runtime).hold):  # We answer as the publisher, so the markers stay.
        git(repository, "rebase", "-q", "--force-rebase", "HEAD~")
    markers = (runtime(repository) / "dirty").read_text(encoding="utf-8").splitlines()
    assert {marker.split()[-1] for marker in markers} == {"post-index-change"}


def test_a_commit_at_a_stop_of_a_rebase_is_seen(repository, old_git):
    hooks(repository, "install")
    (repository / ".git/hooks/post-index-change").unlink()
    commit(repository)
    stop_at_the_commit = os.environ | {"GIT_SEQUENCE_EDITOR": "sed -i.bak s/^pick/edit/"}
    git(repository, "rebase", "-qi", "HEAD~", env=stop_at_the_commit)
    settle(repository)
    finish_phase(repository)
    git(repository, "commit", "-q", "--allow-empty", "-m", "at the stop")
    settle(repository)
    assert is_fresh(repository)


def test_a_new_git_needs_no_hook_file_and_gets_its_config_back(repository, new_git):
    before = (repository / ".git/config").read_bytes()
    git(repository, "config", "core.hooksPath", os.devnull)
    hooks(repository, "install")
    assert hook_names(repository) == []
    git(repository, "config", "--unset", "core.hooksPath")
    git(repository, "config", "hook.msd-publisher.enabled", "false")
    assert covered(repository) == {}
    hooks(repository, "uninstall")
    assert (repository / ".git/config").read_bytes() == before


def test_hook_files_move_into_the_config_once_git_is_new(request, repository, monkeypatch):
    request.getfixturevalue("old_git")
    hooks(repository, "install")
    assert hook_names(repository) == ["post-index-change", "prepare-commit-msg"]
    monkeypatch.setenv("PATH", os.pathsep.join(folder for folder in os.get_exec_path() if "pytest-" not in folder))
    request.getfixturevalue("new_git")
    hooks(repository, "install")
    assert hook_names(repository) == []
    assert "push" in covered(repository)["git"]


def test_msd_skip_turns_our_hooks_off(repository, each_git):
    hooks(repository, "install")
    finish_phase(repository)
    git(repository, "commit", "-qam", "quiet", env=os.environ | {"MSD_SKIP": "1"})
    settle(repository)
    assert not is_fresh(repository)


def test_no_program_of_the_repository_runs_through_a_relative_path_entry(repository, each_git, tmp_path):
    for name in ("msd-mark", "msd-publish", "git-lfs", "sh", "setsid", "mkdir", "git"):
        script(repository / name, f"echo {name} >>{tmp_path}/ran")
    options = {"env": os.environ | {"PATH": f".:{os.environ['PATH']}"}, "cwd": repository}
    run(shutil.which("msd-hooks"), "install", **options)
    finish_phase(repository)
    run(shutil.which("git"), "commit", "-qam", "done", **options)
    settle(repository)
    assert is_fresh(repository)
    assert not (tmp_path / "ran").exists()


def test_a_tracked_file_breaks_no_git_command(tracked, tmp_path, each_git):
    assert "install --untrack" in hooks(tracked, "install").stdout
    tell_the_story(tracked, tmp_path, tracked=True)


def test_installing_twice_changes_nothing_and_a_dry_run_nothing_at_all(repository, each_git):
    (repository / ".claude").mkdir()
    before = files_in(repository)
    said = hooks(repository, "install", "--dry-run").stdout
    assert "msd_leave" in said
    assert '+    "Stop": [' in said
    assert files_in(repository) == before
    hooks(repository, "install")
    once = files_in(repository, skipped=".git/msd/")
    hooks(repository, "install")
    hooks(repository, "uninstall", "--dry-run")
    hooks(repository, "status")
    assert files_in(repository, skipped=".git/msd/") == once


SHELL = 'set -eu; echo "${0##*/} $1 $(cat)" >"$(dirname "$0")/../../seen"; . "$(dirname "$0")/helper"; exit 1'
PYTHON = """import os, sys
folder, name = os.path.split(sys.argv[0])
open(folder + "/helper").close()
open(folder + "/../../seen", "w").write(f"{name} {sys.argv[1]} {sys.stdin.read()}")
sys.exit(1)"""


@pytest.mark.parametrize("kind", ["shell", "python", "link", "polyglot"])
def test_a_strangers_hook_keeps_its_name_arguments_and_status(repository, kind, old_git):
    hook = repository / ".git/hooks/prepare-commit-msg"
    write(hook.parent / "helper", "")
    if kind == "link":
        script(repository / "dispatch", SHELL)
        hook.symlink_to("../../dispatch")
    elif kind == "polyglot":
        script(hook, f"'''exec' {sys.executable} \"$0\" \"$@\"\n' '''\n{PYTHON}")
    else:
        script(hook, *((SHELL,) if kind == "shell" else (PYTHON, sys.executable)))
    original = contents(hook.parent)
    for _ in range(2):
        hooks(repository, "install")
    finish_phase(repository)
    assert run("git", "commit", "--allow-empty", "-m", "x", cwd=repository, check=False).returncode == 1
    assert (repository / "seen").read_text().startswith("prepare-commit-msg .git/COMMIT_EDITMSG")
    settle(repository)
    assert is_fresh(repository)
    hooks(repository, "uninstall")
    assert contents(hook.parent) == original
    assert not list(repository.glob(".git/hooks.msd"))


def test_a_slow_hook_named_pre_commit_does_not_hold_the_publish(repository):
    waits = "for _ in $(seq 600); do [ -e .planning/state.json ] && exit; sleep 0.05; done; exit 1"
    script(repository / ".git/hooks/pre-commit", f"msd-mark pre-commit; {waits}")
    git(repository, "commit", "-q", "--allow-empty", "-m", "slow")
    assert is_fresh(repository)


def test_a_disabled_hook_stays_disabled(repository, old_git):
    hook = write(repository / ".git/hooks/prepare-commit-msg", "#!/bin/sh\ntouch ran\n")
    original = contents(hook.parent)
    hooks(repository, "install")
    commit(repository)
    hooks(repository, "uninstall")
    assert (contents(hook.parent), (repository / "ran").exists()) == (original, False)


def test_lines_that_a_user_adds_to_our_hook_run_and_stay(repository, old_git):
    hooks(repository, "install")
    hook = repository / ".git/hooks/prepare-commit-msg"
    write(hook, hook.read_text() + 'echo "$# $PWD" >seen\n')
    commit(repository)
    assert (repository / "seen").read_text(encoding="utf-8") == f"2 {repository}\n"
    hooks(repository, "uninstall")
    assert ">seen" in hook.read_text()
    assert "msd_leave" not in hook.read_text()


def test_plans_in_subfolders_of_a_linked_worktree(tmp_path, each_git):
    main, linked = tmp_path / "main", tmp_path / "linked"
    names = ["apps/it's $(one)", "apps/two"]
    for name in names:
        make_project(main / name)
    git(main, "init", "-q")
    commit(main)
    git(main, "worktree", "add", "-q", linked)
    for name in names:
        hooks(linked / name, "install")
    hooks(linked / names[1], "uninstall")
    for name in names:
        finish_phase(linked / name)
    commit(linked)
    settle(tmp_path)
    assert [statuses(linked / name)[1] for name in names] == ["complete", "in_progress"]
    assert published(main / names[0]) is None


def test_hooks_whose_package_is_gone_are_silent_or_find_it_on_path(repository, tmp_path, each_git):
    commands = copy_of_our_commands(tmp_path / 'a "bin" #1')
    script(repository / ".git/hooks/prepare-commit-msg", "true", "/bin/sh -eu")
    run(commands / "msd-hooks", "install", cwd=repository)
    assert "Covered:\n  git" in run(commands / "msd-hooks", "status", cwd=repository).stdout
    shutil.rmtree(commands)
    for words in (("commit", "-q", "--allow-empty", "-m", "x"), ("switch", "-qc", "other")):
        done = run("git", *words, cwd=repository, env=os.environ | {"PATH": path_without_us()})
        assert done.stdout + done.stderr == ""
    finish_phase(repository)
    git(repository, "commit", "-qam", "the moved package is on PATH")
    settle(repository)
    assert is_fresh(repository)
    assert covered(repository) == {}
    assert "Covered:\n  git" in hooks(repository, "install").stdout


@pytest.mark.parametrize("start", ["#!/gone/python\n", """#!/bin/sh\n'''exec' '/is gone/python' "$0" "$@"\n"""])
def test_status_notices_commands_whose_python_is_gone(repository, tmp_path, start):
    commands = copy_of_our_commands(tmp_path / "bin")
    run(commands / "msd-hooks", "install", cwd=repository)
    write(commands / "msd-publish", start)
    assert covered(repository) == {}


def test_untracking_runs_no_hook(tracked, tmp_path, new_git):
    trap = script(tracked / ".git/hooks/post-index-change", f"touch {tmp_path}/ran")
    for scope, name in (("--local", "a=b.c"), ("--global", "mine")):
        git(tracked, "config", scope, f"hook.{name}.event", "post-index-change")
        git(tracked, "config", scope, f"hook.{name}.command", f".git/hooks/{trap.name}")
    assert "untracked .planning/state.json" in hooks(tracked, "install", "--untrack").stdout
    assert not (tmp_path / "ran").exists()
    git(tracked, "reset", "-q")
    assert (tmp_path / "ran").exists()


def test_uninstall_works_after_the_plan_is_gone(repository):
    hooks(repository, "install")
    shutil.rmtree(repository / ".planning")
    hooks(repository, "uninstall")
    assert hook_names(repository) == []


def test_untracking_needs_a_flag_or_a_yes(tracked):
    def is_tracked():
        return "state.json" in git(tracked, "ls-files")

    hooks(tracked, "install")
    hooks(tracked, "install", "--untrack", "--dry-run")
    assert is_tracked()
    ours, theirs = os.openpty()
    os.write(ours, b"y\n")
    subprocess.run(["msd-hooks", "install"], cwd=tracked, stdin=theirs, stdout=theirs, check=True)
    assert (is_tracked(), b"Untrack it?" in os.read(ours, 9999)) == (False, True)
    git(tracked, "reset", "-q")
    hooks(tracked, "install", "--untrack")
    assert git(tracked, "status", "--porcelain") == "D  .planning/state.json\n"
    assert is_fresh(tracked)
