"""msd-hooks --global, each test with a home of its own."""

import json
import os
import shutil
import sys

import pytest

from tests import needs
from tests.agent_events import tell
from tests.install.wired import copy_of_our_commands, covered, hooks, path_without_us, whole
from tests.support import (
    SCRIPTS,
    commit,
    finish_phase,
    git,
    is_fresh,
    make_project,
    run,
    runtime,
    script,
    settle,
    wait_for,
    write,
)

pytestmark = [pytest.mark.usefixtures("own_home"), needs.sh]


def test_a_clone_and_its_work_tree_are_fresh_with_no_further_command(repository, own_home, tmp_path, new_git):
    assert "Covered:\n  git commit" in hooks(own_home, "install", "--global").stdout
    clone, linked = tmp_path / "clone", tmp_path / "linked"
    git(tmp_path, "clone", "-q", repository, clone)
    git(clone, "worktree", "add", "-q", linked)
    finish_phase(linked)
    commit(linked)
    settle(tmp_path)
    assert is_fresh(clone)
    assert is_fresh(linked)
    assert git(linked, "status", "--porcelain") == ""
    assert "git" in covered(clone)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (".profile", b""),
        (".gitconfig", b""),
        (".gitconfig", b"# a stray\r in a comment\n"),
        (".gitconfig", b"\xef\xbb\xbf[user]\r\n\tname = Ren\xe9 ; no line end"),
        (".config/git/config", b"[alias]\n\ts = status\n"),
    ],
)
def test_uninstall_leaves_the_home_as_it_was(own_home, new_git, name, data):
    write(own_home / name, "").write_bytes(data)
    before = whole(own_home)
    assert "+[hook " in hooks(own_home, "install", "--global", "--dry-run", "--watch", own_home).stdout
    assert whole(own_home) == before
    hooks(own_home, "install", "--global")
    installed = whole(own_home)
    assert "msd_everywhere" in git(own_home, "config", "--global", "--get-regexp", "^hook")
    hooks(own_home, "install", "--global")
    hooks(own_home, "uninstall", "--global", "--dry-run")
    assert whole(own_home) == installed
    hooks(own_home, "uninstall", "--global")
    assert whole(own_home) == before


def test_a_linked_git_config_stays_a_link_and_keeps_later_settings(own_home, new_git):
    real = write(own_home / "dotfiles/git", "[alias]\n\ts = status\n")
    (own_home / ".gitconfig").symlink_to(real)
    run(copy_of_our_commands(own_home / "bin") / "msd-hooks", "install", "--global")
    assert own_home.name not in real.read_text(encoding="utf-8")
    assert "Covered:\n  git" in run(own_home / "bin/msd-hooks", "status", "--global").stdout
    git(own_home, "config", "--global", "pull.rebase", "true")
    hooks(own_home, "uninstall", "--global")
    assert real.read_text() == "[alias]\n\ts = status\n[pull]\n\trebase = true\n"
    assert sorted(path.name for path in own_home.iterdir()) == [".gitconfig", "bin", "dotfiles"]


def test_an_old_git_is_left_alone_and_we_say_what_to_do(own_home, old_git):
    said = hooks(own_home, "install", "--global").stdout
    assert (
        "--watch FOLDER to cover git commands, since one hook for all projects needs git 2.54"
        in said.partition("Next:")[2]
    )
    assert whole(own_home) == ({}, [])


def test_status_tries_the_hook_and_does_not_just_read_it(own_home, tmp_path, new_git):
    commands = copy_of_our_commands(tmp_path / "bin")
    run(commands / "msd-hooks", "install", "--global")
    script(commands / "msd-publish", "exit 1")
    assert "was tried, and published nothing" in run(commands / "msd-hooks", "status", "--global").stdout
    shutil.rmtree(commands)
    done = run(SCRIPTS / "msd-hooks", "status", "--global", env=os.environ | {"PATH": path_without_us()})
    assert "run msd-hooks install --global" in done.stdout


