"""Which sessions are open, and what each is doing."""

import json
import os
import subprocess
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from msd_publisher.sessions import agent_store, agents
from msd_publisher.sessions.agent_events import MEANINGS, Event
from tests.agent_events import tell
from tests.support import CAT, make_project, runtime, write


def shown(project):
    return [(session.session, session.state) for session in agents.open_sessions(runtime(project))]


def events_of(words):
    """Each word is a meaning, or `strand:meaning`. The first happens at second 0, the next at 1."""
    events = []
    for second, word in enumerate(words.split()):
        strand, _, meaning = word.rpartition(":")
        session = {"agent": "a", "session": "s", "pid": 1, "birth": ""}
        events.append(Event(name=str(second), at=second * 10**9, meaning=meaning, strand=strand, **session))
    return events


@pytest.mark.parametrize(
    ("words", "state"),
    [
        ("stopped", None),
        ("working working working", ("working", 0)),
        ("working asking", ("asking", 1)),
        ("working asking working working", ("working", 2)),
        ("working stopped stopped", ("stopped", 1)),
        ("working stopped ended", None),
        ("working ended stopped", None),
        ("working ended working", ("working", 2)),
        ("working a:asking b:working working b:done", ("asking", 1)),
        ("working a:asking b:asking a:working", ("asking", 1)),
        ("working a:asking a:done", ("working", 2)),
        ("working a:asking stopped", ("stopped", 2)),
        ("working a:stopped", ("working", 0)),
        ("working stopped a:working", ("working", 2)),
        ("working stopped a:working a:done", ("stopped", 3)),
        ("working stopped a:done done", ("stopped", 1)),
    ],
)
def test_events_give_a_state_and_its_beginning(words, state):
    assert agents.state_of(events_of(words)) == state


@given(st.lists(st.tuples(st.sampled_from(["", "", "a", "b"]), st.sampled_from(MEANINGS)), max_size=40))
def test_what_is_forgotten_never_changes_the_state(story):
    events = events_of(" ".join(f"{strand}:{meaning}" for strand, meaning in story))
    kept = []
    for count, event in enumerate(events, 1):
        kept = agent_store.worth_keeping([*kept, event])
        assert agents.state_of(kept) == agents.state_of(events[:count])


def stored(project):
    return list((runtime(project) / "agents").iterdir())


def test_a_long_session_keeps_few_events(project):
    tell(project, "claude", *["working", "working", "asking", "working", "stopped"] * 30)
    assert len(stored(project)) <= 6
    for number in range(100):
        tell(project, "claude", "working", "done", strand=f"sub{number}")
    assert len(stored(project)) <= agent_store.MOST_EVENTS + 2
    assert shown(project) == [("s1", "stopped")]


