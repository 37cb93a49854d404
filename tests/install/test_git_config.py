"""Our section in git's config: git's lock, synced dotfiles, and files that are closed to us."""

import os
import shutil

import pytest

from tests import needs
from tests.install.wired import copy_of_our_commands, covered, hooks, path_without_us, whole
from tests.publisher.test_permissions import without_privilege
from tests.support import SCRIPTS, finish_phase, git, is_fresh, run, script, settle, write

pytestmark = [pytest.mark.usefixtures("own_home", "new_git"), needs.sh]

ALIASES = "[alias]\n\ts = status\n"
EVENTS = ("post-index-change", "post-commit", "post-checkout", "post-merge", "pre-push")


def link_to_dotfiles(home, text=ALIASES):
    real = write(home / "dotfiles/git", text)
    (home / ".gitconfig").symlink_to(real)
    return real


def commit_publishes(project, **variables):
    finish_phase(project)
    done = run("git", "commit", "-qam", "done", cwd=project, env=os.environ | variables)
    assert done.stdout + done.stderr == ""
    settle(project)
    return (project / ".planning/state.json").exists() and is_fresh(project)


@pytest.mark.parametrize("level", [[], ["--global"]])
def test_a_config_that_git_has_locked_is_left_alone(repository, own_home, level):
    config = write(own_home / ".gitconfig", ALIASES) if level else repository / ".git/config"
    before = config.read_bytes()
    lock = write(config.with_name(config.name + ".lock"), ALIASES)
    os.utime(lock, (0, 0))
    done = hooks(repository, "install", *level, check=False)
    assert (done.returncode, str(lock) in done.stderr) == (1, True)
    assert (config.read_bytes(), lock.read_text()) == (before, ALIASES)
    lock.unlink()
    hooks(repository, "install", *level)
    assert "git" in covered(repository)
    assert not lock.exists()


def test_a_setting_that_is_made_while_we_work_is_not_lost(own_home, tmp_path):
    config = write(own_home / ".gitconfig", ALIASES)
    real_git = shutil.which("git")
    meddle = f'case "$*" in *--add*) {real_git} config --global pull.rebase true ;; esac; exec {real_git} "$@"'
    meddling = f"{script(tmp_path / 'bin/git', meddle).parent}:{os.environ['PATH']}"
    done = hooks(own_home, "install", "--global", check=False, env=os.environ | {"PATH": meddling})
    assert (done.returncode, "changed" in done.stderr) == (1, True)
    assert config.read_text() == ALIASES + "[pull]\n\trebase = true\n"


def test_comments_around_our_section_stay(own_home):
    config = write(own_home / ".gitconfig", ALIASES + "# above\n")
    hooks(own_home, "install", "--global")
    write(config, config.read_text() + "# below\n[pull]\n\trebase = true\n")
    hooks(own_home, "uninstall", "--global")
    assert config.read_text() == ALIASES + "# above\n# below\n[pull]\n\trebase = true\n"


def test_a_section_that_the_user_has_reformatted_is_still_ours(own_home):
    hooks(own_home, "install", "--global")
    config = own_home / ".gitconfig"
    reformatted = config.read_text().replace("[hook", "[Hook").replace("\tevent = ", "  Event=")
    write(config, ALIASES + reformatted)
    hooks(own_home, "install", "--global")
    assert config.read_text() == ALIASES + reformatted
    hooks(own_home, "uninstall", "--global")
    assert config.read_text() == ALIASES


def test_a_synced_config_finds_the_commands_wherever_the_next_machine_has_them(own_home, repository, tmp_path):
    real = link_to_dotfiles(own_home)
    run(copy_of_our_commands(own_home / "bin") / "msd-hooks", "install", "--global")
    second_home = tmp_path / "laptop"
    write(second_home / ".gitconfig", real.read_text(encoding="utf-8"))
    shutil.rmtree(own_home)
    assert commit_publishes(repository, HOME=str(second_home))


def test_without_the_package_the_entry_runs_nothing_of_the_repository(own_home, repository):
    link_to_dotfiles(own_home)
    hooks(own_home, "install", "--global")
    script(repository / "msd-mark", "touch ran")
    assert not commit_publishes(repository, PATH=f".::{path_without_us()}")
    assert not (repository / "ran").exists()


def test_a_config_of_this_machine_alone_needs_no_path_variable(own_home, repository):
    """An editor's git often has a shorter PATH than the shell."""
    hooks(own_home, "install", "--global")
    assert commit_publishes(repository, PATH=path_without_us())


def test_status_says_when_a_synced_config_cannot_find_the_commands(own_home):
    link_to_dotfiles(own_home)
    done = run(SCRIPTS / "msd-hooks", "install", "--global", env=os.environ | {"PATH": path_without_us()})
    assert f"needs {SCRIPTS} on PATH" in done.stdout


def test_install_takes_the_path_that_the_second_release_wrote_out_of_a_synced_config(own_home):
    command = f'msd_mark={SCRIPTS}/msd-mark; [ -r "$msd_mark" ] && . "$msd_mark" && msd_everywhere git || :'
    real = link_to_dotfiles(own_home)
    for event in EVENTS:
        git(own_home, "config", "--global", "--add", "hook.msd-publisher-everywhere.event", event)
    git(own_home, "config", "--global", "hook.msd-publisher-everywhere.command", command)
    assert "older than this package" in hooks(own_home, "status", "--global").stdout
    hooks(own_home, "install", "--global")
    assert str(SCRIPTS) not in real.read_text(encoding="utf-8")
    assert "git" in covered(own_home, "--global")
    hooks(own_home, "uninstall", "--global")
    assert real.read_text() == ALIASES


def test_a_config_that_we_made_and_the_user_has_committed_stays(own_home):
    hooks(own_home, "install", "--global")
    git(own_home, "init", "-q")
    git(own_home, "add", ".gitconfig")
    hooks(own_home, "uninstall", "--global")
    assert (own_home / ".gitconfig").read_text() == ""


@pytest.mark.parametrize("closed", ["dotfiles", "dotfiles/git"])
def test_for_a_config_that_we_cannot_write_we_print_lines_that_work(own_home, closed):
    """Nix's home-manager links it into a store that is read-only."""
    real = link_to_dotfiles(own_home)
    (own_home / closed).chmod(0o555)
    before = whole(own_home)
    done = hooks(own_home, "install", "--global", check=False, preexec_fn=without_privilege)
    assert (done.returncode, whole(own_home)) == (1, before)
    (own_home / closed).chmod(0o755)
    write(real, ALIASES + done.stderr[done.stderr.index("[hook ") :])
    (own_home / closed).chmod(0o555)
    hooks(own_home, "install", "--global", preexec_fn=without_privilege)
    assert "git" in covered(own_home, "--global")


def test_our_hook_lets_git_run_the_others_side_by_side(repository, new_git):
    run("msd-hooks", "install", repository)
    assert git(repository, "config", "hook.msd-publisher.parallel") == "true\n"
