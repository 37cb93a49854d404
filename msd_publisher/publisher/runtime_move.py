"""Moving the runtime folder from `.planning/.cache/msd/` to the git folder, once a project has one."""

import os
from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import files, writes
from msd_publisher.workspace import git, runtime
from msd_publisher.workspace.project import Project

# The command prefix, the last good copies, a failure that nobody has seen, the log, and what `uninstall` needs.
_WORTH_KEEPING = ("memory.json", "good.", "failure.json", "log", "msd-receipt.")


def carry_over(project: Project, questions: git.Questions, ledger: Ledger) -> None:
    """Move it to the git folder, and clear the work tree."""
    old = project.runtime_without_git
    if old == project.runtime or not ledger.exists(old) or not os.path.isdir(project.runtime):
        return
    if not _is_ours(old, questions):
        return
    for name in files.names_in(old):
        if name.startswith(_WORTH_KEEPING):
            _copy(old / name, project)
    # Last goes the file that hides the others from git.
    for name in sorted(files.names_in(old), key=lambda name: name == ".gitignore"):
        writes.remove(old / name)
    with suppress(OSError):
        old.rmdir()
        old.parent.rmdir()


def _is_ours(old: Path, questions: git.Questions) -> bool:
    """A folder that is linked, or in which git may track a file, is the repository's."""
    if os.path.islink(old) or os.path.islink(old.parent):
        return False
    return questions.tracked_in_plan(f"/{old.parent.name}/{old.name}/") == []


def _copy(path: Path, project: Project) -> None:
    with suppress(FileError):
        data = files.read(path, follow=False)
        if data is not None and not os.path.lexists(project.runtime / path.name):
            runtime.store(project, path.name, data)
