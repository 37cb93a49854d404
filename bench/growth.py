"""Ten times the input may cost twelve times as much."""

import json
import os
from functools import partial
from itertools import pairwise

from bench.commands import publishing_anew
from bench.measure import probe, race, samples, timed
from bench.plans import plan, write_phase_folders, write_plan
from bench.support import commit, write

_LARGEST_DOCUMENT = 16 * 2**20
_GROWTH = 12

# Roadmaps of about so many bytes.
_SHAPES = {
    "many phases": lambda size: plan(size // 222),
    "one long row": lambda size: plan(1) + "| 2. " + "a | b " * (size // 6),
    "one long bullet": lambda size: "- [ ] **Phase 1: " + "([*_ <!-- " * (size // 10),
}


def folders(bench):
    """Phase folders.

    A cold `msd-publish --once` after an edit. Each phase has a folder of 20 files, and half of the phases are done.
    """

    def with_folders(count):
        project = bench.project(f"project-{count}", count)
        write_phase_folders(project / ".planning", count)
        commit(project)
        return project

    count = bench.size(100, 5)
    large = with_folders(10 * count)
    small = with_folders(count)
    runners = {"host": bench.host_answer, "small": publishing_anew(small), "large": publishing_anew(large)}
    times = race(bench.size(9), runners)
    bench.ratio(f"{count} folders, {20 * count:,} files", times["small"], "GSD", times["host"], faster=1.5)
    bench.ratio(f"{10 * count:,} folders", times["large"], f"{count} folders", times["small"], at_most=_GROWTH)


def linear(bench):
    """Large inputs.

    Each input grows tenfold at a step, and the ratio is that of the worst step. A roadmap has 0.16, 1.6 and 16 MiB,
    which is the size limit. A warm process reads it with `build().to_json()`; the fastest of three rounds counts, and
    memory is tracemalloc's peak. Workstreams are published, and an agent's settings edited, by a cold command.
    """
    warm_up = bench.project("warm-up", repository=False)
    largest = bench.size(_LARGEST_DOCUMENT, 2**16)
    for name, shape in _SHAPES.items():
        projects = [_with_roadmap(bench, f"{name} {part}", shape(largest * part // 101)) for part in (1, 10, 100)]
        readers = {project: partial(probe, "read", "time", warm_up, project) for project in projects}
        times = [min(taken) for taken in samples(bench.size(3), readers).values()]
        _report_growth(bench, f"time, {name}", times)
        peaks = [probe("read", "memory", warm_up, project) for project in projects]
        _report_growth(bench, f"memory, {name}", peaks, "MiB")

    few = bench.size(50, 2)
    times = race(bench.size(3), {count: _publishing_workstreams(bench, count) for count in (few, 10 * few)})
    _report_growth(bench, f"time, {few} and {10 * few} workstreams", times.values())

    few = bench.size(2000, 2)
    times = race(bench.size(3), {count: _editing_settings(bench, count) for count in (few, 10 * few)})
    _report_growth(bench, f"time, settings of {few:,} and {10 * few:,} lines", times.values())

    too_large = _with_roadmap(bench, "too large", plan(10))
    os.truncate(too_large / ".planning/ROADMAP.md", 100 * _LARGEST_DOCUMENT)
    small = _with_roadmap(bench, "small", plan(10))
    times = race(bench.size(5), {each: partial(probe, "read", "time", warm_up, each) for each in (too_large, small)})
    bench.ratio("refusing a roadmap of 1.6 GiB", times[too_large], "reading 10 phases", times[small], at_most=1)


def _with_roadmap(bench, name, text):
    project = bench.project(name, repository=False)
    write(project / ".planning/ROADMAP.md", text)
    return project


def _publishing_workstreams(bench, count):
    project = bench.project(f"workstreams-{count}")
    for number in range(count):
        write_plan(project / f".planning/workstreams/stream-{number}", 3)
    commit(project)

    def publish():
        for published in project.glob(".planning/**/state.json"):
            published.unlink()
        return timed(["msd-publish", "--once", project])

    return publish


def _editing_settings(bench, count):
    project = bench.project(f"settings-{count}")
    allowed = [f"Bash(make target-{number})" for number in range(count)]
    write(project / ".claude/settings.local.json", json.dumps({"permissions": {"allow": allowed}}, indent=2))
    return ["msd-hooks", "install", "--dry-run", project]


def _report_growth(bench, what, figures, unit="ms"):
    smaller, larger = max(pairwise(figures), key=lambda step: step[1] / step[0])
    bench.ratio(what, larger, "a tenth of it", smaller, at_most=_GROWTH, unit=unit)
