"""Asking git while someone waits for the answer. Each function raises NoAnswerError."""

import os
import re
from functools import partial
from pathlib import Path

from msd_publisher.system import timing
from msd_publisher.workspace import git_calls
from msd_publisher.workspace.git_calls import Call

FIRST_WITH_CONFIG_HOOKS = "2.54"

_run = partial(git_calls.run, timeout=timing.GIT_TIMEOUT_IN_FOREGROUND)


def outside_any_repository() -> Path:
    return Path(Path.home().anchor)


def has_config_hooks() -> bool:
    """Whether git runs hooks that are set in its config."""
    return _numbers(_run(Call.VERSION, outside_any_repository())) >= _numbers(FIRST_WITH_CONFIG_HOOKS)


def home() -> Path:
    """On Windows git takes HOME, then HOMEDRIVE with HOMEPATH, and only then USERPROFILE."""
    printed = _config(Path(os.devnull), "--type=path", "--default", "~/", "--get", "msd.home")
    return Path(printed.removesuffix("\n"))


def tracks(top: Path, relative: str) -> bool:
    return bool(_run(Call.TRACKED, top, "--", git_calls.literally(relative)))


def ignores(top: Path, relative: str) -> bool:
    return bool(_run(Call.IS_IGNORED, top, "--", f"./{relative}"))


def untrack(top: Path, relative: str) -> None:
    """Take a file out of the index. That would fire `post-index-change`, so each hook in git's config is off."""
    hooks_off = {f"hook.{name}.enabled": "false" for name in hook_commands(top)}
    _run(Call.UNTRACK, top, "--", relative, settings=hooks_off)


def settings_in(file: Path, pattern: str) -> list[tuple[str, str]]:
    """Each key of one config file that matches, with its value."""
    return _pairs(_config(file, "-z", "--get-regexp", pattern))


def add_setting(file: Path, key: str, value: str) -> None:
    _config(file, "--add", key, value)


def remove_setting(file: Path, key: str) -> None:
    _config(file, "--unset-all", key)


def hooks_folder(top: Path) -> Path:
    printed = _run(Call.HOOKS_FOLDER, top)
    return Path(os.path.normpath(top / printed.removesuffix("\n")))


def hook_commands(folder: Path) -> dict[str, str]:
    """The command of each hook in git's config, by its name."""
    settings = _pairs(_run(Call.SETTINGS, folder, r"^hook\..*\.command$"))
    return {key.removeprefix("hook.").removesuffix(".command"): command for key, command in settings}


def hooks_at(folder: Path, event: str) -> list[str]:
    """The names of the hooks that an event runs. Only for a git that has hooks in its config."""
    return _run(Call.HOOKS_AT, folder, event).splitlines()


def stage_in_new_repository(folder: Path, relative: str) -> None:
    """For a scratch folder of ours. The user's hooks run."""
    _run(Call.INIT, folder)
    _run(Call.STAGE, folder, "--", relative)


def restore_lfs_hooks(top: Path, common: Path) -> None:
    """Whatever the repository's settings say, LFS writes only in the git folder."""
    places = {"core.hooksPath": str(common / "hooks"), "lfs.storage": str(common / "lfs")}
    _run(Call.RESTORE_LFS_HOOKS, top, settings=places)


def _config(file: Path, *arguments: str) -> str:
    return _run(Call.CONFIG_FILE, outside_any_repository(), str(file), *arguments)


def _pairs(printed: str) -> list[tuple[str, str]]:
    settings = (setting.partition("\n") for setting in printed.split("\0") if setting)
    return [(key, value) for key, _, value in settings]


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
