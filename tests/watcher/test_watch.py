"""A real msd-watch, with real file events."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import msd_publisher
from msd_publisher.marker import liveness
from msd_publisher.system import writes
from msd_publisher.watcher import running
from msd_publisher.workspace import settings
from tests import needs
from tests.support import (
    CAT,
    CHECKOUT,
    commit,
    finish_phase,
    git,
    is_fresh,
    make_project,
    published,
    publishers,
    remove_folder,
    roadmap,
    run,
    runtime,
    settle,
    standing_still,
    state,
    statuses,
    wait_for,
    with_git,
    write,
)
from tests.watcher.support import NEW, command, only_inotify, ready_to_ship


def patched(code):
    """The command of a watcher in which `code` has run first."""
    return [sys.executable, "-c", f"{code}\nfrom msd_publisher.cli.entry import watch\nraise SystemExit(watch())"]


# With the safety polls an hour apart, only an event can have caused what a test sees.
EVENTS_ONLY = """from msd_publisher.system import timing
timing.SAFETY_INTERVAL = timing.WORK_TREE_INTERVAL = 3600"""
SOURCES = {
    "inotify": "",
    "trees": """from msd_publisher.system import file_events
from msd_publisher.system.file_events.trees import Trees
file_events.NativeSource = Trees""",
}
NO_EVENTS = "from msd_publisher.watcher import watches\nwatches.concerns = lambda *_: False"


@pytest.fixture
def watching(watch, each_source):
    def start(*words, code=EVENTS_ONLY, **options):
        watcher = watch("--interval", "3600", *words, command=patched(f"{SOURCES[each_source]}\n{code}"), **options)
        wait_for(lambda: "watching" in watcher.out())
        return watcher

    return start


def events_of(watcher, name):
    events = map(json.loads, watcher.out().split("\n")[:-1])
    return [event for event in events if event["event"] == name]


def state_of(project):
    return json.loads(run("msd-state", "--json", cwd=project).stdout)


def test_each_change_gets_one_line(project, watching):
    write(project / ".planning/publisher.json", '{"command_prefix": "/gsd-"}')
    watcher = watching(project)
    finish_phase(project)
    wait_for(lambda: watcher.out().count("\n") == 2)
    assert re.fullmatch(
        r"\d\d:\d\d:\d\d phase 2 complete · next: /gsd-complete-milestone", watcher.out().splitlines()[1]
    )
    assert statuses(project) == NEW


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("ROADMAP.md", roadmap("In Progress", "Complete", "-"), {"phase_started", "phase_completed", "phase_added"}),
        ("ROADMAP.md", roadmap("-"), {"phase_removed", "phase_reset"}),
        ("STATE.md", state("planning").replace("v1.0", "v2.0"), {"milestone_changed", "next_changed"}),
    ],
    ids=["forward", "back", "milestone"],
)
def test_json_lines(project, watching, name, text, expected):
    watcher = watching(project, "--json")
    writes.rename(write(project / "new", text), project / ".planning" / name)  # On Windows it may need a second try.
    wait_for(lambda: all(events_of(watcher, event) for event in expected))
    for event in map(json.loads, watcher.out().split("\n")[:-1]):
        assert (event["project"], event["path"]) == (str(project), str(project / ".planning/state.json"))


def test_it_follows_a_phase_through_its_folder(project, watching):
    folder = project / ".planning/phases/02-step"
    watcher = watching(project, "--json")
    for name, text, action in (
        ("02-CONTEXT.md", "", "plan"),
        ("02-01-PLAN.md", "", "execute"),
        ("02-01-SUMMARY.md", "", "verify"),
        ("02-VERIFICATION.md", "status: gaps_found", "fix"),
    ):
        write(folder / name, f"---\nphase: 2\n{text}\n---\n")
        wait_for(lambda: [each["to"]["action"] for each in events_of(watcher, "step_changed")][-1:] == [action])  # noqa: B023
    gaps = wait_for(lambda: events_of(watcher, "attention_changed"))[-1]
    assert ([item["kind"] for item in gaps["to"]], gaps["from"]) == (["gaps"], [])
    assert gaps["to"] == state_of(project)["attention"]
    assert events_of(watcher, "step_changed")[-1]["to"] == state_of(project)["step"]


def test_a_loop_that_waits_for_a_person_is_attention(project, watching):
    def blocked():
        return [each["to"] for each in events_of(watcher, "attention_changed") if "no key" in str(each["to"])]

    watcher = watching(project, "--json")
    for words in (
        "init csv --goal Export",
        "add csv truths Works",
        *(f"phase csv {phase} --reason agreed" for phase in ("explore", "plan", "gate", "execute")),
        "task add csv T1",
        "task start csv T1",
        "task result csv T1 BLOCKED no key",
    ):
        run("msd-loop", *words.split(), cwd=project)
    assert [item["kind"] for item in wait_for(blocked)[-1]] == ["loop"]


def test_a_new_todo_is_an_open_item_and_no_alarm(project, watching):
    watcher = watching(project, "--json")
    write(project / "new", "# Paint\n")
    (project / ".planning/todos/pending").mkdir(parents=True)
    (project / "new").replace(project / ".planning/todos/pending/paint.md")
    (changed,) = wait_for(lambda: events_of(watcher, "open_items_changed"))
    assert [item["kind"] for item in changed["to"]] == ["todo"]
    assert changed["to"] == state_of(project)["open_items"]
    assert events_of(watcher, "attention_changed") == []


def test_it_follows_settings_and_workstreams(project, watching):
    user_settings = write(Path(settings.user_file()), "{}")
    watching(project)
    write(project / ".planning/publisher.json", '{"contract": "1.1"}')
    wait_for(lambda: published(project)["contract"] == "1.1.0")
    write(user_settings, '{"command_prefix": "/msd-"}')
    wait_for(lambda: published(project)["next"]["command"].startswith("/msd-"))
    for round_ in range(2):
        write(project / ".planning/workstreams/deck/ROADMAP.md", roadmap("Complete"))
        wait_for(lambda: statuses(project, "workstreams/deck") == ["complete"])
        (project / ".planning/workstreams").rename(project / f"gone{round_}")


def use_a_git_with_reftable(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(CHECKOUT / ".venv-git/bin"), prepend=os.pathsep)
    if run("git", "init", "--ref-format=reftable", folder / "trial", check=False).returncode:
        needs.give_up("needs git 2.45 on PATH, or: micromamba create -y -p ./.venv-git -c conda-forge git")


@pytest.mark.parametrize("refs", ["files", "reftable"])
def test_it_follows_commits_and_pushes(project, tmp_path, watching, refs, monkeypatch):
    if refs == "reftable":
        use_a_git_with_reftable(tmp_path, monkeypatch)
    git(project, "init", "-q", *["--ref-format=reftable"] * (refs == "reftable"))
    commit(project)
    ready_to_ship(project, tmp_path / "remote")
    watching(project)
    for _ in range(2):
        wait_for(lambda: command(project) == "ship")
        git(project, "push", "-q")
        wait_for(lambda: command(project) != "ship")
        commit(project)


@only_inotify
def test_a_half_saved_roadmap_is_never_published(project, watching):
    patient = "timing.OPEN_FILE_CEILING = 3600"
    other = make_project(project.with_name("other"))
    watcher = watching(project, other, "--json", code=f"{EVENTS_ONLY}\n{patient}")
    wait_for(lambda: len(events_of(watcher, "watching")) == 2)
    with (project / ".planning/ROADMAP.md").open("w", encoding="utf-8") as file:
        finish_phase(other)
        wait_for(lambda: statuses(other) == NEW)
        file.write(roadmap("Complete", "Complete"))
    wait_for(lambda: len(events_of(watcher, "phase_completed")) == 2)
    assert events_of(watcher, "phase_removed") == []


def test_it_restores_a_deleted_or_overwritten_file(project, watching):
    watching(project)
    path = project / ".planning/state.json"
    path.unlink()
    wait_for(lambda: is_fresh(project))
    write(path, json.dumps(published(project) | {"phases": []}))
    wait_for(lambda: b"Step 1" in path.read_bytes())


@pytest.mark.parametrize("how", ["deleted", "renamed", "cleaned", "switched"])
def test_it_recovers_when_the_plans_folder_goes(repository, watching, how):
    watcher = watching(repository)
    planning = repository / ".planning"
    for count in (3, 4):
        if how == "deleted":
            remove_folder(planning, is_written_in=True)
        elif how == "renamed":
            planning.rename(repository / f"old{count}")
        elif how == "cleaned":
            run("git", "clean", "-qfdx", cwd=repository, check=False)
        else:
            git(repository, "switch", "-qf", "--orphan", f"empty{count}")
            git(repository, "switch", "-q", "main")
        write(planning / "ROADMAP.md", roadmap(*["Complete"] * count))
        wait_for(lambda: len(statuses(repository)) == count)  # noqa: B023
        wait_for(lambda: liveness.holder_of(runtime(repository) / "watcher") in watcher.pids())


def test_a_folder_without_a_plan_is_watched_until_it_gets_one(tmp_path, watch):
    assert run("msd-watch", "absent", check=False).returncode == 1
    watcher = watch(tmp_path)
    wait_for(lambda: "no plan yet" in watcher.err())
    run("msd-mark")
    assert list(tmp_path.iterdir()) == []
    make_project(tmp_path)
    wait_for(lambda: is_fresh(tmp_path))


@only_inotify
def test_an_overflow_of_the_queue_brings_a_look(project, tmp_path, watching):
    """The noise is in another project, so the overflow is all that this one is told."""
    noisy = make_project(tmp_path / "noisy")
    watcher = watching(project, noisy)
    for count, each in enumerate((project, noisy, project, noisy), 3):  # Then no look is left over from the start.
        write(each / ".planning/ROADMAP.md", roadmap(*["Complete"] * count))
        wait_for(lambda: len(statuses(each)) == count)  # noqa: B023
    watcher.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: psutil.Process(watcher.process.pid).status() == "stopped")
    noise = [write(noisy / ".planning" / name, "") for name in ("tick", "tock")]
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())):
        noise[number % 2].touch()
    finish_phase(project, *["Complete"] * 8)
    watcher.process.send_signal(signal.SIGCONT)
    wait_for(lambda: len(statuses(project)) == 10)


def test_markers_start_no_process_until_the_watcher_is_gone(project, watching):
    watcher = watching(project)
    assert watcher.is_named_in(run("msd-hooks", "status", project).stdout)
    run("msd-mark", "phase add", cwd=project)
    wait_for(lambda: not (runtime(project) / "dirty").exists())
    assert not (runtime(project) / "alive").exists()
    run("msd-publish", project)
    watcher.kill()
    finish_phase(project)
    run("msd-mark", cwd=project)
    wait_for(lambda: statuses(project) == NEW)


@pytest.mark.parametrize("name", ["SIGSTOP", "SIGTSTP"])
@needs.signals
def test_a_suspended_watcher_does_not_answer_until_it_resumes(project, watching, name):
    watcher = watching(project)
    watcher.process.send_signal(signal.Signals[name])
    wait_for(lambda: psutil.Process(watcher.process.pid).status() == "stopped")
    finish_phase(project)
    run("msd-mark", cwd=project)
    wait_for(lambda: publishers(project) or statuses(project) == NEW)
    watcher.process.send_signal(signal.SIGCONT)
    settle(project)
    finish_phase(project, "Complete")
    wait_for(lambda: len(statuses(project)) == 3)
    wait_for(lambda: liveness.holder_of(runtime(project) / "watcher"))


def test_a_second_watcher_names_the_first_and_serves_only_other_projects(project, tmp_path, watch, watching):
    first = watching(project)
    assert first.is_named_in(run("msd-watch", project).stderr)
    other = make_project(tmp_path / "other")
    second = watch(project, other)
    wait_for(lambda: is_fresh(other) and first.is_named_in(second.err()))
    assert liveness.holder_of(runtime(project) / "watcher") in first.pids()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@needs.signals
def test_a_signal_flushes_pending_work(project, watching, number):
    watcher = watching(project, code=f"{EVENTS_ONLY}\n{NO_EVENTS}")
    finish_phase(project)
    assert (watcher.stop(number), statuses(project), watcher.err()) == (0, NEW, "")


@needs.signals
def test_a_signal_that_does_not_wake_the_main_thread_still_stops_it(project, watching):
    elsewhere = """import signal, threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])"""
    watcher = watching(project, code=f"{EVENTS_ONLY}\n{NO_EVENTS}\n{elsewhere}")
    finish_phase(project)
    watcher.process.terminate()
    assert (watcher.process.wait(30), statuses(project)) == (0, NEW)


@needs.signals
def test_a_process_that_is_still_awaited_is_handed_to_a_publisher(project, watching):
    watcher = watching(project)
    busy = subprocess.Popen(["msd-run", *CAT], stdin=subprocess.PIPE, cwd=project)
    wait_for(lambda: list(runtime(project).glob("claimed.*")))
    watcher.stop()
    finish_phase(project)
    busy.communicate()
    wait_for(lambda: statuses(project) == NEW)


def test_a_hanging_git_and_a_broken_project_delay_no_other(project, tmp_path, watch):
    slow = [make_project(tmp_path / f"slow{number}", repository=True) for number in range(5)]
    for repository in slow:
        git(repository, "update-index", "--index-version", "4")  # Only git can say what such an index holds.
    broken = make_project(tmp_path / "broken")
    write(broken / ".planning/publisher.json", "{")
    patient = patched("from msd_publisher.system import timing\ntiming.GIT_TIMEOUT = 3600")
    gate = write(tmp_path / "gate", "")
    held_git = with_git(tmp_path / "bin", f"while [ -e {gate} ]; do sleep 0.1; done")
    watcher = watch(*slow, broken, project, command=patient, env=held_git)
    try:
        wait_for(lambda: published(project))
        finish_phase(project)
        finish_phase(broken)
        wait_for(lambda: statuses(project) == NEW and watcher.err())
        assert not any(map(published, slow))
    finally:
        gate.unlink()
    (broken / ".planning/publisher.json").unlink()
    wait_for(lambda: statuses(broken) == NEW and all(map(published, slow)))
    assert watcher.err().count("is not valid JSON") == 1


def test_a_tracked_file_breaks_no_rebase_and_follows_once_it_is_modified(tracked, watch):
    for count in range(3, 13):
        write(tracked / ".planning/ROADMAP.md", roadmap(*["Complete"] * count))
        commit(tracked)
    watcher = watch(tracked)
    wait_for(lambda: "rm --cached state.json" in watcher.err())
    for _ in range(5):
        git(tracked, "rebase", "-q", "--force-rebase", "HEAD~10")
    assert git(tracked, "status", "--porcelain") == ""
    run("msd-publish", tracked)
    finish_phase(tracked)
    wait_for(lambda: statuses(tracked) == NEW)
    assert watcher.err().count("git tracks") == 1


def test_one_missing_folder_ends_nothing_and_is_watched_once_it_is_there(project, tmp_path, watching):
    watcher = watching(project, tmp_path / "later/one", "--under", tmp_path / "unmounted")
    wait_for(lambda: watcher.err().count("It will be watched once it is there") == 2)
    later = [make_project(tmp_path / "later/one"), make_project(tmp_path / "unmounted/two")]
    wait_for(lambda: all(map(published, later)))


def test_under_finds_projects_and_worktrees_and_later_ones(repository, tmp_path, tmp_path_factory, watching):
    second_top = tmp_path_factory.mktemp("more")
    watcher = watching("--under", tmp_path, "--under", second_top)
    git(repository, "worktree", "add", "-q", "--detach", ".claude/worktrees/one")
    git(second_top, "clone", "-q", repository, "group/clone")
    for later in (repository / ".claude/worktrees/one", second_top / "group/clone"):
        wait_for(lambda: published(later))  # noqa: B023
        finish_phase(later)
        wait_for(lambda: statuses(later) == NEW)  # noqa: B023
    assert f" {repository.name}: watching" in watcher.out().splitlines()[0]
    assert watcher.err() == ""


@needs.signals
def test_a_watcher_whose_output_nobody_reads_goes_on_publishing(project):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with suppress(BlockingIOError):
        while os.write(writer, b"full"):
            pass
    os.set_blocking(writer, True)
    with subprocess.Popen(["msd-watch", project], stdout=writer, stderr=writer) as watcher:
        try:
            for count in range(3, 6):
                write(project / ".planning/ROADMAP.md", roadmap(*["Complete"] * count))
                wait_for(lambda: len(statuses(project)) == count)  # noqa: B023
            watcher.terminate()
            assert watcher.wait(60) == 0
        finally:
            watcher.kill()
            os.close(reader)
            os.close(writer)


def test_it_stops_quietly_when_its_reader_has_gone(project):
    with subprocess.Popen(["msd-watch", project], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watcher:
        watcher.stdout.readline()
        watcher.stdout.close()
        finish_phase(project)
        assert (watcher.wait(60), watcher.stderr.read()) == (0, b"")


def with_a_plan_of_real_size(repository):
    for phase in range(1, 61):
        for number in range(12):
            write(repository / f".planning/phases/{phase:02}-step/{phase:02}-{number:02}-PLAN.md", "# Plan\n")
    commit(repository)


@pytest.mark.parametrize("how", ["git worktree remove", "rm -rf"])
@needs.signals
def test_a_project_can_be_removed_at_any_time(repository, tmp_path, watching, how):
    with_a_plan_of_real_size(repository)
    watcher = watching("--under", tmp_path)
    moments = random.Random(12)
    for round_ in range(4):
        copy = tmp_path / f"copy{round_}"
        if how == "rm -rf":
            git(tmp_path, "clone", "-q", repository, copy)
        else:
            git(repository, "worktree", "add", "-q", "--detach", copy)
        if round_ % 2:
            wait_for(lambda: (runtime(copy) / "log").exists())  # noqa: B023  The last file that a publish makes.
            run(*how.split(), copy, cwd=repository)
        else:
            time.sleep(moments.uniform(0, 0.5))  # This waits for nothing: it chooses the moment.
            with standing_still(watcher.processes()):
                run(*how.split(), copy, cwd=repository)
    assert (watcher.stop(), watcher.err()) == (0, "")
    assert list(tmp_path.iterdir()) == [repository]
    assert not (repository / ".git/worktrees").exists()


def test_a_second_watcher_gives_its_events_and_leaves_the_file_to_the_first_until_that_ends(project, watch, watching):
    first = watching(project)
    second = watch("--json", project, env=os.environ | {"MSD_CONTRACT": "1.1"})
    wait_for(lambda: events_of(second, "watching"))
    finish_phase(project)
    wait_for(lambda: events_of(second, "phase_completed") and statuses(project) == NEW)
    assert "1.0.0" in (project / ".planning/state.json").read_text()
    first.stop()
    finish_phase(project, "Complete")
    wait_for(lambda: "1.1.0" in (project / ".planning/state.json").read_text())


def test_the_only_folder_to_search_is_waited_for(tmp_path, watch):
    watcher = watch("--under", tmp_path / "disk")
    wait_for(lambda: "once it is there" in watcher.err())
    project = make_project(tmp_path / "disk/ferry")
    wait_for(lambda: published(project))


@needs.signals
def test_a_watcher_whose_package_is_replaced_starts_again_once_the_new_one_works(project, tmp_path, watch):
    package = shutil.copytree(CHECKOUT / "msd_publisher", tmp_path / "site/msd_publisher")
    command = patched("from msd_publisher.system import timing; timing.PACKAGE_RECHECK = 0.05")
    watcher = watch(project, command=command, cwd=package.parent)
    wait_for(watcher.out)
    first = (package / "__init__.py").read_text()
    write(package / "__init__.py", f"open({str(tmp_path / 'tried')!r}, 'w').close(); raise SystemExit(1)")
    wait_for((tmp_path / "tried").exists)
    write(package / "__init__.py", first.replace(msd_publisher.__version__, "9.9.9"))
    wait_for(lambda: [(each.pid, each.version) for each in running.watchers()] == [(watcher.process.pid, "9.9.9")])
    finish_phase(project)
    wait_for(lambda: statuses(project) == NEW)
