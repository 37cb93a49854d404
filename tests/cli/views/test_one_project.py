"""`msd-state` and `msd-state next`, as a user reads them."""

import json
import re

import pytest

from msd_publisher import inspect
from tests import needs
from tests.advice.plans import lay, plan
from tests.agent_events import tell
from tests.cli.views.drawing import in_terminal
from tests.support import run, write


def shown(project, *words):
    return run("msd-state", *words, cwd=project).stdout


def plan_file(front, objective):
    return f"---\n{front}\n---\n\n<objective>\n{objective}\n</objective>\n"


@pytest.fixture
def boat(tmp_path):
    """Phase 2 is running, and its last plan will stop for a person."""
    plans = {
        "phases/02-step/02-01-PLAN.md": plan_file("wave: 1", "Cut the sail."),
        "phases/02-step/02-02-PLAN.md": plan_file("wave: 2\nautonomous: false", "Try it [b]at sea."),
        "phases/02-step/02-03-PLAN.md": plan_file("wave: 1", "Sew it."),
        "phases/02-step/02-03-SUMMARY.md": "",
    }
    return lay(tmp_path, plan("x:verified ~:executing :") | plans)


def test_the_plans_at_hand_stand_under_their_phase_by_wave(boat):
    below_the_phase = shown(boat).split("▸ 2")[1].splitlines()[1:5]
    assert [line.strip() for line in below_the_phase] == [
        "wave 1  ✓ 02-01  Cut the sail.",
        "✓ 02-03  Sew it.",
        "wave 2  ○ 02-02  stops for you  Try it [b]at sea.",
        "○ 3  Step 3",
    ]
    assert "01-01" not in shown(boat)
    assert "01-01" in shown(boat, "--detail")


def test_agents_that_wait_are_needs_and_those_that_work_are_not(boat):
    tell(boat, "codex", "working", ago=3700, session="a")
    assert re.search(r"^Agents +codex working 1h$", shown(boat), re.MULTILINE)
    assert "Needs you" not in shown(boat)
    tell(boat, "gemini", "working", "stopped", ago=200, session="b")
    tell(boat, "claude", "asking", ago=130, session="c")
    first, second = shown(boat).splitlines()[:2]
    assert first == "Needs you  claude asking 2m"
    assert second.strip() == "gemini stopped 3m: 02-02-PLAN.md has a checkpoint"


def test_open_items_are_counted_and_listed_on_request(boat):
    assert re.search(r"^Open +nothing$", shown(boat, "--open"), re.MULTILINE)
    write(boat / ".planning/todos/pending/paint.md", "---\ntitle: Paint the hull\n---\n")
    assert "1 item; see msd-state --open" in shown(boat)
    assert "Paint" not in shown(boat)
    assert re.search(r"todo: .*Paint the hull.* \(paint\.md.*\)\n +/gsd", shown(boat, "--open"))
    assert "Needs you" not in shown(boat, "--open")


def test_open_items_are_listed_unasked_at_the_close_a_line_each_and_a_shared_command_once(tmp_path):
    todos = {f"todos/pending/{part}.md": f"---\ntitle: Paint the {part}\n---\n" for part in ("deck", "hull")}
    text = shown(lay(tmp_path, plan("x:verified") | todos))
    assert "complete-milestone" in text
    assert re.search(r"Open +todo: Paint the deck\n +todo: Paint the hull\n +/gsd:capture --list\n", text)


def test_only_the_phase_at_hand_is_said_to_want_a_check_and_no_complete_one_to_be_under_way(tmp_path):
    text = shown(lay(tmp_path, plan("x:planned x:human_check ~:human_check", current=3)))
    assert re.findall(r"Step \d +(.*?) *\d/\d plans", text) == ["", "check open", "your check"]


@needs.terminals
@pytest.mark.parametrize("view", [[], ["projects"]])
def test_an_items_file_is_a_link_in_a_terminal_and_nowhere_else(tmp_path, view):
    project = lay(tmp_path / "a; boat", plan("~:human_check"))
    link = (project / ".planning/phases/01-step/01-VERIFICATION.md").as_uri()
    assert re.search(rf"\x1b\]8;[^;]*;{re.escape(link)}\x1b\\", in_terminal("msd-state", *view, project))
    assert "file:" not in shown(project, *view)


def test_many_finished_milestones_share_a_line(tmp_path):
    roadmap = "".join(f"## ✅ v{number}.0 Old\n- [x] Phase {number}: Done\n" for number in range(1, 5))
    write(tmp_path / ".planning/ROADMAP.md", roadmap + "## 🚧 v5.0 New\n- [ ] Phase 5: Open\n")
    assert "✓ 4 finished milestones · 4 phases\nv5.0 New\n" in shown(tmp_path)
    assert "v2.0 Old" in shown(tmp_path, "--all")


def test_a_long_concern_takes_one_line_until_it_is_unfolded(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    lay(tmp_path, plan("~", body=f"### Blockers/Concerns\n\n- {'The rope frays. ' * 9}Replace it.\n"))
    assert shown(tmp_path).count("…") == 1
    assert "Replace" not in shown(tmp_path)
    assert "Replace" in shown(tmp_path, "--all")


def test_next_gives_the_step_under_the_keys_of_the_recommendation(boat):
    step = json.loads(shown(boat, "--json"))["step"]
    told = json.loads(shown(boat, "next", "--json"))
    assert list(told) == ["situation", "command", "label", "reason", "alternatives"]
    assert (told["command"], told["label"], told["reason"]) == (step["command"], "Execute phase 2", step["why"])
    assert f"▸  {step['command']}" in shown(boat, "next")


@pytest.mark.parametrize("words", [["next"], ["next", "--json"]])
def test_every_command_that_next_gives_for_a_workstream_names_it(tmp_path, words):
    lay(tmp_path, {f"workstreams/web/{name}": text for name, text in plan("~:executing").items()})
    commands = re.findall(r"/gsd\S+(?: [\w-]+)*", shown(tmp_path, *words, "--ws", "web"))
    assert len(commands) > 1
    assert [command for command in commands if not command.endswith("--ws web")] == []


def test_a_folder_may_be_named_and_a_wrong_word_is_refused(boat, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    assert shown(elsewhere, boat) == shown(boat)
    assert shown(elsewhere, "next", boat) == shown(boat, "next")
    refused = run("msd-state", "porjects", check=False)
    assert refused.returncode == 2
    assert "porjects is neither a folder nor one of: projects, next, line" in refused.stderr


def test_each_phase_that_the_bar_counts_has_a_tick(project):
    write(project / ".planning/ROADMAP.md", "# Roadmap\n\n- [ ] **Phase 1: One**\n- [ ] **Phase 2: Two**\n")
    for name in ("01-one/01-01-PLAN", "01-one/01-01-SUMMARY", "02-two/02-01-PLAN", "02-two/02-01-SUMMARY"):
        write(project / f".planning/phases/{name}.md", "# Text\n")
    shown = run("msd-state", project).stdout
    assert ("1 of 2 phases" in shown, shown.count("✓ 1 "), "state.json is fresh" in shown) == (True, 1, False)


def test_a_loop_that_does_not_open_is_named(repository):
    write(repository / ".codex/loop/csv.state.json", '{"slug": "csv", "phase": "gate",')
    assert "csv.state.json" in run("msd-state", repository).stdout
    assert [found.code for found in inspect(repository).diagnostics] == ["damaged-loop"]
