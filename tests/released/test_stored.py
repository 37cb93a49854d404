"""An upgrade in place: what a release wrote now names today's scripts."""

import json
import os
import plistlib
import re
import shlex
import shutil
import sys
import tomllib
from contextlib import suppress

import psutil
import pytest

from msd_publisher import loops
from tests import needs
from tests.released import folders
from tests.released.conftest import RELEASES, SCRIPTS, recorded, releases_with
from tests.released.record import EVERY_AGENT
from tests.support import (
    finish_phase,
    git,
    make_project,
    published,
    roadmap,
    run,
    settle,
    statuses,
    wait_for,
    with_git,
    write,
)

PRELOAD = ".local/share/msd-publisher/host-preload.cjs"
UNIT = ".config/systemd/user/msd-publisher.service"
LEFT_BY_UNINSTALL = (".planning/", ".git/info/exclude", PRELOAD)
IN_A_PROJECT = [(release, way) for way in ("hooks", "config-hooks") for release in releases_with(way)]
THROUGH_A_RUNNER = [(release, "pre-commit") for release in RELEASES]

needs_systemd = pytest.mark.skipif(sys.platform != "linux", reason="the home folder was wired on Linux")
each_home = pytest.mark.parametrize("release", releases_with("home"))
and_after_install = pytest.mark.parametrize("install_again", [False, True])


@pytest.fixture
def restore(tmp_path, request):
    def project(release, way, side="wired"):
        if way == "config-hooks":
            request.getfixturevalue("new_git")
        record = recorded(release, way)
        return folders.restore_project(tmp_path.resolve() / side, record[side], SCRIPTS, record.get("tracked", ()))

    return project


@pytest.fixture
def restore_home(home, new_git, systemctl):
    def restore(release, side="wired"):
        shutil.rmtree(home)
        (home / "code").mkdir(parents=True)
        folders.unpack(recorded(release, "home")[side], home, SCRIPTS)

    return restore


def without_leftovers(folder):
    entries = folders.pack(folder, SCRIPTS)
    return {name: entry for name, entry in entries.items() if not name.startswith(LEFT_BY_UNINSTALL)}


def words_in(folder):
    """What each file says, in whatever order. How an uninstall is prepared is left aside."""
    entries = folders.pack(folder, SCRIPTS)
    return {
        name: sorted(re.findall(r"\w+", entry.get("latin-1") or entry.get("link", "")))
        for name, entry in entries.items()
        if not name.startswith((".planning/", ".git/msd", ".local/"))
    }


def assert_gets_published(folder):
    wait_for(lambda: statuses(folder) == ["complete", "complete"])
    settle(folder)


def marking_commands(folder, entries):
    """Each different line of sh in the agents' hooks that leaves a marker."""
    text = "".join(entry["latin-1"] for entry in entries.values() if "receipt" in entry)
    strings = re.findall(r'"(?:PATH=|\{ : msd-publisher )(?:[^"\\]|\\.)*"', text)
    commands = {folders.with_paths(json.loads(string), folder, SCRIPTS) for string in strings}
    return sorted(command for command in commands if "msd-mark" in command and "CLAUDE_ENV_FILE" not in command)


def fire(command, project):
    done = run("sh", "-c", command, cwd=project, input=json.dumps({"session_id": "one", "cwd": str(project)}))
    assert done.stdout + done.stderr == ""


def assert_each_publishes(commands, project):
    assert commands
    for count, command in enumerate(commands, 3):
        write(project / ".planning/ROADMAP.md", roadmap(*["Complete"] * count))
        fire(command, project)
        wait_for(lambda count=count: len(statuses(project)) == count)
        settle(project)


@needs.sh
@and_after_install
@pytest.mark.parametrize(("release", "way"), IN_A_PROJECT)
def test_git_hooks_still_fire_and_so_do_the_strangers(restore, release, way, install_again):
    project = restore(release, way)
    if install_again:
        run("msd-hooks", "install", project)
    finish_phase(project)
    git(project, "commit", "-q", "--allow-empty", "-m", "work")
    git(project, "checkout", "-q", "-b", "side")
    assert_gets_published(project)
    assert (project / ".git/stranger.log").read_text().split() == ["post-commit", "post-checkout"]


@needs.sh
@pytest.mark.parametrize(("release", "way"), IN_A_PROJECT)
def test_the_agents_hooks_still_fire(restore, release, way):
    project = restore(release, way)
    assert_each_publishes(marking_commands(project, recorded(release, way)["wired"]), project)


