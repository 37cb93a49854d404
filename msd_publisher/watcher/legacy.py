"""Watchers of releases up to 0.2.0, which keep no record. One that outlives an upgrade goes on writing old advice."""

from contextlib import suppress
from pathlib import Path

import psutil

from msd_publisher.system import processes, user_folders


def watchers_without_a_record(recorded: set[int]) -> list[int]:
    """The pid of each `msd-watch` of this home that began before the present release was installed."""
    parents = {}
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if _is_a_watcher_of_this_home(process) and process.create_time() < installed_at():
                parents[process.pid] = process.ppid()
    launchers = set(parents.values())  # On Windows the watcher is the command's descendant.
    return sorted(parents.keys() - launchers - recorded)


def installed_at() -> float:
    """An installer may keep a file's mtime, but not this."""
    return Path(__file__).stat().st_ctime


def _is_a_watcher_of_this_home(process: psutil.Process) -> bool:
    words = [word for word in process.cmdline() if not word.startswith("-")]
    programs = [processes.program_named(word) for word in words[:2]]
    runs_our_script = len(programs) == 2 and programs[0].startswith("python") and programs[1] == "msd-watch"
    return runs_our_script and Path(process.environ().get(user_folders.HOME_VARIABLE, "")) == Path.home()
