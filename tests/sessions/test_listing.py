"""Which sessions are open, and how an agent's own word corrects its hooks."""

import json
import os
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import psutil
import pytest

from msd_publisher.sessions import agent_process, events, listing, recording
from msd_publisher.system import timing
from tests import needs
from tests.agent_events import shown, tell
from tests.support import CAT, wait_for, write


@pytest.fixture
def agent():
    """A process that runs until the test ends it."""
    with subprocess.Popen(CAT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process
        process.kill()


def kill(process):
    process.kill()
    process.wait()


def test_with_no_agent_nothing_is_listed_or_made(home):
    assert shown() == []
    assert not os.path.exists(events.folder())


def test_sessions_are_kept_apart_and_the_most_pressing_is_first(project):
    tell(project, "codex", "working", session="busy", ago=90)
    tell(project, "codex", "working", "done", session="new")
    tell(project, "gemini", "working", "failed", session="old", ago=60)
    tell(project, "claude", "question", session="dialog")
    assert shown() == ["dialog asking/question", "old stopped/failed", "new stopped/done", "busy working"]


def test_an_event_that_arrives_late_takes_its_own_place(project):
    tell(project, "qwen", "working", ago=9)
    tell(project, "qwen", "done")
    tell(project, "qwen", "working", ago=1)
    assert shown() == ["s1 stopped/done"]


@pytest.mark.parametrize(
    ("name", "meanings", "ago", "left"),
    [
        ("qwen", ["working"], 0, ["s1 died"]),
        ("qwen", ["permission"], 11.9 * 3600, ["s1 died"]),
        ("qwen", ["working"], 12.1 * 3600, []),
        ("qwen", ["working", "done"], 0, []),
        ("qwen", ["working", "ended"], 0, []),
        ("cursor", ["working"], 0, []),
    ],
)
def test_a_process_that_goes_in_mid_turn_has_died(project, agent, name, meanings, ago, left):
    tell(project, name, *meanings, pid=agent.pid, ago=ago)
    kill(agent)
    assert shown() == left


def test_a_death_goes_once_it_is_seen_and_a_stop_stays_without_its_alarm(project, agent):
    tell(project, "qwen", "working", session="killed", pid=agent.pid, ago=2)
    tell(project, "qwen", "done", ago=1)
    kill(agent)
    for session in listing.sessions():
        recording.mark_seen(session)
    assert [(session.id, session.seen, session.waits) for session in listing.sessions()] == [("s1", True, False)]
    tell(project, "qwen", "prompted", "done", ago=-1)
    assert [session.waits for session in listing.sessions()] == [True]


def test_another_process_with_the_same_pid_is_not_the_agent(project):
    tell(project, "claude", "done")
    (file,) = Path(events.folder()).iterdir()
    birth = agent_process.look_up(os.getpid()).birth.encode()
    file.write_bytes(file.read_bytes().replace(b"s1\0" + birth, b"s1\0" + birth + b"1"))
    assert shown() == []


def test_without_proc_a_process_is_the_same_after_the_clock_was_set(project, monkeypatch):
    monkeypatch.setattr(agent_process, "_HAS_PROC", False)
    tell(project, "claude", "done")
    unshifted = psutil.Process.create_time
    monkeypatch.setattr(psutil.Process, "create_time", lambda process: unshifted(process) + 60)
    assert shown() == ["s1 stopped/done"]


def test_only_without_a_terminal_do_twelve_silent_hours_end_a_session(project):
    tell(project, "codex", "done", session="old", ago=12.1 * 3600)
    tell(project, "codex", "done", session="kept", ago=11.9 * 3600)
    tell(project, "codex", "done", session="in-terminal", ago=30 * 3600, tty="/dev/pts/1")
    assert shown() == ["in-terminal stopped/done", "kept stopped/done"]


def test_strange_files_among_the_events_are_passed_by(project):
    tell(project, "codex", "asking")
    write(Path(events.folder(), "notes.txt"), "1")
    write(Path(events.folder(), "0" * 20), "half")
    Path(events.folder(), "1" * 20).mkdir()
    assert shown() == ["s1 asking"]


def claudes_record(project, **fields):
    record = {"sessionId": "s1", "status": "idle", "statusUpdatedAt": 1_700_000_000_000} | fields
    return write(project.parent / "record.json", json.dumps(record))


@pytest.mark.parametrize(
    ("by_hooks", "fields", "state"),
    [
        ("permission", {"status": "busy"}, "working"),
        ("working", {"status": "idle"}, "stopped/interrupted"),
        ("failed", {"status": "idle"}, "stopped/failed"),
        ("done", {"status": "shell"}, "stopped/done"),
        ("working", {"status": "waiting", "waitingFor": "permission prompt"}, "asking/permission"),
        ("working", {"status": "waiting", "waitingFor": "input needed"}, "asking/question"),
    ],
)
def test_claudes_own_record_wins(project, by_hooks, fields, state):
    tell(project, "claude", by_hooks, record=claudes_record(project, **fields))
    assert shown() == [f"s1 {state}"]
    assert listing.sessions()[0].since == 1_700_000_000


def test_claude_has_not_died_if_its_record_says_that_it_was_idle(project, agent):
    tell(project, "claude", "working", pid=agent.pid, record=claudes_record(project))
    kill(agent)
    assert shown() == []


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "waiting", "waitingFor": "dialog open"},
        {"status": "dozing"},
        {"status": None},
        {"status": ["idle"]},
        {"sessionId": "another"},
        {"statusUpdatedAt": "today"},
        {"statusUpdatedAt": 10**400},
        {"statusUpdatedAt": float("nan")},
    ],
)
def test_where_that_record_says_something_else_the_hooks_word_stands(project, fields):
    tell(project, "claude", "working", record=claudes_record(project, **fields))
    assert shown() == ["s1 working"]


