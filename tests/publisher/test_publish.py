import json
import os
import time

import pytest

import msd_publisher
from msd_publisher.freshness import log
from msd_publisher.system import files, writes
from tests import needs
from tests.support import (
    files_in,
    finish_phase,
    make_project,
    published,
    roadmap,
    run,
    runtime,
    schema,
    settle,
    state,
    statuses,
    write,
)

CONFLICT = "<<<<<<< ours\n| 1. X | | Not started | |\n=======\n| 1. Y | | Done | |\n>>>>>>> theirs\n"


def test_the_files_bytes(project):
    done = run("msd-publish", cwd=write(project / "src/deep/x", "").parent)
    assert done.stdout.endswith("written: v1.0 — Crossing · 1 of 2 phases complete · next: /gsd:execute-phase 2\n")
    path = project / ".planning/state.json"
    content = published(project)
    assert list(content) == ["contract", "flavor", "milestone", "phases", "next", "updated_at"]
    assert path.read_text(encoding="utf-8") == json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    schema("state-1.0").validate(content)


@needs.modes
def test_the_file_is_readable_by_whoever_can_read_the_folder(project):
    (project / ".planning").chmod(0o750)
    run("msd-publish", project, umask=0o077)
    assert (project / ".planning/state.json").stat().st_mode & 0o777 == 0o640


def test_contract_1_1_only_adds(project):
    write(project / ".planning/ROADMAP.md", roadmap("Complete", "In Progress", "Deferred", "Marinating"))
    old, new = (
        json.loads(run("msd-publish", "--print", "--contract", version, project).stdout) for version in ("1.0", "1.1")
    )
    schema("state-1.1").validate(new)
    schema("state-1.0").validate(new)
    assert not schema("state-1.1").is_valid(old)
    assert list(new) == [*old, "diagnostics"]
    assert new["phases"][2] == old["phases"][2] | {"deferred": True, "milestone": None}
    assert [(found["code"], found["file"], found["line"]) for found in new["diagnostics"]] == [
        ("unknown-status", "ROADMAP.md", 12)
    ]


def test_a_fresh_file_keeps_its_bytes_and_mtime(project):
    msd_publisher.publish(project)
    before = files_in(project)[".planning/state.json"]
    assert not msd_publisher.publish(project)[0].written
    assert files_in(project)[".planning/state.json"] == before


@pytest.mark.parametrize(("age", "written"), [(10, True), (100, False), (-3600, False)])
def test_the_timestamp_is_renewed_for_an_input_between_it_and_now(project, age, written):
    content = msd_publisher.build(project).to_dict()
    content["updated_at"] = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(time.time() - 50))
    write(project / ".planning/state.json", json.dumps(content))
    os.utime(project / ".planning/ROADMAP.md", (0, 0))
    os.utime(project / ".planning/STATE.md", (0, time.time() - age))
    assert msd_publisher.publish(project)[0].written == written


def test_an_edit_during_a_publish_is_not_left_behind(project, monkeypatch):
    write_atomic = writes.atomic

    def edited_just_before_the_rename(path, *arguments, **options):
        monkeypatch.setattr(writes, "atomic", write_atomic)
        finish_phase(project)
        write_atomic(path, *arguments, **options)

    monkeypatch.setattr(writes, "atomic", edited_just_before_the_rename)
    msd_publisher.publish(project)
    assert statuses(project) == ["complete", "complete"]


def test_outside_a_project_nothing_is_created(tmp_path):
    done = run("msd-publish")
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(msd_publisher.NoProjectError):
        msd_publisher.publish()


def test_the_search_for_a_project_stops_at_the_work_tree(project):
    (project / "vendor/.git").mkdir(parents=True)
    for command in ("msd-publish", "msd-mark"):
        run(command, cwd=project / "vendor")
    assert not runtime(project).exists()


def test_our_own_leftovers_are_no_project(project):
    msd_publisher.publish(project)
    for name in ("ROADMAP.md", "STATE.md"):
        (project / ".planning" / name).unlink()
    before = files_in(project)
    assert "no plan" in run("msd-publish", project).stderr
    assert files_in(project) == before


def test_without_a_roadmap_there_are_no_phases(tmp_path):
    (tmp_path / ".planning").mkdir()
    run("msd-publish")
    assert (published(tmp_path)["phases"], published(tmp_path)["milestone"]) == ([], None)


