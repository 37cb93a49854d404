"""Every git call that we make, and the one function that makes them.

A repository's config can name programs, and an unpacked archive brings its own. Git's plumbing obeys few of those
settings, so each call is plumbing where one will do. `tests/workspace/test_git_calls.py` makes each call
in a repository in which every such setting is a trap.
"""

import os
from collections.abc import Mapping
from enum import Enum
from pathlib import Path

from msgspec import Struct

from msd_publisher.system import programs, timing
from msd_publisher.workspace import git_environment


class _Usage(Struct, frozen=True):
    words: str
    may_say_no: int = 0  # an exit status that is an answer, and no failure
    as_the_user: bool = False  # with hooks and the monitor as they are set, and our own marker on


class Call(Enum):
    # For a publish, and for the views.
    TRACKED = _Usage("ls-files -z")
    STASHES_WITH = _Usage(
        "rev-list --walk-reflogs --ignore-missing --full-history --timestamp --max-count=1 refs/stash"
    )
    SETTING_NAMES = _Usage("config -z --name-only --get-regexp", may_say_no=1)
    # The plumbing takes a touched file for a changed one, and needs four calls. A submodule would run its own filters.
    STATUS = _Usage("status --porcelain=v2 --branch -z --no-renames --ignore-submodules=dirty")
    LAST_COMMIT = _Usage("rev-list --timestamp --max-count=1 HEAD")
    # The plumbing needs two calls. The walk ends at the commit that made the folder.
    FOLDER_HISTORY = _Usage(
        "log -z --format=%ct --raw -c --root --no-abbrev --no-renames --no-follow --no-color --remove-empty"
        " --ignore-missing HEAD"
    )
    BRANCH = _Usage("symbolic-ref --quiet HEAD")

    # For msd-hooks.
    VERSION = _Usage("version")
    IS_IGNORED = _Usage("check-ignore", may_say_no=1)
    UNTRACK = _Usage("update-index --force-remove")
    CONFIG_FILE = _Usage("config --file", may_say_no=1)
    HOOKS_FOLDER = _Usage("rev-parse --git-path hooks", as_the_user=True)
    SETTINGS = _Usage("config -z --get-regexp", may_say_no=1, as_the_user=True)
    HOOKS_AT = _Usage("hook list", may_say_no=1, as_the_user=True)  # No plumbing gives this.
    RESTORE_LFS_HOOKS = _Usage("lfs update", may_say_no=2)

    # Only in a scratch folder of our own, to try the user's hooks.
    INIT = _Usage("init --quiet --template=", as_the_user=True)
    STAGE = _Usage("update-index --add", as_the_user=True)


def run(
    call: Call,
    folder: Path,
    *arguments: str,
    settings: Mapping[str, str] | None = None,
    timeout: float = timing.GIT_TIMEOUT,
) -> str:
    """What git prints. `settings` go over the repository's. Raises NoAnswerError."""
    usage = call.value
    if usage.as_the_user:
        environment = git_environment.plain_environment() | {"MSD_SKIP": "0"}
    else:
        environment = git_environment.safe_environment(settings)
    command = ["git", "--no-optional-locks", *usage.words.split(), *arguments]
    return os.fsdecode(programs.output(command, folder, environment, timeout, fine=(0, usage.may_say_no)))


def literally(path: str) -> str:
    return f":(literal){path}"


def filters_off(setting_names: list[str]) -> dict[str, str]:
    """The settings that switch off each filter that these names define."""
    filters = {name.rpartition(".")[0] for name in setting_names}
    return {f"{name}.{key}": "" for name in filters for key in ("clean", "smudge", "process", "required")}