@pytest.mark.parametrize("name", ["claude", "codex", "copilot", "gemini"])
@pytest.mark.parametrize(
    "text", ["", "[]\n", '{"status": "id', '["abort", "task_complete", "cancelled"]\n', '{"type":"abort"}\n', None]
)
def test_so_it_does_where_a_record_is_broken_or_missing(project, name, text):
    record = project.parent / "record.json"
    if text is not None:
        write(record, text)
    tell(project, name, "working", record=record)
    assert shown() == ["s1 working"]


def at(seconds_ago):
    return datetime.fromtimestamp(time.time() - seconds_ago, UTC).isoformat()


def log(project, *lines, ago=5, name="log.jsonl"):
    texts = (json.dumps({"timestamp": at(ago)} | line, separators=(",", ":")) + "\n" for line in lines)
    return write(project.parent / name, "".join(texts))


def in_rollout(kind, **fields):
    return {"type": "event_msg", "payload": {"type": kind, **fields}}


def answered(kind, **fields):
    return {"type": "permission.completed", "data": {"result": {"kind": kind}}, **fields}


REQUESTED = {"type": "permission.requested"}
CANCELLED = {"type": "info", "content": "Request cancelled."}


@pytest.mark.parametrize(
    ("name", "by_hooks", "lines", "state"),
    [
        ("codex", "working", [in_rollout("task_complete", error={"message": "400"})], "stopped/failed"),
        ("codex", "permission", [in_rollout("turn_aborted")], "stopped/interrupted"),
        ("codex", "done", [in_rollout("task_complete"), in_rollout("task_started")], "working"),
        ("codex", "working", [{"type": "response_item", "payload": {"output": "task_complete"}}], "working"),
        ("gemini", "permission", [CANCELLED], "stopped/interrupted"),
        ("gemini", "permission", [{"toolCalls": [{"status": "cancelled", "timestamp": at(0)}]}], "stopped/interrupted"),
        ("gemini", "done", [{"type": "error", "content": "[API Error: 400]"}], "stopped/failed"),
        ("gemini", "working", [CANCELLED | {"type": "user"}], "working"),
        ("copilot", "permission", [REQUESTED], "asking/permission"),
        ("copilot", "permission", [REQUESTED, answered("approved")], "working"),
        ("copilot", "permission", [REQUESTED, answered("cancelled"), {"type": "abort"}], "stopped/interrupted"),
        ("copilot", "working", [{"type": "session.error"}], "stopped/failed"),
        ("copilot", "done", [REQUESTED | {"agentId": "a"}], "asking/permission"),
        ("copilot", "done", [REQUESTED | {"agentId": "a"}, answered("approved", agentId="a")], "working"),
        ("copilot", "prompted", [{"type": "session.usage_checkpoint"}], "stopped/interrupted"),
        ("copilot", "prompted", [{"type": "assistant.turn_start"}, {"type": "session.usage_checkpoint"}], "working"),
    ],
)
def test_an_agents_log_tells_what_its_hooks_do_not(project, name, by_hooks, lines, state):
    tell(project, name, by_hooks, record=log(project, *lines), ago=3600)
    assert shown() == [f"s1 {state}"]