def test_print_check_and_explain_write_nothing(project):
    before = files_in(project)
    run("msd-publish", "--print", project)
    run("msd-publish", "--explain", project)
    assert "it is missing" in run("msd-publish", "--check", project, check=False).stderr
    assert files_in(project) == before
    msd_publisher.publish(project)
    run("msd-publish", "--check", project)
    finish_phase(project)
    done = run("msd-publish", "--check", project, check=False)
    assert (done.returncode, "differs from the plan in phases" in done.stderr) == (1, True)


def test_explain_gives_each_values_line(project):
    finish_phase(project, "Marinating\x1b[2J")
    facts = json.loads(run("msd-publish", "--explain", "--json", project).stdout)
    assert facts["phases"][1]["status_source"] == {"file": "ROADMAP.md", "line": 10}
    assert facts["milestone"]["name_source"] == {"file": "ROADMAP.md", "line": 3}
    assert facts["step"]["sources"][0] == {"file": "STATE.md", "line": 3}
    text = run("msd-publish", "--explain", cwd=project).stdout
    assert f".planning{os.sep}ROADMAP.md:11: unknown-status" in text
    assert "assumed: It is pending." in text
    assert "\x1b" not in text


def test_one_projects_failure_does_not_stop_the_next(project, tmp_path):
    done = run("msd-publish", "--once", tmp_path / "absent", project, check=False)
    assert (done.returncode, "absent" in done.stderr, statuses(project)) == (1, True, ["complete", "in_progress"])


@pytest.mark.parametrize("theirs", ['{"tasks": []}', '{"contract": "2.0.0"}', "[1]", "notes", '{"tasks": ['])
def test_another_tools_file_is_replaced_only_by_force_and_with_a_backup(project, theirs):
    path = write(project / ".planning/state.json", theirs)
    write(project / ".planning/state.json.bak", "older")
    assert run("msd-mark", cwd=project).stderr == ""
    settle(project)
    assert "the publish at" in run("msd-publish", "--check", project, check=False).stderr
    done = run("msd-publish", project, check=False)
    assert (done.returncode, "--force" in done.stderr, path.read_text()) == (1, True, theirs)
    run("msd-publish", "--force", project)
    assert statuses(project)
    assert [(path.parent / name).read_text() for name in ("state.json.bak", "state.json.bak.2")] == ["older", theirs]
    assert run("msd-publish", project).stderr == ""


@pytest.mark.parametrize(
    "damaged",
    ["", "\0\0\0", '{\n  "contr', '{"contract": "1.0.0", "phases": 3}', '<<<<<<< a\n{"contract": "1.0.0"}\n======='],
)
def test_a_damaged_file_of_ours_is_replaced(project, damaged):
    write(project / ".planning/state.json", damaged)
    run("msd-publish", project)
    assert statuses(project) == ["complete", "in_progress"]


def spoil(path, how):
    path.unlink()
    if how == "conflict-markers":
        write(path, CONFLICT)
    elif how == "too-large":
        os.truncate(write(path, ""), files.LIMIT + 1)
    elif needs.WINDOWS:
        path.mkdir()
    else:
        os.mkfifo(path)


@pytest.mark.parametrize("how", ["conflict-markers", "too-large", "unreadable"])
@pytest.mark.parametrize("remembered", [True, False])
def test_a_bad_roadmap_keeps_its_last_good_values_and_costs_no_others(project, how, remembered):
    msd_publisher.publish(project)
    for copy in () if remembered else runtime(project).glob("good.*"):
        copy.unlink()
    spoil(project / ".planning/ROADMAP.md", how)
    write(project / ".planning/STATE.md", state("verifying"))
    done = run("msd-publish", "--contract", "1.1", project, check=False)
    assert (done.returncode, "ROADMAP.md" in done.stderr) == (how != "conflict-markers", True)
    content = published(project)
    assert (content["milestone"], statuses(project)) == ("v1.0 — Crossing", ["complete", "in_progress"])
    assert "ready to verify" in content["next"]["reason"]
    assert [found["code"] for found in content["diagnostics"]] == [how]
    assert str(project) not in json.dumps(content, ensure_ascii=False)


def test_a_bad_state_does_not_cost_the_phases(project):
    msd_publisher.publish(project)
    spoil(project / ".planning/STATE.md", "unreadable")
    finish_phase(project)
    with pytest.raises(msd_publisher.FileError, match=r"STATE\.md"):
        msd_publisher.publish(project)
    assert (statuses(project), published(project)["next"]["command"]) == (["complete"] * 2, "/gsd:complete-milestone")


