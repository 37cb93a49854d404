"""Asking git while someone waits for the answer. Each function raises NoAnswerError."""

import os
import re
from pathlib import Path

from msd_publisher.system import programs
from msd_publisher.workspace.git_environment import plain_environment, safe_environment

FIRST_WITH_CONFIG_HOOKS = "2.54"
_PATIENCE = 30.0
_YES_OR_NO = (0, 1)
_AN_LFS_HOOK_IS_TAKEN = 2


def has_config_hooks() -> bool:
    """Whether git runs hooks that are set in its config."""
    return _numbers(_ask(_nowhere(), "version")) >= _numbers(FIRST_WITH_CONFIG_HOOKS)


def home() -> Path:
    """On Windows git takes HOME, then HOMEDRIVE with HOMEPATH, and only then USERPROFILE."""
    printed = _ask(_nowhere(), "config", "--file", os.devnull, "--type=path", "--default", "~/", "--get", "msd.home")
    return Path(printed.removesuffix("\n"))


def tracks(top: Path, relative: str) -> bool:
    return bool(_ask(top, "ls-files", "-z", "--", f":(literal){relative}"))


def ignores(top: Path, relative: str) -> bool:
    return bool(_ask(top, "check-ignore", "--", f"./{relative}", fine=_YES_OR_NO))


def untrack(top: Path, relative: str) -> None:
    """Take a file out of the index. That would fire `post-index-change`, so each hook in git's config is off."""
    options = []
    if has_config_hooks():
        # Unlike -c, this option takes a name with "=" in it.
        options = [f"--config-env=hook.{name}.enabled=MSD_FALSE" for name in hook_commands(top)]
    words = (*options, "update-index", "--force-remove", "--", relative)
    _output(top, words, safe_environment() | {"MSD_FALSE": "false"}, fine=(0,))


def settings_in(file: Path, pattern: str) -> list[tuple[str, str]]:
    """Each key of one config file that matches, with its value."""
    return _pairs(_ask(_nowhere(), "config", "--file", str(file), "-z", "--get-regexp", pattern, fine=_YES_OR_NO))


def add_setting(file: Path, key: str, value: str) -> None:
    _ask(_nowhere(), "config", "--file", str(file), "--add", key, value)


def remove_setting(file: Path, key: str) -> None:
    _ask(_nowhere(), "config", "--file", str(file), "--unset-all", key)


def hooks_folder(top: Path) -> Path:
    printed = _ask_as_user(top, "rev-parse", "--git-path", "hooks")
    return Path(os.path.normpath(top / printed.removesuffix("\n")))


def hook_commands(folder: Path) -> dict[str, str]:
    """The command of each hook in git's config, by its name."""
    printed = _ask_as_user(folder, "config", "-z", "--get-regexp", r"^hook\..*\.command$", fine=_YES_OR_NO)
    return {key.removeprefix("hook.").removesuffix(".command"): command for key, command in _pairs(printed)}


def hooks_at(folder: Path, event: str) -> list[str]:
    """The names of the hooks that an event runs. Only for a git that has hooks in its config."""
    return _ask_as_user(folder, "hook", "list", event, fine=_YES_OR_NO).splitlines()


def stage_in_new_repository(folder: Path, relative: str) -> None:
    """For a scratch folder of ours. The user's hooks run."""
    _ask(folder, "init", "--template=")
    _ask_as_user(folder, "update-index", "--add", "--", relative)


def restore_lfs_hooks(top: Path, common: Path) -> None:
    """Whatever the repository's settings say, LFS writes only in the git folder."""
    places = ("-c", f"core.hooksPath={common / 'hooks'}", "-c", f"lfs.storage={common / 'lfs'}")
    _ask(top, *places, "lfs", "update", fine=(0, _AN_LFS_HOOK_IS_TAKEN))


def _ask(folder: Path, *words: str, fine: tuple[int, ...] = (0,)) -> str:
    """What git prints, with no hook file or monitor run."""
    return _output(folder, words, safe_environment(), fine)


def _ask_as_user(folder: Path, *words: str, fine: tuple[int, ...] = (0,)) -> str:
    """What git prints with the user's settings as they are, and our own hooks on."""
    return _output(folder, words, plain_environment() | {"MSD_SKIP": "0"}, fine)


def _output(folder: Path, words: tuple[str, ...], environment: dict[str, str], fine: tuple[int, ...]) -> str:
    return os.fsdecode(programs.output(["git", *words], folder, environment, _PATIENCE, fine))


def _nowhere() -> Path:
    return Path(Path.home().anchor)


def _pairs(printed: str) -> list[tuple[str, str]]:
    settings = (setting.partition("\n") for setting in printed.split("\0") if setting)
    return [(key, value) for key, _, value in settings]


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
