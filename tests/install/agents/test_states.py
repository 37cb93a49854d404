"""From the installed hooks to what we show, with the events that each real agent was seen to fire."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from msd_publisher.sessions import agents
from tests import needs
from tests.install.agents.wired import FILES, coverage, fire, install, with_plugin
from tests.support import SCRIPTS, files_in, git, make_project, run, runtime, script, settle, wait_for, write

pytestmark = needs.sh

# Each scene has the events in their order, as `Event` or `Event/what its matcher sees`, and the state after them.
STORIES = {
    "claude": [
        ("SessionStart", None),
        ("UserPromptSubmit", "working"),
        ("PreToolUse/Bash PermissionRequest/Bash Notification/permission_prompt", "asking"),
        ("PostToolUseFailure/Bash", "working"),
        ("PreToolUse/AskUserQuestion PermissionRequest/AskUserQuestion", "asking"),
        ("PostToolUse/AskUserQuestion", "working"),
        ("Stop Notification/idle_prompt", "stopped"),
        ("UserPromptSubmit StopFailure", "stopped"),
        ("SessionEnd", None),
    ],
    "codex": [
        ("SessionStart UserPromptSubmit PreToolUse/Bash", "working"),
        ("PermissionRequest/Bash", "asking"),
        ("Interrupt", "stopped"),
        ("UserPromptSubmit PreToolUse/request_user_input", "asking"),
        ("PostToolUse/request_user_input", "working"),
        ("Stop", "stopped"),
        ("SessionEnd", None),
    ],
    "gemini": [
        ("SessionStart", None),
        ("BeforeAgent", "working"),
        ("BeforeTool/ask_user Notification/ToolPermission", "asking"),
        ("AfterTool/ask_user", "working"),
        ("AfterAgent", "stopped"),
        ("SessionEnd SessionEnd SessionEnd", None),
    ],
    "qwen": [
        ("SessionStart", None),
        ("UserPromptSubmit", "working"),
        ("PermissionRequest/run_shell_command Notification/permission_prompt", "asking"),
        ("PreToolUse/run_shell_command", "working"),
        ("PostToolUseFailure/run_shell_command Notification/idle_prompt", "stopped"),
        ("SessionEnd", None),
    ],
    "copilot": [
        ("userPromptSubmitted sessionStart preToolUse permissionRequest", "working"),
        ("notification/permission_prompt", "asking"),
        ("postToolUse notification/shell_completed", "working"),
        ("notification/elicitation_dialog", "asking"),
        ("postToolUse agentStop", "stopped"),
        ("userPromptSubmitted errorOccurred", "stopped"),
        ("sessionEnd", None),
    ],
}


def shown(project):
    return [(session.agent, session.state) for session in agents.open_sessions(runtime(project))]


def hooks_for(file, event):
    name, _, subject = event.partition("/")
    entries = json.loads(file.read_text())["hooks"].get(name, [])
    matching = [entry for entry in entries if re.fullmatch(entry.get("matcher", ".*"), subject)]
    return [hook.get("command") or hook["bash"] for entry in matching for hook in entry.get("hooks", [entry])]


def play(agent, folder, events, fields=None, *, file=None, **variables):
    payload = {"sessionId" if agent == "copilot" else "session_id": "s1", "cwd": str(folder), "prompt": "private"}
    for event in events.split():
        for command in hooks_for(file or folder / FILES[agent], event):
            fire(command, folder, payload | (fields or {}), **variables)


@pytest.mark.parametrize("agent", STORIES)
def test_each_scene_shows_and_neither_state_json_nor_the_users_text_is_touched(repository, agent):
    install(repository, agent)
    settle(repository)
    before = files_in(repository / ".planning")
    for events, state in STORIES[agent]:
        play(agent, repository, events)
        assert (events, shown(repository)) == (events, [(agent, state)] if state else [])
    settle(repository)
    assert files_in(repository / ".planning") == before
    assert not any(b"private" in content for content, *_ in files_in(runtime(repository)).values())


def test_a_project_that_was_never_published_gets_the_event_and_the_file(project, home):
    (home / ".qwen").mkdir()
    run("msd-hooks", "install", "--global", cwd=home)
    play("qwen", project, "UserPromptSubmit", file=home / ".qwen/settings.json")
    assert shown(project) == [("qwen", "working")]
    wait_for((project / ".planning/state.json").exists)


def test_a_hook_that_finishes_late_keeps_its_place(repository, tmp_path):
    install(repository, "gemini")
    slow = tmp_path / "slow"
    gate = f'while [ ! -e {slow}/go ]; do sleep 0.02; done; exec {SCRIPTS}/msd-publish "$@"'
    script(slow / "msd-publish", gate)
    shutil.copy(SCRIPTS / "msd-mark", slow)
    (prompt,) = hooks_for(repository / FILES["gemini"], "BeforeAgent")
    payload = json.dumps({"session_id": "s1"})
    run("sh", "-c", prompt.replace(str(SCRIPTS), str(slow)), cwd=repository, input=payload)
    play("gemini", repository, "AfterAgent")
    (slow / "go").touch()
    assert wait_for(lambda: shown(repository)) == [("gemini", "stopped")]


def test_claude_works_for_as_long_as_its_subagents(repository):
    install(repository, "claude")
    at_work = {"background_tasks": [{"type": "subagent"}]}
    play("claude", repository, "UserPromptSubmit")
    play("claude", repository, "PermissionRequest/Bash", {"agent_id": "a"})
    play("claude", repository, "PostToolUse/Bash", {"agent_id": "b"})
    play("claude", repository, "Stop", at_work)
    assert shown(repository) == [("claude", "asking")]
    play("claude", repository, "PostToolUse/Bash SubagentStop", {"agent_id": "a"})
    assert shown(repository) == [("claude", "working")]
    play("claude", repository, "UserPromptSubmit Stop", {"background_tasks": [{"type": "shell"}]})
    assert shown(repository) == [("claude", "stopped")]


def test_claudes_record_is_found_in_its_own_folder(repository, tmp_path):
    install(repository, "claude")
    play("claude", repository, "UserPromptSubmit PermissionRequest/Bash", CLAUDE_CONFIG_DIR=str(tmp_path / "work"))
    record = {"sessionId": "s1", "status": "idle", "statusUpdatedAt": 1_700_000_000_000}
    write(tmp_path / f"work/sessions/{os.getpid()}.json", json.dumps(record))
    assert shown(repository) == [("claude", "stopped")]


def test_a_session_stays_with_its_project_after_a_cd(repository, tmp_path):
    install(repository, "claude")
    other = make_project(tmp_path / "other")
    play("claude", other, "UserPromptSubmit", file=repository / FILES["claude"], CLAUDE_PROJECT_DIR=str(repository))
    assert (shown(repository), shown(other)) == ([("claude", "working")], [])


def test_an_agent_at_the_top_shows_in_each_plan_below_and_one_in_a_sub_repo_in_the_plan_above(tmp_path, home):
    (home / ".qwen").mkdir()
    run("msd-hooks", "install", "--global", cwd=home)
    plans = [make_project(tmp_path / "top" / name) for name in ("api", "web")]
    above = make_project(tmp_path / "above")
    write(above / ".planning/config.json", '{"sub_repos": ["named"]}')
    repositories = [tmp_path / "top", above / "named", above / "stranger"]
    for folder in repositories:
        git(tmp_path, "init", "-q", folder)
    run("msd-publish", plans[0])
    run("msd-publish", above)
    for folder in repositories:
        play("qwen", folder, "UserPromptSubmit", {"session_id": folder.name}, file=home / ".qwen/settings.json")
    sessions = [[each.session for each in agents.open_sessions(runtime(plan))] for plan in (*plans, above)]
    assert sessions == [["top"], ["top"], ["named"]]
    assert not (above / "stranger/.git/msd").exists()


@pytest.mark.parametrize(
    ("fields", "variables"),
    [
        ({"cursor_version": "2"}, {}),
        ({}, {"COPILOT_PROJECT_DIR": "/"}),
        ({}, {"MSD_SKIP": "1"}),
        ({"session_id": 1}, {}),
    ],
    ids=["under cursor", "under copilot", "switched off", "no session"],
)
def test_some_calls_of_claudes_hook_tell_of_no_session(repository, fields, variables):
    install(repository, "claude")
    play("claude", repository, "UserPromptSubmit", fields, **variables)
    assert shown(repository) == []


@needs.links
@pytest.mark.parametrize("linked", ["msd", "msd/agents", "msd/hooked"])
def test_a_link_in_the_git_folder_leads_no_event_outside(repository, tmp_path, linked):
    install(repository, "claude")
    settle(repository)
    outside = tmp_path / "outside"
    (repository / ".git" / linked).mkdir(exist_ok=True)
    shutil.move(repository / ".git" / linked, outside)
    (repository / ".git" / linked).symlink_to(outside)
    before = files_in(outside)
    play("claude", repository, "SessionStart UserPromptSubmit")
    assert files_in(outside) == before


def test_after_no_change_a_hook_loads_no_library_and_leaves_no_marker(repository):
    run("msd-publish", repository)
    call = ["--marker", "-C", ".", "--agent", "claude", "working", os.getpid()]

    def loads_a_library():
        done = run(
            sys.executable, "-Ximporttime", SCRIPTS / "msd-publish", *call, cwd=repository, input='{"session_id": "s"}'
        )
        settle(repository)
        return re.search(r"\| +(psutil|orjson|filelock|dataclasses)$", done.stderr, re.M)

    if sys.platform == "linux":  # Elsewhere psutil tells of the agent's process.
        wait_for(lambda: not loads_a_library())  # A plan that has only just been written is read again.
    before = files_in(runtime(repository), skipped="agents")
    loads_a_library()
    assert files_in(runtime(repository), skipped="agents") == before
    assert shown(repository) == [("claude", "working")]


def test_an_agents_own_status_line_raises_no_alarm_for_itself(repository):
    install(repository, "claude")
    play("claude", repository, "UserPromptSubmit Stop")
    for flags in ([], ["--json"]):  # from the record, and from a reading
        told = [json.dumps({"session_id": session, "cwd": str(repository)}) for session in ("s1", "another")]
        lines = [run("msd-state", "line", "--agent", *flags, input=payload).stdout for payload in told]
        assert ["! " in line for line in lines] == [False, True]


OPENCODES_STORY = [
    ([("session.created", {"info": {"id": "s1"}})], None),
    ([("session.status", {"sessionID": "s1", "status": {"type": "busy"}})] * 2, "working"),
    (
        [
            ("session.created", {"info": {"id": "sub", "parentID": "s1"}}),
            ("session.status", {"sessionID": "sub", "status": {"type": "busy"}}),
            ("permission.asked", {"sessionID": "sub", "id": "p1"}),
            ("question.asked", {"sessionID": "s1", "id": "q1"}),
            ("permission.replied", {"sessionID": "sub", "requestID": "p1"}),
        ],
        "asking",
    ),
    ([("question.replied", {"sessionID": "s1", "requestID": "q1"}), ("session.idle", {"sessionID": "sub"})], "working"),
    (
        [("session.status", {"sessionID": "s1", "status": {"type": "idle"}}), ("session.idle", {"sessionID": "s1"})],
        "stopped",
    ),
    ([("session.deleted", {"info": {"id": "s1"}})], None),
]  # fmt: skip


def test_opencodes_plugin_tells_each_scene_and_a_subagent_is_no_session(repository):
    install(repository, "opencode")
    player = """import { createInterface } from "node:readline";
        for await (const line of createInterface(process.stdin)) await hooks.event({ event: JSON.parse(line) });"""
    with subprocess.Popen(with_plugin(repository, player), cwd=repository, stdin=subprocess.PIPE, text=True) as node:
        for events, state in OPENCODES_STORY:
            for name, properties in events:
                print(json.dumps({"type": name, "properties": properties}), file=node.stdin, flush=True)
            wait_for(lambda state=state: shown(repository) == ([("opencode", state)] if state else []))


def test_status_tells_of_the_state_for_each_agent(project):
    install(project, *FILES, "opencode")
    items = coverage(project)
    assert all(items[f"{agent}-state"]["covered"] for agent in (*STORIES, "opencode"))
    assert "reports no state" in items["cursor-state"]["text"]
    assert not items["cursor-state"]["covered"]
