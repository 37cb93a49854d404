"""Trying a hook's command in a project that is made for it, as an agent would run it."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from msd_publisher.system import files, programs

_PATIENCE = 10.0
_ROADMAP = "# Roadmap\n\n### Phase 1: Trial\n"


def publishes(command: str) -> bool:
    with tempfile.TemporaryDirectory(prefix="msd-trial-", ignore_cleanup_errors=True) as folder:
        planning = Path(folder, ".planning")
        planning.mkdir()
        (planning / "ROADMAP.md").write_text(_ROADMAP, encoding="utf-8")
        return _run(command, folder) and _appears(planning / "state.json")


def _run(command: str, folder: str) -> bool:
    try:
        subprocess.run(
            [*_shell(), command],
            cwd=folder,
            env=os.environ | {"MSD_SKIP": "0"},
            input=json.dumps({"cwd": folder}).encode(),
            capture_output=True,
            timeout=_PATIENCE,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def _shell() -> list[str]:
    if files.WINDOWS:
        return [programs.locate("powershell") or "powershell", "-NoProfile", "-NonInteractive", "-Command"]
    return ["/bin/sh", "-c"]


def _appears(file: Path) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while not file.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    return file.exists()