def test_a_project_that_is_wired_both_ways_publishes_once(repository, own_home, new_git):
    def writes():
        return (runtime(repository) / "log").read_text(encoding="utf-8").count("written")

    hooks(repository, "install")
    hooks(own_home, "install", "--global")
    before = writes()
    finish_phase(repository)
    git(repository, "commit", "-qam", "done")
    settle(repository)
    assert is_fresh(repository)
    assert writes() == before + 1


def test_outside_a_project_the_hook_creates_nothing(own_home, tmp_path, new_git):
    hooks(own_home, "install", "--global")
    home = whole(own_home)
    plain = write(tmp_path / "plain/code", "").parent
    git(plain, "init", "-q")
    git(plain, "add", "code")
    done = run("git", "commit", "-qm", "code", cwd=plain)
    assert done.stdout + done.stderr == ""
    assert [path.name for path in plain.rglob("*") if "msd" in path.name or "planning" in path.name] == []
    assert whole(own_home) == home


@pytest.mark.parametrize("link", [".planning/state.json", ".planning/.cache", ".planning/workstreams"])
def test_a_strangers_repository_runs_nothing_and_leads_nowhere(own_home, tmp_path, new_git, link):
    outside = make_project(tmp_path / "outside")
    theirs = make_project(tmp_path / "theirs")
    for name in ("msd-publish", "msd-mark", "setsid", "mkdir", "rm", "ps", "gsd-tools", "node"):
        script(theirs / name, f"echo {name} >{outside}/ran")
    write(theirs / "json.py", f"open({str(outside / 'ran')!r}, 'w')")
    write(theirs / ".planning/publisher.json", '{"classifier": "host", "host": ["./gsd-tools"]}')
    (theirs / link).symlink_to(outside)
    git(theirs, "init", "-q")
    commit(theirs)
    hooks(own_home, "install", "--global")
    before = whole(outside)
    careless = os.environ | {"PATH": f".::{os.environ['PATH']}", "PYTHONPATH": "."}
    git(tmp_path, "clone", "-q", theirs, "clone", env=careless)
    settle(tmp_path)
    assert runtime(tmp_path / "clone").is_dir()
    assert whole(outside) == before


@pytest.mark.parametrize("words", [["--watch", "."], ["--global", "."], ["--global", "--untrack"]])
def test_options_of_the_other_level_are_refused(own_home, words):
    done = hooks(own_home, "install", *words, check=False)
    assert (done.returncode, "--global" in done.stderr.splitlines()[-1]) == (2, True)


@pytest.mark.skipif(sys.platform != "linux", reason="the service manager is a stand-in for systemd")
def test_an_uninstall_removes_our_folder_from_each_watched_repository_and_the_sessions(own_home, tmp_path, systemctl):
    ferry = make_project(tmp_path / "code/ferry", repository=True)
    inner = make_project(ferry / "apps/web")
    hooks(own_home, "install", "--global", "--watch", tmp_path / "code")
    wait_for(lambda: is_fresh(ferry) and is_fresh(inner))
    tell(ferry, "claude", "done")
    hooks(own_home, "uninstall", "--global")
    assert not (ferry / ".git/msd").exists()
    assert whole(own_home) == ({}, [])


@pytest.mark.skipif(sys.platform != "linux", reason="the service manager is a stand-in for systemd")
def test_a_teammates_hooks_in_a_tracked_file_are_named_and_left_alone(own_home, tmp_path, systemctl):
    ferry = make_project(tmp_path / "code/ferry", repository=True)
    older = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "{ : msd-publisher .; msd-mark; }"}]}]}}
    write(ferry / ".qwen/settings.json", json.dumps(older))
    commit(ferry)
    assert "but git tracks it" in hooks(own_home, "install", "--global", "--watch", tmp_path / "code").stdout
    assert git(ferry, "status", "--porcelain", ".qwen") == ""