def test_with_nothing_to_go_by_there_is_no_next(project):
    for name in ("ROADMAP.md", "STATE.md"):
        spoil(project / ".planning" / name, "unreadable")
    assert msd_publisher.build(project).next is None


@needs.limits
def test_a_write_that_fails_halfway_leaves_the_old_file(project):
    import resource

    msd_publisher.publish(project)
    finish_phase(project)

    def nearly_full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = run("msd-publish", project, check=False, preexec_fn=nearly_full)
    assert (done.returncode, "cannot write" in done.stderr, "ulimit" in done.stderr) == (1, True, True)
    marked = run("msd-mark", cwd=project, preexec_fn=nearly_full)
    settle(project)
    assert marked.stdout + marked.stderr == ""
    assert statuses(project) == ["complete", "in_progress"]
    assert list(project.rglob("*.tmp")) == []


def test_every_planning_root_is_published_and_one_is_chosen(project, monkeypatch):
    roots = ["workstreams/deck", "hull", "hull/workstreams/keel"]
    for count, root in enumerate([*roots, "milestones"], 3):
        write(project / ".planning" / root / "ROADMAP.md", roadmap(*["Complete"] * count))
    assert len(msd_publisher.publish(project)) == 4
    assert [len(statuses(project, root)) for root in [*roots, "milestones"]] == [3, 4, 5, 0]

    def chosen(*flags):
        return len(json.loads(run("msd-publish", "--print", *flags, project).stdout)["phases"])

    write(project / ".planning/active-workstream", "gone\n")
    assert chosen() == 2
    write(project / ".planning/active-workstream", "deck\r\n")
    assert chosen() == 3
    monkeypatch.setenv("GSD_PROJECT", "hull")
    assert chosen() == 4
    monkeypatch.setenv("MSD_WORKSTREAM", "keel")
    assert chosen() == 5
    assert "keel" in run("msd-publish", "--print", "--workstream", "../..", project, check=False).stderr


def test_the_prefix_is_the_last_one_seen_even_after_the_file_is_deleted(project):
    msd_publisher.publish(project)
    path = project / ".planning/state.json"
    write(path, path.read_text(encoding="utf-8").replace("/gsd:", "$gsd-"))
    msd_publisher.publish(project)
    path.unlink()
    assert msd_publisher.publish(project)[0].snapshot.next.command == "$gsd-execute-phase 2"


@pytest.mark.parametrize("junk", ["", "[]", '{"tracked": 3, "index": {}, "prefix state.json": []}', "\0"])
def test_damaged_runtime_files_cost_nothing(repository, junk):
    msd_publisher.publish(repository)
    for path in runtime(repository).iterdir():
        write(path, junk)
    finish_phase(repository)
    run("msd-mark", cwd=repository)
    settle(repository)
    assert statuses(repository) == ["complete", "complete"]


def test_the_log_is_bounded(project):
    msd_publisher.publish(project)
    for _ in range(300):
        log.add(runtime(project), "x" * 1000)
    assert sum(path.stat().st_size for path in runtime(project).glob("log*")) < 140_000


RUNTIME_NAMES = ("dirty", "alive", "watcher", "lock", "log", "memory.json", "failure.json", ".gitignore", "claimed.1.a")


@pytest.mark.parametrize(
    "link",
    [
        ".cache",
        ".cache/msd",
        "state.json",
        "workstreams",
        "workstreams/deck",
        "",
        *(f".cache/msd/{n}" for n in RUNTIME_NAMES),
    ],
)
@pytest.mark.parametrize("dangling", [False, True])
@needs.links
def test_a_cloned_link_never_leads_a_write_outside_the_project(project, tmp_path, link, dangling):
    outside = make_project(tmp_path / "outside") / ".planning"
    write(outside / "deck/ROADMAP.md", roadmap("Complete"))
    path = project / ".planning" / link
    if not link:
        path.rename(project / "old")
    path.parent.mkdir(parents=True, exist_ok=True)
    is_file = link == "state.json" or link.startswith(".cache/msd/")
    path.symlink_to(outside / "new" if dangling else outside / "STATE.md" if is_file else outside)
    before = files_in(outside), sorted(outside.rglob("*"))
    run("msd-mark", cwd=project)
    settle(project)
    msd_publisher.mark(project)
    settle(project)
    assert "Traceback" not in run("msd-publish", "--force", project, check=False).stderr
    assert (files_in(outside), sorted(outside.rglob("*"))) == before
