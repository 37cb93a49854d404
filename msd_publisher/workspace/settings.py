"""Settings: a flag, over a variable, over the project's file, over the user's."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct

from msd_publisher.errors import Error, FileError, SettingsError
from msd_publisher.system import files, jsonc, programs, user_folders
from msd_publisher.system.text import decode
from msd_publisher.workspace.project import SETTINGS, Project

CONTRACTS = {"1.0": "1.0.0", "1.1": "1.1.0"}
PREFIXES = ("/gsd:", "/gsd-", "$gsd-", "/msd:", "/msd-", "$msd-")
_SIZE_LIMIT = 64 * 1024
# These choose a program to run, and nothing in a repository may do that.
_USER_ONLY = ("classifier", "host", "notify_command")
_SWITCH_WORDS = {
    True: ("true", "yes", "on", "1"),
    False: ("false", "no", "off", "0"),
}


class Settings(Struct, frozen=True, kw_only=True):
    contract: str = "1.0"
    command_prefix: str | None = None
    git_exclude: bool = True
    classifier: str = "builtin"
    host: tuple[str, ...] = ("gsd-tools",)
    notify_command: tuple[str, ...] = ()
    warnings: tuple[Error, ...] = ()  # about the keys that were passed over


class _Rule(Struct, frozen=True):
    convert: Callable[[object], object]  # gives None for a value that the setting cannot have
    expected: str


def user_file() -> Path:
    return user_folders.config() / "settings.json"


def project_file(project: Project) -> Path:
    return project.planning / SETTINGS


def load(project: Project, **flags: str | None) -> Settings:
    own, shared = _read(user_file()), _read(project_file(project))
    allowed = {key: value for key, value in shared.items() if key not in _USER_ONLY}
    values = _checked(own, source=user_file())
    values |= _checked(allowed, source=project_file(project))
    values |= _from_variables()
    values |= _checked(flags, source="the arguments")
    warnings = [
        *_unknown_keys(own, user_file()),
        *_unknown_keys(shared, project_file(project)),
        *(_not_for_a_project(key, project) for key in _USER_ONLY if shared.get(key) is not None),
    ]
    return Settings(**values, warnings=tuple(warnings))


def of_user() -> Settings:
    """For what belongs to no project."""
    return Settings(**_checked(_read(user_file()), source=user_file()) | _from_variables())


def _from_variables() -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, variable in VARIABLES.items():
        values |= _checked({key: os.environ.get(variable) or None}, source=variable)
    return values


def _unknown_keys(given: dict[str, Any], file: Path) -> list[Error]:
    """A newer release may know them, so they stop nothing."""
    remedy = f"The settings are: {', '.join(_RULES)}."
    return [Error(f'the unknown setting "{key}" in {file} is ignored.', remedy) for key in given if key not in _RULES]


def _not_for_a_project(key: str, project: Project) -> Error:
    return Error(
        f'"{key}" in {project_file(project)} is ignored: a repository may not choose what we run.',
        f"Set it in {user_file()}, or as {VARIABLES[key]}.",
    )


def _read(path: Path) -> dict[str, Any]:
    if not os.path.lexists(path):
        return {}

    def object_without_conflict(pairs: list[tuple[str, object]]) -> dict[str, object]:
        members = dict(pairs)
        for key, value in pairs:
            if members[key] != value:
                raise SettingsError(f'{path} gives "{key}" two values.', "Keep one of them.")
        return members

    try:
        text = decode(files.read(path, _SIZE_LIMIT) or b"")
        # Text that was pasted from a web page has no-break spaces, between a command's words too.
        values = jsonc.load(text.replace("\xa0", " "), object_without_conflict)
    except FileError as error:
        raise SettingsError(str(error), error.remedy) from error
    except ValueError as error:
        raise SettingsError(f"{path} is not valid JSON: {error}.", "Correct the file, or delete it.") from error
    if not isinstance(values, dict):
        raise SettingsError(f"{path} does not hold a JSON object.", 'Write it like {"contract": "1.1"}.')
    return values


def _checked(given: dict[str, Any], source: Path | str) -> dict[str, Any]:
    """The known settings that one source gives, converted. A null gives none."""
    return {key: _converted(key, given[key], source) for key in _RULES if given.get(key) is not None}


def _converted(key: str, value: object, source: Path | str) -> object:
    if isinstance(value, str):
        value = value.strip()
    converted = _RULES[key].convert(value)
    if converted is None:
        raise SettingsError(f"{key} cannot be {json.dumps(value)[:80]} in {source}.", f"Use {_RULES[key].expected}.")
    return converted


def _contract(value: object) -> str | None:
    for short, full in CONTRACTS.items():
        if str(value) in (short, full):
            return short
    return None


def _switch(value: object) -> bool | None:
    for position, words in _SWITCH_WORDS.items():
        if str(value).lower() in words:
            return position
    return None


def _command(value: object) -> tuple[str, ...] | None:
    words = tuple(os.path.expanduser(word) for word in _words(value))
    if not words or _depends_on_the_current_folder(words[0]):
        return None
    return words


def _words(command: object) -> list[str]:
    """The words of a command that is given as a list or a line; none when it is neither."""
    if isinstance(command, list) and all(isinstance(word, str) for word in command):
        return command
    if not isinstance(command, str):
        return []
    if os.path.isfile(command):
        return [command]
    try:
        return programs.words_of(command)
    except ValueError:
        return []


def _depends_on_the_current_folder(program: str) -> bool:
    return bool(os.path.dirname(program)) and not os.path.isabs(program)


def _one_of(*choices: str) -> _Rule:
    def convert(value: object) -> object:
        return value if value in choices else None

    return _Rule(convert, expected="one of " + ", ".join(choices))


_COMMAND = _Rule(_command, expected="a command on PATH or an absolute path, with any arguments")
_RULES = {
    "contract": _Rule(_contract, expected='"1.0" or "1.1"'),
    "command_prefix": _one_of(*PREFIXES),
    "git_exclude": _Rule(_switch, expected="true or false"),
    "classifier": _one_of("builtin", "host"),
    "host": _COMMAND,
    "notify_command": _COMMAND,
}
VARIABLES = {key: f"MSD_{key.upper()}" for key in _RULES}
