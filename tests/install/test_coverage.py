"""How `install` ends, and what `status --global` says of watchers."""

import pytest

from msd_publisher.install import git_client
from msd_publisher.watcher import running
from tests import needs
from tests.install.wired import covered, hooks
from tests.publisher.test_permissions import without_privilege
from tests.support import make_project, published, remove_folder, wait_for, write

pytestmark = pytest.mark.usefixtures("own_home")


def ending(done):
    return done.stdout.rpartition("\n\n")[2].splitlines()


def test_a_good_install_in_a_project_ends_with_what_works_and_one_step(repository, each_git):
    (repository / ".claude").mkdir()
    title, git_line, *rest = ending(hooks(repository, "install"))
    assert (title, git_line.startswith("  git commit, checkout")) == ("Covered:", True)
    assert rest == [
        "  Claude Code's commands and edits",
        "More: msd-hooks status",
        "Next: restart your coding agents, then run msd-state",
    ]
    assert ending(hooks(repository, "install"))[-1] == "Next: run msd-state"
    assert "hand edits" in hooks(repository, "status").stdout.partition("Not covered:")[2]


def test_after_an_entry_for_a_runner_the_step_is_to_install_that(repository):
    assert ending(hooks(repository, "install", "--pre-commit")) == [
        "More: msd-hooks status",
        "Next: run pre-commit install -t pre-commit -t post-checkout -t post-merge -t post-rewrite",
    ]


@needs.sh
def test_a_good_global_install_shows_no_gap_that_the_user_chose(own_home, new_git):
    for agent in (".claude", ".codex"):
        (own_home / agent).mkdir()
    assert ending(hooks(own_home, "install", "--global", "--agent", "claude")) == [
        "Covered:",
        "  git commit, checkout, merge, rebase, pull, stash, reset and push",
        "  Claude Code's commands and edits",
        "More: msd-hooks status --global",
        "Next: restart your coding agents, then run msd-state in a project",
    ]
    gaps = hooks(own_home, "status", "--global").stdout.partition("Not covered:")[2]
    assert all(gap in gaps for gap in ("Codex's commands", "--watch FOLDER", "GSD's wait"))


def test_a_failed_install_ends_with_the_gap_and_no_step(repository):
    write(repository / ".claude/settings.local.json", "{")
    done = hooks(repository, "install", check=False)
    assert "Claude Code's commands and edits" in done.stdout.partition("Not covered:")[2]
    assert (done.returncode, "Next:" in done.stdout) == (1, False)


def test_a_watcher_that_the_user_started_counts_while_it_runs(own_home, tmp_path, watch):
    code = make_project(tmp_path / "code/one").parent
    watcher = watch("--under", code)
    wait_for(running.watchers)
    assert f"every change under {code}" in covered(own_home, "--global")["watcher"]
    assert "hand edits: run" not in hooks(own_home, "status", "--global").stdout
    watcher.stop()
    assert "watcher" not in covered(own_home, "--global")


def test_a_watcher_without_under_covers_a_project_and_no_folder_of_projects(own_home, tmp_path, watch):
    code = make_project(tmp_path / "code/one").parent
    project = make_project(tmp_path / "two")
    watch(code, project)
    wait_for(running.watchers)
    works = hooks(own_home, "status", "--global").stdout.partition("Not covered:")[0]
    assert (str(code) in works, str(project) in works) == (False, True)


@needs.sh
@pytest.mark.parametrize("closed", ["code", "code/private"])
def test_a_folder_that_only_the_watcher_may_not_read_is_not_covered(own_home, tmp_path, watch, closed):
    """So it is for a launch agent and ~/Documents."""
    code = make_project(tmp_path / "code/private/one").parent.parent
    (tmp_path / closed).chmod(0o100)
    watch("--under", code, preexec_fn=without_privilege)
    wait_for(lambda: any(watcher.unreadable for watcher in running.watchers()))
    works, _, gaps = hooks(own_home, "status", "--global").stdout.partition("Not covered:")
    (tmp_path / closed).chmod(0o700)
    assert f"the watcher may not read {tmp_path / closed}" in gaps
    assert (str(code) in works) == (closed != "code")


@needs.prompt_deletion
def test_a_watched_folder_that_is_gone_is_not_covered(own_home, tmp_path, watch):
    kept, gone = (make_project(tmp_path / name / "one").parent for name in ("kept", "gone"))
    watch("--under", kept, "--under", gone)
    wait_for(lambda: published(gone / "one"))
    remove_folder(gone, is_written_in=True)  # The watcher's own records follow the file.
    works, _, gaps = hooks(own_home, "status", "--global").stdout.partition("Not covered:")
    assert (str(kept) in works, f"{gone}, hand edits too: that folder is gone" in gaps) == (True, True)


def test_gits_home_is_not_the_windows_profile(own_home, tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert git_client.home().samefile(own_home)
