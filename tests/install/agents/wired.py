"""Reading what `msd-hooks install` wrote as an agent would, with no agent."""

import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests import needs
from tests.support import run

FILES = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "copilot": ".github/hooks/msd-publisher.json",
    "qwen": ".qwen/settings.json",
}
PLUGIN = ".opencode/plugins/msd-publisher.js"
BARE_PATH = "/usr/bin:/bin"

needs_powershell = pytest.mark.skipif(not shutil.which("pwsh"), reason="this test needs PowerShell (pwsh)")


def install(project, *agents):
    return run("msd-hooks", "install", *(f"--agent={agent}" for agent in agents), project).stdout


def commands(file, event=None):
    """The commands for an event, or for the first one."""
    hooks = json.loads(file.read_bytes())["hooks"]
    entry = hooks[event or next(iter(hooks))][-1]
    return [hook.get("command") or hook["bash"] for hook in entry.get("hooks", [entry])]


def fire(command, folder, payload=None, shell="/bin/sh", **variables):
    """Run a hook, which must be silent and succeed, and wait for what it leaves to the background."""
    stdin = json.dumps(payload or {"cwd": str(folder)})
    with until_children_end() as inherited:
        done = run(shell, "-c", command, cwd=folder, input=stdin, env=os.environ | variables, pass_fds=inherited)
    assert done.stdout + done.stderr == ""


@contextmanager
def until_children_end():
    """Descriptors for a command to inherit. A publisher does not keep them."""
    needs.require_sh()
    ours, theirs = os.pipe()
    with open(ours, "rb") as pipe:
        try:
            yield [theirs]
        finally:
            os.close(theirs)
        pipe.read()


def coverage(*words):
    items = json.loads(run("msd-hooks", "status", "--json", *words).stdout)["coverage"]
    return {item["name"]: item for item in items}


def environment_of(agent, folder):
    """The variables that an agent's commands get from the user's own hooks, in a session that starts in a folder."""
    if agent == "opencode":
        script = (
            'const output = { env: {} }; await hooks["shell.env"]({}, output); console.log(JSON.stringify(output.env))'
        )
        plugin = Path.home() / ".config/opencode/plugins/msd-publisher.js"
        return os.environ | json.loads(run(*with_plugin(folder, script, plugin), cwd=folder).stdout)
    lines = Path.home() / "claude-env.sh"
    lines.write_text("")
    for command in commands(Path.home() / ".claude/settings.json", "SessionStart"):
        fire(command, folder, CLAUDE_ENV_FILE=str(lines))
    listing = run("sh", "-c", '. "$0"; . "$0"; env -0', lines).stdout
    return dict(variable.split("=", 1) for variable in listing.split("\0") if variable)


def with_plugin(project, script, plugin=PLUGIN):
    """A command that runs JavaScript which has the plugin's `hooks`."""
    start = "const hooks = await MsdPublisher({ directory: process.cwd() });"
    module = (project / plugin).read_text(encoding="utf-8") + start + script
    return [needs.program("node"), "--input-type=module", "--eval", module]


def in_plugin(project, script):
    return run(*with_plugin(project, script), cwd=project).stdout
