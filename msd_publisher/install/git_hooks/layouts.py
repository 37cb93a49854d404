"""Which files we use where git runs no hook from its config. That depends on whose hooks folder it is."""

import os
from pathlib import Path
from typing import NamedTuple

from msd_publisher.install import git_client

# Git LFS needs post-checkout, post-commit, post-merge and pre-push, and silently does without one that
# is taken. These two see every command that changes a file, and a commit that finds the index in order.
# Only reference-transaction would see a push too, but git starts it twice for each ref that any command touches.
OWN_EVENTS = ("post-index-change", "prepare-commit-msg")
# husky has taken every name but post-index-change already, and runs the team's script of that name.
_HUSKY_EVENTS = ("post-commit", "post-checkout", "pre-push")
_HUSKY_RUNNER = "h"


class Layout(NamedTuple):
    folder: Path  # that git runs hooks from
    local_hooks: tuple[Path, ...] = ()  # that are this machine's alone
    shared_scripts: tuple[Path, ...] = ()  # that git may track
    first_line: str = ""  # of a new shared script

    @property
    def belongs_to_others(self) -> bool:
        """Other repositories may use the folder too."""
        return not self.local_hooks and not self.shared_scripts


def find(top: Path, common: Path) -> Layout:
    """Raises NoAnswerError."""
    printed = git_client.ask_as_user(top, "rev-parse", "--git-path", "hooks").removesuffix("\n")
    folder = Path(os.path.normpath(top / printed))
    own_events = tuple(folder / event for event in OWN_EVENTS)
    real_folder = folder.resolve()
    if real_folder.is_relative_to(common.resolve()):
        return Layout(folder, local_hooks=own_events)
    if not real_folder.is_relative_to(top):
        return Layout(folder)
    if _is_huskys(folder):
        return of_husky(folder)
    return Layout(folder, shared_scripts=own_events, first_line="#!/bin/sh\n")


def of_husky(folder: Path) -> Layout:
    """husky makes `folder` anew on each machine, keeps it out of git, and leaves other files in it alone."""
    scripts = tuple(folder.parent / event for event in _HUSKY_EVENTS)
    if not (folder / _HUSKY_RUNNER).is_file():  # Nothing would keep a file of ours there out of git yet.
        return Layout(folder, shared_scripts=scripts)
    return Layout(folder, local_hooks=(folder / "post-index-change",), shared_scripts=scripts)


def _is_huskys(folder: Path) -> bool:
    return folder.name == "_"
