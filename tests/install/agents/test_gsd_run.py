"""GSD's wait under the agents that let a hook set their commands' PATH. GSD is installed by its own installer."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from msd_publisher.install import agents
from msd_publisher.install.sites import UserSite
from msd_publisher.system import paths
from tests import needs
from tests.install.agents.wired import coverage, environment_of
from tests.support import (
    CHECKOUT,
    SCRIPTS,
    commit,
    git,
    install_gsd,
    is_fresh,
    launcher_of,
    published,
    run,
    runtime,
    script,
    settle,
    with_git,
    write,
)

pytestmark = needs.sh

FOLDERS = {"claude": ".claude", "opencode": ".config/opencode"}
each_agent = pytest.mark.parametrize("agent", FOLDERS)


@pytest.fixture(scope="session")
def installs(host, tmp_path_factory):
    home = tmp_path_factory.mktemp("gsd")
    for agent in FOLDERS:
        install_gsd(host, agent, home)
    return home


@pytest.fixture(autouse=True)
def wired(installs, home):
    for folder in FOLDERS.values():
        (home / folder).mkdir(parents=True)
        (home / folder / "gsd-core").symlink_to(installs / folder / "gsd-core")
    for agent in FOLDERS:
        for edit in agents.install(UserSite(home=home, scripts=SCRIPTS), agents.AGENTS[agent]):
            edit.apply()


def launch(agent, words, folder, environment, wrapper=(), **options):
    launcher = launcher_of(Path.home() / FOLDERS[agent])
    return run(*wrapper, "bash", "-c", f"{launcher}\n{words}", cwd=folder, env=environment, **options)


@pytest.fixture
def gsd_writes(tmp_path):
    """Run a real `phase add` through the launcher, and say whether GSD asked git for its status, as its write does."""
    asked = tmp_path / "asked"
    with_git(tmp_path / "bin", f'case "$1" in status) : > {asked} ;; esac')

    def phase_add(project, environment, agent="claude", wrapper=()):
        asked.unlink(missing_ok=True)
        environment = environment | {"PATH": f"{tmp_path}/bin:{environment['PATH']}"}
        assert launch(agent, "gsd_run query phase.add Keel", project, environment, wrapper).stderr == ""
        settle(project)
        return asked.exists()

    return phase_add


@each_agent
def test_gsd_leaves_a_marker_and_no_other_program_gets_a_variable_to_obey(agent, repository, gsd_writes):
    environment = environment_of(agent, repository)
    assert environment["PATH"] == f"{os.environ['PATH']}:{paths.shipped('bin')}"
    assert "NODE_OPTIONS" not in environment
    assert not gsd_writes(repository, environment, agent)
    assert is_fresh(repository)
    assert "phase add" in (runtime(repository) / "log").read_text()
    assert coverage(repository)[f"{agent}-wait"]["covered"]


@each_agent
def test_output_and_exit_status_are_those_of_the_file_that_the_launcher_would_run(agent, repository):
    words = "gsd_run runtime-identity; gsd_run no-such-command"
    ours, theirs = (
        launch(agent, words, repository, environment, check=False)
        for environment in (environment_of(agent, repository), os.environ)
    )
    assert (ours.returncode, ours.stdout, ours.stderr) == (theirs.returncode, theirs.stdout, theirs.stderr)
    assert environment_of(agent, repository)["MSD_GSD_TOOLS"].startswith(str(Path.home() / FOLDERS[agent]))


def test_a_signal_is_gsds_own(tmp_path):
    tool = write(tmp_path / "gsd-tools.cjs", "process.kill(process.pid, 'SIGTERM'); setTimeout(() => {}, 60000)")
    done = run(paths.shipped("bin/gsd_run"), env=os.environ | {"MSD_GSD_TOOLS": str(tool)}, check=False)
    assert done.returncode == -signal.SIGTERM


def test_gsd_runs_and_writes_once_our_package_is_deleted(repository, tmp_path, gsd_writes):
    package = shutil.copytree(CHECKOUT / "hooks", tmp_path / "package")
    settings = Path.home() / ".claude/settings.json"
    write(settings, settings.read_text().replace(str(paths.shipped("bin").parent), str(package)))
    environment = environment_of("claude", repository)
    assert not gsd_writes(repository, environment)
    shutil.rmtree(package)
    assert gsd_writes(repository, environment)
    assert environment_of("claude", repository)["PATH"] == os.environ["PATH"]


@each_agent
@pytest.mark.parametrize("start", ["top", "subfolder", "worktree"])
def test_a_projects_own_gsd_is_never_displaced(agent, start, repository, tmp_path, monkeypatch):
    inherited = environment_of(agent, repository)
    folders = {"top": repository, "subfolder": repository / ".planning", "worktree": tmp_path / "linked"}
    git(repository, "worktree", "add", "-q", folders["worktree"])
    write(repository / f".{agent}/gsd-core/bin/gsd-tools.cjs", "")
    before = os.environ["PATH"]
    assert environment_of(agent, folders[start])["PATH"] == before
    assert "GSD of its own" in coverage(folders[start])[f"{agent}-wait"]["text"]
    for name in ("PATH", "MSD_GSD_TOOLS"):  # as in a session that another session has started
        monkeypatch.setenv(name, inherited[name])
    assert environment_of(agent, folders[start])["PATH"] == before


@each_agent
def test_we_stay_off_path_beside_another_gsd_run_and_without_gsd(agent, repository, tmp_path, monkeypatch):
    theirs = script(tmp_path / "npm/gsd_run", "")
    monkeypatch.setenv("PATH", str(theirs.parent), prepend=":")
    assert environment_of(agent, repository)["PATH"] == os.environ["PATH"]
    assert str(theirs) in coverage(repository)[f"{agent}-wait"]["text"]
    theirs.unlink()
    (Path.home() / FOLDERS[agent] / "gsd-core").unlink()
    assert environment_of(agent, repository)["PATH"] == os.environ["PATH"]
    assert "not installed" in coverage(repository)[f"{agent}-wait"]["text"]


@pytest.mark.parametrize("index_version", [2, 4])
def test_gsd_keeps_its_write_of_a_tracked_file(repository, gsd_writes, index_version):
    environment = environment_of("claude", repository)
    write(repository / "app/state.json", "{}")
    commit(repository)
    git(repository, "update-index", "--index-version", index_version)
    gsd_writes(repository, environment)
    git(repository, "add", "-f", ".planning/state.json")
    assert gsd_writes(repository, environment)


def test_gsd_keeps_its_write_for_as_long_as_our_publishes_fail(repository, gsd_writes):
    environment = environment_of("claude", repository)
    settings = write(repository / ".planning/publisher.json", "{")
    run("msd-publish", repository, check=False)
    assert gsd_writes(repository, environment)
    assert published(repository)
    settings.unlink()
    assert gsd_writes(repository, environment)  # Its marker brings the publish that ends the failure.
    assert not gsd_writes(repository, environment)


def test_msd_skip_gives_the_write_back(repository, gsd_writes):
    assert gsd_writes(repository, environment_of("claude", repository) | {"MSD_SKIP": "1"})


def test_in_a_sandbox_gsd_relies_on_our_hooks_only_where_they_have_run(repository, gsd_writes):
    sandbox = {"SANDBOX_RUNTIME": "1"}
    assert not gsd_writes(repository, environment_of("claude", repository) | sandbox)
    assert gsd_writes(repository, os.environ | sandbox, wrapper=["msd-run"])


def test_under_msd_run_gsd_writes_where_its_children_die_with_it(repository, gsd_writes):
    namespace = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"]
    if not shutil.which("unshare") or run(*namespace, "true", check=False).returncode:
        pytest.skip("this system allows no pid namespace")
    assert gsd_writes(repository, os.environ, wrapper=["msd-run", *namespace])


def test_status_names_msd_run_for_the_other_agents(project):
    others = ("codex", "gemini", "qwen", "copilot", "cursor")
    run("msd-hooks", "install", *(f"--agent={agent}" for agent in others), project)
    items = coverage(project)
    assert all("msd-run" in items[f"{agent}-wait"]["text"] for agent in others)
    assert sorted(path.name for path in [*project.glob(".codex/*"), *project.glob(".gemini/*")]) == [
        "hooks.json",
        "settings.json",
    ]
