"""The host's wait under the four agents that let us set their commands' variables."""

import json
import os
import shutil
import tomllib

import pytest

from msd_publisher.install import preload
from msd_publisher.system import paths
from tests import needs
from tests.install.agents.wired import FILES, commands, coverage, environment_of, fire, install
from tests.support import run, settle, with_git, write

pytestmark = needs.sh

FOUR = ("claude", "codex", "gemini", "opencode")
POLICY = "shell_environment_policy"


@pytest.fixture
def publishes_inline(host, repository, tmp_path):
    """Run a real `phase add`, and say whether the host itself asked git for its status."""
    asked = tmp_path / "asked"
    path = with_git(tmp_path / "bin", f'case "$1" in status) : > {asked} ;; esac')["PATH"]

    def phase_add(environment, wrapper=()):
        asked.unlink(missing_ok=True)
        run(*wrapper, *host, "phase", "add", "Keel", cwd=repository, env=environment | {"PATH": path})
        settle(repository)
        return asked.exists()

    return phase_add


@pytest.mark.parametrize("agent", FOUR)
def test_install_alone_removes_the_wait_and_keeps_the_users_options(agent, repository, publishes_inline, monkeypatch):
    if agent == "gemini":
        write(repository / ".gemini/.env", "NODE_OPTIONS=--title=kept # why")
    else:
        monkeypatch.setenv("NODE_OPTIONS", "--title=kept")
    install(repository, agent)
    environment = environment_of(agent, repository)
    assert environment["NODE_OPTIONS"].count("--require") == 1
    assert run("node", "-p", "process.title", env=environment).stdout == "kept\n"
    assert not publishes_inline(environment)
    assert coverage(repository)[f"{agent}-wait"]["covered"]


def test_msd_skip_turns_the_preload_off(repository, publishes_inline):
    install(repository, "codex")
    assert publishes_inline(environment_of("codex", repository) | {"MSD_SKIP": "1"})


def test_a_running_agent_outlives_an_uninstall_and_a_removed_package(repository, publishes_inline):
    install(repository, "codex")
    environment = environment_of("codex", repository)
    assert preload.NAME in run("msd-hooks", "uninstall", repository).stdout
    environment["MSD_RUN_MARKER"] = environment["MSD_RUN_MARKER"].replace("msd-mark", "removed")
    assert publishes_inline(environment)


def test_an_agent_that_the_first_release_started_outlives_an_upgrade(publishes_inline):
    marker = ["/bin/sh", "-c", 'msd_mark=$0; . "$0" && msd_leave "$@"', shutil.which("msd-mark")]
    then = {"NODE_OPTIONS": f'--require "{paths.shipped("host-preload.cjs")}"', "MSD_RUN_MARKER": json.dumps(marker)}
    assert not publishes_inline(os.environ | then)


@pytest.mark.parametrize("agent", ["claude", "opencode"])
def test_a_deleted_preload_is_not_named_where_we_can_check(agent, project):
    install(project, agent)
    preload.file().unlink()
    assert "NODE_OPTIONS" not in environment_of(agent, project)
    assert not coverage(project)[f"{agent}-wait"]["covered"]


def test_in_a_sandbox_the_host_publishes_unless_this_sessions_hooks_have_run(repository, publishes_inline):
    install(repository, "codex")
    sandbox = environment_of("codex", repository) | {"CODEX_SANDBOX": "seatbelt", "CODEX_THREAD_ID": "abc-1"}
    assert publishes_inline(sandbox)
    (start,) = commands(repository / FILES["codex"], "SessionStart")
    fire(start, repository, {"session_id": "abc-1", "cwd": str(repository)})
    assert not publishes_inline(sandbox)
    assert publishes_inline(sandbox | {"CODEX_THREAD_ID": "abc"})
    run("msd-hooks", "uninstall", repository)
    assert publishes_inline(sandbox)


def test_under_msd_run_the_host_publishes_where_its_children_die_with_it(publishes_inline):
    namespace = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if not shutil.which("unshare") or run(*namespace, "true", check=False).returncode:
        pytest.skip("this system allows no pid namespace")
    assert publishes_inline(os.environ, wrapper=["msd-run", *namespace, "sh", "-c", '"$@"; true', "sh"])


