"""What the hooks that `msd-hooks install` writes cost a coding agent."""

import json
from contextlib import chdir
from functools import partial
from pathlib import Path

from bench.measure import SH, awaited, race
from bench.support import RunError, Watcher, commit, files_in, git, publish_at_rest, run, settle, wait_for, write


def payload(folder):
    """What Claude Code sends after a shell command."""
    sent = {
        "session_id": "bench",
        "cwd": str(folder),
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "make test"},
        "tool_response": {"stdout": "one more test passed\n" * 100, "stderr": ""},
    }
    return json.dumps(sent, separators=(",", ":"))


def _hook_in(settings):
    entry = json.loads(settings.read_bytes())["hooks"]["PostToolUse"][0]
    return ["sh", "-c", entry["hooks"][0]["command"]]


def installed_hook(project):
    (project / ".claude").mkdir()
    run("msd-hooks", "install", project)
    return _hook_in(project / ".claude/settings.local.json")


def _installed_global_hook():
    (Path.home() / ".claude").mkdir()
    run("msd-hooks", "install", "--global")
    return _hook_in(Path.home() / ".claude/settings.json")


def _race_against_sh(rounds, hook, folder):
    sent = payload(folder).encode()
    runners = {"sh": partial(awaited, SH, sent), "hook": partial(awaited, hook, sent)}
    return race(rounds, runners, partial(settle, folder))


def agent(bench):
    """What an agent waits for our hook.

    The command is the one that `msd-hooks install` writes into Claude Code's settings. It runs through `sh -c` with a
    payload of 2 KiB on stdin. The time ends when it has exited and its output has closed. The rival is run the same
    way.
    """
    project = bench.project("project")
    hook = installed_hook(project)
    publish_at_rest(project)

    def measure(what, hook):
        times = _race_against_sh(bench.size(40), hook, project)
        bench.ratio(what, times["hook"], "`sh -c :`", times["sh"], at_most=4)
        settle(project)

    measure("the project's hook", hook)
    with Watcher(bench.folder, project) as watcher:
        wait_for(watcher.out)
        measure("the project's hook, under a watcher", hook)
    measure("the hook of `install --global`", _installed_global_hook())


def outside_a_project(bench):
    """A global hook outside a project.

    The commands that `msd-hooks install --global` writes, in a repository that has no plan. They are timed as in
    section `agent`. Git's hook is measured only where git runs hooks from its config, which is from version 2.54.
    """
    stranger = write(bench.folder / "stranger/README.md", "No plan here.\n").parent
    git(stranger, "init", "-q")
    commit(stranger)
    hooks = {"an agent's hook": _installed_global_hook()}
    for setting in git(stranger, "config", "--global", "--list", "--null").split("\0"):
        key, _, command = setting.partition("\n")
        if key.startswith("hook.") and key.endswith(".command"):
            hooks["git's hook"] = ["sh", "-c", command]

    before = files_in(stranger)
    for name, hook in hooks.items():
        with chdir(stranger):
            times = _race_against_sh(bench.size(100), hook, stranger)
        bench.ratio(name, times["hook"], "`sh -c :`", times["sh"], at_most=2)
    if files_in(stranger) != before:
        raise RunError(f"a global hook wrote in {stranger}")
