"""Each agent's hooks in the user's own folder."""

import sysconfig
from pathlib import Path

import pytest

from msd_publisher.install import agents
from msd_publisher.install.sites import UserSite
from tests import needs
from tests.install.agents.wired import commands, coverage, fire
from tests.support import contents, finish_phase, git, script, settle, statuses, wait_for, write

pytestmark = needs.sh

FOLDERS = (".claude", ".codex", ".gemini", ".cursor", ".copilot", ".config/opencode", ".qwen")


@pytest.fixture
def site(home):
    return UserSite(home=home, scripts=Path(sysconfig.get_path("scripts")))


def carry_out(change, site):
    for agent in agents.AGENTS.values():
        for edit in change(site, agent) if agents.is_used(site, agent) else ():
            edit.apply()


def test_each_agent_is_wired_and_tried_and_nothing_stays(site, home):
    for folder in FOLDERS:
        (home / folder).mkdir(parents=True)
    write(home / ".claude/settings.json", '{\n\t"model": "m" // why\n}')
    write(home / ".claude/gsd-core/bin/gsd-tools.cjs", "")
    write(home / ".codex/config.toml", 'model = "m"')
    write(home / ".gemini/.env", "GEMINI_MODEL=m")
    before = contents(home)
    carry_out(agents.install, site)
    covered = {item.name for item in agents.survey(site) if item.covered}
    with_state = {f"{name}-state" for name in agents.AGENTS}
    assert covered == {*agents.AGENTS, *with_state, "claude-wait"}
    carry_out(agents.uninstall, site)
    assert contents(home) == before


@pytest.mark.parametrize(
    ("variable", "below", "file"),
    [
        ("CLAUDE_CONFIG_DIR", "", "settings.json"),
        ("CODEX_HOME", "", "hooks.json"),
        ("GEMINI_CLI_HOME", ".gemini", "settings.json"),
        ("COPILOT_HOME", "", "hooks/msd-publisher.json"),
        ("XDG_CONFIG_HOME", "opencode", "plugins/msd-publisher.js"),
        ("OPENCODE_CONFIG_DIR", "", "plugins/msd-publisher.js"),
        ("QWEN_HOME", "", "settings.json"),
    ],
)
def test_a_variable_moves_an_agents_folder(site, home, monkeypatch, variable, below, file):
    (home / "moved" / below).mkdir(parents=True)
    monkeypatch.setenv(variable, str(home / "moved"))
    carry_out(agents.install, site)
    assert (home / "moved" / below / file).is_file()
    assert {path.name for path in home.iterdir()} == {"moved", ".local"}


def test_the_hook_serves_any_project_and_leaves_other_folders_alone(site, home, repository, tmp_path):
    (home / ".claude").mkdir()
    carry_out(agents.install, site)
    stranger = tmp_path / "stranger"
    git(tmp_path, "init", "-q", stranger)
    before = sorted(stranger.rglob("*"))
    for event in ("SessionStart", "PostToolUse"):
        for command in commands(home / ".claude/settings.json", event):
            fire(command, stranger)
    finish_phase(repository)
    fire(commands(home / ".claude/settings.json")[0], repository)
    wait_for(lambda: statuses(repository) == ["complete", "complete"])
    settle(repository)
    assert sorted(stranger.rglob("*")) == before
    items = coverage(repository)
    assert items["claude"]["covered"]


def test_a_hook_that_fails_when_tried_is_not_covered(home, tmp_path):
    (home / ".qwen").mkdir()
    script(tmp_path / "scripts/msd-mark", "exit 1")
    site = UserSite(home=home, scripts=tmp_path / "scripts")
    carry_out(agents.install, site)
    item = agents.survey(site)[0]
    assert not item.covered
    assert "was tried" in item.text
