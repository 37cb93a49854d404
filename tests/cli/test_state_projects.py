import json
import os
import shutil
import subprocess

import pytest
from rich.cells import cell_len

from msd_publisher.workspace import watched
from tests import needs
from tests.agent_events import tell
from tests.support import commit, files_in, git, make_project, roadmap, run, schema, state, with_git, write


@pytest.fixture
def code(tmp_path):
    """A quiet project with a worktree, a blocked one, a broken one, and one that has only workstreams."""
    folder = tmp_path / "code"
    ferry = make_project(folder / "ferry", repository=True)
    git(ferry, "worktree", "add", "-q", "-b", "oars", folder / "ferry-oars")
    write(make_project(folder / "渡し船") / ".planning/STATE.md", state() + "## Blockers\n- No \x1b[2Jrope\n")
    write(make_project(folder / "wreck") / ".planning/publisher.json", "{")
    for name in ("api", "web"):
        write(folder / f"fleet/.planning/workstreams/{name}/ROADMAP.md", roadmap("Pending"))
    make_project(ferry / "node_modules/dependency")
    return folder


def listed(*words, **options):
    return json.loads(run("msd-state", "projects", "--json", *words, **options).stdout)


def names(overviews):
    return [os.path.basename(overview["path"]) for overview in overviews]


def test_each_plan_is_a_row_and_those_that_need_a_person_come_first(code):
    before = files_in(code)
    rows = listed(code)
    assert list(zip(names(rows), [(row["workstream"], row["branch"]) for row in rows], strict=True)) == [
        ("渡し船", (None, None)),
        ("wreck", (None, None)),
        ("ferry", (None, "main")),
        ("ferry-oars", (None, "oars")),
        ("fleet", ("api", None)),
        ("fleet", ("web", None)),
    ]
    assert "publisher.json" in rows[1]["error"]["message"]
    assert rows[2] == json.loads(run("msd-state", "--json", "-C", code / "ferry").stdout)
    for row in rows:
        schema("overview").validate(row)
    assert files_in(code) == before


@pytest.mark.parametrize("width", [60, 80, 100, 160])
def test_the_table_fits_and_loses_nothing_that_matters(code, width):
    table = run("msd-state", "projects", code, env=os.environ | {"COLUMNS": str(width)}).stdout
    assert max(map(cell_len, table.splitlines())) <= width
    assert "\x1b" not in table
    for part in ("6 plans · 1 waiting for you · 1 broken", "! 渡し船", "blocker: No", "x wreck", "fleet:web"):
        assert part in table
    assert (table.count("execute-phase 2"), "1 quiet worktree" in table) == (1, True)


def test_the_table_runs_no_git(code, tmp_path):
    noting = with_git(tmp_path / "bin", f"touch '{tmp_path}/ran'")
    assert "oars" in run("msd-state", "projects", "--all", code, env=noting).stdout
    assert not (tmp_path / "ran").exists()


def test_without_a_folder_it_takes_the_watched_ones_else_this_one(code):
    assert names(listed(cwd=code / "ferry")) == ["ferry"]
    write(watched.file(), json.dumps([str(code / "wreck"), str(code / "gone")]))
    assert names(listed(cwd=code / "ferry")) == ["wreck"]
    assert "gone is not there" in run("msd-state", "projects").stderr
    assert names(listed("-C", code, "ferry")) == ["ferry"]


def test_no_project_is_no_failure_but_a_missing_folder_is(tmp_path):
    assert listed(tmp_path) == []
    assert "there is no GSD project" in run("msd-state", "projects").stderr
    assert run("msd-state", "projects", "nowhere", check=False).returncode == 1


def test_a_project_with_several_workstreams_and_none_chosen_lists_them(code):
    fleet = code / "fleet"
    shown = run("msd-state", cwd=fleet)
    assert all(name in shown.stdout for name in ("fleet:api", "fleet:web"))
    assert "--workstream NAME" in shown.stderr
    overview = json.loads(run("msd-state", "--json", cwd=fleet).stdout)
    schema("overview").validate(overview)
    assert (overview["step"], [each["workstream"] for each in overview["workstreams"]]) == (None, ["api", "web"])
    assert run("msd-state", "line", cwd=fleet).stdout == "workstreams: api, web\n"
    assert "discuss-phase 1" in run("msd-state", "--ws", "web", cwd=fleet).stdout


@pytest.mark.parametrize("is_published", [False, True])
def test_the_line_marks_a_need_in_any_workstream_while_none_is_chosen(code, is_published):
    write(code / "fleet/.planning/workstreams/api/STATE.md", state() + "## Blockers\n- No rope\n")
    write(code / "fleet/.planning/workstreams/web/STATE.md", state("paused"))
    if is_published:
        run("msd-publish", code / "fleet")
    assert run("msd-state", "line", cwd=code / "fleet").stdout == "! workstreams: api, web\n"
    assert run("msd-state", "line", "--format", "{attention}", cwd=code / "fleet").stdout == "paused +1\n"


def test_folders_of_one_name_are_told_apart(tmp_path):
    shutil.copytree(make_project(tmp_path / "home/ferry"), tmp_path / "work/ferry")
    table = run("msd-state", "projects").stdout
    assert os.path.join("home", "ferry") in table
    assert os.path.join("work", "ferry") in table


