"""A coding agent's payload on stdin. It may be empty, broken, huge or never closed.

It holds prompts and command output, which we never keep.
"""

import functools
import json
import os
import re
import threading
from contextlib import suppress

from msd_publisher.system import files, timing

_MOST_FOLDERS = 20
_FILE_KEYS = ("file_path", "filePath", "notebook_path", "path")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"  # Codex's apply_patch


class Payload:
    def __init__(self, fields: dict[str, object]) -> None:
        self.event = _event(fields)
        self.folders = _folders(fields)  # where the agent works, then where it edited
        self.session = _first_text(fields, "conversation_id", "session_id", "sessionId")
        self.subagent = _first_text(fields, "agent_id")
        self.fields = fields

    @property
    def is_of_a_nameless_subagent(self) -> bool:
        """Older agents do not say which has stopped, and it is not the lead."""
        return self.event.startswith("Subagent") and not self.subagent


@functools.cache  # Stdin can be read only once.
def read() -> Payload:
    return Payload(_parse(_receive()) or {})


def _event(fields: dict[str, object]) -> str:
    event = _first_text(fields, "hook_event_name")
    return event if event.isascii() and event.isalnum() and len(event) <= 40 else "hook"


def _folders(fields: dict[str, object]) -> list[str]:
    working = _working_folders(fields) or [os.curdir]
    edited = (os.path.join(working[0], path) for path in _edited_files(fields))
    holders = [_project_holding(path) for path in edited]
    return list(dict.fromkeys(working + holders))[:_MOST_FOLDERS]


def _working_folders(fields: dict[str, object]) -> list[str]:
    roots = fields.get("workspace_roots")
    named = [fields.get("cwd"), _as_object(fields.get("workspace")).get("current_dir")]
    return _texts(named + roots if isinstance(roots, list) else named)


def _edited_files(fields: dict[str, object]) -> list[str]:
    arguments = fields.get("tool_input") or fields.get("toolArgs")
    if isinstance(arguments, str):  # Copilot CLI sends them as JSON inside a string.
        arguments = _parse(arguments)
    given = _as_object(arguments)
    named = _texts([fields.get("file_path"), *map(given.get, _FILE_KEYS)])
    command = _first_text(given, "command")
    return named + re.findall(_PATCHED_FILE, command) if "*** " in command else named


def _project_holding(path: str) -> str:
    """The file's own folder may be gone by now, but not the one that holds `.planning/`."""
    above, planning, _ = os.path.normpath(path).partition(f"{os.sep}.planning{os.sep}")
    return above if planning else os.path.dirname(path)


def _first_text(fields: dict[str, object], *keys: str) -> str:
    return next(iter(_texts([fields.get(key) for key in keys])), "")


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

    if not os.isatty(0):
        reader = threading.Thread(target=drain, daemon=True)  # A thread, because Windows cannot poll a pipe.
        reader.start()
        reader.join(timing.PAYLOAD_PATIENCE)
    return bytes(data)


def _parse(data: bytes | str) -> dict[str, object] | None:
    try:
        value = json.loads(data, strict=False)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _as_object(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}
