"""The reader in a warm process: against the host, and against itself at ten times the size."""

import json
import os
from itertools import pairwise

from bench.measure import plan, race
from msd_publisher.system.files import LIMIT
from tests.support import HOST_TOOLS, run, write

# With "edited", each round finds a roadmap that the process has not seen.
_OURS = """import json, sys, time, tracemalloc, msd_publisher
def once():
    if "edited" in sys.argv:
        print(file=open(".planning/ROADMAP.md", "a"), flush=True)
    start = time.perf_counter(); msd_publisher.build().to_json(); return (time.perf_counter() - start) * 1000
times = sorted([once() for _ in range(int(sys.argv[1]) + 1)][1:])
if "traced" in sys.argv:
    tracemalloc.start(); once()
chosen = times[0 if "fastest" in sys.argv else len(times) // 2]
print(json.dumps([chosen, tracemalloc.get_traced_memory()[1] / 2**20]))"""

# The least that a reader in Python does: one pattern, in one call, finds what the template says of each phase.
_FLOOR = r"""import re, statistics, sys, time, orjson
found = re.compile(r"\n(?:- \[(.)\] \*\*Phase |### Phase |\| )(\d+)[:.] ([^|*\n]*)(?:\|[^|]*\|([^|]*))?").findall
def once():
    start = time.perf_counter()
    text = open(".planning/ROADMAP.md", encoding="utf-8").read()
    phases = {n: {"number": n, "name": name.strip(), "status": word or box} for box, n, name, word in found(text)}
    orjson.dumps(list(phases.values()), option=orjson.OPT_INDENT_2)
    assert len(phases) == int(sys.argv[2])
    return (time.perf_counter() - start) * 1000
print(statistics.median([once() for _ in range(int(sys.argv[1]))]))"""


def _ours(rounds, *how):
    return json.loads(run("python", "-c", _OURS, rounds, *how, timeout=3600).stdout)


def warm(bench):
    for count in (10, 100, 1000, 10_000):
        bench.project(f"warm{count}", count)
        rounds = 41 if count < 1000 else 9
        # The oracle builds the host's snapshot for each folder that it is given, in one process.
        oracle = race(3, {more: [HOST_TOOLS / "oracle", *["."] * (1 + more)] for more in (0, rounds)})
        theirs, faster = (oracle[rounds] - oracle[0]) / rounds, 10 if count == 100 else 1
        for how in ("unchanged", "edited"):
            bench.ratio(f"warm, {count:,} phases, {how}", _ours(rounds, how)[0], "the host", theirs, faster=faster)
        floor = float(run("python", "-c", _FLOOR, rounds, count).stdout)
        bench.figure(f"warm, {count:,} phases, the floor", f"{floor:.2f} ms")


def linear(bench):
    path = bench.project("linear", repository=False) / ".planning/ROADMAP.md"
    shapes = {
        "many phases": lambda size: plan(size // 222),
        "one long row": lambda size: plan(1) + "| 2. " + "a | b " * (size // 6),
        "one long bullet": lambda size: "- [ ] **Phase 1: " + "([*_ <!-- " * (size // 10),
    }

    def measured(text):
        assert write(path, text).stat().st_size <= LIMIT
        return _ours(2 if len(text) > LIMIT / 2 else 7, "edited", "traced", "fastest")

    for name, shape in shapes.items():
        texts = [shape(LIMIT * part // 101) for part in (1, 10, 100)]
        # The sizes take turns, and each counts with its best round: the machine's speed drifts.
        rounds = [[measured(text) for text in texts] for _ in range(3)]
        results = [min(of_one_size) for of_one_size in zip(*rounds, strict=True)]
        for index, (what, unit) in enumerate((("time", "ms"), ("memory", "MiB"))):
            growth = max(large[index] / small[index] for small, large in pairwise(results))
            figures = " → ".join(f"{result[index]:.1f}" for result in results)
            bench.figure(
                f"{what}, {name}, 0.16 → 16 MiB", f"{figures} {unit}, {growth:.1f}× for 10×", growth <= 12, "≤ 12×"
            )
    write(path, plan(10))
    small = _ours(5, "edited")[0]
    os.truncate(path, 100 * LIMIT)
    bench.ratio("refusing 1.6 GiB", _ours(5)[0], "reading 10 phases", small, at_most=1)
