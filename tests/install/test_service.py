"""The watcher's service. No test reaches a real service manager: `systemctl` is a stand-in, or finds none."""

import json
import os
import plistlib
import re
import sys
import sysconfig
from pathlib import Path

import pytest

from msd_publisher.install import service
from msd_publisher.install.service import launchd, startup_folder, systemd
from msd_publisher.install.service.job import ServiceCommand
from msd_publisher.install.sites import UserSite
from msd_publisher.workspace import watched
from tests import needs
from tests.install.systemctl import UNIT
from tests.install.wired import copy_of_our_commands, covered, hooks, whole
from tests.support import contents, make_project, published, run, script, wait_for, write

pytestmark = pytest.mark.usefixtures("own_home")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has systemd")


@pytest.fixture
def code(tmp_path):
    folder = tmp_path / "my code, 100%h $HOME's 船"
    folder.mkdir()
    return folder


@linux_only
def test_a_good_install_ends_with_what_works_and_one_step(own_home, code, systemctl, each_git):
    (own_home / ".claude").mkdir()
    said = hooks(own_home, "install", "--global", "--watch", code).stdout
    assert f"  every change under {code}, hand edits too" in said.partition("Covered:")[2]
    assert not any(gap in said for gap in ("Not covered", "--watch", "GSD's wait"))
    assert said.endswith("\nNext: restart your coding agents, then run msd-state projects\n")


@linux_only
def test_a_service_that_starts_and_dies_is_a_failure(own_home, code, tmp_path, systemctl):
    commands = copy_of_our_commands(tmp_path / "bin")
    script(commands / "msd-watch", "exit 1")
    done = run(commands / "msd-hooks", "install", "--global", "--watch", code, check=False)
    assert (done.returncode, "has not reported in" in done.stderr) == (1, True)
    assert str(code) in done.stdout.partition("Not covered:")[2]


@linux_only
def test_the_service_is_started_asked_stopped_and_removed(own_home, code, tmp_path, systemctl, each_git):
    hooks(own_home, "install", "--global", "--watch", code)
    assert systemctl.read_text().split()[:3] == ["daemon-reload", "show", "restart"]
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


@pytest.fixture
def site(own_home):
    return UserSite(home=own_home, scripts=Path(sysconfig.get_path("scripts")))


@linux_only
def test_systemd_runs_a_program_with_an_apostrophe_in_its_path(site, code, tmp_path):
    needs.program("systemd-analyze")
    program = script(code / "msd-watch", 'echo "$2"')
    job = ServiceCommand(command=[str(program), "--under", str(code)], variables={})
    unit = write(tmp_path / "msd-publisher.service", systemd.describe(site, job))
    verify = ("systemd-analyze", "--user", "verify", "--generators=no", unit)
    understood = run(*verify, env=os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}).stdout
    (line,) = re.findall("Command Line: (.*)", understood)
    assert run("sh", "-c", line).stdout == f"{code}\n"


@linux_only
def test_a_manager_with_another_config_folder_is_given_the_unit(site, code, systemctl):
    write(systemctl.with_name("load-state"), "not-found")
    systemd.start(site, service.job_for(site, [code]))
    assert systemctl.read_text().split()[-2:] == ["enable", "restart"]
    systemd.stop(site)
    assert systemctl.read_text().split()[-2:] == ["stop", "disable"]


@linux_only
def test_what_people_sync_does_not_name_this_home(own_home, systemctl, monkeypatch):
    code = make_project(own_home / "code")
    monkeypatch.setenv("PATH", str(own_home / "bin"), prepend=os.pathsep)
    site = UserSite(home=own_home, scripts=own_home / ".local/bin")
    for edit in service.install(site, [code], service.job_for(site, [code])):
        edit.apply()
    systemd.start(site, service.job_for(site, [code]))
    assert own_home.name not in repr(contents(own_home / ".config"))
    assert '"%h/.local/bin/msd-watch" "--under" "%h/code"' in (own_home / UNIT).read_text()
    assert watched.folders() == [code]


