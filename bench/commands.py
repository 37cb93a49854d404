"""The commands that people type, each from a cold start."""

import json

from bench.measure import PYTHON, duel, probe, race, timed
from bench.plans import write_phase_folders
from bench.support import RunError, publish_at_rest, run, write


def publishing_anew(project):
    """A runner: `msd-publish --once` after an edit, which leaves no shortcut and no file."""

    def publish():
        with (project / ".planning/ROADMAP.md").open("a", encoding="utf-8") as roadmap:
            roadmap.write("\n")
        (project / ".planning/state.json").unlink(missing_ok=True)
        return timed(["msd-publish", "--once", project])

    return publish


def publish(bench):
    """Publishing and reading.

    A cold publish follows an edit of the roadmap, and finds no `state.json`. "Its imports" is a Python that only
    imports orjson, filelock, yaml, argparse and subprocess. A fresh file is one whose plan has not changed for some
    seconds. The floor is a Python that only imports re, json and charset_normalizer, as any reading of a plan must.
    """
    edited = bench.project("edited")
    with_folders = bench.project("folders")
    write_phase_folders(with_folders / ".planning", 20)
    publish_at_rest(with_folders)
    unpublished = bench.project("unpublished")
    publish_at_rest(bench.project("fresh"))
    runners = {
        "host": bench.host_answer,
        "imports": ["python", "-c", "import orjson, filelock, yaml, argparse, subprocess"],
        "floor": ["python", "-c", "import re, json, charset_normalizer"],
        "cold": publishing_anew(edited),
        "once": ["msd-publish", "--once"],
        "check": ["msd-publish", "--check"],
        "print": ["msd-publish", "--print"],
        "state": ["msd-state"],
        "folders": ["msd-state", "-C", with_folders],
        "unpublished": ["msd-state", "-C", unpublished],
    }
    times = race(bench.size(20), runners)
    bench.ratio("a cold `msd-publish --once`", times["cold"], "GSD", times["host"], faster=2)
    bench.ratio("the same", times["cold"], "its imports", times["imports"], at_most=1.15)
    bench.ratio("`--once` on a fresh file", times["once"], "GSD", times["host"], faster=5)
    bench.ratio("`--check` on a fresh file", times["check"], "GSD", times["host"], faster=5)
    bench.ratio("`--print` on a fresh file", times["print"], "GSD", times["host"], faster=3)
    bench.ratio("`msd-state` on a fresh file", times["state"], "GSD", times["host"], faster=3)
    bench.ratio("the same, with 20 phase folders of 20 files", times["folders"], "GSD", times["host"], faster=1)
    bench.ratio("`msd-state` with no file", times["unpublished"], "GSD", times["host"], faster=1)
    bench.ratio("the floor", times["floor"], "GSD", times["host"], faster=1)

    (edited / ".planning/state.json").unlink()
    ours = probe("peak_memory", "msd-publish", edited)
    theirs = probe("peak_memory", *bench.host_answer)
    bench.ratio("peak memory of a cold publish", ours, "GSD", theirs, at_most=0.5, unit="MiB")


def line(bench):
    """The status line.

    `msd-state line` on a fresh file. The floor is a Python that imports re, as the script that pip writes does.
    The machine's drift is larger than these differences, so each ratio is the median of 100 rounds' own.
    """
    publish_at_rest(bench.project("project"))

    def measure(what, command, at_most=None):
        ours, python = duel(bench.size(100), command, PYTHON)
        bench.ratio(what, ours, "an empty Python", python, at_most=at_most)

    measure("the floor", ["python", "-c", "import re"])
    measure("`msd-state line`", ["msd-state", "line"], at_most=2)
    for fields in ("{version} {next}", "{step} {stage} {attention}"):
        measure(f"with `--format '{fields}'`", ["msd-state", "line", "--format", fields], at_most=2)


def projects(bench):
    """Many projects.

    `msd-state projects` searches one folder of repositories that have never been published. GSD answers for ten of
    them, one after another.
    """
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


def loops(bench):
    """Loops.

    Each loop has six pieces of evidence. "Its imports" is a Python that only imports orjson and filelock.
    """
    folder = bench.folder / "loops"
    loop = ["msd-loop", "--dir", folder]
    count = bench.size(1000, 10)
    run(*loop, "init", "loop-0", "--goal", "Tide tables download as CSV")
    for number in range(bench.size(6)):
        evidence = {"claim": f"Gauge {number} gives heights in cm", "source": "gauge.py:31", "status": "supported"}
        run(*loop, "add", "loop-0", "evidence", json.dumps(evidence))
    first = json.loads((folder / "loop-0.state.json").read_bytes())
    for number in range(1, count):
        write(folder / f"loop-{number}.state.json", json.dumps(first | {"slug": f"loop-{number}"}, indent=2))
    runners = {
        "imports": ["python", "-c", "import orjson, filelock"],
        "change": [*loop, "set", "loop-1", "budget.rounds_used", "+1"],
        "list": [*loop, "list"],
    }
    times = race(bench.size(15), runners)
    bench.ratio("`msd-loop`, one change", times["change"], "its imports", times["imports"], at_most=1.5)
    bench.ratio(f"`msd-loop list`, {count:,} loops", times["list"], "its imports", times["imports"], at_most=5)
