"""Checking one piece of an install: trying its hook for real, and the line that `msd-hooks status` gives it."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from msd_publisher.system import timing

OUTDATED = "are older than this package, or were changed"
_ROADMAP = "# Roadmap\n\n### Phase 1: Trial\n"


class Item(Struct, frozen=True):
    name: str
    covered: bool
    text: str
    is_detail: bool = False  # It tells of no failure and of no refresh, so `install` leaves it to `status`.
    renewed_by: str = ""  # the command, for hooks that are there but not as this release writes them
    is_moot: bool = False  # It only follows from another gap, so the text leaves it out.
    next_step: str = ""  # for a gap that is no failure: what the user does to close it


def publishes(fire_hook: Callable[[Path], object]) -> bool:
    """Whether `state.json` appears once `fire_hook` has been given the folder of a scratch project."""
    with tempfile.TemporaryDirectory(prefix="msd-trial-", ignore_cleanup_errors=True) as folder:
        planning = Path(folder, ".planning")
        planning.mkdir()
        (planning / "ROADMAP.md").write_text(_ROADMAP, encoding="utf-8")
        fire_hook(Path(folder))
        return comes_true((planning / "state.json").exists, within=timing.HOOK_TRIAL)


def comes_true(condition: Callable[[], bool], *, within: float) -> bool:
    deadline = time.monotonic() + within
    while not condition() and time.monotonic() < deadline:
        time.sleep(timing.LOOK_FOR_RESULT)
    return condition()


def outdated(name: str, what: str, install_command: str) -> Item:
    text = f"{what}: the hooks {OUTDATED}; run {install_command}"
    return Item(name=name, covered=False, text=text, renewed_by=install_command)
