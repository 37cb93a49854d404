"""From the installed hooks to what we show, with the events that each real agent was seen to fire."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from msd_publisher import inspect
from msd_publisher.install.agents import AGENTS
from msd_publisher.sessions import events
from tests import needs
from tests.agent_events import shown as all_shown
from tests.agent_events import tell
from tests.install.agents.wired import FILES, PLUGIN, coverage, fire, install, with_plugin
from tests.support import (
    CAT,
    SCRIPTS,
    commit,
    files_in,
    git,
    make_project,
    run,
    runtime,
    script,
    settle,
    wait_for,
    write,
)

pytestmark = needs.sh

# Each scene has the events in their order, as `Event` or `Event/what its matcher sees`, and the state after them.
STORIES = {
    "claude": [
        ("SessionStart", None),
        ("UserPromptSubmit", "working"),
        ("PreToolUse/Bash PermissionRequest/Bash Notification/permission_prompt", "asking/permission"),
        ("PostToolUseFailure/Bash", "working"),
        ("PreToolUse/AskUserQuestion PermissionRequest/AskUserQuestion", "asking/question"),
        ("PostToolUse/AskUserQuestion SessionStart SubagentStop", "working"),
        ("Stop Notification/idle_prompt", "stopped/done"),
        ("UserPromptSubmit StopFailure", "stopped/failed"),
        ("SessionEnd", None),
    ],
    "codex": [
        ("SessionStart UserPromptSubmit PreToolUse/Bash", "working"),
        ("PermissionRequest/Bash", "asking/permission"),
        ("Interrupt", "stopped/interrupted"),
        ("UserPromptSubmit PreToolUse/request_user_input", "asking/question"),
        ("PostToolUse/request_user_input", "working"),
        ("Stop", "stopped/done"),
        ("SessionEnd", None),
    ],
    "gemini": [
        ("SessionStart", None),
        ("BeforeAgent", "working"),
        ("BeforeTool/ask_user Notification/ask_user", "asking/question"),
        ("AfterTool/ask_user", "working"),
        ("AfterAgent", "stopped/done"),
        ("SessionEnd SessionEnd SessionEnd", None),
    ],
    "qwen": [
        ("SessionStart Notification/idle_prompt", None),
        ("UserPromptSubmit", "working"),
        ("PermissionRequest/run_shell_command Notification/permission_prompt", "asking/permission"),
        ("PreToolUse/run_shell_command", "working"),
        ("PostToolUseFailure/run_shell_command Notification/idle_prompt", "stopped/interrupted"),
        ("UserPromptSubmit Stop Notification/idle_prompt", "stopped/done"),
        ("UserPromptSubmit Notification/idle_prompt StopFailure", "stopped/failed"),
        ("SessionEnd", None),
    ],
    "copilot": [
        ("userPromptSubmitted sessionStart preToolUse permissionRequest", "working"),
        ("notification/permission_prompt", "asking/permission"),
        ("postToolUse notification/shell_completed", "working"),
        ("notification/elicitation_dialog", "asking/question"),
        ("postToolUse agentStop", "stopped/done"),
        ("userPromptSubmitted errorOccurred", "stopped/failed"),
        ("sessionEnd", None),
    ],
    "cursor": [
        ("beforeSubmitPrompt afterShellExecution", "working"),
        ("stop/completed", "stopped/done"),
        ("beforeSubmitPrompt stop/aborted afterShellExecution", "stopped/interrupted"),
        ("beforeSubmitPrompt stop/error", "stopped/failed"),
        ("sessionEnd", None),
    ],
}
ID_KEYS = {"copilot": "sessionId", "cursor": "conversation_id"}


def shown(project, *flags):
    agents = json.loads(run("msd-state", "--json", project, *flags).stdout)["agents"]
    return [(each["agent"], "/".join(filter(None, (each["state"], each["reason"])))) for each in agents]


def hooks_for(file, event):
    name, _, subject = event.partition("/")
    entries = json.loads(file.read_text())["hooks"].get(name, [])
    matching = [entry for entry in entries if re.fullmatch(entry.get("matcher", ".*"), subject)]
    return [hook.get("command") or hook["bash"] for entry in matching for hook in entry.get("hooks", [entry])]


def play(agent, folder, events, fields=None, *, file=None, **variables):
    private = dict.fromkeys(("prompt", "last_assistant_message", "title"), "private") | {
        "tool_input": {"command": "private"}
    }
    for event in events.split():
        name, _, subject = event.partition("/")
        payload = {ID_KEYS.get(agent, "session_id"): "s1", "cwd": str(folder), "hook_event_name": name, **private}
        payload |= {"tool_name": subject, "status": subject, "details": {"type": subject}}
        for command in hooks_for(file or folder / FILES[agent], event):
            fire(command, folder, payload | (fields or {}), **variables)


@pytest.fixture
def everywhere(home):
    """Plays events through an agent's hooks in the home folder."""

    def play_globally(agent, *arguments, **variables):
        file = AGENTS[agent].user_folder.path() / AGENTS[agent].user_file
        if not file.exists():
            run("msd-hooks", "install", "--global", "--agent", agent, cwd=home)
        play(agent, *arguments, file=file, **variables)

    return play_globally


