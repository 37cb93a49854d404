import os
import shutil
import subprocess
import sysconfig

import pytest
from hypothesis import HealthCheck, settings

from tests.support import HOST_TOOLS

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Keep the user's settings and git configuration out, and put the installed commands on PATH."""
    for name in list(os.environ):
        if name.startswith(("MSD_", "GSD_", "GIT_", "PRE_COMMIT", "NO_COLOR", "FORCE_COLOR", "COLUMNS")):
            monkeypatch.delenv(name)
    config = tmp_path_factory.mktemp("config")
    (config / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
    )
    monkeypatch.setenv("XDG_CONFIG_HOME", str(config))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The real host's command, as a list. It is installed from npm on first use."""
    from filelock import FileLock

    # Under CI a missing host is a failure, so that these tests cannot vanish unnoticed.
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if not (shutil.which("node") and shutil.which("npm")):
        give_up("the tests against the real host need node 20+ and npm")
    with FileLock(tmp_path_factory.getbasetemp().parent / "host.lock"):
        done = subprocess.run([HOST_TOOLS / "install"], capture_output=True, text=True)
    if done.returncode:
        give_up(f"npm could not install the real host: {done.stderr}")
    return [shutil.which("node"), f"{done.stdout.strip()}/gsd-core/bin/gsd-tools.cjs"]
