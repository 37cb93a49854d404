"""Trying a hook for real, in a project that is made for the purpose."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

_PATIENCE = 10.0
_ROADMAP = "# Roadmap\n\n### Phase 1: Trial\n"


def publishes(fire_hook: Callable[[Path], object]) -> bool:
    """Whether `state.json` appears once `fire_hook` has been given the project's folder."""
    with tempfile.TemporaryDirectory(prefix="msd-trial-", ignore_cleanup_errors=True) as folder:
        planning = Path(folder, ".planning")
        planning.mkdir()
        (planning / "ROADMAP.md").write_text(_ROADMAP, encoding="utf-8")
        fire_hook(Path(folder))
        return _comes_true((planning / "state.json").exists)


def _comes_true(condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
