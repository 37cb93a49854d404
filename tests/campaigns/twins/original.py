"""The repository that every round starts from."""

from tests.campaigns import sides
from tests.campaigns.sides import REMOTE, Side
from tests.support import make_project, roadmap, state, write

WORKSTREAM = ".planning/workstreams/harbour"
_PHASES, _FILES_IN_A_PHASE = 60, 12


def _add_workstream(side):
    write(side.work / WORKSTREAM / "ROADMAP.md", roadmap("In Progress", "Not started"))
    write(side.work / WORKSTREAM / "STATE.md", state(phase=1))


def _grow_to_real_size(side):
    write(side.work / ".planning/ROADMAP.md", roadmap(*["In Progress"] * _PHASES))
    for phase in range(1, _PHASES + 1):
        folder = side.work / f".planning/phases/{phase:02}-step-{phase}"
        for plan in range(1, _FILES_IN_A_PHASE + 1):
            write(folder / f"{phase:02}-{plan:02}-PLAN.md", f"---\nplan: {plan}\n---\n")


def _remove_plan(side):
    side.prepare("git", "rm", "-rq", ".planning")


_BRANCHES = {"streams": _add_workstream, "large": _grow_to_real_size, "planless": _remove_plan}


def _commit(side, message):
    side.prepare("git", "add", "-A")
    side.prepare("git", "commit", "-qm", message)


def make(folder, commands):
    """A folder with the repository and its remote, to be copied for each side."""
    side = Side(folder=folder / "original", environment=sides.environment(folder / "home", commands), is_wired=False)
    make_project(side.work)
    write(side.work / ".gitignore", "build/\n")
    write(side.work / "src/tides.txt", "low\n")
    side.prepare("git", "init")
    _commit(side, "start")
    side.prepare("git", "commit", "--allow-empty", "-m", "something to go back from")
    for branch, change in _BRANCHES.items():
        side.prepare("git", "switch", "-c", branch)
        change(side)
        _commit(side, branch)
        side.prepare("git", "switch", "main")
    side.prepare("git", "init", "--bare", f"../{REMOTE}")
    # The message of a pull's merge names the remote, so its address must be the same on both sides.
    side.prepare("git", "remote", "add", "origin", f"../{REMOTE}")
    side.prepare("git", "push", "-u", "origin", "main")
    side.prepare("git", "gc")
    return side.folder
