"""What `install` writes on Windows, where there may be no sh. `test_hooks.py` runs the PowerShell form."""

import json
from pathlib import Path

import pytest

from msd_publisher.install.agents import AGENTS, commands, json_hooks
from msd_publisher.system import traits
from tests.install.agents.wired import FILES


@pytest.fixture(params=FILES)
def call(request, monkeypatch):
    monkeypatch.setattr(traits, "HAS_OWN_SH", False)
    return commands.Call(
        agent=AGENTS[request.param],
        file=Path("hooks.json"),
        plan="my apps/ferry",
        scripts=r"C:\Users\Pat O'Brien\Scripts",
        is_shared=False,
        is_in_project=True,
    )


def test_the_hook_is_powershell_with_each_word_quoted(call):
    command = json_hooks.tool_command(json_hooks.wire("", call), call)
    assert r"& 'C:\Users\Pat O''Brien\Scripts" in command
    assert "msd-publish' --marker -C 'my apps/ferry' --agent" in command
    assert '"' not in command  # Windows PowerShell drops those from its command line.


def test_an_agent_that_might_choose_cmd_or_bash_is_asked_for_powershell(call):
    first_event = next(iter(json.loads(json_hooks.wire("", call))["hooks"].values()))
    assert ('"shell": "powershell"' in json.dumps(first_event)) == (call.agent.name in ("claude", "qwen"))


def test_we_know_the_hook_again(call):
    wired = json_hooks.wire("", call)
    assert json_hooks.wire(wired, call) == wired
    assert json_hooks.strip(wired, call) == ""