@needs.sh
@pytest.mark.parametrize(("release", "way"), [case for case in IN_A_PROJECT if case[0] != "0.1.0"])
def test_install_leaves_a_project_as_a_first_install_would(restore, release, way):
    upgraded, new = restore(release, way), restore(release, way, "bare")
    run("msd-hooks", "install", upgraded)
    run("msd-hooks", "install", *EVERY_AGENT, new)
    assert words_in(upgraded) == words_in(new)


@needs.sh
@and_after_install
@pytest.mark.parametrize(("release", "way"), IN_A_PROJECT + THROUGH_A_RUNNER)
def test_uninstall_gives_back_the_original_bytes(restore, release, way, install_again):
    project = restore(release, way)
    if install_again:
        run("msd-hooks", "install", *["--pre-commit"] * (way == "pre-commit"), project)
    run("msd-hooks", "uninstall", project)
    settle(project)
    assert without_leftovers(project) == without_leftovers(restore(release, way, "bare"))
    assert not (project / ".codex").exists()


@needs_systemd
@each_home
@and_after_install
def test_the_global_git_hook_still_fires(restore_home, tmp_path, release, install_again):
    project = make_project(tmp_path / "ferry", repository=True)
    restore_home(release)
    if install_again:
        run("msd-hooks", "install", "--global")
    finish_phase(project)
    git(project, "commit", "-q", "-a", "-m", "work")
    assert_gets_published(project)


@needs_systemd
@each_home
def test_the_agents_global_hooks_still_fire(restore_home, home, repository, release):
    restore_home(release)
    assert_each_publishes(marking_commands(home, recorded(release, "home")["wired"]), repository)


@needs_systemd
@each_home
@and_after_install
def test_the_host_of_a_running_agent_still_does_not_wait(restore_home, home, repository, host, release, install_again):
    restore_home(release)
    variables = tomllib.loads((home / ".codex/config.toml").read_text())["shell_environment_policy"]["set"]
    if install_again:
        run("msd-hooks", "install", "--global")
    asked = home / "asked"
    environment = with_git(home / "bin", f'case "$1" in status) : >{asked} ;; esac') | variables
    run(*host, "phase", "add", "Keel", cwd=repository, env=environment)
    wait_for(lambda: published(repository))
    settle(repository)
    assert not asked.exists()


@needs_systemd
@each_home
@pytest.mark.parametrize("words", [["install"], ["install", "--no-agents"], ["uninstall"]], ids=" ".join)
def test_no_agent_keeps_our_node_options_and_the_preload_stays(restore_home, home, release, words):
    restore_home(release)
    run("msd-hooks", *words, "--global")
    after, bare = without_leftovers(home), recorded(release, "home")["bare"]
    with_options = [name for name, entry in after.items() if "NODE_OPTIONS" in entry.get("latin-1", "")]
    assert with_options == [".codex/config.toml"]
    assert all(after[name] == bare[name] for name in (".codex/config.toml", ".gemini/.env"))
    assert (home / PRELOAD).exists()


@needs.sh
@pytest.mark.parametrize("release", ["0.2.0", "0.3.0"])
@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_a_gemini_env_with_the_users_keys_stays_hidden_from_git(restore, release, command):
    project = restore(release, "hooks")
    with (project / ".gemini/.env").open("a") as variables:
        variables.write("GEMINI_API_KEY=dummy\n")
    run("msd-hooks", command, project)
    assert (project / ".gemini/.env").read_text() == "GEMINI_API_KEY=dummy\n"
    assert ".env" not in git(project, "status", "--porcelain", "--untracked-files=all")
    assert not (project / ".codex/config.toml").exists()


@needs_systemd
@each_home
def test_the_watched_folders_are_still_known(restore_home, home, release):
    restore_home(release)
    make_project(home / "code/ferry")
    assert json.loads(run("msd-hooks", "status", "--global", "--json").stdout)["watched"] == [str(home / "code")]
    assert str(home / "code/ferry") in run("msd-state", "projects", "--json", cwd=home / ".codex").stdout


@needs_systemd
@each_home
def test_install_leaves_a_home_as_a_first_install_would(restore_home, home, tmp_path, release):
    restore_home(release)
    run("msd-hooks", "install", "--global")
    run("systemctl", "--user", "stop")
    upgraded = words_in(home)
    assert "restart" in (tmp_path / "manager/calls").read_text()
    restore_home(release, "bare")
    run("msd-hooks", "install", "--global", "--watch", home / "code", *EVERY_AGENT)
    assert upgraded == words_in(home)


