"""`msd-state jump` and `line --all`, in a real tmux with a real client."""

import json
import os

import pytest

from tests.agent_events import tell
from tests.support import SCRIPTS, make_project, run, wait_for
from tests.tmux import attached


def jump(variables=None):
    return run("msd-state", "jump", env=os.environ | (variables or {})).stdout


def line_of_all(*flags):
    return run("msd-state", "line", "--all", *flags).stdout


def test_jump_takes_those_that_ask_first_and_then_goes_round(project, tmux):
    older, asking, newer, working = (tmux.new_pane() for _ in range(4))
    tell(project, "claude", "done", session="older", ago=60, **older)
    tell(project, "claude", "question", session="asking", **asking)
    tell(project, "claude", "done", session="newer", ago=30, **newer)
    tell(project, "claude", "working", session="working", ago=90, **working)
    with attached(tmux.socket) as client:
        visited = [(jump(tmux.variables()), client.pane()) for _ in range(5)]
    assert visited == [("", each["pane"]) for each in (asking, older, newer, asking, asking)]
    told = json.loads(run("msd-state", "--json", project).stdout)
    assert [need["message"] for need in told["attention"]] == ["claude is asking you a question"]
    assert {agent["session"] for agent in told["agents"] if agent["seen"]} == {"older", "newer"}
    assert [tmux.screen(each["pane"]) for each in (older, asking, newer)] == ["", "", ""]


def test_a_key_jumps_and_the_status_line_says_what_to_type(repository, tmux):
    wait_for(
        lambda: run("msd-publish", repository) and "file" in run("msd-state", "line", "--json", "-C", repository).stdout
    )
    pane = tmux.new_pane()
    tell(repository, "codex", "done", **pane)
    tmux("bind-key", "g", "run-shell", "-b", f"{SCRIPTS}/msd-state jump >/dev/null")
    with attached(tmux.socket) as client:
        client.type("\x02g")
        wait_for(lambda: f"{repository.name}: codex stopped · next: $gsd-" in client.drawn())
        assert client.pane() == pane["pane"]


def test_where_it_cannot_switch_it_says_where_the_agent_is_and_the_alarm_stays(project, tmux):
    pane = tmux.new_pane()
    tell(project, "codex", "done", **pane)
    childless = tmux.new_pane()["pid"]  # Under this process, the client would count as an approved command.
    tell(project, "gemini", "permission", session="s2", tty="/dev/pts/7", pid=childless)
    assert jump().splitlines() == [
        f"gemini asking in {project}, on /dev/pts/7 (pid {childless})",
        f"codex stopped in {project}, on {pane['tty']}, in pane {pane['pane']} of tmux -S {tmux.socket}"
        f" (pid {pane['pid']})",
    ]
    with attached(tmux.socket) as client:
        assert "codex stopped in" in jump({"TMUX": "/another/server,1,0"})
        assert client.pane() == "%0"
        assert "1 more waiting" in line_of_all()
        jump(tmux.variables())
        assert client.pane() == pane["pane"]


def test_with_no_session_jump_says_so_and_the_line_is_empty():
    assert (jump(), line_of_all()) == ("No agent is waiting for you.\n", "")


@pytest.mark.parametrize("escape", [["--escape", "tmux"], ["--escape=tmux"]], ids=["shortcut", "ordinary"])
def test_the_line_names_the_first_that_waits_and_counts_the_rest(tmp_path, escape):
    project = make_project(tmp_path / "#(a)")
    tell(project, "claude", "working")
    assert line_of_all(*escape) == "1 working\n"
    tell(project, "qwen", "done", session="s2", ago=60)
    tell(project, "codex", "permission", session="s3")
    assert line_of_all(*escape) == "! ##(a): codex asking · 1 more waiting · 1 working\n"
    assert json.loads(line_of_all("--json"))["waiting"] == 2
