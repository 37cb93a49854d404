"""The commands that people type, each from a cold start."""

import json

from bench.measure import PYTHON, duel, race, timed
from bench.support import RunError, publish_at_rest, run

# Each with its target on the small plan. The goal for all is 2.
_COLD = {
    "msd-publish --once": 1.2,
    "msd-publish --check": 1.2,
    "msd-publish --print": 1.6,
    "msd-state": 1.15,
    "msd-state --json": 1.5,
    "msd-hooks status": 1.5,
}
_INSPECT = "import msd_publisher; msd_publisher.inspect()"
_DETAIL = ["msd-state", "--json", "--detail"]


def after_an_edit(project, command):
    """A runner for a command that can use nothing from an earlier run, since the roadmap has changed."""

    def edit_and_run():
        with (project / ".planning/ROADMAP.md").open("a", encoding="utf-8") as roadmap:
            roadmap.write("\n")
        return timed(command)

    return edit_and_run


def publishing_anew(project):
    """A runner for `msd-publish --once` that must both read and write."""
    publish = after_an_edit(project, ["msd-publish", "--once", project])

    def remove_and_publish():
        (project / ".planning/state.json").unlink(missing_ok=True)
        return publish()

    return remove_and_publish


def line(bench):
    """`msd-state line` on a fresh file. The machine drifts by more than the difference, so each round is a duel."""
    publish_at_rest(bench.project("project"))
    ours, python = duel(bench.size(100), ["msd-state", "line"], PYTHON)
    bench.ratio("`msd-state line`", ours, "an empty Python", python, at_most=2)


def cold(bench):
    """Each command follows an edit of the roadmap that leaves the answer as it was."""
    _race_cold(bench, bench.project("project"), _COLD, "")


def large(bench):
    """The same on a plan of 60 phases, whose 300 plans and summaries have 15 KB each. Here the target is GSD's time."""
    project = bench.large_project("large")
    _race_cold(bench, project, dict.fromkeys(_COLD, 1), ", large plan")
    runners = {"inspect": ["python", "-c", _INSPECT], "detail": _DETAIL}
    runners = {name: after_an_edit(project, command) for name, command in runners.items()}
    times = race(bench.size(10), runners | {"host": bench.host_answer, "host's detail": bench.host_detail})
    bench.ratio("`inspect()` in a new Python, large plan", times["inspect"], "GSD", times["host"], faster=1)
    bench.ratio("`--detail`, large plan", times["detail"], "GSD's `planning inspect`", times["host's detail"], faster=1)


def _race_cold(bench, project, targets, which):
    runners = {command: after_an_edit(project, command.split()) for command in targets}
    runners["msd-publish --once"] = publishing_anew(project)
    times = race(bench.size(20), runners | {"host": bench.host_answer})
    for command, target in targets.items():
        bench.ratio(f"`{command}`{which}", times[command], "GSD", times["host"], faster=target)


def detail(bench):
    """`--detail` for 20 phases of 5 plans, and of 50."""
    large = bench.project_with_plans("large", 50)
    small = bench.project_with_plans("small", 5)
    answer = json.loads(run(*_DETAIL).stdout)
    if sum(len(phase["plans"]) for phase in answer["phases"]) != 100:
        raise RunError("--detail does not list the 100 plans")
    runners = {project: after_an_edit(project, [*_DETAIL, "-C", project]) for project in (small, large)}
    times = race(bench.size(10), runners | {"host": bench.host_detail})
    bench.ratio("`--detail`, 100 plans", times[small], "GSD's `planning inspect`", times["host"], faster=2.5)
    bench.ratio("`--detail`, 1,000 plans", times[large], "a tenth", times[small], at_most=12)


def projects(bench):
    """One folder of repositories that have never been published. GSD answers for ten of them, one after another."""
    count = bench.size(200, 10)
    made = [bench.project(f"work/{number}") for number in range(count)]
    listing = ["msd-state", "projects", bench.folder / "work"]
    listed = json.loads(run(*listing, "--json").stdout)
    if len(listed) != count:
        raise RunError(f"msd-state listed {len(listed)} of {count} projects")

    def ask_host():
        return sum(timed([*bench.host_answer, "--cwd", project]) for project in made[:10])

    times = race(bench.size(3), {"ours": listing, "host": ask_host})
    bench.ratio(f"listing {count} projects", times["ours"], "GSD for 10", times["host"], faster=1)
