"""A coding agent's hook payload on stdin. It may be empty, broken, huge or never closed.

Only the folders and the event's name are taken: the rest holds command output, which we never keep.
"""

from __future__ import annotations

import json
import os
import re
import threading
from contextlib import suppress

from msd_publisher.system import files

_QUIET = 0.25  # seconds without a byte, after which an open stdin is given up
_PATIENCE = 8  # such periods in all
_MOST_FOLDERS = 20
_FILE_KEYS = ("file_path", "filePath", "notebook_path", "path")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.M)  # Codex's apply_patch


def read() -> tuple[str, list[str]]:
    """The event's name, and the folders that the payload is about: where the agent works, then where it edited."""
    payload = _parse(_receive()) or {}
    working = _working_folders(payload) or [os.curdir]
    edited = (os.path.join(working[0], path) for path in _edited_files(payload))
    holders = [_project_holding(path) for path in edited]
    return _event(payload), list(dict.fromkeys(working + holders))[:_MOST_FOLDERS]


def _event(payload: dict[str, object]) -> str:
    event = payload.get("hook_event_name")
    return event if isinstance(event, str) and re.fullmatch(r"\w{1,40}", event) else "hook"


def _working_folders(payload: dict[str, object]) -> list[str]:
    roots = payload.get("workspace_roots")
    named = [payload.get("cwd"), _as_object(payload.get("workspace")).get("current_dir")]
    return _texts(named + roots if isinstance(roots, list) else named)


def _edited_files(payload: dict[str, object]) -> list[str]:
    arguments = payload.get("tool_input") or payload.get("toolArgs")
    if isinstance(arguments, str):  # Copilot CLI sends them as JSON inside a string.
        arguments = _parse(arguments)
    given = _as_object(arguments)
    named = _texts([payload.get("file_path"), *map(given.get, _FILE_KEYS)])
    return named + _PATCHED_FILE.findall("".join(_texts([given.get("command")])))


def _project_holding(path: str) -> str:
    """The file's own folder may be gone by now, but not the one that holds `.planning/`."""
    above, planning, _ = os.path.normpath(path).partition(f"{os.sep}.planning{os.sep}")
    return above if planning else os.path.dirname(path)


def _texts(values: list[object]) -> list[str]:
    return [value for value in values if isinstance(value, str) and value]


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


def _parse(data: bytes | str) -> dict[str, object] | None:
    try:
        value = json.loads(data, strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _as_object(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}
