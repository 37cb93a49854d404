"""Real tools for the install tests: both generations of git, Git LFS, husky and lefthook."""

import os
import re
import shutil
import subprocess

import pytest
from filelock import FileLock

from tests.needs import give_up
from tests.support import CHECKOUT, run, with_git

NEW_GIT = CHECKOUT / ".venv-git/bin"
HOOK_TOOLS = CHECKOUT / ".venv-hook-tools"


def git_has_config_hooks():
    version = re.findall(r"\d+", run("git", "version").stdout)
    return (int(version[0]), int(version[1])) >= (2, 54)


@pytest.fixture
def old_git(tmp_path_factory, monkeypatch):
    """A newer git runs hook files alike, so there it is enough to give an older version."""
    if git_has_config_hooks():
        older_version = 'case " $*" in *" version" | *" --version") exec echo git version 2.39.0 ;; esac'
        environment = with_git(tmp_path_factory.mktemp("git"), older_version)
        monkeypatch.setenv("PATH", environment["PATH"])


@pytest.fixture
def new_git(monkeypatch):
    if not git_has_config_hooks():
        monkeypatch.setenv("PATH", str(NEW_GIT), prepend=os.pathsep)
    if not git_has_config_hooks():
        give_up("needs git 2.54 on PATH, or: micromamba create -y -p ./.venv-git -c conda-forge git")


@pytest.fixture(params=["old_git", "new_git"])
def each_git(request):
    request.getfixturevalue(request.param)
    return request.param


@pytest.fixture
def lfs():
    if not shutil.which("git-lfs"):
        give_up("needs git-lfs")


@pytest.fixture
def hook_tools(monkeypatch):
    """husky and lefthook on PATH. They are installed from npm on first use."""
    if not shutil.which("npm"):
        give_up("husky and lefthook need node and npm")
    HOOK_TOOLS.mkdir(exist_ok=True)
    commands = HOOK_TOOLS / "node_modules/.bin"
    with FileLock(HOOK_TOOLS / "lock"):
        if not (commands / "lefthook").exists():
            # lefthook's install script would put hooks into this checkout.
            words = ["install", "--ignore-scripts", "--prefix", HOOK_TOOLS, "husky@9.1.7", "lefthook@2.3.3"]
            if subprocess.run([shutil.which("npm"), *words], capture_output=True).returncode:
                give_up("npm could not install husky and lefthook")
    monkeypatch.setenv("PATH", str(commands), prepend=os.pathsep)


@pytest.fixture
def own_home(tmp_path, tmp_path_factory, monkeypatch):
    """An empty home, with no variable that leads out of it and no service manager."""
    for name in list(os.environ):
        if name.startswith(("XDG_", "DBUS_")):
            monkeypatch.delenv(name)
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    home = tmp_path / "home of 船"
    home.mkdir()
    for name, folder in {"HOME": "", "USERPROFILE": "", "APPDATA": "Roaming", "LOCALAPPDATA": "Local"}.items():
        monkeypatch.setenv(name, str(home / folder))
        monkeypatch.setenv(f"WIN_PD_OVERRIDE_{name.replace('LOCAL', 'LOCAL_')}", str(home / folder))  # for platformdirs
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    return home
