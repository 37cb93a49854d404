"""The watcher and the followers: how soon they answer, how large they are, and how idle."""

import select
import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from itertools import count, cycle

from bench.hooks import installed_hooks, payload
from bench.measure import awaited, milliseconds_since, race
from bench.plans import plan, plan_document, write_phase_folders
from bench.support import RunError, commit, git, staying, wait_for, watching, write

_MEBIBYTE = 2**20
_LONGEST_WAIT = 30


def latency(bench):
    """From a change until the file, or a follower's line, shows it."""

    def compare(what, change, rival, command, faster):
        times = race(bench.size(20), {"host": command, "change": change})
        bench.ratio(what, times["change"], rival, times["host"], faster=faster)

    project = bench.project("watched")
    with watching(bench.folder / "output", project):
        sizes = cycle((21, 22))
        compare("an edit, to a fresh file", lambda: _edit_to_file(project, next(sizes)), "GSD", bench.host_answer, 15)

    project = bench.large_project("large")
    with watching(bench.folder / "output", project):
        sizes = cycle((61, 62))
        compare("the same, large plan", lambda: _edit_to_file(project, next(sizes)), "GSD", bench.host_answer, 5)

    project = bench.project_with_plans("detailed", 5)
    with _follower("--detail") as follower:
        edit = partial(_plan_to_line, project, follower, count())
        compare("an edited plan, to a follower", edit, "GSD's `planning inspect`", bench.host_detail, 10)

    project = bench.large_project("with-agent")
    hooks = installed_hooks(project)
    with _follower() as follower:
        scenes = cycle((("UserPromptSubmit", "working"), ("Stop", "stopped")))
        event = partial(_event_to_line, project, follower, hooks, scenes)
        compare("an agent's event, to a follower of the large plan", event, "GSD", bench.host_answer, 1)


def _edit_to_file(project, phases):
    """Save a roadmap of so many phases in place, and wait for a file that has them."""
    file = project / ".planning/state.json"
    write(project / ".planning/ROADMAP.md", f"{plan(phases)}\nSaved at {time.time_ns()}.\n")
    saved = time.perf_counter()
    wait_for(lambda: file.read_bytes().count(b'"number"') == phases, _LONGEST_WAIT, every=0.0003)
    return milliseconds_since(saved)


def _plan_to_line(project, follower, numbers):
    objective = f"Objective {next(numbers):04}"
    write(project / ".planning/phases/11-step-11/11-02-PLAN.md", plan_document(11, 2, objective))
    saved = time.perf_counter()
    _read_until(follower, objective)
    return milliseconds_since(saved)


def _event_to_line(project, follower, hooks, scenes):
    event, state = next(scenes)
    if event not in hooks:
        raise RunError(f"no hook is installed for {event}")
    fired = time.perf_counter()
    awaited(hooks[event], payload(project, event))
    _read_until(follower, f'"state":"{state}"')
    return milliseconds_since(fired)


@contextmanager
def _follower(*options):
    with staying("msd-state", "--follow", "--json", *options, stdout=subprocess.PIPE) as follower:
        _read_until(follower, '"phases"')
        yield follower


def _read_until(follower, text):
    """Take a follower's output up to the end of a line that has the text."""
    printed = b""
    while not (text.encode() in printed and printed.endswith(b"\n")):
        is_ready, _, _ = select.select([follower.stdout], [], [], _LONGEST_WAIT)
        if not (is_ready and (chunk := follower.stdout.read1())):
            raise RunError(f"the follower did not print {text}")
        printed += chunk


def fleet(bench):
    """One watcher, for repositories that it finds with `--under`. Each has 20 phases with their folders.

    Memory is the resident set after edits in 50 of them. Idle CPU is taken over a minute, with any git that it starts.
    """
    size, idle_seconds = bench.size(1000, 5), bench.size(60)
    model, top = _model_project(bench), bench.folder / "fleet"
    projects = [shutil.copytree(model, top / f"group{number % 10}/project{number}") for number in range(size)]
    with watching(bench.folder / "output", "--under", top, projects=size) as watcher:
        for project in projects[:50]:
            _edit_to_file(project, 21)
        time.sleep(bench.size(5))
        before = cpu_seconds(watcher)
        time.sleep(idle_seconds)
        share = (cpu_seconds(watcher) - before) / idle_seconds
        memory = watcher.memory_info().rss / _MEBIBYTE
    bench.figure(f"a watcher of {size:,} projects", f"{memory:.0f} MiB", met=memory <= 200, target="≤ 200 MiB")
    bench.figure("the same, while idle", f"{share:.2%} of a core", met=share < 0.01, target="< 1%")


def _model_project(bench):
    """A repository of few files, so that 1,000 copies are quickly made."""
    model = bench.project("model", repository=False)
    write_phase_folders(model / ".planning", 20, plans_in_a_phase=1)
    git(model, "init", "-q", "--template=")
    commit(model)
    git(model, "repack", "-adq")
    return model


def cpu_seconds(process):
    used = process.cpu_times()
    return used.user + used.system + used.children_user + used.children_system
