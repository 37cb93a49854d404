"""What a marker costs its caller, and the machine."""

import os
import shutil
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil

from bench.agents import installed_hook, payload
from bench.measure import PYTHON, SH, probe, race, timed
from bench.support import Watcher, commit, git, publish_at_rest, script, settle, wait_for, write

MARK = ["msd-mark"]


def marker(bench):
    """The marker.

    The time that the caller of `msd-mark` waits. Before each marker the background has come to rest, so without a
    watcher each one starts a publisher. For macOS's conditions, a copy of the script looks for `/proc` where there is
    nothing, and `setsid` is not on `PATH`. The kernel and the shell are still this machine's.
    """
    large = bench.project("large")
    count = bench.size(50_000, 100)
    for number in range(count):
        write(large / f"src/{number // 100}/{number}", "")
    commit(large)
    small = bench.project("small")
    as_on_macos = _as_on_macos(bench.folder / "macos")

    def rest():
        settle(small)
        settle(large)

    runners = {"sh": SH, "small": MARK, "large": [*MARK, "-C", large], "macos": as_on_macos}
    times = race(bench.size(30), runners, rest)
    bench.ratio("it starts a publisher", times["small"], "`sh -c :`", times["sh"], at_most=4)
    bench.ratio(f"the same among {count:,} files", times["large"], "among none", times["small"], at_most=1.15)
    bench.ratio("the same under macOS's conditions", times["macos"], "`sh -c :`", times["sh"])

    times = race(bench.size(5), {"sh": SH, "mark": _with_hanging_git(bench.folder / "hanging", small)}, rest)
    bench.ratio("git hangs", times["mark"], "`sh -c :`", times["sh"], at_most=4)

    with _watched(bench, small):
        times = race(bench.size(200), {"sh": SH, "mark": MARK, "macos": as_on_macos}, partial(settle, small))
    bench.ratio("a watcher runs", times["mark"], "`sh -c :`", times["sh"], at_most=1.5)
    bench.ratio("a watcher runs, under macOS's conditions", times["macos"], "`sh -c :`", times["sh"], at_most=2)


def _as_on_macos(folder):
    source = Path(shutil.which("msd-mark")).read_text(encoding="utf-8")
    copy = write(folder / "msd-mark", source.replace("/proc/", "/no-proc/"))
    copy.chmod(0o755)
    for name in ("msd-publish", "git", "sh", "ps", "mkdir", "rm"):
        (folder / name).symlink_to(shutil.which(name))
    return partial(timed, [copy], os.environ | {"PATH": str(folder)})


def _with_hanging_git(folder, project):
    git(project, "update-index", "--index-version", "4")  # Only git can say what such an index holds.
    script(folder / "git", "trap '' TERM; sleep 600")
    environment = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}

    def mark():
        (project / ".git/index").touch()  # Now the publisher must ask git.
        (project / ".planning/state.json").unlink(missing_ok=True)
        return timed(MARK, environment)

    return mark


@contextmanager
def _watched(bench, project):
    settle(project)
    with Watcher(bench.folder, project) as watcher:
        wait_for(watcher.out)
        yield psutil.Process(watcher.process.pid)


def quiet(bench):
    """A marker that follows no change.

    User and system CPU time of the marker and of every process that it starts, the detached publisher too. Under a
    watcher, all the CPU that the watcher uses meanwhile is shared out among the markers. "An agent's hook" is the
    command of section `agent`.
    """
    project = bench.project("project")
    commands = {"`msd-mark`": MARK, "an agent's hook": installed_hook(project)}
    publish_at_rest(project)

    def cpu_of(command, rounds):
        runners = {"python": PYTHON, "ours": command}
        probes = {name: partial(probe, "cpu", payload(project), *words) for name, words in runners.items()}
        return race(rounds, probes, partial(settle, project))

    for name, command in commands.items():
        used = cpu_of(command, bench.size(20))
        bench.ratio(name, used["ours"], "an empty Python", used["python"], at_most=2.5)
    with _watched(bench, project) as watcher:
        rounds = bench.size(40)
        for name, command in commands.items():
            before = _cpu_so_far(watcher)
            used = cpu_of(command, rounds)
            share = (_cpu_so_far(watcher) - before) / (rounds + 1)
            bench.ratio(
                f"{name}, under a watcher", used["ours"] + share, "an empty Python", used["python"], at_most=0.5
            )


def _cpu_so_far(process):
    used = process.cpu_times()
    return (used.user + used.system + used.children_user + used.children_system) * 1000
