import os
import signal
import subprocess

import pytest

from msd_publisher import inspect
from tests import needs
from tests.agent_events import tell
from tests.cli.following import Follower
from tests.support import (
    CAT,
    SCRIPTS,
    files_in,
    finish_phase,
    git,
    make_project,
    remove_folder,
    roadmap,
    run,
    schema,
    state,
    wait_for,
    write,
)
from tests.tmux import attached, server

FOLLOW = ("msd-state", "--json", "--follow")


def test_the_whole_answer_comes_at_once_and_after_each_change(repository):
    with Follower(*FOLLOW, cwd=repository) as one, Follower(*FOLLOW, cwd=repository) as other:
        schema("overview").validate(one.answer())
        assert other.answer()["step"]["action"] == "execute"
        write(repository / ".planning/phases/02-step-2/02-CONTEXT.md", "# Context\n")
        for follower in (one, other):  # The new folder, while it is still empty, may get an answer of its own.
            follower.answer(lambda overview: overview["step"]["action"] == "plan")
        git(repository, "checkout", "-q", "-b", "oars")
        assert one.answer()["branch"] == "oars"
        run("msd-publish", repository)
        assert one.answer()["file"]["fresh"]


def test_a_follower_writes_nothing(repository):
    before = files_in(repository, skipped=".planning/ROADMAP.md")
    with Follower(*FOLLOW, "projects", repository) as follower:
        follower.answer()
        finish_phase(repository)
        assert follower.answer()[0]["milestone_progress"] == {"done": 2, "total": 2}
    assert files_in(repository, skipped=".planning/ROADMAP.md") == before


def test_a_loop_that_starts_to_wait_is_seen(project):
    with Follower(*FOLLOW, cwd=project) as follower:
        assert follower.answer()["loops"] == []
        run("msd-loop", "init", "rope", "--goal", "g", cwd=project)
        assert follower.answer()["loops"][0]["slug"] == "rope"
        for words in (("add", "rope", "T1"), ("start", "rope", "T1"), ("result", "rope", "T1", "BLOCKED")):
            run("msd-loop", "task", *words, cwd=project)
        assert follower.answer(lambda overview: overview["attention"])["attention"][0]["kind"] == "loop"
    assert run("msd-state", "line", "--format", "{attention}", cwd=project).stdout == "loop\n"
    assert "loop: " in run("msd-state", "projects", project).stdout


def test_an_agents_state_and_its_death_are_followed_with_no_watcher(repository):
    with Follower(*FOLLOW, cwd=repository) as follower, subprocess.Popen(CAT, stdin=subprocess.PIPE) as agent:
        assert follower.answer()["agents"] == []
        tell(repository, "claude", "working", pid=agent.pid)
        assert follower.answer()["agents"][0]["state"] == "working"
        tell(repository, "claude", "asking", pid=agent.pid)
        assert follower.answer()["attention"][0]["message"] == "claude is asking you"
        agent.kill()
        gone = follower.answer()
        assert (gone["agents"], gone["attention"][0]["message"]) == ([], "claude died in mid-turn")


def test_an_edited_plan_and_a_new_todo_reach_a_follower(project):
    plan = write(project / ".planning/phases/02-step-2/02-01-PLAN.md", "---\nwave: 1\n---\n")
    with Follower(*FOLLOW, "--detail", cwd=project) as follower:
        assert follower.answer()["phases"][1]["plans"][0]["wave"] == 1
        write(plan, "---\nwave: 2\n---\n")
        follower.answer(lambda overview: overview["phases"][1]["plans"][0]["wave"] == 2)
        write(project / ".planning/todos/pending/paint.md", "# Paint\n")
        assert follower.answer(lambda overview: overview["open_items"])["open_items"][0]["kind"] == "todo"


def test_projects_come_and_go(tmp_path):
    code = tmp_path / "code"
    code.mkdir()
    with Follower(*FOLLOW, "projects", code) as follower:
        assert follower.answer() == []
        make_project(tmp_path / "ferry").rename(code / "ferry")
        assert follower.answer()[0]["path"] == str(code / "ferry")
        remove_folder(code / "ferry")
        follower.answer(lambda overviews: overviews == [])


def test_a_plan_that_breaks_or_goes_is_followed_until_it_is_back(project, tmp_path):
    with Follower(*FOLLOW, "-C", project) as follower:
        follower.answer()
        settings = write(project / ".planning/publisher.json", "{")
        schema("overview").validate(follower.answer(lambda overview: overview["error"]))
        settings.unlink()
        follower.answer(lambda overview: overview["step"])
        (project / ".planning").rename(tmp_path / "away")
        follower.answer(lambda overview: overview["error"])
        (tmp_path / "away").rename(project / ".planning")
        follower.answer(lambda overview: overview["step"])


