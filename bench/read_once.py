"""Print what it costs a warm process to read a project for the first time: `time` in ms, or `memory` in MiB."""

import sys
import time
import tracemalloc

import msd_publisher

what, warm_up, project = sys.argv[1:]
msd_publisher.build(warm_up).to_json()
if what == "memory":
    tracemalloc.start()
start = time.perf_counter()
msd_publisher.build(project).to_json()
elapsed = time.perf_counter() - start
_, peak = tracemalloc.get_traced_memory()
print({"time": elapsed * 1000, "memory": peak / 2**20}[what])
