"""Hooks as release 0.2.0 wrote them. That they go on marking is in `tests/released`."""

import shutil
import tomllib

import pytest

from tests import needs
from tests.install.agents.wired import coverage
from tests.released import folders
from tests.released.conftest import recorded
from tests.support import SCRIPTS, commit, git, run, write

pytestmark = needs.sh

POLICY = "shell_environment_policy"
WITH_STATE = ("claude", "codex", "gemini", "copilot", "opencode", "qwen")
AGENTS_FOLDERS = (".claude", ".codex", ".gemini", ".copilot", ".cursor", ".qwen", ".config/opencode")


@pytest.fixture
def wired_home(home):
    entries = recorded("0.2.0", "home")["wired"]
    of_agents = {name: entry for name, entry in entries.items() if name.startswith((*AGENTS_FOLDERS, ".local/share"))}
    folders.unpack(of_agents, home, str(SCRIPTS))
    return home


def assert_install_adds_the_state(site, command):
    before = coverage(site)
    for agent in WITH_STATE:
        assert not before[f"{agent}-state"]["covered"]
        assert f"run {command} --agent {agent}" in before[f"{agent}-state"]["text"]
    run("msd-hooks", "install", site)
    after = coverage(site)
    assert all(after[f"{agent}-state"]["covered"] for agent in WITH_STATE)


def test_status_says_what_install_would_add_to_a_project(tmp_path):
    entries = recorded("0.2.0", "hooks")["wired"]
    project = folders.restore_project(tmp_path.resolve() / "wired", entries, str(SCRIPTS))
    assert_install_adds_the_state(project, "msd-hooks install")


def test_status_says_what_install_would_add_to_a_home(wired_home):
    assert_install_adds_the_state("--global", "msd-hooks install --global")


def test_install_takes_this_machines_paths_out_of_linked_dotfiles(wired_home):
    dotfiles = wired_home / "dotfiles"
    for name in AGENTS_FOLDERS:
        shutil.move(wired_home / name, dotfiles / name)
        (wired_home / name).symlink_to(dotfiles / name)
    git(dotfiles, "init", "-q")
    commit(dotfiles)
    find_paths = ("grep", "-lF", "-e", wired_home, "-e", SCRIPTS)
    assert ".codex/config.toml" in git(dotfiles, *find_paths)

    run("msd-hooks", "install", "--global")

    assert git(dotfiles, *find_paths, check=False) == ""
    bare = recorded("0.2.0", "home")["bare"]
    assert tomllib.loads((dotfiles / ".codex/config.toml").read_text()) == tomllib.loads(
        bare[".codex/config.toml"]["latin-1"]
    )
    assert (dotfiles / ".gemini/.env").read_text() == bare[".gemini/.env"]["latin-1"]


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ('m = 1 # why\n[{policy}.set]\nNODE_OPTIONS = \'{option}\'\n{marker}\n',
         {"m": 1}),
        ('[{policy}]\ninherit = "all" # why\nset = {{ NODE_OPTIONS = \'{option}\', {marker} }}\n',
         {POLICY: {"inherit": "all"}}),
        ('{policy}.set.A = "1" # why\n{policy}.set.NODE_OPTIONS = \'{option}\'\n{policy}.set.{marker}\n',
         {POLICY: {"set": {"A": "1"}}}),
        ('# why\n[{policy}.set]\nNODE_OPTIONS = \'--own {option}\'\n{marker}\n',
         {POLICY: {"set": {"NODE_OPTIONS": "--own"}}}),
        ('m = 1 # why\n[{policy}.set]\nNODE_OPTIONS = \'--shell {option}\'\n'
         'MSD_COPIED_NODE_OPTIONS = "--shell"\n{marker}\n',
         {"m": 1}),
    ],
)  # fmt: skip
def test_a_codex_config_that_was_edited_since_loses_only_our_variables(home, then, now):
    text = then.format(policy=POLICY, option='--require "/data/host-preload.cjs"', marker='MSD_RUN_MARKER = "[]"')
    config = write(home / ".codex/config.toml", text)
    run("msd-hooks", "install", "--global", "--no-agents")
    assert tomllib.loads(config.read_text()) == now
    assert "# why" in config.read_text()
