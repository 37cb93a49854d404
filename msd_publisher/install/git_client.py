"""Asking git while someone waits for the answer. Each function raises NoAnswerError."""

import os
import re
from pathlib import Path

from msd_publisher.system import programs
from msd_publisher.workspace.git_environment import plain_environment, safe_environment

FIRST_WITH_CONFIG_HOOKS = "2.54"
_PATIENCE = 30.0
_YES_OR_NO = (0, 1)


def ask(folder: Path, *words: str) -> str:
    """What git prints, with no hook file or monitor run."""
    return _output(folder, words, safe_environment())


def ask_as_user(folder: Path, *words: str) -> str:
    """What git prints with the user's settings as they are, and our own hooks on."""
    return _output(folder, words, plain_environment() | {"MSD_SKIP": "0"})


def has_config_hooks() -> bool:
    """Whether git runs hooks that are set in its config."""
    version = ask(Path(Path.home().anchor), "version")
    return _numbers(version) >= _numbers(FIRST_WITH_CONFIG_HOOKS)


def untrack(top: Path, path: str) -> None:
    """Take a file out of the index. That would fire `post-index-change`, so each hook in git's config is off."""
    options = []
    if has_config_hooks():
        keys = ask(top, "config", "-z", "--name-only", "--get-regexp", r"^hook\..*\.event$").split("\0")
        # Unlike -c, this option takes a name with "=" in it.
        options = [f"--config-env={key.removesuffix('event')}enabled=MSD_FALSE" for key in keys if key]
    command = ["git", *options, "update-index", "--force-remove", "--", path]
    programs.output(command, str(top), safe_environment() | {"MSD_FALSE": "false"}, _PATIENCE)


def _output(folder: Path, words: tuple[str, ...], environment: dict[str, str]) -> str:
    return os.fsdecode(programs.output(["git", *words], str(folder), environment, _PATIENCE, fine=_YES_OR_NO))


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
