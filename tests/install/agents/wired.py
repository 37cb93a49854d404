"""Reading what `msd-hooks install` wrote as an agent would, with no agent."""

import json
import os
import shutil
import tomllib
from contextlib import contextmanager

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


def environment_of(agent, project):
    """The variables that an agent's commands get."""
    read = {"claude": _from_claude, "codex": _from_codex, "gemini": _from_gemini, "opencode": _from_opencode}
    return os.environ | read[agent](project)


def _from_claude(project):
    return exported_by_claude(project / FILES["claude"], project)


def exported_by_claude(file, project):
    script = project.parent / "claude-env.sh"
    script.unlink(missing_ok=True)
    fire(commands(file, "SessionStart")[-1], project, CLAUDE_ENV_FILE=str(script))
    listing = run("sh", "-c", '. "$0"; . "$0"; env', script).stdout
    return dict(line.split("=", 1) for line in listing.splitlines() if line.startswith(("NODE_", "MSD_")))


def _from_codex(project):
    config = (project / ".codex/config.toml").read_text(encoding="utf-8")
    return tomllib.loads(config)["shell_environment_policy"]["set"]


def _from_gemini(project):
    lines = (project / ".gemini/.env").read_text(encoding="utf-8").splitlines()
    pairs = (line.split("=", 1) for line in lines if not line.startswith("#"))
    return {name: value.strip("'`") for name, value in pairs if name not in os.environ}


def _from_opencode(project):
    script = 'const output = { env: {} }; await hooks["shell.env"]({}, output); console.log(JSON.stringify(output.env))'
    return json.loads(in_plugin(project, script))


def with_plugin(project, script):
    """A command that runs JavaScript which has the plugin's `hooks`."""
    start = "const hooks = await MsdPublisher({ directory: process.cwd() });"
    module = (project / PLUGIN).read_text(encoding="utf-8") + start + script
    return [needs.program("node"), "--input-type=module", "--eval", module]


def in_plugin(project, script):
    return run(*with_plugin(project, script), cwd=project).stdout