@needs_systemd
@each_home
@and_after_install
def test_a_global_uninstall_gives_back_the_original_bytes(restore_home, home, release, install_again):
    restore_home(release)
    if install_again:
        run("msd-hooks", "install", "--global")
    run("msd-hooks", "uninstall", "--global")
    assert without_leftovers(home) == recorded(release, "home")["bare"]
    assert sorted(path.name for path in home.iterdir()) == [
        ".claude",
        ".codex",
        ".gemini",
        ".gitconfig",
        ".local",
        "code",
    ]


def service_command(release, manager):
    if manager == "systemd":
        line = re.search("ExecStart=:(.*)", recorded(release, "home")["wired"][UNIT]["latin-1"])[1]
        return [word.replace("\\x22", '"').replace("%h", "@HOME@") for word in shlex.split(line)]
    text = recorded(release, "elsewhere")[manager]
    if manager == "launchd":
        return plistlib.loads(text.encode())["ProgramArguments"]
    return shlex.split(text.splitlines()[-1].replace("%USERPROFILE%", "@HOME@"))


def watchers_of(folder):
    return [process for process in psutil.process_iter(["cmdline"]) if str(folder) in (process.info["cmdline"] or ())]


@needs.sh
@each_home
@pytest.mark.parametrize("manager", ["systemd", "launchd", "startup folder"])
def test_a_services_command_still_starts_a_watcher(home, release, manager):
    project = make_project(home / "code/ferry")
    command = [folders.with_paths(word, home, SCRIPTS) for word in service_command(release, manager)]
    started = psutil.Popen(command)
    try:
        wait_for(lambda: published(project))
    finally:
        for process in watchers_of(home / "code"):  # The Startup folder's command detaches it.
            with suppress(psutil.Error):
                process.kill()
        started.wait()


@pytest.mark.parametrize("release", releases_with("elsewhere"))
def test_the_preloads_marker_without_sh_still_runs(repository, release):
    _, *words = recorded(release, "elsewhere")["marker without sh"]
    finish_phase(repository)
    run(sys.executable, *words, repository, "phase add", 0)
    assert_gets_published(repository)


def test_the_call_in_the_powershell_hooks_still_marks(repository):
    finish_phase(repository)
    run("msd-publish", "--marker", "-C", ".", "--agent", cwd=repository, input=json.dumps({"cwd": str(repository)}))
    assert_gets_published(repository)


@needs.sh
@pytest.mark.parametrize("release", RELEASES)
def test_loop_files_open_whole_and_can_be_continued(tmp_path, release):
    folder = folders.restore_project(tmp_path.resolve() / "ferry", recorded(release, "loops"), SCRIPTS)
    store = loops.Store(folder / ".codex/loop", project=folder)
    stored = {path.name: json.loads(path.read_bytes()) for path in folder.glob(".codex/loop/*")}
    assert {os.path.basename(loop.path): loop.state for loop in store.listing().loops} == stored
    assert all(store.owns(loop) for loop in store.listing().loops)
    run("msd-loop", "task", "start", "export", "T2", cwd=folder)
    run("msd-loop", "reopen", "dropped", cwd=folder)
    assert store.load("export").state["tasks"][1]["attempt"] == 2
    assert store.load("dropped").state["status"] == "active"


@pytest.mark.parametrize("release", RELEASES)
def test_settings_keep_their_meaning(tmp_path, monkeypatch, release):
    folder = folders.restore_project(tmp_path.resolve() / "ferry", recorded(release, "settings"), SCRIPTS)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    then = published(folder)
    finish_phase(folder)
    run("msd-publish", folder)
    now = published(folder)
    assert (now["contract"], list(now), list(now["phases"][0])) == ("1.1.0", list(then), list(then["phases"][0]))
    assert statuses(folder) == ["complete", "complete"]
    assert now["next"]["command"].startswith("$msd-")
    assert "state.json" not in (folder / ".git/info/exclude").read_text()


@needs_systemd
@pytest.mark.parametrize(("release", "way"), [case for case in IN_A_PROJECT if case[0] != "0.1.0"])
def test_a_global_install_renews_the_projects_that_were_set_up_one_by_one(restore, systemctl, release, way):
    upgraded, new = restore(release, way), restore(release, way, "bare")
    untouched = make_project(upgraded.parent / "untouched", repository=True)
    (untouched / ".claude").mkdir()
    run("msd-hooks", "install", *EVERY_AGENT, new)
    run("msd-publish", untouched)
    before = words_in(untouched)
    said = run("msd-hooks", "install", "--global", "--watch", upgraded, "--watch", untouched).stdout
    assert re.findall("renewed the hooks of (.*)", said) == [str(upgraded)]
    assert (words_in(upgraded), words_in(untouched)) == (words_in(new), before)
    assert "renewed" not in run("msd-hooks", "install", "--global").stdout