def test_the_next_event_clears_away_what_is_over(project):
    with subprocess.Popen(CAT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        tell(project, "qwen", "asking", session="killed", pid=agent.pid, ago=100)
        agent.kill()
    tell(project, "qwen", "working", "ended", session="closed", ago=100)
    os.utime(write(runtime(project) / "agents/half.tmp", ""), (0, 0))
    tell(project, "qwen", "working")
    assert len(stored(project)) == 1


def test_with_no_agent_nothing_is_listed_or_made(repository):
    assert shown(repository) == []
    assert not runtime(repository).exists()


def test_sessions_in_one_folder_are_kept_apart_and_the_most_pressing_is_first(project):
    tell(project, "codex", "working", session="busy", ago=90)
    tell(project, "codex", "working", "stopped", session="new")
    tell(project, "gemini", "working", "stopped", session="old", ago=60)
    tell(project, "claude", "asking", session="dialog")
    assert shown(project) == [("dialog", "asking"), ("old", "stopped"), ("new", "stopped"), ("busy", "working")]


def test_an_event_that_arrives_late_takes_its_own_place(project):
    tell(project, "qwen", "working", ago=9)
    tell(project, "qwen", "stopped")
    tell(project, "qwen", "working", ago=1)
    assert shown(project) == [("s1", "stopped")]


def test_every_plan_of_a_work_tree_has_its_sessions(repository):
    inner = make_project(repository / "apps/web")
    tell(inner, "claude", "asking")
    assert shown(repository) == shown(inner) == [("s1", "asking")]


def test_a_killed_agent_is_not_listed(project):
    with subprocess.Popen(CAT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as agent:
        tell(project, "claude", "asking", pid=agent.pid)
        assert shown(project) == [("s1", "asking")]
        agent.kill()
    assert shown(project) == []


def test_another_process_with_the_same_pid_is_not_the_agent(project):
    tell(project, "claude", "asking")
    (file,) = (runtime(project) / "agents").iterdir()
    fields = file.read_bytes().split(b"\n")
    fields[4] += b"1"
    file.write_bytes(b"\n".join(fields))
    assert shown(project) == []


def test_under_a_daemon_twelve_silent_hours_end_a_session(project):
    with subprocess.Popen(CAT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as daemon:
        daemon.stdout.readline()
        tell(project, "codex", "working", "stopped", session="old", pid=daemon.pid, ago=12.1 * 3600)
        tell(project, "codex", "working", "stopped", session="kept", pid=daemon.pid, ago=11.9 * 3600)
        tell(project, "codex", "working", session="new", pid=daemon.pid)
        assert shown(project) == [("kept", "stopped"), ("new", "working")]


@pytest.fixture
def in_terminal():
    """The pid of a process that has a terminal."""
    pytest.importorskip("termios")
    ours, theirs = os.openpty()
    command = [*CAT[:2], f"import os; os.login_tty({theirs}); {CAT[2]}"]
    with subprocess.Popen(command, pass_fds=[theirs]) as process:
        os.read(ours, 1)
        yield process.pid
        process.kill()
    os.close(ours)
    os.close(theirs)


def test_in_a_terminal_a_session_stays_until_the_next_one_begins(project, in_terminal):
    tell(project, "opencode", "working", "stopped", session="old", pid=in_terminal, ago=30 * 3600)
    tell(project, "opencode", "working", session="behind", pid=os.getpid())
    assert shown(project) == [("old", "stopped"), ("behind", "working")]
    tell(project, "opencode", "working", session="new", pid=in_terminal)
    assert shown(project) == [("behind", "working"), ("new", "working")]


def claudes_record(project, **fields):
    record = {"sessionId": "s1", "status": "idle", "statusUpdatedAt": 1_700_000_000_000} | fields
    return write(project.parent / "record.json", json.dumps(record))


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"status": "busy"}, "working"),
        ({"status": "idle"}, "stopped"),
        ({"status": "shell"}, "stopped"),
        ({"status": "waiting", "waitingFor": "permission prompt"}, "asking"),
        ({"status": "waiting", "waitingFor": "input needed"}, "asking"),
    ],
)
def test_claudes_own_record_wins(project, fields, state):
    record = claudes_record(project, **fields)
    tell(project, "claude", "asking" if state == "working" else "working", own_record=record)
    (session,) = agents.open_sessions(runtime(project))
    assert (session.state, session.since) == (state, 1_700_000_000)
    assert agents.own_records(runtime(project)) == [str(record)]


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
    tell(project, "claude", "working", own_record=claudes_record(project, **fields))
    (session,) = agents.open_sessions(runtime(project))
    assert session.state == "working"
    assert time.time() - session.since < 600


@pytest.mark.parametrize("text", ["", "[]", '{"status": "id', "null", None])
def test_so_it_does_where_the_record_is_broken_or_missing(project, text):
    record = project.parent / "record.json"
    if text is not None:
        write(record, text)
    tell(project, "claude", "working", own_record=record)
    assert shown(project) == [("s1", "working")]


def test_strange_files_among_the_events_are_passed_by_and_names_stay_text(project):
    tell(project, "codex", "asking", session="a\x1b[2J\n$(b)")
    write(runtime(project) / "agents/notes.txt", "1\na\nb\n1\n2\nasking\n\n")
    write(runtime(project) / "agents" / ("0" * 20), "half")
    (runtime(project) / "agents" / ("1" * 20)).mkdir()
    assert shown(project) == [("a__2J___b_", "asking")]
