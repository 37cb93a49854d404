"""The preload that takes the wait out of GSD, and the variables that make node load it under `msd-run`.

Node refuses to start when a preload is missing, and a running agent keeps its variables. So they
name a copy in the user's data folder, which no upgrade moves and no uninstall removes. The copy
does nothing by itself, and nothing once the package is gone.
"""

import json
import sys
from pathlib import Path

from msd_publisher.system import files, paths, traits, user_folders, writes

NAME = "host-preload.cjs"
MARKER_VARIABLE = "MSD_RUN_MARKER"

_LEAVE_IN_SH = 'msd_mark=$0; . "$0" && msd_leave "$@"'
_LEAVE_IN_PYTHON = (
    "import sys; from msd_publisher.marker import leave; sys.exit(not leave(*sys.argv[1:3], int(sys.argv[3])))"
)


def file() -> Path:
    """Node's test coverage counts every file that does not lie under a `node_modules/`."""
    return user_folders.data() / "node_modules" / NAME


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


def added_to(node_options: str) -> str:
    """Next.js keeps the user's own `--require` only if ours comes first, and is spelled with `=`."""
    escaped = str(file()).replace("\\", "\\\\").replace('"', '\\"')
    option = f'--require="{escaped}"'
    if option in node_options:
        return node_options
    return f"{option} {node_options}".rstrip()


def marker_command(scripts: Path) -> list[str]:
    """A command that takes DIR BOUNDARY PID, and fails when no marker could be left."""
    script = scripts / "msd-mark"
    if not traits.HAS_OWN_SH or not Path("/bin/sh").exists() or not script.is_file():
        return [sys.executable, "-E", "-P", "-c", _LEAVE_IN_PYTHON]
    return ["/bin/sh", "-c", _LEAVE_IN_SH, str(script)]


def variables(scripts: Path, node_options: str) -> dict[str, str]:
    return {"NODE_OPTIONS": added_to(node_options), MARKER_VARIABLE: json.dumps(marker_command(scripts))}
