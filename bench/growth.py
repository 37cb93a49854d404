"""Ten times the input may cost twelve times as much."""

import json
import sys
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from bench.commands import publishing_anew
from bench.measure import race, samples, timed
from bench.plans import plan, write_phase_folders, write_plan
from bench.support import commit, run, write

_LARGEST_DOCUMENT = 16 * 2**20

# Roadmaps of about so many bytes.
_SHAPES = {
    "many phases": lambda size: plan(size // 222),
    "one long row": lambda size: plan(1) + "| 2. " + "a | b " * (size // 6),
    "one long bullet": lambda size: "- [ ] **Phase 1: " + "([*_ <!-- " * (size // 10),
}


@dataclass(frozen=True)
class Growth:
    """What an input cost, before and after it grew tenfold."""

    what: str
    before: float
    after: float

    @property
    def ratio(self):
        return self.after / self.before


def tenfold(bench):
    """The worst of several inputs. Each one's own ratio goes to stderr.

    A roadmap grows from 0.16 to 1.6 and to 16 MiB, which is the size limit. A warm process reads it with `build`:
    the fastest of three rounds counts, and memory is tracemalloc's peak. The other inputs go to a cold command.
    """
    times, peaks = [], []
    warm_up = bench.project("warm-up", repository=False)
    largest = bench.size(_LARGEST_DOCUMENT, 2**16)
    for name, shape in _SHAPES.items():
        projects = [_with_roadmap(bench, f"{name} {part}", shape(largest * part // 101)) for part in (1, 10, 100)]
        readers = {project: partial(_read_once, "time", warm_up, project) for project in projects}
        times += _steps(name, [min(taken) for taken in samples(bench.size(3), readers).values()])
        peaks += _steps(name, [_read_once("memory", warm_up, project) for project in projects])

    for name, runner, few in (
        ("phase folders", _publishing_folders, bench.size(100, 2)),
        ("the detail of phases that depend on ranges", _detailing_ranges, bench.size(500, 2)),
        ("workstreams", _publishing_workstreams, bench.size(50, 2)),
        ("an agent's settings", _editing_settings, bench.size(2000, 2)),
    ):
        times += _steps(name, race(bench.size(3), {count: runner(bench, count) for count in (few, 10 * few)}).values())

    _report_worst(bench, "time", times, "ms")
    _report_worst(bench, "memory", peaks, "MiB")


def _steps(what, figures):
    return [Growth(what, before, after) for before, after in pairwise(figures)]


def _report_worst(bench, cost, growths, unit):
    for growth in growths:
        print(f"{cost}, {growth.what}: {growth.ratio:.2f}×", file=sys.stderr)
    worst = max(growths, key=lambda growth: growth.ratio)
    what = f"tenfold input, worst {cost} ({worst.what})"
    bench.ratio(what, worst.after, "a tenth", worst.before, at_most=12, unit=unit)


def _read_once(cost, warm_up, project):
    return float(run("python", "-P", Path(__file__).with_name("read_once.py"), cost, warm_up, project).stdout)


def _with_roadmap(bench, name, text):
    project = bench.project(name, repository=False)
    write(project / ".planning/ROADMAP.md", text)
    return project


def _publishing_folders(bench, count):
    project = bench.project(f"folders-{count}", count)
    write_phase_folders(project / ".planning", count, plans_in_a_phase=8)
    commit(project)
    return publishing_anew(project)


def _detailing_ranges(bench, count):
    phases = (f"### Phase {number}: Step\n**Depends on**: Phases 1-{number - 1}\n\n" for number in range(2, count + 2))
    return ["msd-state", "--json", "--detail", _with_roadmap(bench, f"ranges-{count}", "".join(phases))]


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
