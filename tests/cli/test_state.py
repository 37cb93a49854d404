import json
import os
import re
import sys

import pytest
from rich.cells import cell_len

from tests import needs
from tests.advice.plans import lay, plan
from tests.cli.views.drawing import in_terminal
from tests.support import files_in, finish_phase, run, state, write

ROADMAP = """## ✅ v1.0 Slip
- [x] Phase 1: Keel
- [x] Phase 2: Ribs
## 🚧 v2.0 Launch
- [ ] **Phase 3: 帆を張って大きな海へ出る準備をする [red]x :boat: \x1b]0;title\x07\x9b #[fg=red] 5%** (1/3 plans)
- [ ] ~~Phase 4: Flags~~
"""


@pytest.fixture
def busy(project, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(project / ".planning/ROADMAP.md", ROADMAP)
    write(project / ".planning/STATE.md", state(phase=3).replace("v1.0", "v2.0") + "## Blockers\n- no [b]rope\n")
    for slug, folder in (("ours", project), ("ended", project), ("theirs", tmp_path)):
        run("msd-loop", "init", slug, "--goal", "g", cwd=folder)
    run("msd-loop", "abort", "ended", "--reason", "r")
    return project


def test_the_overview(busy):
    before = files_in(busy)
    text = run("msd-state", "-C", busy).stdout
    assert text.startswith("Needs you  blocker: no [b]rope (STATE.md:")
    assert re.match(r"Next +/gsd.debug", text.splitlines()[1])
    phases = ("v2.0 — Launch", "0 of 1 phase", "✓ v1.0 Slip · 2 phases", "[red]x :boat:", "1/3 plans", "(deferred)")
    for part in (*phases, "ours · seed", "stale: it is missing"):
        assert part in text
    assert not any(part in text for part in ("Keel", "theirs", "ended", "\x1b", "\x07", "\x9b"))
    assert "Keel" in run("msd-state", "--all", "-C", busy).stdout
    facts = json.loads(run("msd-state", "--json", "-C", busy).stdout)
    assert ([loop["slug"] for loop in facts["loops"]], facts["phases"][2]["plans_total"]) == (["ours"], 3)
    assert facts["milestone_progress"] == {"done": 0, "total": 1}
    assert files_in(busy) == before


@pytest.mark.parametrize("view", [[], ["next"]])
@needs.terminals
def test_colour_only_in_a_terminal_and_never_wider_than_it(busy, view):
    command = ["msd-state", *view, "-C", busy]
    assert "\x1b[" in in_terminal(*command)
    assert "\x1b]0;" not in in_terminal(*command)
    narrow = in_terminal(*command, NO_COLOR="1", COLUMNS="30")
    assert "\x1b" not in narrow
    assert max(map(cell_len, narrow.splitlines())) <= 30


def test_a_terminal_without_unicode_gets_ascii_marks(busy):
    assert "x v1.0 Slip" in run("msd-state", "-C", busy, env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout


def test_the_line(project):
    assert run("msd-state", "line", cwd=project).stdout == "v1.0 · 1/2 · phase 2 · /gsd:execute-phase 2\n"
    run("msd-publish", project)
    formatted = ["msd-state", "line", "--format", "{name} {percent}% {source}", "--agent"]
    payload = json.dumps({"workspace": {"current_dir": str(project)}})
    assert run(*formatted, input=payload).stdout == "Step 2 50% file\n"
    finish_phase(project)
    assert run(*formatted, input=payload).stdout == " 100% markdown\n"
    assert json.loads(run("msd-state", "line", "--json", cwd=project).stdout)["done"] == 2
    assert run("msd-state", "line", "--format", "{nmae}", check=False).returncode == 2


@pytest.mark.parametrize("is_published", [False, True])
def test_the_line_counts_the_milestone_and_its_first_fields_count_them_all(busy, is_published):
    write(busy / ".planning/phases/03-sails/03-01-PLAN.md", "# Plan\n")
    write(busy / ".planning/STATE.md", state(phase=3).replace("v1.0", "v2.0") + "## Blockers\n- rope\n- oars\n")
    if is_published:
        run("msd-publish", busy)
    assert run("msd-state", "line", cwd=busy).stdout == "! v2.0 · 0/1 · phase 3 · /gsd:debug\n"
    fields = "{done}/{total} {percent} {milestone_percent} {stage} {attention}"
    assert run("msd-state", "line", "--format", fields, cwd=busy).stdout == "2/4 50 0 planned blocker +1\n"


@pytest.mark.parametrize("is_published", [False, True])
def test_an_open_item_raises_no_alarm_in_the_line(tmp_path, is_published):
    lay(tmp_path, plan("x:human_check ~:planned ~:executing", current=3))
    if is_published:
        run("msd-publish", tmp_path)
    open_items = json.loads(run("msd-state", "--json").stdout)["open_items"]
    assert [item["kind"] for item in open_items] == ["human-check", "left-behind"]
    assert run("msd-state", "line").stdout.startswith("v1.0 · ")
    assert run("msd-state", "line", "--format", "[{attention}]").stdout == "[]\n"


def test_explain_names_the_files_behind_the_step(project):
    write(project / ".planning/phases/02-step-2/02-01-PLAN.md", "# Plan\n")
    assert "from phases/02-step-2" in run("msd-publish", "--explain", project).stdout
    step = json.loads(run("msd-publish", "--explain", "--json", project).stdout)["step"]
    assert (project / ".planning" / step["sources"][0]["file"]).exists()


@pytest.mark.parametrize("words", [["next", "--follow"], ["line", "here"], ["projects", "--ws", "web"]])
def test_options_that_do_not_go_together_are_refused(words):
    assert run("msd-state", *words, check=False).returncode == 2


@needs.terminals
def test_the_line_is_cut_by_columns_and_keeps_users_text_inert(busy):
    def line(*words):
        return run("msd-state", "line", "--format", "#[bold]{name}", *words, cwd=busy).stdout.rstrip("\n")

    assert line("--format", "#{?a,b} {{version}}") == line("--format=#{?a,b} {{version}}") == "#{?a,b} {v2.0}"
    assert line("--width", "13") == "#[bold]帆を…"
    assert line("--width", "0", "--escape", "tmux").endswith(" ##[fg=red] 5%")
    assert line("--width", "0", "--escape", "tmux").startswith("#[bold]")
    assert line("--width", "0", "--escape", "zsh").endswith("5%%")
    assert line("--width", "0").isprintable()


def test_outside_a_project_the_line_is_empty():
    for words in ([], ["--json"]):
        done = run("msd-state", "line", *words)
        assert done.stdout + done.stderr == ""


@pytest.mark.parametrize(
    ("words", "heavy"),
    [
        (["line"], {"json", "argparse", "typing", "msd_publisher.plan", "msd_publisher.loops"}),
        (["line", "--format", "{attention}", "--width", "9"], {"argparse", "json", "typing", "msd_publisher.plan"}),
    ],
)
def test_on_a_fresh_file_no_heavy_module_is_loaded(project, words, heavy):
    run("msd-publish", project)
    probe = "import sys; from msd_publisher.cli.entry import state; state(); print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", probe, *words, cwd=project).stdout.split())
    assert "msd_publisher.quick.line" in loaded
    assert loaded & {*heavy, "orjson", "filelock", "psutil", "watchdog", "rich"} == set()


@pytest.mark.parametrize("command", [["msd-state", "--json"], ["msd-publish", "--print"]])
def test_json_holds_nothing_that_a_terminal_obeys_also_behind_a_pipe(project, command):
    write(project / ".planning/ROADMAP.md", "- [ ] **Phase 1: a\x9bb\u202ec**\n")
    printed = run(*command, cwd=project).stdout
    assert r"a\u009bb\u202ec" in printed
    assert json.loads(printed)["phases"][0]["name"] == "a\x9bb\u202ec"
