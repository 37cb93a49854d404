"""msd-mark in Python: for systems without sh, and for what the script hands over."""

import os

from msd_publisher import __version__
from msd_publisher.marker.leaving import hook_process, leave, leave_for_subfolders
from msd_publisher.quick import payload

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
    place = os.curdir
    if arguments[:1] == ["-C"] and len(arguments) > 1:
        place, arguments = arguments[1], arguments[2:]
    match arguments:
        case ["-h" | "--help", *_]:
            print(HELP)
        case ["--version", *_]:
            print(f"msd-mark {__version__}")
        case ["--agent", *_]:
            _mark_for_agent(place)
        case ["--everywhere", boundary]:  # for the script's `msd_everywhere` on Windows
            leave(place, boundary, hook_process())
            leave_for_subfolders(place, boundary, hook_process())
        case _:
            leave(place, " ".join(arguments) or "mark", hook_process())
    return 0


def _mark_for_agent(place: str) -> None:
    """`place` names a plan that is in a subfolder of where the agent works."""
    event, folders = payload.read()
    for folder in folders:
        if not leave(os.path.join(folder, place), f"agent {event}"):
            leave(folder, f"agent {event}")