@pytest.mark.parametrize(
    "theirs",
    [
        'model = "m" # why\n',
        'model = "m"\r\n\r\n[other]\r\nx = 1',
        f'[{POLICY}]\ninherit = "all"\n\n[other]\nx = 1\n',
        f'[{POLICY}]\nset = {{ A = "1", NODE_OPTIONS = "--no-warnings" }} # why\n',
        f'[{POLICY}.set]\nNODE_OPTIONS = "--no-warnings"\n\n[other]\nx = 1\n',
        f'{POLICY} = {{ inherit = "all" }}\n',
        f'{POLICY}.inherit = "all"\nmodel = "m"\n',
        f'{POLICY}.set.A = "1"\nmodel = "m"\n',
    ],
)
def test_codexs_config_gains_our_variables_and_loses_only_them(project, theirs):
    config = write(project / ".codex/config.toml", theirs)
    install(project)
    options = environment_of("codex", project)["NODE_OPTIONS"]
    assert preload.option() in options
    assert ("--no-warnings" in options) == ("--no-warnings" in theirs)
    assert "updated" not in install(project)
    config.write_bytes(b"added = 1\n" + config.read_bytes())
    run("msd-hooks", "uninstall", project)
    assert tomllib.loads(config.read_text()) == tomllib.loads(theirs) | {"added": 1}
    assert ("# why" in config.read_text()) == ("# why" in theirs)


def test_codex_keeps_the_options_of_the_users_config_and_status_sees_a_change(project, home):
    users = write(home / ".codex/config.toml", f'[{POLICY}.set]\nNODE_OPTIONS = "--title=first"\n')
    install(project, "codex")
    write(users, users.read_text().replace("first", "second"))
    assert not coverage(project)["codex-wait"]["covered"]
    install(project)
    assert environment_of("codex", project)["NODE_OPTIONS"] == f"--title=second {preload.option()}"


@pytest.mark.parametrize(
    ("theirs", "reason"), [("model = ", "not valid TOML"), (f'[{POLICY}]\ninclude_only = ["PATH"]\n', "include_only")]
)
def test_a_config_that_cannot_carry_the_preload_is_left_alone_and_the_hooks_are_installed(project, theirs, reason):
    config = write(project / ".codex/config.toml", theirs)
    assert reason in install(project)
    assert config.read_text() == theirs
    assert coverage(project)["codex"]["covered"]


@pytest.mark.parametrize("theirs", ["project/.env", "home/.gemini/.env", "home/.env"])
def test_we_make_no_env_file_that_would_hide_the_users_from_gemini(project, home, theirs):
    place, name = theirs.split("/", 1)
    hidden = write({"project": project, "home": home}[place] / name, "GEMINI_MODEL=m\n")
    install(project, "gemini")
    assert not (project / ".gemini/.env").exists()
    assert str(hidden) in coverage(project)["gemini-wait"]["text"]


def test_status_knows_that_gemini_prefers_the_shells_options(project, monkeypatch):
    install(project, "gemini")
    monkeypatch.setenv("NODE_OPTIONS", "--no-warnings")
    assert not coverage(project)["gemini-wait"]["covered"]


def test_node_starts_in_geminis_container_which_lacks_the_preload(project):
    install(project, "gemini")
    options = environment_of("gemini", project)["NODE_OPTIONS"]
    preload.file().unlink()
    assert run(needs.program("node"), "-p", "1", env=os.environ | {"NODE_OPTIONS": f'"{options}"'}).stdout == "1\n"


def test_nodes_permission_model_must_allow_the_preload(project):
    install(project, "codex")
    node = needs.program("node")
    flag = "--permission" if "  --permission" in run(node, "--help").stdout else "--experimental-permission"
    environment = environment_of("codex", project)
    assert "restricted" in run(node, flag, "-p", "1", env=environment, check=False).stderr
    assert run(node, flag, f"--allow-fs-read={preload.file()}", "-p", "1", env=environment).stdout == "1\n"
    assert run(node, flag, "-p", "1", env=environment | {"NODE_OPTIONS": ""}).stdout == "1\n"


def test_status_names_msd_run_for_the_other_agents(project):
    install(project, "qwen", "copilot", "cursor")
    items = coverage(project)
    for agent in ("qwen", "copilot", "cursor"):
        assert not items[f"{agent}-wait"]["covered"]
        assert "msd-run" in items[f"{agent}-wait"]["text"]
    assert not preload.file().exists()
