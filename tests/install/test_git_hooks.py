import json
import os
import pty
import shutil
import subprocess
import sys

import pytest

from msd_publisher.install.git_hooks import HOOKS
from tests.install.git_story import tell_the_story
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
    script,
    settle,
    statuses,
    write,
)


def hooks(project, *words, **options):
    return run("msd-hooks", *words, cwd=project, **options)


def test_the_snapshot_is_fresh_after_every_git_command(repository, tmp_path):
    said = hooks(repository, "install").stdout
    assert all(words in said for words in ("Covered:\n  git commit", "only msd-run", "only msd-watch"))
    tell_the_story(repository, tmp_path, plain_hooks=True)


def test_a_tracked_file_breaks_no_git_command(tracked, tmp_path):
    assert "rm --cached" in hooks(tracked, "install").stdout
    tell_the_story(tracked, tmp_path, tracked=True)


def test_installing_twice_changes_nothing_and_a_dry_run_nothing_at_all(repository):
    (repository / ".claude").mkdir()
    before = files_in(repository)
    said = hooks(repository, "install", "--dry-run").stdout
    assert "would create .git/hooks/pre-push" in said
    assert '+    "Stop": [' in said
    assert files_in(repository) == before
    hooks(repository, "install")
    once = files_in(repository)
    hooks(repository, "install")
    hooks(repository, "uninstall", "--dry-run")
    hooks(repository, "status")
    assert files_in(repository) == once


SHELL = 'set -eu; echo "${0##*/} $1 $(cat)" >"$(dirname "$0")/../../seen"; . "$(dirname "$0")/helper"; exit 1'
PYTHON = """import os, sys
folder, name = os.path.split(sys.argv[0])
open(folder + "/helper").close()
open(folder + "/../../seen", "w").write(f"{name} {sys.argv[1]} {sys.stdin.read()}")
sys.exit(1)"""


@pytest.mark.parametrize("kind", ["shell", "python", "link", "polyglot"])
def test_a_strangers_hook_keeps_its_name_arguments_stdin_and_status(repository, tmp_path, kind):
    hook = repository / ".git/hooks/pre-push"
    write(hook.parent / "helper", "")
    if kind == "link":
        script(repository / "dispatch", SHELL)
        hook.symlink_to("../../dispatch")
    elif kind == "polyglot":
        script(hook, f"'''exec' {sys.executable} \"$0\" \"$@\"\n' '''\n{PYTHON}")
    else:
        script(hook, *((SHELL,) if kind == "shell" else (PYTHON, sys.executable)))
    original = contents(hook.parent)
    git(tmp_path, "init", "-q", "--bare", "remote")
    for _ in range(2):
        hooks(repository, "install")
    finish_phase(repository)
    assert run("git", "push", tmp_path / "remote", "main", cwd=repository, check=False).returncode == 1
    assert (repository / "seen").read_text().startswith(f"pre-push {tmp_path}/remote refs/heads/main ")
    settle(repository)
    assert is_fresh(repository)
    hooks(repository, "uninstall")
    assert contents(hook.parent) == original
    assert not list(repository.glob(".git/*msd*"))


def test_a_slow_hook_named_pre_commit_does_not_hold_the_publish(repository):
    waits = "for _ in $(seq 600); do [ -e .planning/state.json ] && exit; sleep 0.05; done; exit 1"
    script(repository / ".git/hooks/pre-commit", f"msd-mark pre-commit; {waits}")
    git(repository, "commit", "-q", "--allow-empty", "-m", "slow")
    assert is_fresh(repository)


def test_a_disabled_hook_stays_disabled(repository):
    hook = write(repository / ".git/hooks/post-commit", "#!/bin/sh\ntouch ran\n")
    original = contents(hook.parent)
    hooks(repository, "install")
    commit(repository)
    hooks(repository, "uninstall")
    assert (contents(hook.parent), (repository / "ran").exists()) == (original, False)


def test_lines_that_a_user_adds_to_our_hook_run_and_stay(repository):
    hooks(repository, "install")
    hook = repository / ".git/hooks/post-checkout"
    write(hook, hook.read_text() + 'echo "$# $PWD" >seen\n')
    git(repository, "switch", "-qc", "other")
    assert (repository / "seen").read_text(encoding="utf-8") == f"3 {repository}\n"
    hooks(repository, "uninstall")
    assert ">seen" in hook.read_text()
    assert "msd_leave" not in hook.read_text()


def test_plans_in_subfolders_of_a_linked_worktree(tmp_path):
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


@pytest.mark.parametrize("owner", ["husky", "lefthook", "shared"])
def test_where_another_tool_owns_the_hooks_we_print_lines_that_work(repository, tmp_path, owner):
    if owner == "lefthook":
        write(repository / "lefthook.yml", "")
    else:
        git(repository, "config", "core.hooksPath", ".husky/_" if owner == "husky" else tmp_path / "shared")
    said = hooks(repository, "install").stdout
    assert not any((repository / ".git/hooks" / name).exists() for name in HOOKS)
    assert not (tmp_path / "shared").exists()
    line = next(line for line in said.splitlines() if "msd-mark post-commit" in line)
    finish_phase(repository)
    run("sh", "-c", json.loads(line.split("run: ")[1]) if owner == "lefthook" else line.split(":  ")[1], cwd=repository)
    settle(repository)
    assert is_fresh(repository)


def test_hooks_whose_package_is_gone_are_silent(repository, tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ("msd-hooks", "msd-mark", "msd-publish"):
        shutil.copy(shutil.which(name), tmp_path / "bin")
    script(repository / ".git/hooks/post-checkout", "true", "/bin/sh -eu")
    run(tmp_path / "bin/msd-hooks", "install", cwd=repository)
    shutil.rmtree(tmp_path / "bin")
    for words in (("commit", "-q", "--allow-empty", "-m", "x"), ("switch", "-qc", "other")):
        done = run("git", *words, cwd=repository)
        assert done.stdout + done.stderr == ""
    assert "Covered:\n  nothing" in hooks(repository, "status").stdout
    assert "Covered:\n  git" in hooks(repository, "install").stdout


def test_uninstall_works_after_the_plan_is_gone(repository):
    hooks(repository, "install")
    shutil.rmtree(repository / ".planning")
    hooks(repository, "uninstall")
    assert not any((repository / ".git/hooks" / name).exists() for name in HOOKS)


def test_untracking_needs_a_flag_or_a_yes(tracked):
    def is_tracked():
        return "state.json" in git(tracked, "ls-files")

    hooks(tracked, "install")
    hooks(tracked, "install", "--untrack", "--dry-run")
    assert is_tracked()
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    subprocess.run(["msd-hooks", "install"], cwd=tracked, stdin=theirs, stdout=theirs, check=True)
    assert (is_tracked(), b"Untrack it?" in os.read(ours, 9999)) == (False, True)
    git(tracked, "reset", "-q")
    hooks(tracked, "install", "--untrack")
    assert git(tracked, "status", "--porcelain") == "D  .planning/state.json\n"
    assert is_fresh(tracked)