def test_a_log_does_not_overrule_a_later_hook(project):
    tell(project, "gemini", "prompted", record=log(project, CANCELLED))
    assert shown() == ["s1 working"]


def test_only_the_end_of_a_log_is_read(project):
    tell(project, "gemini", "working", record=log(project, CANCELLED, {"content": "x" * 300_000}), ago=9)
    assert shown() == ["s1 working"]


def test_a_subagent_of_codex_whose_model_fails_works_no_more(project):
    failed = log(project, in_rollout("task_complete", error={"message": "400"}))
    tell(project, "codex", "working", subagent="a", record=failed, ago=9)
    tell(project, "codex", "done", ago=8)
    assert shown() == ["s1 stopped/done"]


@pytest.mark.parametrize(
    ("name", "by_hooks", "sets_title", "title", "state"),
    [
        ("codex", "permission", False, "⠙ go | p", "working"),
        ("codex", "working", False, "[ ! ] Action Required | go | p", "asking"),
        ("codex", "question", False, "[ . ] Action Required | go | p", "asking/question"),
        ("codex", "working", False, "⠙ Action Required, said the user | p", "working"),
        ("codex", "working", True, "go | p", "stopped"),
        ("codex", "working", False, "go | p", "working"),
        ("gemini", "permission", False, "✦  Working… (p)", "working"),
        ("gemini", "permission", False, "◇  Ready (p)", "stopped"),
        ("gemini", "done", False, "◇  Ready (p)", "stopped/done"),
        ("qwen", "done", False, "◐︎ Qwen - p", "working"),
        ("copilot", "working", True, "Action Required", "working"),
    ],
)
def test_under_tmux_so_does_its_title(project, tmux, name, by_hooks, sets_title, title, state):
    pane = tmux.new_pane()
    tmux("select-pane", "-t", pane["pane"], "-T", title)
    tell(project, name, by_hooks, sets_title=sets_title, **pane)
    assert shown() == [f"s1 {state}"]


def test_a_title_says_nothing_of_a_subagent_at_work_nor_of_an_agent_that_another_has_started(project, tmux):
    pane = tmux.new_pane()
    tmux("select-pane", "-t", pane["pane"], "-T", "go | p")
    tell(project, "codex", "done", sets_title=True, **pane)
    tell(project, "codex", "permission", subagent="a", **pane)
    tell(project, "codex", "working", session="inner", sets_title=True, **(pane | {"tty": ""}))
    assert shown() == ["s1 working", "inner working"]


@needs.sh
@pytest.mark.parametrize(("meaning", "proves"), [("permission", True), ("question", False)])
def test_a_command_that_has_started_since_the_dialog_proves_its_approval(project, monkeypatch, meaning, proves):
    monkeypatch.setattr(timing, "COMMAND_PROOF", 0.02)
    program = "import subprocess as s, sys; s.run(sys.argv[1:], start_new_session=True)"
    tell_at = time.time() - 1
    with subprocess.Popen(
        [sys.executable, "-c", program, *CAT], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as agent:
        agent.stdout.readline()
        tell(project, "gemini", meaning, session="before", pid=agent.pid, ago=time.time() - tell_at)
        tell(project, "gemini", "permission", session="after", pid=agent.pid)
        tell(project, "gemini", "permission", session="control", pid=agent.pid, ago=time.time() - tell_at)
        wait_for(lambda: "control working" in shown())
        assert ("before working" in shown()) == proves
        assert "after asking/permission" in shown()


def test_a_child_that_is_no_command_proves_nothing(project, monkeypatch):
    monkeypatch.setattr(timing, "COMMAND_PROOF", 0)
    program = "import subprocess as s, sys; s.run(sys.argv[1:])"
    with subprocess.Popen(
        [sys.executable, "-c", program, *CAT], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as agent:
        agent.stdout.readline()
        tell(project, "gemini", "permission", pid=agent.pid, ago=60)
        assert shown() == ["s1 asking/permission"]