def test_the_json_keeps_idle_rows_and_waiting_keeps_only_what_waits(code):
    old = state(extra="last_updated: 2020-01-01\n") + "## Blockers\n- No oars\n"
    write(make_project(code / "hulk") / ".planning/STATE.md", old)
    for file in (code / "hulk").rglob("*"):
        os.utime(file, (1e9, 1e9))
    assert names(listed(code))[-1] == "hulk"
    assert names(listed(code, "--waiting")) == ["渡し船"]
    assert names(listed(code, "--waiting", "--all")) == ["渡し船", "hulk"]
    assert "hulk" not in run("msd-state", "projects", code).stdout
    assert "No oars" in run("msd-state", "projects", code, "--all").stdout
    assert "ferry" not in run("msd-state", "projects", code, "--waiting").stdout


def test_worktrees_have_their_repository(code):
    found = {os.path.basename(row["path"]): (row["repository"], row["work_tree"]) for row in listed(code)}
    assert found["ferry"] == (str(code / "ferry"), str(code / "ferry"))
    assert found["ferry-oars"] == (str(code / "ferry"), str(code / "ferry-oars"))
    assert found["fleet"] == (None, None)


def kinds_in(rows):
    return sorted(item["kind"] for row in rows for item in row["attention"])


def test_a_blocked_loop_is_one_need_however_many_worktrees_there_are(code):
    run("msd-loop", "init", "rope", "--goal", "g", cwd=code / "ferry")
    for words in (("add", "rope", "T1"), ("start", "rope", "T1"), ("result", "rope", "T1", "BLOCKED")):
        run("msd-loop", "task", *words, cwd=code / "ferry")
    assert kinds_in(listed(code)) == ["blocker", "loop"]


def test_an_agent_is_one_need_in_the_list_and_each_workstream_alone_has_it(code):
    tell(code / "fleet", "claude", "asking")
    assert kinds_in(listed(code / "fleet")) == ["agent"]
    for name in ("api", "web"):
        assert "claude asking" in run("msd-state", "--ws", name, code / "fleet").stdout


def test_an_agent_waits_in_a_broken_project_too(code):
    tell(code / "wreck", "codex", "working", "stopped")
    assert "codex stopped" in run("msd-state", "projects", code).stdout


def test_a_folder_that_only_holds_projects_points_to_the_list(code, tmp_path):
    assert "msd-state projects ." in run("msd-state", cwd=code).stderr
    (tmp_path / "empty").mkdir()
    assert "msd-state projects" not in run("msd-state", tmp_path / "empty").stderr


@needs.terminals
def test_a_long_scan_shows_a_bar_in_a_terminal_and_the_json_stays_whole(code, tmp_path):
    """Git is asked whether it tracks the file, and answers only once the bar has been seen."""
    run("msd-publish", code / "ferry")
    git(code / "ferry", "add", "-f", ".planning/state.json")
    slow = with_git(tmp_path / "bin", f"until [ -e '{tmp_path}/seen' ]; do sleep 0.05; done") | {"TERM": "xterm"}
    ours, theirs = os.openpty()
    command = ["msd-state", "projects", "--json", code]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=slow) as scan,
        open(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        while b"Reading projects" not in shown:
            shown += screen.read(4096)
        (tmp_path / "seen").touch()
        assert len(json.load(scan.stdout)) == 6


@pytest.mark.parametrize(
    ("change", "is_idle"), [("none", True), ("commit", False), ("edit", False), ("new file", False)]
)
def test_a_plan_with_old_dates_is_idle_unless_git_knows_of_a_later_change(tmp_path, monkeypatch, change, is_idle):
    ferry = make_project(tmp_path / "ferry")
    blocked = state(extra="last_updated: 2020-01-01\n") + "## Blockers\n- No oars\n"
    write(ferry / ".planning/STATE.md", blocked)
    git(ferry, "init", "-q")
    with monkeypatch.context() as long_ago:
        long_ago.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        commit(ferry)
    write(ferry / "code.py", "")
    commit(ferry)
    if change != "none":
        write(ferry / ".planning" / ("NOTES.md" if change == "new file" else "STATE.md"), blocked + "\n")
    if change == "commit":
        commit(ferry)
    assert ("No oars" not in run("msd-state", "projects", tmp_path).stdout) == is_idle


def test_a_repository_may_have_the_name_of_a_folder_that_is_skipped(tmp_path):
    make_project(tmp_path / "build", repository=True)
    git(tmp_path, "init", "-q", "vendor")
    make_project(tmp_path / "vendor/app")
    make_project(tmp_path / "dist/copy")
    assert sorted(names(listed(tmp_path))) == ["app", "build"]


def test_while_an_agent_works_its_plans_needs_stay_and_do_not_wait(code):
    blocked = code / "渡し船"
    tell(blocked, "claude", "working")
    table = run("msd-state", "projects", code).stdout
    assert ("none waiting" in table, "blocker: No" in table, "!" in table) == (True, True, False)
    assert listed(code, "--waiting") == []
    assert not run("msd-state", "line", "-C", blocked).stdout.startswith("!")