def test_it_follows_the_choice_of_workstream(project):
    write(project / ".planning/workstreams/web/ROADMAP.md", roadmap("Pending"))
    with Follower(*FOLLOW, cwd=project) as follower:
        assert follower.answer()["workstream"] is None
        write(project / ".planning/active-workstream", "web\n")
        assert follower.answer()["workstream"] == "web"
    assert run(*FOLLOW, "--ws", "nowhere", cwd=project, check=False).returncode == 1


@pytest.mark.parametrize("words", [["--json"], ["projects", "--json"], []])
def test_it_ends_when_its_reader_goes_though_nothing_changes(project, words):
    command = ["msd-state", "--follow", *words]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdout.read1()
            process.stdout.close()
            assert (process.wait(30), process.stderr.read()) == (0, b"")
        finally:
            process.kill()


@pytest.fixture
def tmux(tmp_path_factory):
    """A real terminal of 100 columns and 8 lines, with a shell in it."""
    needs.program("tmux")
    folder = tmp_path_factory.mktemp("tmux")

    def command(*words):
        # The environment is named, since readline has put LINES and COLUMNS into the one that is inherited.
        return run("tmux", "-u", "-f", os.devnull, "-S", "socket", *words, cwd=folder, env=os.environ).stdout

    command("new-session", "-d", "-x", "100", "-y", "8", "-c", os.getcwd(), "sh")
    yield command
    command("kill-server")


def shows(tmux, text):
    return wait_for(lambda: text in (screen := tmux("capture-pane", "-p")) and screen)


@needs.terminals
def test_the_live_view_changes_scrolls_resizes_and_gives_the_terminal_back(tmux, tmp_path):
    for number in range(8):
        make_project(tmp_path / f"boat-{number}")
    tmux("send-keys", "msd-state projects --follow; echo ended $?", "Enter")
    assert "boat-7" not in shows(tmux, "↓ 4 more")
    tmux("send-keys", "Space")
    assert "PROJECT" in shows(tmux, "boat-7")
    tmux("send-keys", "b")
    write(tmp_path / "boat-7/.planning/STATE.md", state() + "## Blockers\n- No \x1b]0;title\x07rope\n")
    assert "boat-6" not in shows(tmux, "! boat-7")
    tmux("resize-window", "-x", "40", "-y", "30")
    assert shows(tmux, "boat-6").startswith("8 plans · 1 waiting for you\n")
    tmux("send-keys", "q")
    assert "boat" not in shows(tmux, "ended 0")
    assert "title" not in tmux("display-message", "-p", "#{pane_title}")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@needs.terminals
def test_a_signal_gives_the_terminal_back(tmux, tmp_path, number):
    make_project(tmp_path)
    tmux("send-keys", "sh -c 'echo $$ >pid; exec msd-state --follow'", "Enter")
    shows(tmux, "execute-phase 2")
    os.kill(int((tmp_path / "pid").read_text()), number)
    wait_for(lambda: tmux("display-message", "-p", "#{alternate_on} #{cursor_flag}") == "0 1\n")


def test_on_the_board_the_cursor_keeps_its_row_and_keys_mark_an_agent_and_go_to_it(tmp_path):
    ferry, skiff = make_project(tmp_path / "ferry"), make_project(tmp_path / "skiff")
    with server() as tmux, attached(tmux.socket) as client:
        first, second = tmux.new_pane(), tmux.new_pane()
        tell(ferry, "claude", "done", session="first", ago=90, **first)
        tell(ferry, "codex", "done", session="second", ago=60, **second)
        board = tmux.new_pane(SCRIPTS / "msd-state", "projects", "--follow", tmp_path)["pane"]
        tmux("select-window", "-t", board)

        def cursor_comes_to(text):
            wait_for(lambda: any("▸" in line and text in line for line in tmux.screen(board).splitlines()))

        cursor_comes_to("claude stopped")
        client.type("j")
        cursor_comes_to("codex stopped")
        tell(skiff, "qwen", "question", session="third")
        wait_for(lambda: "qwen asking" in tmux.screen(board).splitlines()[3])
        cursor_comes_to("codex stopped")

        client.type("s")
        wait_for(lambda: [agent.session for agent in inspect(ferry).agents if agent.seen] == ["second"])
        client.type("?")
        wait_for(lambda: "mark this row's stopped agent" in tmux.screen(board))
        client.type("?g\r")
        wait_for(lambda: "qwen asking in" in tmux.screen(board))
        client.type("j\r")
        wait_for(lambda: client.pane() == first["pane"] and not inspect(ferry).attention)
