"""The preload that takes the wait out of the host, and the variables that make node load it.

Node refuses to start when a preload is missing, and a running agent keeps its variables. So they
name a copy in the user's data folder, which no upgrade moves and no uninstall removes. The copy
does nothing by itself, and nothing once the package is gone.
"""

import json
import re
import sys
from pathlib import Path

from msd_publisher.system import files, paths, traits, user_folders, writes

NAME = "host-preload.cjs"
MARKER_VARIABLE = "MSD_RUN_MARKER"
HOOK_VARIABLE = "MSD_AGENT_HOOK"

_ANY_OPTION = re.compile(rf' ?--require "(?:[^"\\]|\\.)*{re.escape(NAME)}"')
_LEAVE_IN_SH = 'msd_mark=$0; . "$0" && msd_leave "$@"'
_LEAVE_IN_PYTHON = (
    "import sys; from msd_publisher.marker import leave; sys.exit(not leave(*sys.argv[1:3], int(sys.argv[3])))"
)


def file() -> Path:
    return Path(user_folders.data(), "msd-publisher", NAME)


def content() -> bytes:
    return files.read(paths.shipped(NAME)) or b""


def keep_copy() -> None:
    """See that the copy is this version's. Raises FileError."""
    if files.read(file()) == content():
        return
    try:
        file().parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise files.failure("create", file(), error) from error
    writes.atomic(file(), content(), mode=0o644)


def option(path: str | None = None) -> str:
    """For the copy, or for another spelling of its path."""
    escaped = (path or str(file())).replace("\\", "\\\\").replace('"', '\\"')
    return f'--require "{escaped}"'


def added_to(node_options: str) -> str:
    if option() in node_options:
        return node_options
    return f"{node_options} {option()}".lstrip()


def removed_from(node_options: str) -> str:
    """The user's own options: without our preload, wherever it was."""
    return _ANY_OPTION.sub("", node_options).strip()


def marker_command(scripts: Path) -> list[str]:
    """A command that takes DIR BOUNDARY PID, and fails when no marker could be left."""
    script = scripts / "msd-mark"
    if not traits.HAS_OWN_SH or not Path("/bin/sh").exists() or not script.is_file():
        return [sys.executable, "-E", "-P", "-c", _LEAVE_IN_PYTHON]
    return ["/bin/sh", "-c", _LEAVE_IN_SH, str(script)]


def variables(scripts: Path, hook_file: Path | None = None) -> dict[str, str]:
    """What the preload reads. `hook_file` has the hooks that follow an agent's commands outside its sandbox."""
    values = {MARKER_VARIABLE: json.dumps(marker_command(scripts))}
    if hook_file:
        values[HOOK_VARIABLE] = json.dumps({"file": str(hook_file), "marker": str(scripts / "msd-mark")})
    return values
