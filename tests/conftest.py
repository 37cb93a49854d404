import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings

from tests.install.systemctl import stop as stop_unit
from tests.needs import give_up
from tests.support import (
    CHECKOUT,
    HOST_TOOLS,
    Watcher,
    commit,
    git,
    host_command,
    make_project,
    publishers,
    stand_in_for_systemctl,
)
from tests.tmux import server as tmux_server

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

OUR_VARIABLES = ("MSD_", "GSD_", "GIT_", "PRE_COMMIT", "NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES")
# The tests may run inside a coding agent, and these would lead them to its files.
AGENT_VARIABLES = (
    "CLAUDE",
    "CODEX_",
    "COPILOT_",
    "GEMINI_",
    "OPENCODE_",
    "PI_",
    "QWEN_",
    "SANDBOX_RUNTIME",
    "NODE_OPTIONS",
    "TMUX",
)
# Git's maintenance outlives a commit, and changes the git folder while a test copies or compares it.
# These are variables because some tests have a git config of their own.
NO_MAINTENANCE = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "maintenance.auto", "GIT_CONFIG_VALUE_0": "false"}


def use_scratch_home(folder, monkeypatch):
    """Only the package managers keep their settings and caches."""
    kept = {"npm_config_userconfig": ".npmrc", "npm_config_cache": ".npm", "XDG_CACHE_HOME": ".cache"}
    for name, path in kept.items():
        monkeypatch.setenv(name, os.environ.get(name, os.path.expanduser(f"~/{path}")))
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "TMUX_TMPDIR"):
        monkeypatch.setenv(name, str(folder))
    for name, path in {"APPDATA": "AppData/Roaming", "LOCAL_APPDATA": "AppData/Local"}.items():
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name}", str(folder / path))  # platformdirs would ask Windows itself.


@pytest.fixture(autouse=True)
def isolated(tmp_path, tmp_path_factory, monkeypatch):
    """Keep the user's settings and git configuration out, and put the installed commands on PATH."""
    for name in list(os.environ):
        if name.startswith(OUR_VARIABLES + AGENT_VARIABLES):
            monkeypatch.delenv(name)
    outside = tmp_path_factory.mktemp("outside")
    home, config = outside / "home", outside / "config"
    home.mkdir()
    config.mkdir()
    use_scratch_home(home, monkeypatch)
    monkeypatch.setenv("PIP_COMPILE", "false")  # Most of a library's files are never loaded.
    (config / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    for name, value in NO_MAINTENANCE.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(config))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])
    monkeypatch.chdir(tmp_path)
    yield
    for process in publishers(tmp_path) if any(tmp_path.glob("*")) else ():
        with suppress(psutil.Error):
            process.kill()
    shutil.rmtree(outside, ignore_errors=True)


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "ferry 渡し'船")


@pytest.fixture
def repository(tmp_path):
    return make_project(tmp_path / "ferry 渡し'船", repository=True)


@pytest.fixture
def tracked(repository):
    """A repository that has its `state.json` committed."""
    subprocess.run(["msd-publish", repository], check=True, capture_output=True)
    git(repository, "add", "-f", ".planning/state.json")
    commit(repository)
    return repository


@pytest.fixture
def watch(tmp_path_factory):
    started = []

    def start(*words, **options):
        started.append(Watcher(tmp_path_factory.mktemp("watcher"), *words, **options))
        return started[-1]

    yield start
    for watcher in started:
        watcher.kill()


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    """A stand-in on PATH, which really runs our unit. Gives the file of its calls."""
    folder = stand_in_for_systemctl(tmp_path / "manager")
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    yield folder / "calls"
    stop_unit(folder)


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """This package as a git repository of its own, with one commit."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("msd_publisher", "hooks"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, folder)
    plain = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"} | NO_MAINTENANCE
    for words in (("init", "-q"), ("add", "-A"), ("commit", "-q", "-m", "source")):
        git(folder, "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *words, env=plain)
    return folder


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The real host's command, as a list. It is installed from npm on first use."""
    from filelock import FileLock

    if not (shutil.which("node") and shutil.which("npm")):
        give_up("the tests against the real host need node 20+ and npm")
    with FileLock(tmp_path_factory.getbasetemp().parent / "host.lock"):
        done = subprocess.run([sys.executable, HOST_TOOLS / "install"], capture_output=True, text=True)
    if done.returncode:
        give_up(f"npm could not install the real host: {done.stderr}")
    return host_command(done.stdout)


@pytest.fixture
def tmux():
    with tmux_server() as server:
        yield server


@pytest.fixture
def home(isolated):
    return Path.home()
