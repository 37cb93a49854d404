"""GSD writes the roadmap, and then STATE.md. A publish waits for both."""

import time
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.system import files, json_files, processes, timing
from msd_publisher.system.text import decode
from msd_publisher.workspace.project import Project

# Not `milestone.lock`: that is a claim that lasts for days.
_LOCKS = (".lock", "STATE.md.lock")


def wait_until_written(project: Project, root: Path) -> None:
    """Wait, briefly, while a live host is between writing the roadmap and writing STATE.md."""
    paths = {folder / name for folder in (project.planning, root) for name in _LOCKS}
    deadline = time.monotonic() + timing.HOST_LOCK_PATIENCE
    while any(map(_names_live_process, paths)) and time.monotonic() < deadline:
        time.sleep(timing.LOOK_SOON)


def _names_live_process(lock: Path) -> bool:
    stamp = files.stamp(lock)
    if stamp is None or time.time() - files.modified_at(stamp) / 1e9 > timing.HOST_LOCK_AGE:
        return False
    holder = _json_in(lock)
    pid = holder.get("pid") if isinstance(holder, dict) else holder
    return isinstance(pid, int) and processes.is_running(pid)


def _json_in(path: Path) -> object:
    try:
        return json_files.parse(decode(files.read(path, 1 << 20) or b""))
    except FileError:
        return None