@pytest.mark.parametrize("agent", STORIES)
def test_each_scene_shows_and_neither_state_json_nor_the_users_text_is_touched(repository, agent):
    install(repository, agent)
    settle(repository)
    before = files_in(repository / ".planning")
    for scene, state in STORIES[agent]:
        play(agent, repository, scene)
        assert (scene, shown(repository)) == (scene, [(agent, state)] if state else [])
    settle(repository)
    assert files_in(repository / ".planning") == before
    stored = files_in(runtime(repository)) | files_in(Path(events.folder()))
    assert not any(b"private" in content for content, *_ in stored.values())
    assert {path.stat().st_mode & 0o077 for path in (Path(events.folder()), *Path(events.folder()).iterdir())} == {0}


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
    wait_for(lambda: len(events.histories()[0]) == 2)
    assert shown(repository) == [("gemini", "stopped/done")]


def test_claude_works_for_as_long_as_its_subagents(repository):
    install(repository, "claude")
    at_work = {"background_tasks": [{"type": "subagent"}]}
    play("claude", repository, "UserPromptSubmit")
    play("claude", repository, "PermissionRequest/Bash", {"agent_id": "a"})
    play("claude", repository, "PostToolUse/Bash", {"agent_id": "b"})
    play("claude", repository, "Stop", at_work)
    assert shown(repository) == [("claude", "asking/permission")]
    play("claude", repository, "PostToolUse/Bash SubagentStop", {"agent_id": "a"})
    assert shown(repository) == [("claude", "working")]
    play("claude", repository, "UserPromptSubmit Stop", {"background_tasks": [{"type": "shell"}]})
    assert shown(repository) == [("claude", "stopped/done")]


def test_claudes_record_is_found_in_its_own_folder(repository, tmp_path):
    install(repository, "claude")
    play("claude", repository, "UserPromptSubmit PermissionRequest/Bash", CLAUDE_CONFIG_DIR=str(tmp_path / "work"))
    record = {"sessionId": "s1", "status": "idle", "statusUpdatedAt": 1_700_000_000_000}
    write(tmp_path / f"work/sessions/{os.getpid()}.json", json.dumps(record))
    assert shown(repository) == [("claude", "stopped/interrupted")]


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
    sessions = [[each.session for each in inspect(plan).agents] for plan in (*plans, above)]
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
@pytest.mark.parametrize("linked", ["msd", "msd/hooked"])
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
    before = files_in(runtime(repository))
    loads_a_library()
    assert files_in(runtime(repository)) == before
    assert shown(repository) == [("claude", "working")]


def test_an_agents_own_status_line_raises_no_alarm_for_itself(repository):
    install(repository, "claude")
    play("claude", repository, "UserPromptSubmit Stop")
    for flags in ([], ["--json"]):  # from the record, and from a reading
        told = [json.dumps({"session_id": session, "cwd": str(repository)}) for session in ("s1", "another")]
        lines = [run("msd-state", "line", "--agent", *flags, input=payload).stdout for payload in told]
        assert ["! " in line for line in lines] == [False, True]


