"""A coding agent's hook payload on stdin. It may be empty, broken, huge or never closed.

Only the folders and the event's name are taken: the rest holds command output, which we never keep.
"""

from __future__ import annotations

import os
import re
import threading
from contextlib import suppress

from msd_publisher.system import files, json_files

_QUIET = 0.25  # seconds without a byte, after which an open stdin is given up
_PATIENCE = 8  # such periods in all


def read() -> tuple[str, list[str]]:
    """The event's name, and the folders that the payload is about; without any, the current one."""
    payload = _parse(_receive()) or {}
    workspace, roots = payload.get("workspace"), payload.get("workspace_roots")
    named = [
        payload.get("cwd"),
        workspace.get("current_dir") if isinstance(workspace, dict) else None,
        *(roots[:20] if isinstance(roots, list) else ()),
    ]
    folders = [folder for folder in named if isinstance(folder, str) and folder]
    event = payload.get("hook_event_name")
    name = event if isinstance(event, str) and re.fullmatch(r"\w{1,40}", event) else "hook"
    return name, list(dict.fromkeys(folders)) or ["."]


def _receive() -> bytes:
    data = bytearray()

    def drain() -> None:
        with suppress(OSError):
            while len(data) < 4 * files.LIMIT and (chunk := os.read(0, 1 << 20)):
                data.extend(chunk)
                if len(chunk) < 1 << 16 and chunk.rstrip().endswith(b"}") and _parse(bytes(data)) is not None:
                    return

    # A thread, because Windows cannot poll a pipe.
    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    for _ in range(_PATIENCE):
        before = len(data)
        reader.join(_QUIET)
        if not reader.is_alive() or len(data) == before:
            break
    return bytes(data)


def _parse(data: bytes) -> dict[str, object] | None:
    value = json_files.parse(data)
    return value if isinstance(value, dict) else None
