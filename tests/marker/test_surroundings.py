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
from msd_publisher.marker.post import STAY_AWAY, Post
from msd_publisher.workspace.project import Project
from tests import needs
from tests.support import (
    SCRIPTS,
    finish_phase,
    git,
    make_project,
    published,
    publishers,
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
    markers = inbox.Inbox(Project(str(project)))
    markers.collect(0)
    assert (markers.cause(), markers.is_waiting()) == ("hook", False)


def test_the_wait_for_a_process_has_an_end(project):
    write(runtime(project) / "dirty", f"{os.getpid()} hook\n")
    markers = inbox.Inbox(Project(str(project)))
    markers.collect(0)
    assert markers.is_waiting()
    markers.collect(inbox.GIVE_UP)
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
def test_without_proc_the_bell_tells_whether_a_watcher_lives(project, as_on_macos, tmp_path):
    post = Post()
    post.take(Project(str(project)))
    for _ in range(3):
        run("sh", as_on_macos, cwd=project)
    assert (publishers(project), published(project)) == ([], None)
    post.release()
    os.mkfifo(tmp_path / "msd-bell.silent")
    with subprocess.Popen(["sh", "-c", "read _", "msd-watch"], stdin=subprocess.PIPE) as namesake:
        write(runtime(project) / "watcher", f"{namesake.pid} 3\n{tmp_path}/msd-bell.silent\n")
        write(runtime(project) / "alive", f"{namesake.pid} 9\n")
        done = run("sh", as_on_macos, cwd=project)
        wait_for(lambda: statuses(project) == OLD)
    assert done.stdout + done.stderr == ""


def test_a_watcher_stays_away_from_a_git_folder_that_is_being_deleted(repository):
    now = [0.0]
    post, project = Post(lambda: now[0]), Project(str(repository))
    post.take(project)
    shutil.rmtree(project.runtime)
    assert (post.take(project), os.path.exists(project.runtime)) == (None, False)
    now[0] += STAY_AWAY
    post.take(project)
    assert "another watcher" in str(Post().take(project))
    post.release()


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
