"""Knowing the hooks that release 0.1.0 wrote. They have no label."""

import re
import shlex
from pathlib import Path

from msd_publisher.system import programs

_COMMAND = re.compile(
    r'(?:PATH=(?P<scripts>.*):"\$PATH" msd-mark|".*msd-publish" --marker) (?P<arguments>.*--agent)'
    r"(?: >/dev/null 2>&1 \|\| true)?",
    re.DOTALL,
)


def is_ours(command: str, plan: str) -> bool:
    found = _COMMAND.fullmatch(command)
    arguments = "--agent" if plan == "." else shlex.join(["-C", plan, "--agent"])
    return found is not None and found["arguments"] == arguments


def finds_marker(command: str) -> bool:
    found = _COMMAND.fullmatch(command)
    if found is None or not found["scripts"]:
        return False
    scripts = found["scripts"].replace('"$HOME"', shlex.quote(str(Path.home())), 1)
    return programs.locate("msd-publish") is not None or Path(*shlex.split(scripts), "msd-mark").is_file()
