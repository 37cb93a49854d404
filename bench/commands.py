"""Cold commands."""

import json

from bench.measure import peak_memory, race, timed
from tests.support import DATA, HANG, Watcher, commit, run, runtime, settle, wait_for, with_git, write

SH = ["sh", "-c", ":"]


def marker(bench):
    large = bench.project("large")
    for number in range(50_000):
        write(large / f"src/{number // 100}/{number}", "")
    commit(large)
    small = bench.project("small")
    hanging = with_git(bench.folder / "hanging", HANG)

    def idle():
        """So that each marker must start a publisher, and none competes with an earlier one."""
        settle(small)
        settle(large)

    times = race(40, {"sh": SH, "small": ["msd-mark"], "large": ["msd-mark", "-C", large]}, idle)
    bench.ratio("marker, starting a publisher", times["small"], "sh -c :", times["sh"], at_most=4)
    bench.ratio("marker, in 50,000 files", times["large"], "an empty repository", times["small"], at_most=1.15)

    def with_hanging_git():
        (small / ".git/index").touch()  # Now the publisher must ask git.
        (small / ".planning/state.json").unlink(missing_ok=True)
        return timed(["msd-mark"], hanging)

    times = race(12, {"sh": SH, "mark": with_hanging_git}, idle)
    bench.ratio("marker, with git hanging", times["mark"], "sh -c :", times["sh"], at_most=4)
    idle()
    watcher = Watcher(bench.folder, small)
    wait_for(watcher.out)
    times = race(
        300, {"sh": SH, "mark": ["msd-mark"]}, lambda: wait_for(lambda: not list(runtime(small).glob("[cd]*")))
    )
    watcher.stop()
    bench.ratio("marker, with a watcher", times["mark"], "sh -c :", times["sh"], at_most=1.5)


def publish(bench):
    file = bench.project("publish") / ".planning/state.json"
    host = [*bench.host, "smart-entry", "--json"]

    def once():
        file.unlink(missing_ok=True)
        return timed(["msd-publish", "--once"])

    imports = ["python", "-c", "import orjson, filelock, yaml, argparse, subprocess"]
    times = race(
        30,
        {"once": once, "host": host, "imports": imports}
        | {flag: ["msd-publish", flag] for flag in ("--print", "--check")},
    )
    bench.ratio("--once", times["once"], "the host", times["host"], faster=2)
    bench.ratio("--once", times["once"], "importing its libraries", times["imports"], at_most=1.15)
    for flag in ("--print", "--check"):
        bench.ratio(flag, times[flag], "the host", times["host"], faster=3)
    file.unlink()
    bench.ratio(
        "peak memory of --once", peak_memory(["msd-publish"]), "the host", peak_memory(host), at_most=0.5, unit="MiB"
    )


def line(bench):
    bench.project("line")
    run("msd-publish")
    formatted = ["msd-state", "line", "--format", "{version} {next}"]
    times = race(
        60,
        {"python": ["python", "-c", ""], "msd-state line": ["msd-state", "line"], "msd-state line --format": formatted},
    )
    for name in list(times)[1:]:
        bench.ratio(name, times[name], "an empty Python", times["python"], at_most=2.5)


def loops(bench):
    sample = json.loads((DATA / "loops/v2-plan.state.json").read_text())
    folder = bench.folder / "loops"
    for number in range(1000):
        write(folder / f"loop-{number}.state.json", json.dumps(sample | {"slug": f"loop-{number}"}, indent=2))
    times = race(
        30,
        {
            "imports": ["python", "-c", "import orjson, filelock"],
            "change": ["msd-loop", "--dir", folder, "set", "loop-1", "budget.rounds_used", "+1"],
            "list": ["msd-loop", "--dir", folder, "list"],
        },
    )
    bench.ratio("msd-loop, one change", times["change"], "importing orjson and filelock", times["imports"], at_most=1.5)
    bench.ratio("msd-loop, listing 1,000", times["list"], "importing orjson and filelock", times["imports"], at_most=5)
