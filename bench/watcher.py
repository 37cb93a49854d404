"""The watcher: how fast, how large, how idle, and whether it grows."""

import time
from itertools import cycle

import psutil

from bench.measure import race
from bench.plans import plan
from bench.support import Watcher, files_in, runtime, wait_for, write


def _edit(project, count):
    """Milliseconds from a saved edit until the file has been replaced by one that shows it."""
    file, text = project / ".planning/state.json", plan(count)
    wanted = text.count("### Phase")
    (project / ".planning/ROADMAP.md").write_text(text, encoding="utf-8")
    start = time.perf_counter()
    while file.read_bytes().count(b'"number"') != wanted:
        if time.perf_counter() - start > 30:
            raise RuntimeError("the watcher missed an edit")
        time.sleep(0.0003)
    return (time.perf_counter() - start) * 1000


def _editor(project):
    counts = cycle((21, 22))
    return lambda: _edit(project, next(counts))


def latency(bench):
    """From an edit to a fresh file."""
    project = bench.project("latency")
    watcher = Watcher(bench.folder, project)
    wait_for(watcher.out)
    times = race(40, {"host": [*bench.host, "smart-entry", "--json"], "edit": _editor(project)})
    watcher.stop()
    bench.ratio("saved edit to fresh file", times["edit"], "the host", times["host"], faster=20)


def fleet(bench):
    """One watcher for many projects."""
    projects = [bench.project(f"fleet/{number}") for number in range(200)]
    watcher = Watcher(bench.folder, *projects)
    wait_for(lambda: watcher.out().count("watching") == 200, 300)
    slowest = max(_edit(project, 21) for project in projects)
    process = psutil.Process(watcher.process.pid)
    time.sleep(2)
    before, used = files_in(bench.folder / "fleet"), sum(process.cpu_times()[:4])
    time.sleep(150)  # more than one round of the safety poll
    share = (sum(process.cpu_times()[:4]) - used) / 150
    memory, written = process.memory_info().rss / 2**20, files_in(bench.folder / "fleet") != before
    watcher.stop()
    bench.figure("200 projects, memory", f"{memory:.1f} MiB", memory < 60, "< 60 MiB")
    bench.figure("200 projects, slowest of 200 edits", f"{slowest:.1f} ms")
    idle = f"{share:.2%} of a core, {'something' if written else 'nothing'} written"
    bench.figure("200 projects, idle", idle, share < 0.005 and not written, "< 0.5%, nothing")


def soak(bench):
    """A watcher that runs for long."""
    project = bench.project("soak")
    watcher = Watcher(bench.folder, project)
    wait_for(watcher.out)
    process, edit = psutil.Process(watcher.process.pid), _editor(project)

    def after(saves):
        """Each save is at least two events. Folders and the runtime folder's files come and go too."""
        for number in range(saves // 20):
            for _ in range(17):
                (project / ".planning/config.json").write_text("{}")
            write(runtime(project) / "dirty", "0 soak\n")
            report = write(project / f".planning/phases/{number}-x/UAT.md", "")
            edit()
            report.unlink()
            report.parent.rmdir()
        time.sleep(1)
        return process.memory_info().rss / 2**20, process.num_threads(), process.num_fds()

    # The allocator takes about one such round to reach its working size.
    warm, soaked = after(50_000), after(50_000)
    watcher.stop()
    text = "{:.1f} → {:.1f} MiB, {} → {} threads, {} → {} descriptors".format(
        *(n for pair in zip(warm, soaked, strict=True) for n in pair)
    )
    bench.figure(
        "soak of 100,000 events",
        text,
        soaked[0] < warm[0] + 1 and soaked[1] <= warm[1] and soaked[2] <= warm[2],
        "no growth",
    )
