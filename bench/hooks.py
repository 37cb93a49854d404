"""What our hooks cost their caller, and the machine."""

import json
from functools import partial
from pathlib import Path

from bench.commands import after_an_edit
from bench.measure import PYTHON, SH, awaited, cpu_time, race
from bench.support import publish_at_rest, run, watching

_MARK = ["msd-mark"]
_STAGES = ("post-commit", "post-checkout", "post-merge", "post-rewrite")


def payload(folder, event):
    """About 2 KiB, as Claude Code sends after a shell command."""
    sent = {
        "session_id": "bench",
        "cwd": str(folder),
        "hook_event_name": event,
        "tool_name": "Bash",
        "tool_input": {"command": "make test"},
        "tool_response": {"stdout": "one more test passed\n" * 100, "stderr": ""},
    }
    return json.dumps(sent, separators=(",", ":")).encode()


def _hooks_in(settings):
    """The command for each event, as Claude Code runs it."""
    events = json.loads(settings.read_bytes())["hooks"]
    return {event: ["sh", "-c", entries[0]["hooks"][0]["command"]] for event, entries in events.items()}


def installed_hooks(project):
    run("msd-hooks", "install", "--agent", "claude", project)
    return _hooks_in(project / ".claude/settings.local.json")


def _installed_global_hooks():
    run("msd-hooks", "install", "--global", "--agent", "claude")
    return _hooks_in(Path.home() / ".claude/settings.json")


def marker(bench):
    """The time that the caller of `msd-mark` waits. Without a watcher, each call starts a publisher."""
    project = bench.project("project")
    with watching(bench.folder / "output", project):
        times = race(bench.size(200), {"sh": SH, "mark": _MARK})
    bench.ratio("`msd-mark`, under a watcher", times["mark"], "`sh -c :`", times["sh"], at_most=2)
    times = race(bench.size(60), {"sh": SH, "mark": _MARK})
    bench.ratio("`msd-mark`, starting a publisher", times["mark"], "`sh -c :`", times["sh"], at_most=4)


def agent(bench):
    """What Claude Code waits for the slowest of our hooks: until it has exited, and its output has closed."""
    project = bench.project("project")

    def measure(what, hooks):
        runners = {event: partial(awaited, hook, payload(project, event)) for event, hook in hooks.items()}
        times = race(bench.size(15), runners | {"sh": partial(awaited, SH, payload(project, "Stop"))})
        slowest = max(hooks, key=times.get)
        bench.ratio(what, times[slowest], "`sh -c :`", times["sh"], at_most=2.5)

    local_hooks = installed_hooks(project)
    publish_at_rest(project)
    measure("an agent's wait for our slowest hook", local_hooks)
    measure("the same, installed with `--global`", _installed_global_hooks())


def quiet(bench):
    """The CPU time of a marker that follows no change, with the publisher that it starts."""
    project = bench.project("project")
    commands = {"`msd-mark`": _MARK, "an agent's hook": installed_hooks(project)["PostToolUse"]}
    publish_at_rest(project)
    sent = payload(project, "PostToolUse")
    runners = {name: partial(cpu_time, command, sent) for name, command in (commands | {"python": PYTHON}).items()}
    used = race(bench.size(30), runners)
    for name in commands:
        bench.ratio(f"CPU of {name}, after no change", used[name], "an empty Python", used["python"], at_most=3)


def commit(bench):
    """`git commit` of an edit to the roadmap, in repositories that differ only in how the file is kept fresh."""
    projects = {name: bench.project(name) for name in ("bare", "hooks", "runner", "watched")}
    run("msd-hooks", "install", "--no-agents", projects["hooks"])
    run("msd-hooks", "install", "--no-agents", "--pre-commit", projects["runner"])
    run("git", "add", "-A", cwd=projects["runner"])
    run("pre-commit", "install", *(f"-t{stage}" for stage in _STAGES), cwd=projects["runner"])
    runners = {
        name: after_an_edit(path, ["git", "-C", path, "commit", "-qam", "work"]) for name, path in projects.items()
    }
    with watching(bench.folder / "output", projects["watched"]):
        times = race(bench.size(20), runners)
    for name, what in (
        ("hooks", "with our git hooks"),
        ("runner", "through pre-commit"),
        ("watched", "under a watcher"),
    ):
        bench.cost(f"a commit, {what}", times[name], "a bare one", times["bare"])
