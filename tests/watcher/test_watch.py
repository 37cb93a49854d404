"""A real msd-watch, with real file events."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from msd_publisher.marker import liveness
from msd_publisher.workspace import settings
from tests.support import (
    commit,
    files_in,
    finish_phase,
    git,
    is_fresh,
    make_project,
    published,
    publishers,
    roadmap,
    run,
    runtime,
    settle,
    state,
    statuses,
    wait_for,
    with_git,
    write,
)

NEW = ["complete", "complete"]


def patched(code):
    """The command of a watcher in which `code` has run first."""
    return [sys.executable, "-c", f"{code}\nfrom msd_publisher.cli.watch import main\nraise SystemExit(main())"]


# With the safety polls an hour apart, only an event can have caused what a test sees.
EVENTS_ONLY = "from msd_publisher.watcher import service, tenant\nservice.SAFETY = tenant.TREE_CHECK = 3600"


@pytest.fixture
def watching(watch):
    def start(project, *words, code=EVENTS_ONLY, **options):
        watcher = watch(project, "--interval", "3600", *words, command=patched(code), **options)
        wait_for(lambda: "watching" in watcher.out())
        return watcher

    return start


def command(project):
    return published(project)["next"]["command"]


def test_each_change_gets_one_line(project, watching):
    watcher = watching(project)
    finish_phase(project)
    wait_for(lambda: watcher.out().count("\n") == 2)
    assert watcher.out().splitlines()[1] == "phase 2 complete · next: /gsd:progress --next"
    assert statuses(project) == NEW


def test_json_lines(project, watching):
    watcher = watching(project, "--json")

    def events_after(name, text):
        seen = watcher.out().count("\n")
        write(project / "new", text).rename(project / ".planning" / name)
        return lambda: [json.loads(line)["event"] for line in watcher.out().split("\n")[seen:-1]]

    for name, text, expected in (
        ("ROADMAP.md", roadmap("In Progress", "Complete", "-"), ["phase_started", "phase_completed", "phase_added"]),
        ("ROADMAP.md", roadmap("-", "Complete"), ["phase_removed", "phase_reset"]),
        ("STATE.md", state("planning").replace("v1.0", "v2.0"), ["milestone_changed", "next_changed"]),
    ):
        events = events_after(name, text)
        wait_for(lambda: events() == expected)  # noqa: B023
    last = json.loads(watcher.out().splitlines()[-1])
    assert (last["project"], last["to"]) == (str(project), published(project)["next"])


def test_it_follows_reports_settings_and_workstreams(project, watching):
    user_settings = write(Path(settings.user_file()), "{}")
    watching(project)
    report = write(project / ".planning/phases/02-step/02-UAT.md", "status: failed")
    wait_for(lambda: command(project) == "/gsd:verify-work")
    write(report, "status: passed")
    wait_for(lambda: command(project) == "/gsd:progress --next")
    write(project / ".planning/publisher.json", '{"contract": "1.1"}')
    wait_for(lambda: published(project)["contract"] == "1.1.0")
    write(user_settings, '{"command_prefix": "/msd-"}')
    wait_for(lambda: command(project) == "/msd-progress --next")
    for _ in range(2):
        write(project / ".planning/workstreams/deck/ROADMAP.md", roadmap("Complete"))
        wait_for(lambda: statuses(project, "workstreams/deck") == ["complete"])
        (project / ".planning/workstreams").rename(project / f"gone{_}")


def test_it_restores_a_deleted_or_overwritten_file(project, watching):
    watching(project)
    path = project / ".planning/state.json"
    path.unlink()
    wait_for(lambda: is_fresh(project))
    write(path, json.dumps(published(project) | {"phases": []}))
    wait_for(lambda: b"Step 1" in path.read_bytes())


def test_it_follows_gits_index_and_refs(repository, tmp_path, watching):
    git(tmp_path, "init", "-q", "--bare", "remote")
    git(repository, "remote", "add", "origin", tmp_path / "remote")
    git(repository, "push", "-qu", "origin", "main")
    write(repository / ".planning/STATE.md", state("ready"))
    watching(repository)
    commit(repository)
    wait_for(lambda: command(repository) == "/gsd:ship")
    git(repository, "push", "-q")
    wait_for(lambda: command(repository) == "/gsd:progress --next")


def test_a_timer_sees_the_work_tree_turn_dirty(repository, watching):
    write(repository / ".planning/STATE.md", state("ready", extra="last_activity: 2020-01-01\n"))
    source = write(repository / "src/code", "")
    commit(repository)
    watching(repository, code="")
    assert command(repository) == "/gsd:ship"
    write(source, "edited")
    wait_for(lambda: command(repository) == "/gsd:progress --next", 90)


@pytest.mark.parametrize("how", ["deleted", "renamed", "cleaned", "switched"])
def test_it_recovers_when_the_plans_folder_goes(repository, watching, how):
    watcher = watching(repository)
    planning = repository / ".planning"
    for count in (3, 4):
        if how == "deleted":
            wait_for(lambda: shutil.rmtree(planning, ignore_errors=True) or not planning.exists())
        elif how == "renamed":
            planning.rename(repository / f"old{count}")
        elif how == "cleaned":
            run("git", "clean", "-qfdx", cwd=repository, check=False)
        else:
            git(repository, "switch", "-qf", "--orphan", f"empty{count}")
            git(repository, "switch", "-q", "main")
        write(planning / "ROADMAP.md", roadmap(*["Complete"] * count))
        wait_for(lambda: len(statuses(repository)) == count)  # noqa: B023
        wait_for(lambda: liveness.holder_of(str(runtime(repository) / "watcher")) == watcher.process.pid)


def test_a_folder_without_a_plan_is_watched_until_it_gets_one(tmp_path, watch):
    assert run("msd-watch", "absent", check=False).returncode == 1
    watcher = watch(tmp_path)
    wait_for(lambda: "no plan yet" in watcher.err())
    run("msd-mark")
    assert list(tmp_path.iterdir()) == []
    make_project(tmp_path)
    wait_for(lambda: is_fresh(tmp_path))


def test_lost_events_bring_a_rescan(project, watching):
    watcher = watching(project)
    watcher.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: psutil.Process(watcher.process.pid).status() == "stopped")
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())):
        (project / f".planning/noise{number % 2}").write_bytes(b"x")
    finish_phase(project)
    watcher.process.send_signal(signal.SIGCONT)
    wait_for(lambda: statuses(project) == NEW, 90)


def test_steady_writes_do_not_starve_the_publish(project, watching):
    watching(project, code=EVENTS_ONLY + "\nservice.QUIET.update(settled=3600, moving=3600)")
    finish_phase(project)
    wait_for(lambda: statuses(project) == NEW)


NO_EVENTS = "from msd_publisher.watcher import events\nevents.meaning = lambda *_: None"
NO_WATCHES = """from watchdog.observers.api import BaseObserver
def full(*_, **__): raise OSError(28, "inotify watch limit reached")
BaseObserver.schedule = full"""


@pytest.mark.parametrize(
    ("words", "code", "says"),
    [(["--poll", "--interval", "0.05"], EVENTS_ONLY, ""), ([], NO_EVENTS, ""),
     (["--interval", "0.05"], f"{EVENTS_ONLY}\n{NO_WATCHES}", "polling every")],
    ids=["--poll", "safety net", "inotify ran out"],
)  # fmt: skip
def test_without_events_it_polls(project, watching, words, code, says):
    watcher = watching(project, *words, code=code)
    finish_phase(project)
    wait_for(lambda: statuses(project) == NEW)
    assert says in watcher.err()


def test_markers_start_no_process_until_the_watcher_is_gone(project, watching):
    watcher = watching(project)
    assert f"pid {watcher.process.pid}" in run("msd-hooks", "status", project).stdout
    run("msd-mark", "phase add", cwd=project)
    wait_for(lambda: "phase add ->" in (runtime(project) / "log").read_text())
    assert not (runtime(project) / "alive").exists()
    run("msd-publish", project)
    watcher.stop(signal.SIGKILL)
    finish_phase(project)
    run("msd-mark", cwd=project)
    wait_for(lambda: statuses(project) == NEW)


@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGTSTP])
def test_a_suspended_watcher_does_not_answer_until_it_resumes(project, watching, number):
    watcher = watching(project)
    watcher.process.send_signal(number)
    wait_for(lambda: psutil.Process(watcher.process.pid).status() == "stopped")
    finish_phase(project)
    run("msd-mark", cwd=project)
    wait_for(lambda: publishers(project) or statuses(project) == NEW)
    watcher.process.send_signal(signal.SIGCONT)
    settle(project)
    finish_phase(project, "Complete")
    wait_for(lambda: len(statuses(project)) == 3)
    wait_for(lambda: liveness.holder_of(str(runtime(project) / "watcher")))


def test_a_second_watcher_names_the_first_and_serves_only_other_projects(project, tmp_path, watch, watching):
    first = watching(project)
    assert f"pid {first.process.pid}" in run("msd-watch", project).stderr
    other = make_project(tmp_path / "other")
    second = watch(project, other)
    wait_for(lambda: is_fresh(other) and f"pid {first.process.pid}" in second.err())
    assert liveness.holder_of(str(runtime(project) / "watcher")) == first.process.pid


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_flushes_pending_work(project, watching, number):
    watcher = watching(project, code=f"{EVENTS_ONLY}\n{NO_EVENTS}")
    finish_phase(project)
    assert (watcher.stop(number), statuses(project), watcher.err()) == (0, NEW, "")


def test_a_signal_that_does_not_wake_the_main_thread_still_stops_it(project, watching):
    elsewhere = """import signal, threading
threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])"""
    watcher = watching(project, code=f"{EVENTS_ONLY}\n{NO_EVENTS}\n{elsewhere}")
    finish_phase(project)
    watcher.process.terminate()
    assert (watcher.process.wait(30), statuses(project)) == (0, NEW)


def test_a_process_that_is_still_awaited_is_handed_to_a_publisher(project, watching):
    watcher = watching(project)
    busy = subprocess.Popen(["msd-run", "cat"], stdin=subprocess.PIPE, cwd=project)
    wait_for(lambda: list(runtime(project).glob("claimed.*")))
    watcher.stop()
    finish_phase(project)
    busy.communicate()
    wait_for(lambda: statuses(project) == NEW)


def test_a_hanging_git_and_a_broken_project_delay_no_other(project, tmp_path, watch):
    slow = [make_project(tmp_path / f"slow{number}", repository=True) for number in range(5)]
    broken = make_project(tmp_path / "broken")
    write(broken / ".planning/publisher.json", "{")
    patient = patched("from msd_publisher import git\ngit.TIMEOUT = 3600")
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


def test_a_failure_is_retried_without_an_event(project, watching):
    watcher = watching(project)
    (project / "target").mkdir()
    (project / "link").symlink_to(project / "target")
    (project / "link").rename(project / ".planning/STATE.md")
    wait_for(lambda: "cannot read" in watcher.err())
    (project / "target").rmdir()
    write(project / "target", state("verifying"))
    wait_for(lambda: "ready to verify" in published(project)["next"]["reason"])
    wait_for(lambda: not (runtime(project) / "failure.json").exists())


def test_an_idle_watcher_writes_nothing(repository, tmp_path, watching):
    write(repository / ".planning/STATE.md", state("ready"))
    calls = write(tmp_path / "calls", "")
    eager = "from msd_publisher.watcher import tenant\ntenant.TREE_CHECK = 0.01; tenant.TREE_SHARE = 1"
    watching(repository, code=eager, env=with_git(tmp_path / "bin", f"echo >>{calls}"))
    before = files_in(repository)
    wait_for(lambda: len(calls.read_text()) > 30)
    assert files_in(repository) == before


def test_a_tracked_file_breaks_no_rebase_and_follows_hand_edits(tracked, watch):
    for count in range(3, 13):
        write(tracked / ".planning/ROADMAP.md", roadmap(*["Complete"] * count))
        commit(tracked)
    watcher = watch(tracked)
    wait_for(lambda: "rm --cached state.json" in watcher.err())
    for _ in range(5):
        git(tracked, "rebase", "-q", "--force-rebase", "HEAD~10")
    assert git(tracked, "status", "--porcelain") == ""
    finish_phase(tracked)
    wait_for(lambda: statuses(tracked) == NEW)
    assert watcher.err().count("git tracks") == 1
