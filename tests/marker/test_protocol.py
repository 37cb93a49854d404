"""One test for each interleaving of markers and publishers. Markers are real, and so are their publishers."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import msd_publisher
from msd_publisher.marker import leaving as marker
from msd_publisher.marker import liveness
from msd_publisher.system import files, locks, timing
from msd_publisher.system.holds import open_files
from tests import needs
from tests.support import (
    CAT,
    MARK,
    before_next_call,
    finish_phase,
    publishers,
    remove_folder,
    roadmap,
    run,
    runtime,
    script,
    settle,
    statuses,
    wait_for,
    write,
)

OLD, NEW = ["complete", "in_progress"], ["complete", "complete"]
MARKERS = {"installed": [MARK], "python": [sys.executable, "-m", "msd_publisher.marker"]}


@pytest.fixture(params=MARKERS)
def command(request):
    return MARKERS[request.param]


@pytest.fixture
def mark(command, project):
    return lambda *words, **options: run(*command, *words, cwd=project, **options)


@pytest.fixture
def lock(project):
    """The publish lock, held: a publisher gets as far as its claim."""
    msd_publisher.publish(project)
    with open(locks.try_lock(str(runtime(project) / "lock")), "rb") as file:
        yield file


def test_marker_is_silent_and_the_log_names_its_boundary(project, mark):
    done = mark("phase", "add\x1b")
    settle(project)
    assert (done.stdout + done.stderr, statuses(project)) == ("", OLD)
    assert "phase add? -> state.json written" in (runtime(project) / "log").read_text()
    assert not list(runtime(project).glob("[dc]*"))
    assert all(path.is_file() for path in runtime(project).iterdir())


def test_marker_outside_a_project_creates_nothing(tmp_path, command):
    for words in ([], ["--bogus"], ["-C"], ["-C", "absent", "x"]):
        done = run(*command, *words)
        assert done.stdout + done.stderr == ""
    assert list(tmp_path.iterdir()) == []


def test_marker_returns_while_the_lock_is_held(project, mark, lock):
    finish_phase(project)
    mark()
    assert statuses(project) == OLD
    lock.close()
    wait_for(lambda: statuses(project) == NEW)


def test_marker_dropped_before_the_claim_starts_no_second_publisher(project, mark, server):
    mark("one")
    mark("two")
    assert publishers(project) == []
    assert server.step(0) is None
    assert "one, two -> state.json written" in (runtime(project) / "log").read_text()


def test_marker_dropped_after_the_read_brings_another_round(project, mark, server, monkeypatch):
    before_next_call(monkeypatch, server.inbox, "answered", lambda: (finish_phase(project), mark()))
    assert (server.step(0), statuses(project)) == (0, OLD)
    assert (server.step(0), statuses(project)) == (None, NEW)


def test_marker_dropped_during_exit_is_not_lost(project, mark, server, monkeypatch):
    before_next_call(monkeypatch, server, "withdraw", lambda: (finish_phase(project), mark()))
    server.run(project)
    assert (publishers(project), statuses(project)) == ([], NEW)


def test_marker_dropped_after_the_last_look_starts_its_own_publisher(project, mark, server):
    server.run(project)  # This process lives on, as an exiting publisher would.
    finish_phase(project)
    mark()
    wait_for(lambda: statuses(project) == NEW)


def test_reused_pid_does_not_pass_for_a_publisher(project, mark):
    for name in ("alive", "watcher"):
        write(runtime(project) / name, f"{os.getpid()} 1\n")
    mark()
    wait_for(lambda: statuses(project) == OLD)


@pytest.mark.parametrize("how", ["kill", pytest.param("suspend", marks=needs.signals)])
def test_publisher_lost_after_its_claim_is_replaced(project, mark, lock, how):
    finish_phase(project)
    mark("first")
    wait_for(lambda: list(runtime(project).glob("claimed.*")))
    (lost,) = publishers(project)
    getattr(lost, how)()
    wait_for(lambda: not liveness.publisher_of(runtime(project)))
    lock.close()
    mark("second")
    wait_for(lambda: statuses(project) == NEW)
    if how == "kill":
        settle(project)
        assert "first, second ->" in (runtime(project) / "log").read_text()
        assert list(runtime(project).glob("claimed.*")) == []


def test_publisher_killed_while_writing_leaves_the_old_file_and_no_litter(project, mark):
    msd_publisher.publish(project)
    finish_phase(project)
    dies = "import os, msd_publisher; os.replace = lambda *_: os._exit(9); msd_publisher.publish()"
    assert run(sys.executable, "-c", dies, cwd=project, check=False).returncode == 9
    assert (statuses(project), len(list(project.rglob("*.tmp")))) == (OLD, 1)
    mark()
    settle(project)
    assert (statuses(project), list(project.rglob("*.tmp"))) == (NEW, [])


@needs.prompt_deletion
def test_runtime_folder_deleted_under_a_waiting_publisher(project, mark, lock):
    finish_phase(project, "Complete")
    mark()
    wait_for(lambda: list(runtime(project).glob("claimed.*")))
    remove_folder(project / ".planning/.cache", is_written_in=True)  # Each try for the lock makes its file.
    finish_phase(project)
    mark()
    settle(project)
    assert statuses(project) == NEW


def test_plan_deleted_under_a_waiting_publisher_is_not_brought_back(project, mark, lock):
    finish_phase(project, "Complete")
    mark()
    wait_for(lambda: list(runtime(project).glob("claimed.*")))
    (project / ".planning").rename(project / "gone")
    settle(project)
    assert not (project / ".planning").exists()


@needs.prompt_deletion
def test_deleted_lock_file_lets_in_no_second_holder(tmp_path, monkeypatch):
    path = tmp_path / "lock"
    before_next_call(monkeypatch, files, "is_open_as", path.unlink)
    with locks.locked(path):
        assert locks.try_lock(path) is None


def test_recorded_process_is_awaited_for_a_second_and_then_to_its_end(project, server):
    busy = subprocess.Popen(CAT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    busy.stdout.readline()
    marker.leave(project, "post-commit", busy.pid)
    causes = []
    for now in (100, 100 + timing.PROCESS_WAIT - 0.01, 100 + timing.PROCESS_WAIT, 200):
        server.inbox.collect(now)
        causes.append(server.inbox.cause())
        server.inbox.answered()
    assert causes == ["", "", "post-commit", ""]
    assert list(runtime(project).glob("claimed.*"))
    busy.communicate()
    server.inbox.collect(201)
    assert (server.inbox.cause(), server.inbox.is_waiting()) == ("post-commit", False)


def test_publisher_serves_markers_while_it_waits_and_publishes_again_at_the_end(project, mark):
    busy = subprocess.Popen(["msd-run", *CAT], stdin=subprocess.PIPE, cwd=project)
    wait_for(lambda: statuses(project) == OLD)
    finish_phase(project)
    mark()
    wait_for(lambda: statuses(project) == NEW)
    assert len(publishers(project)) == 1
    finish_phase(project, "Complete")
    busy.communicate()
    settle(project)
    assert len(statuses(project)) == 3


def test_hooks_marker_records_its_outermost_git(repository, command, server):
    inner = script(repository / "inner", f"{' '.join(command)} hook; :")
    outer = subprocess.Popen(["git", "-c", f"alias.a=!git -c alias.b=!./{inner.name} b; :", "a"], cwd=repository)
    outer.wait()
    assert re.fullmatch(rf"{outer.pid}@(\d+|git) hook\n", (runtime(repository) / "dirty").read_text())


@needs.sh
def test_publisher_outlives_the_callers_process_group_and_holds_none_of_its_pipes(project, command, lock):
    import fcntl

    finish_phase(project)
    ours, theirs = os.pipe()
    high = fcntl.fcntl(theirs, fcntl.F_DUPFD, 20)
    caller = ["sh", "-c", '"$@"; kill -9 0', "sh", *command]
    run(*caller, cwd=project, check=False, start_new_session=True, pass_fds=(theirs, high))
    os.close(theirs)
    os.close(high)
    assert os.read(ours, 1) == b""
    os.close(ours)
    lock.close()
    wait_for(lambda: statuses(project) == NEW)


def test_a_repositorys_python_files_are_never_imported(project, mark, tmp_path):
    write(project / "orjson.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    run("msd-mark", cwd=project, env=os.environ | {"PYTHONPATH": "."})
    settle(project)
    (project / ".planning/state.json").unlink()
    msd_publisher.mark(project)
    settle(project)
    assert (statuses(project), (tmp_path / "ran").exists()) == (OLD, False)


def test_of_64_markers_that_race_one_starts_the_publisher(project, tmp_path, lock):
    finish_phase(project)
    starts = tmp_path / "starts"
    script(tmp_path / "bin/msd-publish", f'echo >>{starts}; exec {shutil.which("msd-publish")} "$@"')
    copy = shutil.copy(shutil.which("msd-mark"), tmp_path / "bin")
    gate, opener = os.pipe()
    markers = [subprocess.Popen(["sh", "-c", 'read _; exec "$0"', copy], cwd=project, stdin=gate) for _ in range(64)]
    os.close(opener)
    os.close(gate)
    assert [each.wait() for each in markers] == [0] * 64
    lock.close()
    settle(project)
    assert (starts.read_text(), statuses(project)) == ("\n", NEW)


def test_the_last_edit_wins_and_no_reader_sees_a_torn_file(project):
    msd_publisher.publish(project)
    seen, done = set(), threading.Event()

    def read():
        while not done.is_set():
            seen.add(files.read(project / ".planning/state.json"))  # On Windows it outlasts the instant of a rename.

    reader = threading.Thread(target=read)
    reader.start()
    markers = []
    for count in range(1, 65):
        write(project / ".planning/ROADMAP.md", roadmap(*["Complete"] * count * 15))
        markers.append(
            subprocess.Popen([MARK] if count % 8 else ["msd-publish"], cwd=project, stdout=subprocess.DEVNULL)
        )
    assert [each.wait() for each in markers] == [0] * 64
    settle(project)
    done.set()
    reader.join()
    assert len(statuses(project)) == 960
    assert {json.loads(data)["contract"] for data in seen} == {"1.0.0"}


@pytest.mark.parametrize("shell", ["sh", "bash", "busybox sh"])
@needs.sh
def test_marker_works_without_proc_and_setsid(project, tmp_path, lock, shell):
    """As on macOS: the script's `/proc` leads nowhere, and PATH has no setsid."""
    if not all(map(shutil.which, (shell.split()[0], "ps"))):
        pytest.skip(f"needs {shell} and ps")
    text = (
        Path(shutil.which("msd-mark"))
        .read_text()
        .replace("/proc/", "/no-proc/")
        .replace("locate setsid", "locate no-setsid")
    )
    copy = write(tmp_path / "bin/msd-mark", text)
    finish_phase(project)
    for _ in range(3):
        done = run(*shell.split(), copy, cwd=project)
        assert done.stdout + done.stderr == ""
        wait_for(lambda: list(runtime(project).glob("claimed.*")))
    (publisher,) = publishers(project)
    wait_for(lambda: os.getpgid(publisher.pid) != os.getpgid(0))
    lock.close()
    settle(project)
    assert statuses(project) == NEW


@needs.proc
def test_python_marker_works_without_proc(project, server, monkeypatch):
    monkeypatch.setattr(open_files, "psutil", SimpleNamespace(Error=psutil.Error, LINUX=False))
    assert msd_publisher.mark(project)
    assert publishers(project) == []
    server.withdraw()
    assert msd_publisher.mark(project)
    wait_for(lambda: statuses(project) == OLD)
