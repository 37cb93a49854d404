"""The user's own agent settings, kept in a repository of dotfiles and carried to a second machine."""

import json
import os
import shutil

import pytest

from tests import needs
from tests.install.agents.wired import BARE_PATH, commands, fire
from tests.support import SCRIPTS, commit, finish_phase, git, run, settle, statuses, wait_for, write

pytestmark = needs.sh

SETTINGS = {
    ".claude/settings.json": "{}\n",
    ".codex/config.toml": 'model = "any"\n',
    ".codex/hooks.json": "{}\n",
    ".gemini/settings.json": "{}\n",
    ".gemini/.env": "GEMINI_MODEL=any\n",
    ".qwen/settings.json": "{}\n",
    ".cursor/hooks.json": "{}\n",
    ".copilot/hooks/msd-publisher.json": "{}\n",
    ".config/opencode/opencode.json": "{}\n",
}
HOOK_FILES = [name for name in SETTINGS if name.endswith(".json") and "opencode" not in name]


def link_files(home):
    for name in SETTINGS:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).symlink_to(home / "dotfiles" / name)


def link_folders(home):
    for name in {name.split("/")[0] for name in SETTINGS}:
        (home / name).symlink_to(home / "dotfiles" / name)


def keep_settings(folder):
    for name, text in SETTINGS.items():
        write(folder / name, text)
    git(folder, "init", "-q")
    commit(folder)
    return folder


def install():
    return run("msd-hooks", "install", "--global").stdout


def files_with_a_path_of_this_machine(dotfiles, home):
    return git(dotfiles, "grep", "-lF", "-e", home.parent, "-e", SCRIPTS, check=False).splitlines()


@pytest.fixture
def second_home(home, tmp_path, monkeypatch):
    """Another machine's, with what an install on the first has written. The first is out of reach."""
    dotfiles = keep_settings(home / "dotfiles")
    link_folders(home)
    install()
    second = tmp_path / "second o'brien"
    shutil.copytree(dotfiles, second / "dotfiles")
    link_folders(second)
    shutil.rmtree(home)
    monkeypatch.setenv("HOME", str(second))
    return second


@pytest.mark.parametrize("link", [link_files, link_folders])
def test_linked_files_gain_no_path_of_this_machine(home, link):
    dotfiles = keep_settings(home / "dotfiles")
    link(home)
    install()
    commit(dotfiles)
    assert all("msd-mark" in (dotfiles / name).read_text() for name in HOOK_FILES)
    assert files_with_a_path_of_this_machine(dotfiles, home) == []


def test_nor_do_those_of_a_home_that_is_itself_a_repository(home):
    keep_settings(home)
    install()
    assert files_with_a_path_of_this_machine(home, home) == []


def test_on_the_second_machine_each_hook_finds_the_marker_on_path(second_home, project):
    for count, name in enumerate(HOOK_FILES, 1):
        finish_phase(project, *["Complete"] * count)
        fire(commands(second_home / name)[0], project)
        wait_for(lambda count=count: len(statuses(project)) == 2 + count)
        settle(project)


def test_without_the_package_each_hook_is_silent(second_home, project):
    for name in HOOK_FILES:
        fire(commands(second_home / name)[0], project, PATH=BARE_PATH)
    assert not (project / ".planning/.cache").exists()


def test_an_install_there_changes_no_shared_file(second_home):
    commit(second_home / "dotfiles")
    install()
    assert git(second_home / "dotfiles", "status", "--porcelain") == ""


@pytest.mark.skipif(os.name == "posix" and os.getuid() == 0, reason="root may write any file")
def test_for_a_file_that_we_cannot_write_the_entries_are_printed(home):
    stored = write(home / "store/settings.json", "{}\n")
    stored.chmod(0o444)
    (home / ".qwen").mkdir()
    (home / ".qwen/settings.json").symlink_to(stored)
    done = run("msd-hooks", "install", "--global", check=False)
    added = "".join(line[1:] for line in done.stderr.splitlines() if line.startswith("+"))
    assert (done.returncode, stored.read_text()) == (1, "{}\n")
    assert "PostToolUse" in json.loads(added)["hooks"]
    assert str(SCRIPTS) not in added
