"""Settings: a flag, over a variable, over the project's file, over the user's."""

import json
import os
import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from msd_publisher.errors import FileError, SettingsError
from msd_publisher.system import files
from msd_publisher.system.text import decode
from msd_publisher.workspace.project import SETTINGS, Project
from msd_publisher.workspace.spellings import CONTRACTS, PREFIXES

# These choose a program to run, and nothing in a repository may do that.
_USER_ONLY = ("classifier", "host")


class Settings(NamedTuple):
    contract: str = "1.0"
    command_prefix: str | None = None
    git_exclude: bool = True
    classifier: str = "builtin"
    host: tuple[str, ...] = ("gsd-tools",)
    ignored: tuple[str, ...] = ()  # user-only keys that the project's file tried to set


def user_file() -> str:
    folder = os.environ.get("XDG_CONFIG_HOME", "")
    if not os.path.isabs(folder):
        folder = os.path.expanduser("~/Library/Application Support" if sys.platform == "darwin" else "~/.config")
        folder = os.environ.get("APPDATA", folder) if files.WINDOWS else folder
    return os.path.join(folder, "msd-publisher", "settings.json")


def project_file(project: Project) -> str:
    return os.path.join(project.planning, SETTINGS)


def load(project: Project, **flags: str | None) -> Settings:
    shared = _read(project_file(project))
    ignored = tuple(key for key in _USER_ONLY if shared.pop(key, None) is not None)
    given = [
        *((key, value, user_file()) for key, value in _read(user_file()).items()),
        *((key, value, project_file(project)) for key, value in shared.items()),
        *((key, os.environ.get(f"MSD_{key.upper()}") or None, f"MSD_{key.upper()}") for key in _KEYS),
        *((key, value, "the arguments") for key, value in flags.items()),
    ]
    values: dict[str, Any] = {"ignored": ignored}
    for key, value, where in given:
        if key not in _KEYS:
            raise SettingsError(f'unknown setting "{key}" in {where}.', f"The settings are: {', '.join(_KEYS)}.")
        if value is not None:
            convert, expected = _KEYS[key]
            values[key] = convert(value.strip() if isinstance(value, str) else value)
            if values[key] is None:
                raise SettingsError(f"{key} cannot be {json.dumps(value)[:80]} in {where}.", f"Use {expected}.")
    return Settings(**values)


def _read(path: str) -> dict[str, object]:
    def once_each(pairs: list[tuple[str, object]]) -> dict[str, object]:
        values = dict(pairs)
        if any(values[key] != value for key, value in pairs):
            raise SettingsError(f"{path} gives one setting two values.", "Keep one of them.")
        return values

    try:
        text = decode(data, path) if (data := files.read(path, 1 << 16)) else ""
        text = text.replace("\xa0", " ").strip("\x1a\0")
        # People type comments and last commas into a settings file. Each becomes blanks, so lines keep their numbers.
        for extra in (r"//[^\r\n]*|/\*.*?\*/", r",(?=\s*[}\]])") if text else ():
            text = re.sub(rf'("(?:[^"\\]|\\.)*+")|{extra}', _blanked, text, flags=re.S)
        values = json.loads(text, object_pairs_hook=once_each) if text.strip() else {}
    except FileError as error:
        if not os.path.lexists(path):  # A folder above it is closed to us, so nobody put settings there for us.
            return {}
        raise SettingsError(str(error), error.remedy) from error
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{path} is not valid JSON: {error}.", "Correct the file, or delete it.") from error
    if not isinstance(values, dict):
        raise SettingsError(f"{path} does not hold a JSON object.", 'Write it like {"contract": "1.1"}.')
    return values


def _blanked(found: re.Match[str]) -> str:
    return found[1] or re.sub(r"[^\n]", " ", found[0])


def _contract(value: object) -> str | None:
    return next((short for short, full in CONTRACTS.items() if str(value) in (short, full)), None)


def _switch(value: object) -> bool | None:
    words = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
    return words.get(str(value).lower())


def _command(value: object) -> tuple[str, ...] | None:
    import shlex

    try:
        if isinstance(value, str):
            value = [value] if os.path.isfile(value) else shlex.split(value, posix=not files.WINDOWS)
    except ValueError:
        return None
    if not isinstance(value, list) or not value or not all(isinstance(word, str) for word in value):
        return None
    words = tuple(map(os.path.expanduser, value))
    return words if os.path.isabs(words[0]) or not os.path.dirname(words[0]) else None


def _one_of(*choices: str) -> tuple[Callable[[object], object], str]:
    return (lambda value: value if value in choices else None), "one of " + ", ".join(choices)


_KEYS: dict[str, tuple[Callable[[object], object], str]] = {
    "contract": (_contract, '"1.0" or "1.1"'),
    "command_prefix": _one_of(*PREFIXES),
    "git_exclude": (_switch, "true or false"),
    "classifier": _one_of("builtin", "host"),
    "host": (_command, "a command on PATH or an absolute path, with any arguments"),
}
