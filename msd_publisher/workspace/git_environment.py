"""The environment for our git calls: free of a hook's variables, and running nothing that a repository configures."""

import os
import shlex
from collections.abc import Mapping
from contextlib import suppress

# `git rev-parse --local-env-vars`, which a hook inherits, and what changes the meaning of our paths.
_HOOK_VARIABLES = (
    "ALTERNATE_OBJECT_DIRECTORIES", "COMMON_DIR", "CONFIG", "CONFIG_COUNT", "CONFIG_PARAMETERS", "DIR", "GRAFT_FILE",
    "IMPLICIT_WORK_TREE", "INDEX_FILE", "INTERNAL_SUPER_PREFIX", "NO_REPLACE_OBJECTS", "OBJECT_DIRECTORY", "PREFIX",
    "REPLACE_REF_BASE", "SHALLOW_FILE", "WORK_TREE",
    "LITERAL_PATHSPECS", "GLOB_PATHSPECS", "NOGLOB_PATHSPECS", "ICASE_PATHSPECS",
)  # fmt: skip
_HARMLESS = {"core.fsmonitor": "", "core.hooksPath": os.devnull, "log.showSignature": "false"}
_SAFE_DIRECTORY = "safe.directory"


def plain_environment() -> dict[str, str]:
    """Of the settings given through variables only `safe.directory` stays: without it, git refuses in a container."""
    dropped = {f"GIT_{name}" for name in _HOOK_VARIABLES}
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    trusted = [value for key, value in _settings_in_variables() if key.lower() == _SAFE_DIRECTORY]
    for index, folder in enumerate(trusted):
        environment[f"GIT_CONFIG_KEY_{index}"] = _SAFE_DIRECTORY
        environment[f"GIT_CONFIG_VALUE_{index}"] = folder
        environment["GIT_CONFIG_COUNT"] = str(index + 1)
    return environment


def _settings_in_variables() -> list[tuple[str, str]]:
    """From GIT_CONFIG_COUNT and its pairs, then from `git -c`."""
    settings = []
    with suppress(ValueError, KeyError):
        for index in range(int(os.environ.get("GIT_CONFIG_COUNT", "0"))):
            settings.append((os.environ[f"GIT_CONFIG_KEY_{index}"], os.environ[f"GIT_CONFIG_VALUE_{index}"]))
    with suppress(ValueError):
        for word in shlex.split(os.environ.get("GIT_CONFIG_PARAMETERS", "")):
            key, _, value = word.partition("=")
            settings.append((key, value))
    return settings


def safe_environment(settings: Mapping[str, str] | None = None) -> dict[str, str]:
    """An environment in which git, whoever starts it, has these settings, and runs no monitor, hook file or fetch."""
    config = {**_HARMLESS, **(settings or {})}
    return plain_environment() | {
        "GIT_CONFIG_PARAMETERS": " ".join(_parameter(key, value) for key, value in config.items()),
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_ALLOW_PROTOCOL": "",
    }


def _parameter(key: str, value: str) -> str:
    if "=" in key:  # This spelling needs git 2.31, and an older one refuses to run: both are safe.
        return f"{_quoted(key)}={_quoted(value)}"
    return _quoted(f"{key}={value}")


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"
