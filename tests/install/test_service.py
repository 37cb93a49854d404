"""The watcher's service. No test reaches a real service manager: `systemctl` is a stand-in, or finds none."""

import os
import plistlib
import sys
import sysconfig
from pathlib import Path

import pytest

from msd_publisher.install import service
from msd_publisher.install.service import launchd, startup_folder
from msd_publisher.install.service.job import ServiceCommand
from msd_publisher.install.sites import UserSite
from msd_publisher.workspace import watched
from tests import needs
from tests.install.wired import covered, hooks, whole
from tests.support import make_project, published, run, script, wait_for

pytestmark = pytest.mark.usefixtures("own_home")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has systemd")
UNIT = ".config/systemd/user/msd-publisher.service"


@pytest.fixture
def code(tmp_path):
    folder = tmp_path / "my code, 100%h $HOME's 船"
    folder.mkdir()
    return folder


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    """The file of its calls. The unit counts as running from `restart` until `stop`."""
    body = """cd "${0%/*}"; echo "$2" >>calls
case $2 in restart) echo running >state ;; stop) echo dead >state ;; show) cat state ;; esac"""
    folder = script(tmp_path / "manager/systemctl", body).parent
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    return folder / "calls"


@linux_only
def test_the_service_is_started_asked_stopped_and_removed(own_home, code, tmp_path, systemctl, each_git):
    hooks(own_home, "install", "--global", "--watch", code)
    assert systemctl.read_text().split()[:2] == ["daemon-reload", "restart"]
    assert (own_home / UNIT).samefile(own_home / ".config/systemd/user/default.target.wants/msd-publisher.service")
    assert str(code) in covered(own_home, "--global")["watcher"]

    hooks(tmp_path, "install", "--global", "--watch", "manager", "--watch", code)
    assert watched.folders() == [code, tmp_path / "manager"]
    run("systemctl", "--user", "stop")
    assert "watcher" not in covered(own_home, "--global")

    hooks(own_home, "uninstall", "--global")
    assert "stop" in systemctl.read_text().split()[-2:]
    assert whole(own_home) == ({}, [])


@linux_only
def test_systemd_accepts_the_unit_and_reads_the_folder_as_it_is(own_home, code, systemctl):
    needs.program("systemd-analyze")
    hooks(own_home, "install", "--global", "--watch", code)
    verify = ("systemd-analyze", "--user", "verify", "--generators=no", own_home / UNIT)
    assert "msd-publisher.service" not in run(*verify).stderr
    understood = run(*verify, env=os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}).stdout
    assert f'--under "{code}"' in understood.replace("\\$", "$")


@linux_only
def test_without_a_manager_we_say_why_and_uninstall_still_tidies(own_home, code):
    done = hooks(own_home, "install", "--global", "--watch", code, check=False)
    assert done.returncode == 1
    assert "could not be started as a service: systemctl" in done.stderr
    assert "msd-watch --under" in done.stderr
    assert "watcher" not in covered(own_home, "--global")
    hooks(own_home, "uninstall", "--global")
    assert whole(own_home) == ({}, [])


def test_a_missing_folder_changes_nothing(own_home, new_git):
    done = hooks(own_home, "install", "--global", "--watch", "nowhere", check=False)
    assert (done.returncode, "nowhere is not a folder" in done.stderr) == (1, True)
    assert whole(own_home) == ({}, [])


def test_the_launch_agent_holds_the_command_as_it_is():
    job = ServiceCommand(command=["/bin/msd-watch", "--under", "/a <b> & 船"], variables={"PATH": "/bin"})
    agent = plistlib.loads(launchd.describe(job).encode())
    assert (agent["ProgramArguments"], agent["EnvironmentVariables"], agent["RunAtLoad"]) == (*job, True)


def test_the_startup_script_keeps_cmd_from_reading_the_folders():
    job = ServiceCommand(command=["C:\\my bin\\msd-watch", "--under", "D:\\", "--under", "C:\\a & 5%"], variables={})
    last_line = startup_folder.describe(job).splitlines()[-1]
    assert last_line.endswith(r'"C:\my bin\msd-watch" "--under" "D:\\" "--under" "C:\a & 5%%"')


def test_the_job_publishes_and_is_found_and_stopped_without_a_manager(own_home, code):
    """That is how Windows runs it, and it works on any system."""
    site = UserSite(home=own_home, scripts=Path(sysconfig.get_path("scripts")))
    startup_folder.start(site, service.job_for(site, [code]))
    try:
        project = make_project(code / "new")
        wait_for(lambda: published(project))
        assert startup_folder.is_running(site)
    finally:
        startup_folder.stop(site)
    assert not startup_folder.is_running(site)
