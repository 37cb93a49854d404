"""Git LFS, whose hooks release 0.1.0 took. A push then succeeded, and uploaded no large file."""

from pathlib import Path

from msd_publisher.system import programs
from msd_publisher.workspace.git_environment import plain_environment

EVENTS = ("post-checkout", "post-commit", "post-merge", "pre-push")
_TIMEOUT = 30.0
_A_HOOK_IS_TAKEN = 2


def is_used(common: Path) -> bool:
    return (common / "lfs" / "objects").is_dir()


def restore_hooks(top: Path) -> None:
    """LFS would write them at its next use, but a push may come first. Raises NoAnswerError."""
    if programs.locate("git-lfs"):
        programs.output(["git-lfs", "update"], str(top), plain_environment(), _TIMEOUT, fine=(0, _A_HOOK_IS_TAKEN))
