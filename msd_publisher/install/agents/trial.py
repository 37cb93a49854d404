"""Trying a hook's command as an agent would run it."""

import json
import os
import subprocess
from functools import partial
from pathlib import Path

from msd_publisher.install import trial
from msd_publisher.system import programs, traits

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
    if traits.HAS_OWN_SH:
        return ["/bin/sh", "-c"]
    powershell = programs.locate("powershell") or programs.locate("pwsh")
    if powershell is None:
        raise FileNotFoundError("PowerShell")
    return [powershell, "-NoProfile", "-NonInteractive", "-Command"]
