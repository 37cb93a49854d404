"""`prek.toml`. Each function raises ValueError with the reason to leave the file alone."""

import json
import tomllib
from typing import Any

from msd_publisher.install.runners import entry
from msd_publisher.system.text import line_end

_TYPES_LINE = f"{entry.TYPES_KEY} = {json.dumps(entry.STAGES)}  # msd-hooks"
_LINES = [
    "[[repos]]",
    'repo = "local"',
    "[[repos.hooks]]",
    f'id = "{entry.HOOK_ID}"',
    f'name = "{entry.NAME}"',
    f"entry = {entry.QUOTED_COMMAND}",
    'language = "system"',
    "always_run = true",
    "pass_filenames = false",
    f"stages = {json.dumps(entry.STAGES)}",
]


def load(text: str) -> Any:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML ({error})") from None


def with_entry(text: str, place: str) -> str:
    newline = line_end(text)
    settings = load(text)
    if "repos" in settings and "[[repos]]" not in text.replace(" ", ""):
        raise ValueError('its "repos" is written in brackets, not as [[repos]] tables')
    lines = entry.ending_in(newline, text).splitlines(keepends=True)
    if entry.TYPES_KEY not in settings:
        lines.insert(_first_setting(lines), _TYPES_LINE + newline)
    lines += [line + newline for line in entry.marked(_LINES, place)]
    return "".join(lines)


def without_entry(text: str, place: str) -> str | None:
    return entry.cut(text, place, _TYPES_LINE)


def _first_setting(lines: list[str]) -> int:
    """A key of the top level must stand above every table, and a `#:schema` comment above that."""
    for index, line in enumerate(lines):
        if not line.startswith("#") or line.startswith(entry.BEGIN):
            return index
    return len(lines)
