"""msd-mark in Python: for systems without sh, and for what the script hands over."""

import os

from msd_publisher import __version__
from msd_publisher.marker.leaving import hook_process, leave, leave_for_subfolders
from msd_publisher.quick import agent_hook
from msd_publisher.sessions import payload

HELP = """\
usage: msd-mark [-C DIR] [WHAT]
       msd-mark --agent

Say that the plan may have changed, and return at once. .planning/state.json is
then refreshed in the background. It prints nothing and always exits 0.

  WHAT      what just happened, for the log (.git/msd/log)
  -C DIR    look for the project from DIR, not from the current folder
  --agent   take the project from a coding agent's hook payload on stdin

With MSD_SKIP=1 it does nothing.

example:
  ./edit-roadmap.sh && msd-mark roadmap edited"""


def main(arguments: list[str]) -> int:
    """Through `msd-publish`, they start with `--marker`, or are what the script hands over with `--leave`."""
    if arguments[:1] == ["--marker"]:
        arguments = arguments[1:]
    place = os.curdir
    if arguments[:1] == ["-C"] and len(arguments) > 1:
        place, arguments = arguments[1], arguments[2:]
    match arguments:
        case ["-h" | "--help", *_]:
            print(HELP)
        case ["--version", *_]:
            print(f"msd-mark {__version__}")
        case ["--agent", *words]:
            mark_for_agent(agent_hook.answer(place, *words))
        case ["--leave", folder, boundary, pid] if pid.isdecimal():
            leave(folder, boundary, int(pid))
        case ["--everywhere", boundary]:  # for the script's `msd_everywhere` on Windows
            leave(place, boundary, hook_process())
            leave_for_subfolders(place, boundary, hook_process())
        case _:
            leave(place, " ".join(arguments) or "mark", hook_process())
    return 0


def mark_for_agent(projects: list[str]) -> None:
    for project in projects:
        leave(project, f"agent {payload.read().event}")
