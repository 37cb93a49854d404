"""The marker in odd company: a hostile PATH, foreign variables, other namespaces, other users."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import msd_publisher
from msd_publisher.marker import inbox
from msd_publisher.marker.registration import Registration
from msd_publisher.system import timing
from msd_publisher.workspace.project import Project
from tests import needs
from tests.support import (
    SCRIPTS,
    finish_phase,
    git,
    make_project,
    published,
    run,
    runtime,
    script,
    settle,
    statuses,
    wait_for,
    write,
)

OLD, NEW = ["complete", "in_progress"], ["complete", "complete"]
MARKERS = {"sh": ["msd-mark"], "python": [sys.executable, "-E", "-P", "-m", "msd_publisher.marker"]}


@pytest.fixture(params=MARKERS)
def marker(request):
    return MARKERS[request.param]


@pytest.fixture
def as_on_macos(tmp_path):
    """The script with a `/proc` that leads nowhere, and no setsid."""
    text = Path(shutil.which("msd-mark")).read_text()
    return write(tmp_path / "bin/msd-mark", text.replace("/proc/", "/no-proc/").replace("locate setsid", "locate none"))


def sourced(call):
    return ["sh", "-c", f'msd_mark=$0; . "$msd_mark" && {call}', SCRIPTS / "msd-mark"]


@pytest.mark.parametrize("entry", [".", "", "bin/.."])
@needs.sh
def test_a_relative_entry_of_path_runs_nothing_of_the_repositorys(repository, tmp_path, as_on_macos, entry):
    (repository / "bin").mkdir()
    for name in ("setsid", "mkdir", "rm", "ps", "dd", "cat", "git", "msd-publish"):
        script(repository / name, f"echo {name} >>{tmp_path}/ran")
    hostile = os.environ | {"PATH": f"{entry}:{os.environ['PATH']}"}
    commands = ([shutil.which("msd-mark")], ["/bin/sh", as_on_macos])
    for command in commands:
        run(*command, cwd=repository, env=hostile)
        settle(repository)
        os.mkfifo(runtime(repository) / "dirty")
        write(runtime(repository) / "alive", f"{os.getpid()} 9\n")
        run(*command, cwd=repository, env=hostile)
        settle(repository)
    other = make_project(tmp_path / "other")
    for command in commands:  # These read the payload in the background, and only that leads to the other project.
        run(*command, "--agent", cwd=repository, env=hostile, input=json.dumps({"cwd": f"{other}/.planning"}))
        wait_for(lambda: published(other))
        settle(other)
        (other / ".planning/state.json").unlink()
    assert (statuses(repository), (tmp_path / "ran").exists()) == (OLD, False)


@pytest.mark.parametrize("variable", ["PYTHONPATH", "PYTHONHOME"])
def test_the_users_python_variables_do_not_reach_the_publisher(project, tmp_path, marker, variable):
    write(tmp_path / "theirs/orjson.py", "raise SystemExit")
    run(*marker, cwd=project, env=os.environ | {variable: str(tmp_path / "theirs")})
    settle(project)
    assert statuses(project) == OLD


@pytest.mark.parametrize("words", [[], ["--agent"]])
def test_msd_skip_turns_the_marker_off(project, marker, words):
    run(*marker, *words, cwd=project, env=os.environ | {"MSD_SKIP": "1"}, input="{}")
    assert not runtime(project).exists()


def test_a_newline_in_a_boundary_names_no_process(project, marker):
    run(*marker, f"first\n{os.getpid()} second", cwd=project)
    settle(project)
    assert statuses(project) == OLD


@pytest.mark.parametrize("name", ["1", f"{os.getpid()}@1"], ids=["process 1", "another birth"])
def test_a_pid_from_another_namespace_is_not_waited_for(project, name):
    write(runtime(project) / "dirty", f"{name} hook\n")
    markers = inbox.Inbox(runtime(project))
    markers.collect(0)
    assert (markers.cause(), markers.is_waiting()) == ("hook", False)


def test_the_wait_for_a_process_has_an_end(project):
    write(runtime(project) / "dirty", f"{os.getpid()} hook\n")
    markers = inbox.Inbox(runtime(project))
    markers.collect(0)
    assert markers.is_waiting()
    markers.collect(timing.GIVE_UP)
    assert not markers.is_waiting()


@pytest.mark.parametrize("own_proc", [[], ["--mount-proc"]], ids=["our /proc", "its own /proc"])
@needs.proc
def test_a_hook_in_another_pid_namespace_leaves_nobody_waiting(repository, own_proc):
    unshare = ["unshare", "--map-root-user", "--pid", "--fork", *own_proc]
    if not shutil.which("unshare") or run(*unshare, "true", check=False).returncode:
        pytest.skip("needs pid namespaces")
    run(*unshare, "sh", "-c", "git -c 'alias.hook=!msd-mark hook; :' hook; :", cwd=repository)
    run("msd-mark", cwd=repository)
    settle(repository)
    assert (statuses(repository), list(runtime(repository).glob("claimed.*"))) == (OLD, [])


@needs.modes
def test_what_root_has_published_the_owner_can_publish_again(repository):
    if os.geteuid() != 0:
        pytest.skip("needs root")
    owner = 54321
    run("chown", "-R", f"{owner}:{owner}", repository)
    trusting = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "safe.directory", "GIT_CONFIG_VALUE_0": "*"}
    run("msd-mark", cwd=repository, env=os.environ | trusting, umask=0o077)
    settle(repository)
    assert run("msd-publish", repository, env=os.environ | trusting).stdout.count("is fresh") == 1
    needed = [repository / ".planning/state.json", *map(runtime(repository).joinpath, ("", "lock", "memory.json"))]
    assert {path.stat().st_uid for path in needed} == {owner}


@needs.sh
def test_without_proc_ps_tells_whether_a_watcher_lives(project, as_on_macos, watch):
    watcher = watch(project)
    wait_for(lambda: statuses(project) == OLD)
    # Whoever holds the pipe is the marker's, so its end is that of the check in the background.
    run("sh", "-c", 'sh "$0" 12>&1', as_on_macos, cwd=project, executable=needs.program("bash"))
    assert not (runtime(project) / "alive").exists()
    watcher.kill()
    finish_phase(project)
    with subprocess.Popen(["sh", "-c", "read _"], stdin=subprocess.PIPE) as heir_of_the_pid:
        for name in ("watcher", "alive"):
            write(runtime(project) / name, f"{heir_of_the_pid.pid} 9\n")
        done = run("sh", as_on_macos, cwd=project)
        wait_for(lambda: statuses(project) == NEW)
    assert done.stdout + done.stderr == ""


def test_a_project_has_one_watcher(repository):
    registration, project = Registration(), Project(repository)
    assert (registration.take(project), registration.is_held()) == (None, True)
    assert "another watcher" in str(Registration().take(project))
    registration.release()
    assert not registration.is_held()


def edits(path):
    return {
        "file_path": {"tool_input": {"file_path": str(path)}},
        "at the top": {"file_path": str(path)},
        "json in a string": {"toolArgs": json.dumps({"path": str(path)})},
        "a patch": {"tool_input": {"command": f"*** Begin Patch\n*** Update File: {path}\n@@\n"}},
        "after a long text": {"tool_input": {"content": "x" * 300_000, "file_path": str(path)}},
    }


@pytest.mark.parametrize("form", edits(""))
@pytest.mark.parametrize("command", [["msd-mark", "--agent"], sourced("msd_agent .")], ids=["command", "sourced"])
def test_an_agents_edit_in_another_project_refreshes_that_one(project, tmp_path, form, command):
    other = make_project(tmp_path / "other")
    payload = {"cwd": str(project)} | edits(other / ".planning/ROADMAP.md")[form]
    done = run(*command, cwd=project, input=json.dumps(payload, ensure_ascii=False))
    wait_for(lambda: statuses(other) == statuses(project) == OLD)
    assert done.stdout + done.stderr == ""


@needs.sh
def test_an_agents_hook_returns_though_stdin_stays_open_and_silent(project):
    with subprocess.Popen(sourced("msd_agent ."), cwd=project, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        assert (hook.stdout.read(), hook.wait()) == (b"", 0)
        wait_for(lambda: statuses(project) == OLD)


def test_a_user_level_hook_finds_a_plan_in_a_subfolder_of_a_new_work_tree(tmp_path):
    project = make_project(tmp_path / "main/apps/web")
    git(tmp_path / "main", "init", "-q")
    git(tmp_path / "main", "add", "-A")
    git(tmp_path / "main", "commit", "-qm", "plan")
    msd_publisher.publish(project)
    git(tmp_path / "main", "worktree", "add", "-q", tmp_path / "linked")
    finish_phase(tmp_path / "linked/apps/web")
    run(*sourced("msd_everywhere hook"), cwd=tmp_path / "linked", check=False)
    wait_for(lambda: statuses(tmp_path / "linked/apps/web") == NEW)


@needs.sh
def test_the_plans_in_subfolders_share_one_publisher_however_long_their_list(repository, tmp_path):
    projects = [make_project(repository / "apps" / name) for name in "abc"]
    for project in projects:
        msd_publisher.publish(project)
        finish_phase(project)
    with (repository / ".git/msd/subfolders").open("a") as listed:
        listed.write(".\n..\nabsent\n" * 10_000)
    script(tmp_path / "bin/msd-publish", f'echo "$1" >>{tmp_path}/starts; exec {SCRIPTS}/msd-publish "$@"')
    copy = shutil.copy(SCRIPTS / "msd-mark", tmp_path / "bin")
    run(*sourced("msd_everywhere hook")[:-1], copy, cwd=repository)
    wait_for(lambda: [statuses(project) for project in [repository, *projects]] == [OLD, NEW, NEW, NEW])
    assert sorted((tmp_path / "starts").read_text().split()) == ["--serve", "--serve-subfolders"]


def test_the_python_marker_reaches_the_plans_in_subfolders(repository):
    project = make_project(repository / "apps/web")
    msd_publisher.publish(project)
    finish_phase(project)
    run(*MARKERS["python"], "--everywhere", "hook", cwd=repository)
    wait_for(lambda: (statuses(repository), statuses(project)) == (OLD, NEW))


def link_info(project, outside):
    shutil.rmtree(project / ".git/info")
    (project / ".git/info").symlink_to(outside)
    return project


def link_runtime(project, outside):
    (project / ".git/msd").symlink_to(outside)
    return make_project(project / "a/b")


def forge_commondir(project, outside):
    write(project / ".git/commondir", f"{outside}\n")
    return make_project(project / "a")


def link_a_step_of_a_subfolder(project, outside):
    (project / ".git/msd").mkdir()
    (project / ".git/msd/@a").symlink_to(outside)
    return make_project(project / "a/b/c")


def point_git_at_a_stray_head(project, outside):
    shutil.rmtree(project / ".git")
    write(outside / "HEAD", "")
    write(project / ".git", f"gitdir: {outside}\n")
    return project


@needs.links
@pytest.mark.parametrize(
    "forge", [link_info, link_runtime, forge_commondir, link_a_step_of_a_subfolder, point_git_at_a_stray_head]
)
def test_an_archives_git_folder_leads_no_write_out_of_it(repository, tmp_path, marker, forge):
    outside = tmp_path / "outside"
    outside.mkdir()
    project = forge(repository, outside)
    before = sorted(outside.rglob("*"))
    run(*marker, cwd=project)
    run(*sourced("msd_everywhere hook"), cwd=repository, check=False)
    run("msd-publish", project, check=False)
    settle(repository)
    assert sorted(outside.rglob("*")) == before


def test_a_plan_without_a_roadmap_is_published(project, marker):
    (project / ".planning/ROADMAP.md").unlink()
    run(*marker, cwd=project)
    wait_for(lambda: published(project))
