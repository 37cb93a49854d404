"""What other processes are doing in a work tree, as far as it bears on writing there."""

import os
import time

from msd_publisher.system import files, paths, processes
from msd_publisher.system.processes import Command
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.repository import Repository

# Seconds. A pager keeps git alive for as long as a person reads, so an old one does not count.
_GIT_AGE = 10.0
_RUNNER_AGE = 1800.0
_REMOVAL_AGE = 600.0
_LEAVE_FILES_ALONE = {"add", "commit", "status"}


def runner_at_work(repository: Repository) -> bool:
    """pre-commit and prek stash unstaged edits while they run, so the plan on disk is not the user's."""
    return any(map(_is_runner, _commands_in(repository, ("pre-commit", "prek", "python"), _RUNNER_AGE)))


def _is_runner(command: Command) -> bool:
    """`prek`, `python -mpre_commit` or `python …/bin/pre-commit`; not a plain hook named pre-commit."""
    if command.program.startswith(("prek", "pre-commit")):
        return True
    scripts = (word for word in command.words[1:4] if os.path.basename(os.path.dirname(word)) != "hooks")
    names = {os.path.basename(script).removeprefix("-m") for script in scripts}
    return command.program.startswith("python") and not names.isdisjoint({"pre_commit", "pre-commit"})


def git_at_work(repository: Repository) -> bool:
    """A commit that waits for its message to be typed has taken what it needs, and does not count."""
    subcommands = _git_subcommands(repository)
    if subcommands == {"commit"}:
        return not _message_is_being_typed(repository)
    return bool(subcommands)


def stash_at_work(repository: Repository) -> bool:
    """`git stash --all` saves our file and then deletes it. One that we wrote in between would fail the pop."""
    return "stash" in _git_subcommands(repository)


def git_may_be_writing_files(repository: Repository) -> bool:
    """A checkout holds the index's lock while it writes. So does `git commit -a`, which writes none."""
    if not os.path.exists(repository.index + ".lock"):
        return False
    return not _git_subcommands(repository) <= _LEAVE_FILES_ALONE


def git_was_just_used(repository: Repository) -> bool:
    stamp = files.stamp(repository.folder)
    return stamp is None or abs(time.time_ns() - files.modified_at(stamp)) < _GIT_AGE * 1e9


def removal_under_way(project: Project) -> bool:
    """`rm -rf` and `git worktree remove` fail on a file that appears behind them."""
    candidates = (command for command in processes.commands(("rm", "git")) if command.age < _REMOVAL_AGE)
    return any(_removes(command, project) for command in candidates)


def _removes(command: Command, project: Project) -> bool:
    if command.program == "git":
        removes_a_work_tree = _subcommand(command) == "worktree" and "remove" in command.words
        return removes_a_work_tree and _is_linked_work_tree(project)
    targets = (os.path.realpath(os.path.join(command.folder, word)) for word in command.words[1:])
    return command.program == "rm" and any(paths.is_inside(project.planning, target) for target in targets)


def _is_linked_work_tree(project: Project) -> bool:
    return project.repository is not None and project.repository.folder != project.repository.common


def _message_is_being_typed(repository: Repository) -> bool:
    return any(command.words[-1].endswith("COMMIT_EDITMSG") for command in _commands_in(repository, ("",), _GIT_AGE))


def _git_subcommands(repository: Repository) -> set[str]:
    commands = _commands_in(repository, ("git",), _GIT_AGE)
    return {_subcommand(command) for command in commands if command.program == "git"}


def _subcommand(command: Command) -> str:
    words = iter(command.words[1:])
    for word in words:
        if word in ("-C", "-c"):
            next(words, None)
        elif not word.startswith("-"):
            return word
    return ""


def _commands_in(repository: Repository, names: tuple[str, ...], younger_than: float) -> list[Command]:
    return [command for command in processes.commands(names, inside=repository.top) if command.age < younger_than]
