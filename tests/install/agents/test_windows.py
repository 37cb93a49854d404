"""What `install` writes on Windows, where there may be no sh. `tests/test_windows.py` runs it there."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import replace

from msd_publisher.install.agents import AGENTS, commands, json_hooks, status
from msd_publisher.install.git_hooks import commands as git_commands
from msd_publisher.system import traits
from tests import needs
from tests.install.agents.wired import FILES, needs_powershell
from tests.support import SCRIPTS, is_fresh, make_project, published, run, script, settle, wait_for


@pytest.fixture(params=FILES)
def call(request, monkeypatch):
    monkeypatch.setattr(traits, "HAS_OWN_SH", False)
    return commands.MarkerCall(
        agent=AGENTS[request.param],
        file=Path("hooks.json"),
        plan="my apps/ferry",
        scripts=Path(r"C:\Users\Pat O'Brien\Scripts"),
        is_in_project=True,
    )


def test_the_hook_is_powershell_with_each_word_quoted(call):
    command = commands.in_powershell(call)
    assert json.dumps(commands.in_powershell(call, call.agent.hooks[0].means)) in json_hooks.wire("", call)
    assert r"'C:\Users\Pat O''Brien\Scripts" in command
    assert "msd-publish --marker -C 'my apps/ferry' --agent" in command
    assert '"' not in command  # Windows PowerShell drops those from its command line.


def test_an_agent_that_might_choose_cmd_or_bash_is_asked_for_powershell(call):
    first_event = next(iter(json.loads(json_hooks.wire("", call))["hooks"].values()))
    assert ('"shell": "powershell"' in json.dumps(first_event)) == (call.agent.name in ("claude", "qwen"))


def test_we_know_the_hook_again(call):
    wired = json_hooks.wire("", call)
    assert json_hooks.wire(wired, call) == wired
    assert json_hooks.strip(wired, call) == ""


@needs_powershell
@needs.sh
@pytest.mark.parametrize("is_global", [False, True])
def test_the_payload_that_cursor_pipes_in_reaches_the_marker(project, tmp_path, home, monkeypatch, is_global):
    monkeypatch.setattr(traits, "HAS_OWN_SH", False)
    call = commands.MarkerCall(AGENTS["cursor"], Path("hooks.json"), ".", SCRIPTS, is_in_project=not is_global)
    payload = json.dumps({"workspace_roots": [str(project)]})
    wrapped = commands.wrapped_as_by_cursor(commands.in_powershell(call), payload)
    done = run("pwsh", "-NoProfile", "-Command", wrapped, cwd=tmp_path)
    assert done.stdout + done.stderr == ""
    wait_for(lambda: published(project))


@needs_powershell
@needs.sh
def test_status_tries_a_command_inside_cursors_pipeline(tmp_path, monkeypatch):
    project = make_project(tmp_path / "ferry")
    monkeypatch.setattr(traits, "HAS_OWN_SH", False)
    monkeypatch.setattr(commands, "in_powershell", lambda _: "[void]'starts with an expression'; exit 0")
    call = commands.MarkerCall(AGENTS["qwen"], Path("hooks.json"), ".", SCRIPTS, is_in_project=False)
    status.run_hook(call, project)
    with pytest.raises(subprocess.CalledProcessError):
        status.run_hook(replace(call, agent=AGENTS["cursor"]), project)


@needs.sh
@pytest.mark.parametrize("line", ['"$0" edited', 'msd_mark=$0; . "$0" && msd_agent .'], ids=["command", "sourced"])
def test_under_gits_own_sh_the_script_hands_over_to_python(project, tmp_path, line):
    """A teammate on Linux may have committed the sh form of a hook."""
    marker = shutil.copy(SCRIPTS / "msd-mark", tmp_path)
    script(tmp_path / "msd-publish", f'echo "$1" >>{tmp_path}/calls; exec {SCRIPTS}/msd-publish "$@"')
    done = run("sh", "-c", f"OSTYPE=msys; export OSTYPE; {line}", marker, cwd=project, input="{}")
    wait_for(lambda: published(project))
    assert (done.stdout + done.stderr, (tmp_path / "calls").read_text()) == ("", "--marker\n")


@needs.sh
def test_the_git_hook_for_windows_publishes_in_silence(repository, monkeypatch):
    monkeypatch.setattr(traits, "HAS_OWN_SH", False)
    for line in (git_commands.sourcing(SCRIPTS, ".", "git"), git_commands.everywhere(SCRIPTS, Path.home())):
        assert "msd-publish --marker" in line
        done = run("sh", "-c", line, cwd=repository, env=os.environ | {"PYTHONHOME": "/absent"})
        settle(repository)
        assert (done.stdout + done.stderr, is_fresh(repository)) == ("", True)
        (repository / ".planning/state.json").unlink()