def test_a_long_session_keeps_few_events(repository):
    install(repository, "claude")
    tell(repository, "claude", *["prompted", "working", "permission", "working", "done"] * 30, ago=1e9)
    for number in range(100):
        tell(repository, "claude", "working", "done", subagent=f"sub{number}", ago=1e9)
    for order, file in enumerate(sorted(Path(events.folder()).iterdir())):  # before those of real hooks
        file.rename(file.with_name(events.name_for(0, order)))
    play("claude", repository, "UserPromptSubmit")
    assert len(os.listdir(events.folder())) <= 12
    assert shown(repository) == [("claude", "working")]


def test_the_next_event_clears_away_what_is_over(repository, tmp_path):
    install(repository, "qwen")
    tell(tmp_path, "qwen", "working", "ended", session="closed", ago=100)
    os.utime(write(Path(events.folder(), "half.tmp"), ""), (0, 0))
    play("qwen", repository, "UserPromptSubmit")
    assert len(os.listdir(events.folder())) == 1


def test_a_death_goes_when_another_session_starts_in_that_work_tree(repository, tmp_path):
    install(repository, "claude")
    with subprocess.Popen(CAT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        tell(repository, "qwen", "working", session="here", pid=agent.pid)
        tell(make_project(tmp_path / "other"), "qwen", "working", session="there", pid=agent.pid)
    assert [(need.kind, need.message) for need in inspect(repository).attention] == [("agent", "qwen died in mid-turn")]
    assert shown(repository) == []
    play("claude", repository, "SessionStart")
    assert all_shown() == ["there died"]


def test_in_a_terminal_a_new_session_ends_a_stopped_one_and_leaves_a_working_one(repository, tmux):
    run("msd-publish", repository)
    pane = tmux.new_pane()
    for session, meaning in (("old", "done"), ("behind", "working"), ("new", "prompted")):
        call = [SCRIPTS / "msd-publish", "--marker", "-C", ".", "--agent", "opencode", meaning, pane["pid"]]
        variables = tmux.variables() | {"TMUX_PANE": pane["pane"]}
        run(*call, cwd=repository, input=json.dumps({"session_id": session}), env=os.environ | variables)
    assert all_shown() == ["behind working", "new working"]
    assert {name: getattr(inspect(repository).agents[0], name) for name in pane} == pane


def test_names_stay_text(repository):
    install(repository, "qwen")
    play("qwen", repository, "UserPromptSubmit", {"session_id": "a\x1b[2J\n$(b)"})
    assert all_shown() == ["a__2J___b_ working"]


def test_no_session_is_recorded_where_there_is_no_plan(tmp_path, everywhere):
    git(tmp_path, "init", "-q", "bare")
    everywhere("qwen", tmp_path / "bare", "UserPromptSubmit")
    assert all_shown() == []


def test_a_subagent_of_codex_outlives_the_leads_turn_and_does_not_move_the_session(repository, tmp_path, everywhere):
    other = make_project(tmp_path / "other")
    everywhere("codex", repository, "UserPromptSubmit")
    everywhere("codex", other, "SubagentStart", {"agent_id": "a"})
    everywhere("codex", repository, "Stop")
    assert shown(repository) == [("codex", "working")]
    everywhere("codex", other, "PostToolUse/Bash SubagentStop", {"agent_id": "a"})
    assert shown(repository) == [("codex", "stopped/done")]


def test_a_subagent_of_qwen_outlives_the_leads_turn_and_its_idle_notice(repository, everywhere):
    everywhere("qwen", repository, "UserPromptSubmit")
    everywhere("qwen", repository, "SubagentStart", {"agent_id": "a"})
    everywhere("qwen", repository, "Stop Notification/idle_prompt", {"background_tasks": [{"status": "running"}]})
    assert shown(repository) == [("qwen", "working")]
    everywhere("qwen", repository, "UserPromptSubmit Stop", {"background_tasks": []})
    assert shown(repository) == [("qwen", "stopped/done")]


def test_a_subagent_of_copilot_is_no_session_and_a_retry_is_no_stop(repository, everywhere):
    everywhere("copilot", repository, "userPromptSubmitted")
    for subagent, parent in (("child", "s1"), ("grandchild", "child")):
        own = {"sessionId": subagent, "agentId": subagent, "parentAgentId": parent}
        everywhere("copilot", repository, "userPromptSubmitted postToolUse agentStop", own)
    everywhere("copilot", repository, "errorOccurred", {"recoverable": True})
    assert all_shown() == ["s1 working"]


@pytest.mark.parametrize(
    ("in_config", "in_transcript", "state"),
    [
        ("auto_review", None, "working"),
        ("user", "auto_review", "working"),
        ("auto_review", "user", "asking/permission"),
    ],
)
def test_codex_asks_nobody_when_it_reviews_by_itself(repository, home, everywhere, in_config, in_transcript, state):
    write(home / ".codex/config.toml", f'approvals_reviewer = "{in_config}"')
    context = {"type": "turn_context", "payload": {"approvals_reviewer": in_transcript}}
    transcript = write(home / "rollout.jsonl", json.dumps(context) + "\n")
    everywhere("codex", repository, "UserPromptSubmit PermissionRequest/Bash", {"transcript_path": str(transcript)})
    assert shown(repository) == [("codex", state)]


def listed(folder):
    plans = json.loads(run("msd-state", "projects", "--json", folder).stdout)
    return {plan["workstream"] or Path(plan["path"]).name: len(plan["agents"]) for plan in plans}


def test_claude_takes_its_session_into_a_worktree(repository, everywhere):
    side = repository / ".claude/worktrees/side"
    git(repository, "worktree", "add", "-q", side)
    everywhere("claude", repository, "UserPromptSubmit", CLAUDE_PROJECT_DIR=str(repository))
    everywhere("claude", side, "PostToolUse/EnterWorktree", CLAUDE_PROJECT_DIR=str(repository))
    assert (shown(repository), shown(side)) == ([], [("claude", "working")])


def test_a_worktree_outside_the_listed_folders_stands_under_its_repository_while_an_agent_is_there(
    tmp_path, everywhere
):
    ferry = make_project(tmp_path / "code/ferry", repository=True)
    git(ferry, "worktree", "add", "-q", tmp_path / "outside")
    assert listed(tmp_path / "code") == {"ferry": 0}
    everywhere("codex", tmp_path / "outside", "PermissionRequest/Bash")
    assert listed(tmp_path / "code") == {"ferry": 0, "outside": 1}


def test_an_agent_in_a_worktree_that_has_no_plan_stands_on_the_repositorys(repository, tmp_path, everywhere):
    git(repository, "rm", "-rq", "--cached", ".planning")
    write(repository / ".gitignore", ".planning/\n")
    commit(repository)
    git(repository, "worktree", "add", "-q", tmp_path / "side")
    everywhere("codex", tmp_path / "side", "PermissionRequest/Bash")
    assert [agent.folder for agent in inspect(repository).agents] == [str(tmp_path / "side")]
    assert "codex asking <1m in side" in run("msd-state", "projects", repository).stdout


@pytest.mark.parametrize("chosen_by", ["all", "variable", "its own pointer", "a pointer to nothing"])
def test_an_agent_stands_on_the_workstream_that_gsd_would_choose(tmp_path, everywhere, chosen_by):
    planning = tmp_path / "ferry/.planning"
    for name in ("api", "web"):
        write(planning / f"workstreams/{name}/ROADMAP.md", "- [ ] **Phase 1: One**\n")
    write(planning / "active-workstream", "web")
    variables = {"TMPDIR": str(tmp_path)} | ({"GSD_WORKSTREAM": "api"} if chosen_by == "variable" else {})
    if "pointer" in chosen_by:
        digest = hashlib.sha1(os.fsencode(planning)).hexdigest()[:16]
        pointed = "api" if chosen_by == "its own pointer" else "gone"
        write(tmp_path / "gsd-workstream-sessions" / digest / "codex-thread-id-s1", pointed)
    everywhere("codex", planning.parent, "Stop", **variables)
    on_api = chosen_by in ("variable", "its own pointer")
    assert listed(planning.parent) == {"api": on_api, "web": not on_api}
    assert run("msd-state", "line", "-C", planning.parent, "--ws", "api").stdout.startswith("!") == on_api


def test_a_command_is_spelled_for_the_one_kind_of_agent_that_is_open(repository, monkeypatch):
    def commands():
        line = run("msd-state", "line", "-C", repository, "--format", "{step}").stdout
        return {inspect(repository).step.command[:5], inspect(repository).next.command[:5], line[:5]}

    usual = commands()
    tell(repository, "codex", "done")
    run("msd-publish", repository)
    assert commands() == {"$gsd-"}
    assert "$gsd-" not in (repository / ".planning/state.json").read_text()
    with monkeypatch.context() as patch:
        patch.setenv("MSD_COMMAND_PREFIX", "/msd-")
        assert commands() == {"/msd-"}
    tell(repository, "claude", "done", session="s2")
    assert commands() == usual


def of(session, **details):
    return {"sessionID": session, **details}


BUSY = {"status": {"type": "busy"}}
OPENCODES_STORIES = {
    1: [
        ([("session.created", {"info": {"id": "s1"}})], None),
        ([("session.status", of("s1", **BUSY))] * 2, "working"),
        ([("session.created", {"info": {"id": "sub", "parentID": "s1"}}), ("session.status", of("sub", **BUSY)),
          ("permission.asked", of("sub", id="p1")), ("session.idle", of("s1"))], "asking/permission"),
        ([("permission.replied", of("sub", requestID="p1"))], "working"),
        ([("session.idle", of("sub"))], "stopped/done"),
        ([("session.status", of("s1", **BUSY)), ("permission.asked", of("s1", id="p2")),
          ("question.asked", of("s1", id="q1")), ("permission.replied", of("s1", requestID="p2"))], "asking/question"),
        ([("question.rejected", of("s1", requestID="q1")), ("session.idle", of("s1"))], "stopped/interrupted"),
        ([("session.status", of("s1", **BUSY)), ("session.error", of("s1", error={"name": "APIError"})),
          ("session.idle", of("s1"))], "stopped/failed"),
        ([("session.deleted", {"info": {"id": "s1"}})], None),
    ],
    2: [
        ([("session.created", of("s1")), ("session.execution.started", of("s1"))], "working"),
        ([("form.created", {"form": of("s1", id="f1")})], "asking/question"),
        ([("form.replied", of("s1", id="f1")), ("session.created", of("sub", parentID="s1")),
          ("session.execution.started", of("sub")), ("session.execution.succeeded", of("s1"))], "working"),
        ([("session.execution.succeeded", of("sub"))], "stopped/done"),
        ([("session.execution.started", of("s1")), ("session.execution.failed", of("s1"))], "stopped/failed"),
    ],
}  # fmt: skip
PLAYERS = {
    1: "for await (const { type, data } of given()) await hooks.event({ event: { type, properties: data } });",
    2: """const hook = async () => {}, location = { directory: process.cwd() };
        await setup({ location, shell: { hook }, tool: { hook }, event: { subscribe: given } });""",
}


@pytest.mark.parametrize("version", OPENCODES_STORIES)
def test_opencodes_plugin_tells_each_scene_and_a_subagent_is_no_session(repository, version):
    install(repository, "opencode")
    reader = """import { createInterface } from "node:readline";
        async function* given() { for await (const line of createInterface(process.stdin)) yield JSON.parse(line); }"""
    player = with_plugin(repository, reader + PLAYERS[version])
    with subprocess.Popen(player, cwd=repository, stdin=subprocess.PIPE, text=True) as node:
        for scene, state in OPENCODES_STORIES[version]:
            for name, data in scene:
                print(json.dumps({"type": name, "data": data}), file=node.stdin, flush=True)
            wait_for(lambda state=state: shown(repository) == ([("opencode", state)] if state else []))


def test_opencodes_plugin_has_the_default_export_that_version_2_asks_for(repository):
    install(repository, "opencode")
    shutil.copy(repository / PLUGIN, repository / "plugin.mjs")
    check = """const { id, server, setup } = (await import("./plugin.mjs")).default;
        console.log(id, typeof server, typeof setup)"""
    said = run(needs.program("node"), "--input-type=module", "-e", check, cwd=repository).stdout
    assert said == "msd-publisher function function\n"


def test_status_tells_of_the_state_for_each_agent(project):
    install(project, *FILES, "opencode")
    items = coverage(project)
    assert all(items[f"{agent}-state"]["covered"] for agent in (*STORIES, "opencode"))
