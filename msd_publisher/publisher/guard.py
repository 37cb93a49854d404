"""The one guard against writing into a plan that is half saved, or is being taken away.

An editor may have emptied a file and not yet written it, and `rm -rf` fails on a file that appears behind it.
A plan that grows or is reworded passes at once. Otherwise the guard has two parts:

1. After a loss, the plan must have been quiet for a moment. That covers any remover, whatever its name.
2. No `rm` or `git worktree remove` may be at work on it. Those can be busy for long in another folder.

A plan that has gone altogether needs no waiting for: see `Project.is_gone`.

On Windows even reading can be in the way, so there we also give way to a git that swaps files.
"""

import math
import os
import time
from collections.abc import Iterator
from pathlib import Path

from msd_publisher.freshness import record
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.model import ROADMAP
from msd_publisher.publisher.activity import Activity, git_operands
from msd_publisher.system import files, paths, timing, traits
from msd_publisher.system.processes import Command
from msd_publisher.workspace.project import DOCUMENTS, Project

_REWORDING = 16  # bytes by which a changed status may shorten a roadmap


def last_ledger(project: Project) -> Ledger | None:
    """What the last publish read, whether or not it still holds."""
    last = record.load(project.folder, project.runtime)
    return last.ledger if last else None


def wait_for_quiet(project: Project) -> bool:
    """False when our patience ran out first."""
    last = last_ledger(project)
    deadline = time.monotonic() + timing.FLUX_PATIENCE
    while is_in_flux(project.roots(), last):
        if time.monotonic() > deadline:
            return False
        time.sleep(timing.LOOK_SOON)
    return True


def is_in_flux(
    roots: list[Path], last: Ledger | None, now: float | None = None, *, save_has_ended: bool = False
) -> bool:
    """`last` is the ledger of the previous look at these planning roots.

    `save_has_ended` says that the writer was seen to close its file. A shorter roadmap is then taken sooner.
    """
    now = time.time() if now is None else now
    before = {Path(path): stamp for path, stamp in last.file_stamps().items()} if last else {}
    documents = (root / name for root in roots for name in DOCUMENTS)
    texts = dict.fromkeys([*documents, *(path for path in before if path.suffix == ".md")])
    cut_short = (path for path in texts if _is_cut_short(path, before.get(path), save_has_ended))
    if any(_changed_within(timing.QUIET, path, now) for path in cut_short):
        return True
    if last is None:
        return any(_changed_within(timing.QUIET_AT_FIRST, folder, now) for folder in _folders_of(roots))
    lost = last.lost_paths()
    if not lost:
        return False
    scenes = {_nearest_folder(Path(path)) for path in lost} | set(_folders_of(roots))
    return any(_changed_within(timing.QUIET, folder, now) for folder in scenes)


def _is_cut_short(path: Path, before: files.Stamp | None, save_has_ended: bool) -> bool:
    stamp = files.stamp(path)
    if stamp is None or stamp == before:
        return False
    size = files.size_of(stamp)
    if size == 0:
        return True
    if before is None or not files.is_same_file(stamp, before):
        return False  # It was renamed into place, whole.
    if path.name == ROADMAP and not save_has_ended:
        return size < files.size_of(before) - _REWORDING
    return size < files.size_of(before) * 0.75


def _changed_within(seconds: float, path: Path, now: float) -> bool:
    """After the clock is set back, a time far in the future is long ago."""
    stamp = files.stamp(path)
    return stamp is not None and abs(now - files.changed_at(stamp) / 1e9) < seconds


def _folders_of(roots: list[Path]) -> Iterator[Path]:
    for root in roots:
        yield root
        entries = (root / name for name in files.names_in(root) if not name.startswith("."))
        yield from filter(os.path.isdir, entries)


def _nearest_folder(path: Path) -> Path:
    return next(filter(os.path.isdir, paths.upward(path)), path)


def reading_would_hinder_git(project: Project) -> bool:
    """A checkout deletes a file and makes it again. On Windows that fails if we have the old one open."""
    return traits.READERS_HINDER_WRITERS and Activity(project).git_may_swap_files()


class PauseForGit:
    """For those who look at a plan again and again. Git commands often come in a row, so a pause must follow."""

    def __init__(self) -> None:
        self._until = -math.inf

    def must_wait(self, project: Project, now: float, *, after_an_event: bool) -> bool:
        if (after_an_event or now < self._until) and reading_would_hinder_git(project):
            self._until = now + timing.QUIET_AFTER_GIT
        return now < self._until


def is_being_removed(project: Project, activity: Activity | None = None) -> bool:
    commands = (activity or Activity(project)).commands
    return any(command.age < timing.REMOVER_AGE and _removes(command, project) for command in commands)


def _removes(command: Command, project: Project) -> bool:
    if command.program == "rm":
        targets = (Path(os.path.realpath(command.folder / word)) for word in command.words[1:])
        return any(ours.is_relative_to(target) for target in targets for ours in (project.planning, project.runtime))
    if command.program == "git" and (operands := git_operands(command))[:2] == ["worktree", "remove"]:
        return any(_names_work_tree_of(project, command.folder / word) for word in operands[2:])
    return False


def _names_work_tree_of(project: Project, named: Path) -> bool:
    """Git also takes the last part of a path, or a path from the folder that it has since left."""
    if os.path.isdir(named):
        return project.folder.is_relative_to(os.path.realpath(named))
    return named.name in project.folder.parts