@needs.sh
def test_launchd_is_waited_for_while_it_unloads_and_a_disabled_label_is_enabled(site, code, tmp_path, monkeypatch):
    """The service goes at the second question after `bootout`. Until then, and while disabled, it cannot be loaded."""
    body = """cd "${0%/*}"
case $1 in
bootout) exit 36 ;;
print) [ -e gone ] && exit 113; [ -e asked ] && : >gone; : >asked; echo "state = SIGTERMed" ;;
enable) : >enabled ;;
bootstrap) [ -e gone ] && [ -e enabled ] && : >loaded || exit 5 ;;
esac"""
    folder = script(tmp_path / "manager/launchctl", body).parent
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    launchd.start(site, service.job_for(site, [code]))
    assert (folder / "loaded").exists()


def test_the_launch_agent_holds_the_command_as_it_is_keeps_a_log_and_is_not_throttled(site):
    job = ServiceCommand(command=["/bin/msd-watch", "--under", "/a <b> & 船"], variables={"PATH": "/bin"})
    agent = plistlib.loads(launchd.describe(site, job).encode())
    assert (agent["ProgramArguments"], agent["EnvironmentVariables"], agent["RunAtLoad"]) == (
        job.command,
        job.variables,
        True,
    )
    assert (Path(agent["StandardErrorPath"]), agent["ProcessType"]) == (launchd.log(site), "Interactive")


def test_the_startup_script_keeps_cmd_from_reading_the_folders(site):
    job = ServiceCommand(command=["C:\\my bin\\msd-watch", "--under", "D:\\", "--under", "C:\\a & 5%"], variables={})
    last_line = startup_folder.describe(site, job).splitlines()[-1]
    assert last_line.endswith(r'"C:\my bin\msd-watch" "--under" "D:\\" "--under" "C:\a & 5%%"')


def test_the_startup_script_does_not_name_this_home(site):
    text = startup_folder.describe(site, service.job_for(site, [site.home / "code"]))
    assert text.endswith(f'"--under" "%USERPROFILE%{os.sep}code"\r\n')


def test_the_job_publishes_and_is_found_and_stopped_without_a_manager(site, code):
    """That is how Windows runs it, and it works on any system."""
    startup_folder.start(site, service.job_for(site, [code]))
    try:
        project = make_project(code / "new")
        wait_for(lambda: published(project))
        assert startup_folder.is_running(site)
    finally:
        startup_folder.stop(site)
    assert not startup_folder.is_running(site)


@linux_only
def test_notify_goes_into_the_service_and_stays_there_until_it_is_turned_off(own_home, code, systemctl):
    for flags, notifies in ((["--watch", code], False), (["--notify"], True), ([], True), (["--no-notify"], False)):
        hooks(own_home, "install", "--global", *flags)
        assert ('"--notify"' in (own_home / UNIT).read_text()) == notifies, flags
    hooks(own_home, "install", "--global", "--notify")
    wait_for(lambda: "notify" in covered(own_home, "--global"))


def test_notify_needs_a_folder(own_home):
    refused = run("msd-hooks", "install", "--global", "--notify", check=False)
    assert (refused.returncode, "Add --watch FOLDER" in refused.stderr) == (1, True)


@linux_only
def test_the_service_goes_with_its_last_folder(own_home, code, systemctl):
    hooks(own_home, "install", "--global", "--watch", code)
    watched.file().write_text("[]")
    hooks(own_home, "install", "--global")
    assert not (own_home / UNIT).exists()
    assert "stop" in systemctl.read_text().split()


def test_the_list_of_folders_is_read_as_people_edit_it_and_a_damaged_one_changes_nothing(own_home, code):
    write(watched.file(), f"[\n  // mine\n  {json.dumps(str(code))},\n]\n")
    assert watched.folders() == [code]
    write(watched.file(), '["~/code"')
    before = whole(own_home)
    refused = run("msd-hooks", "install", "--global", check=False)
    assert (refused.returncode, "watched.json is not valid JSON" in refused.stderr) == (1, True)
    assert whole(own_home) == before
