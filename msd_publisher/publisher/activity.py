"""What git and the hook runners are doing in a work tree, as far as it bears on writing there."""

import os
from functools import cached_property
from pathlib import Path

from msd_publisher.freshness import finder
from msd_publisher.system import processes, timing
from msd_publisher.system.processes import Command
from msd_publisher.workspace.project import Project

_OF_INTEREST = ("git", "rm", "pre-commit", "prek", "python")
_RUNNERS = ("pre-commit", "pre_commit", "prek")
_RUN_NO_HOOK = {"auto-update", "autoupdate", "cache", "clean", "gc", "install", "install-hooks", "self", "uninstall"}
_LEAVE_FILES_ALONE = {"add", "commit", "status"}
_SWAP_FILES = {
    "am", "checkout", "cherry-pick", "merge", "pull", "rebase", "reset", "restore", "revert", "stash", "switch",
}  # fmt: skip


class Activity:
    """One look at the machine's processes, taken when the first question needs it."""

    def __init__(self, project: Project) -> None:
        self._repository = project.repository

    @cached_property
    def commands(self) -> list[Command]:
        return list(processes.commands(_OF_INTEREST))

    def runner_is_at_work(self) -> bool:
        """pre-commit and prek stash unstaged edits while they run, so the plan on disk is not the user's."""
        return any(_runs_hooks(command) and self._is_here(command, timing.RUNNER_AGE) for command in self.commands)

    def git_is_at_work(self) -> bool:
        """A commit that waits for its message to be typed has taken what it needs, and does not count."""
        subcommands = self._git_subcommands()
        if subcommands == {"commit"}:
            return not self._message_is_being_typed()
        return bool(subcommands)

    def stash_is_at_work(self) -> bool:
        """`git stash --all` saves our file and then deletes it. One that we wrote in between would fail the pop."""
        return "stash" in self._git_subcommands()

    def git_may_be_writing_files(self) -> bool:
        """A checkout holds the index's lock while it writes. So does `git commit -a`, which writes none."""
        if self._repository is None or not os.path.exists(f"{self._repository.index}.lock"):
            return False
        return not self._git_subcommands() <= _LEAVE_FILES_ALONE

    def git_may_swap_files(self) -> bool:
        return not _SWAP_FILES.isdisjoint(self._git_subcommands())

    def _git_subcommands(self) -> set[str]:
        gits = (command for command in self.commands if command.program == "git")
        return {word for git in gits if self._is_here(git, timing.GIT_AGE) for word in git_operands(git)[:1] or [""]}

    def _message_is_being_typed(self) -> bool:
        editors = (command for command in processes.commands(("",)) if command.words[-1].endswith("COMMIT_EDITMSG"))
        return any(self._is_here(editor, timing.GIT_AGE) for editor in editors)

    def _is_here(self, command: Command, younger_than: float) -> bool:
        """In this very work tree: not in a worktree or a submodule that lies inside it."""
        if self._repository is None or command.age >= younger_than:
            return False
        work_tree = finder.work_tree_around(command.folder)
        return work_tree is not None and Path(work_tree[0]) == self._repository.top


def git_operands(git: Command) -> list[str]:
    """The subcommand, and the words after it that are no options."""
    words = iter(git.words[1:])
    for word in words:
        if word in ("-C", "-c"):
            next(words, None)
        elif not word.startswith("-"):
            return [word, *_without_options(list(words))]
    return []


def _runs_hooks(command: Command) -> bool:
    words = _script_and_arguments(command) if command.program.startswith("python") else command.words
    if not words or processes.program_named(words[0]) not in _RUNNERS:
        return False
    is_a_plain_hook = Path(words[0]).parent.name == "hooks"
    return not is_a_plain_hook and _RUN_NO_HOOK.isdisjoint(_without_options(words[1:])[:1])


def _script_and_arguments(python: Command) -> list[str]:
    """A module counts as a script: `-m pre_commit`, or `-mpre_commit`."""
    return _without_options([word.removeprefix("-m") for word in python.words[1:] if word != "-m"])


def _without_options(words: list[str]) -> list[str]:
    return [word for word in words if not word.startswith("-")]
