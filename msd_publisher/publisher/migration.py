"""Carrying over what was kept in `.planning/.cache/msd/`: by release 0.1.0, or before the project had git."""

import os
from contextlib import suppress

from msd_publisher.errors import Error, FileError
from msd_publisher.system import files, writes
from msd_publisher.workspace import runtime
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project

# The command prefix, the last good copies, a failure that nobody has seen, the log, and what `uninstall` needs.
_WORTH_KEEPING = ("memory.json", "good.", "failure.json", "log", "msd-receipt.")


def carry_over(project: Project, ledger: Ledger) -> list[Error]:
    """Move it to the git folder, and clear the work tree. Gives a warning if an old watcher is in the way."""
    old = project.runtime_without_git
    if old == project.runtime or not ledger.exists(old) or not os.path.isdir(project.runtime):
        return []
    if os.path.islink(old) or os.path.islink(os.path.dirname(old)):
        return []
    from msd_publisher.marker import liveness, post

    if watcher := liveness.outdated_watcher_of(project):
        return [post.outdated_watcher(project, watcher)]
    for name in files.names_in(old):
        if name.startswith(_WORTH_KEEPING):
            _copy(os.path.join(old, name), project)
    # Last goes the file that hides the others from git.
    for name in sorted(files.names_in(old), key=lambda name: name == ".gitignore"):
        writes.remove(os.path.join(old, name))
    with suppress(OSError):
        os.rmdir(old)
        os.rmdir(os.path.dirname(old))
    return []


def _copy(path: str, project: Project) -> None:
    name = os.path.basename(path)
    with suppress(FileError):
        data = files.read(path, follow=False)
        if data is not None and not os.path.lexists(project.runtime_file(name)):
            runtime.store(project, name, data)
