"""The watcher and the followers: how fast, how large, how idle, and whether they grow."""

import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from typing import NamedTuple

import psutil

from bench.measure import race
from bench.plans import plan, write_phase_folders
from bench.support import RunError, Watcher, commit, files_in, git, runtime, wait_for, write

_MEBIBYTE = 2**20


class Size(NamedTuple):
    memory: float  # MiB
    threads: int
    descriptors: int


def _size_of(process):
    return Size(
        memory=process.memory_info().rss / _MEBIBYTE, threads=process.num_threads(), descriptors=process.num_fds()
    )


def _cpu_seconds(process):
    used = process.cpu_times()
    return used.user + used.system + used.children_user + used.children_system


def _save(project, phases):
    """Save a roadmap of so many phases, and give the time just after. No two saves have the same text."""
    (project / ".planning/ROADMAP.md").write_text(f"{plan(phases)}\nSaved at {time.time_ns()}.\n", encoding="utf-8")
    return time.perf_counter()


def _edit_to_file(project, phases):
    """Milliseconds from a saved edit until the file has been replaced by one that shows it."""
    file = project / ".planning/state.json"
    saved = _save(project, phases)
    while file.read_bytes().count(b'"number"') != phases:
        if time.perf_counter() - saved > 30:
            raise RunError("the watcher missed an edit")
        time.sleep(0.0003)
    return (time.perf_counter() - saved) * 1000


def _edit_to_line(project, follower, phases):
    """Milliseconds from a saved edit until a follower has printed its answer."""
    saved = _save(project, phases)
    line = follower.stdout.readline()
    elapsed = (time.perf_counter() - saved) * 1000
    if (b"Step 22" in line) != (phases == 22) or not line:
        raise RunError("the follower's answer does not show the edit")
    return elapsed


def _in_turn(edit):
    counts = cycle((21, 22))
    return lambda: edit(next(counts))


@contextmanager
def _follower(*words):
    with subprocess.Popen(["msd-state", *map(str, words), "--follow", "--json"], stdout=subprocess.PIPE) as follower:
        try:
            if not follower.stdout.readline():
                raise RunError("the follower gave no first answer")
            yield follower
        finally:
            follower.terminate()


def latency(bench):
    """From an edit to a fresh file, and to a follower.

    A roadmap of 20 phases is saved in place, with one phase more or less. The clock runs until `state.json` shows
    that under `msd-watch`, or until a follower has printed its line. The rival is GSD's `smart-entry --json`.
    """

    def compare(what, edit, faster):
        times = race(bench.size(30), {"host": bench.host_answer, "edit": _in_turn(edit)})
        bench.ratio(what, times["edit"], "GSD", times["host"], faster=faster)

    project = bench.project("watched")
    with Watcher(bench.folder, project) as watcher:
        wait_for(watcher.out)
        compare("`msd-watch`, to the file", partial(_edit_to_file, project), faster=20)
    project = bench.project("followed")
    with _follower() as follower:
        compare("`msd-state --follow --json`", partial(_edit_to_line, project, follower), faster=10)
    project = bench.project("listed")
    with _follower("projects", project) as follower:
        compare("`msd-state projects --follow --json`", partial(_edit_to_line, project, follower), faster=10)


def _model_project(bench):
    """Of each phase's documents it keeps the kinds that decide the step, so that 1,000 copies are quickly made."""
    model = bench.project("model", repository=False)
    write_phase_folders(model / ".planning", 20)
    for document in list(model.glob(".planning/phases/*/*")):
        if not document.name.endswith(("-01-PLAN.md", "-01-SUMMARY.md", "VERIFICATION.md", "UAT.md")):
            document.unlink()
    git(model, "init", "-q", "--template=")
    commit(model)
    git(model, "repack", "-adq")
    return model


def fleet(bench):
    """One watcher for 1,000 projects.

    Each is a git repository with a plan of 20 phases and their folders, found with `--under`. Memory is the resident
    set after edits in 50 of them. Idle CPU is user and system time over a minute, with any git that it starts.
    """
    count, idle_seconds = bench.size(1000, 5), bench.size(60)
    model, top = _model_project(bench), bench.folder / "fleet"
    projects = [shutil.copytree(model, top / f"group{number % 10}/project{number}") for number in range(count)]
    started = time.monotonic()
    with Watcher(bench.folder, "--under", top) as watcher:
        process = psutil.Process(watcher.process.pid)
        wait_for(lambda: time.sleep(0.2) or watcher.out().count("watching") == count, 600)
        bench.figure("first publish of all", f"{time.monotonic() - started:.0f} s")
        slowest = max(_edit_to_file(project, 21) for project in projects[:50])
        time.sleep(bench.size(5))
        files_before, cpu_before = files_in(top), _cpu_seconds(process)
        time.sleep(idle_seconds)
        share = (_cpu_seconds(process) - cpu_before) / idle_seconds
        written = len(files_in(top).items() - files_before.items())
        size = _size_of(process)
    bench.figure("slowest of 50 edits", f"{slowest:.0f} ms")
    bench.figure("memory", f"{size.memory:.0f} MiB", size.memory <= 100, "≤ 100 MiB")
    bench.figure("threads, descriptors", f"{size.threads}, {size.descriptors:,}")
    bench.figure("idle CPU", f"{share:.2%} of a core", share < 0.01, "< 1%")
    bench.figure("files written while idle", str(written), not written, "0")


def _churn(project, edit, rounds):
    for number in range(rounds):
        for _ in range(17):
            (project / ".planning/config.json").write_text("{}", encoding="utf-8")
        write(runtime(project) / "dirty", "0 soak\n")
        write(project / ".planning/phases/11-step/11-UAT.md", f"Round {number:04}\n")
        edit()
        if number % 50 == 0:
            folder = project / f".planning/phases/{100 + number}-later"
            folder.mkdir()
            edit()
            folder.rmdir()
    time.sleep(1)


def soak(bench):
    """A watcher that runs for long.

    A round is 20 saves, among them a marker, a report and an edit that must reach the file. Folders come and go too.
    The watcher is measured after 300 rounds, in which its allocator reaches its working size, and after 300 more.
    """
    project = bench.project("soak")
    edit = _in_turn(partial(_edit_to_file, project))
    with Watcher(bench.folder, project) as watcher:
        wait_for(watcher.out)
        process = psutil.Process(watcher.process.pid)
        _churn(project, edit, bench.size(300, 2))
        warm = _size_of(process)
        _churn(project, edit, bench.size(300, 2))
        soaked = _size_of(process)
    bench.figure("memory", f"{warm.memory:.1f} → {soaked.memory:.1f} MiB", soaked.memory < warm.memory + 1, "no growth")
    has_leaked = soaked.descriptors > warm.descriptors or soaked.threads > warm.threads
    text = f"{warm.threads} → {soaked.threads}, {warm.descriptors} → {soaked.descriptors}"
    bench.figure("threads, descriptors", text, not has_leaked, "no growth")
