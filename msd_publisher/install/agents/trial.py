"""Trying a hook's command as an agent would run it."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path

from msd_publisher.install import trial
from msd_publisher.system import files, programs

_HOOK_TIMEOUT = 10.0


def publishes(command: str) -> bool:
    try:
        return trial.publishes(partial(_run, command))
    except (OSError, subprocess.SubprocessError):
        return False


def _run(command: str, folder: Path) -> None:
    subprocess.run(
        [*_shell(), command],
        cwd=folder,
        env=os.environ | {"MSD_SKIP": "0"},
        input=json.dumps({"cwd": str(folder)}).encode(),
        capture_output=True,
        timeout=_HOOK_TIMEOUT,
        check=True,
    )


def _shell() -> list[str]:
    if files.WINDOWS:
        return [programs.locate("powershell") or "powershell", "-NoProfile", "-NonInteractive", "-Command"]
    return ["/bin/sh", "-c"]
