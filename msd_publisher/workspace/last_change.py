"""When a plan was last changed, by git and by its files. A checkout gives every file a new time, so git comes first."""

import os
from collections.abc import Iterable
from pathlib import Path

from msd_publisher.system import files
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace import git, git_calls
from msd_publisher.workspace.git_calls import Call
from msd_publisher.workspace.project import DOCUMENTS, SNAPSHOT, Project


def of(project: Project, root: Path) -> float:
    """Its last commit or uncommitted edit, in seconds from the epoch. Where git has no commit of it, its files tell."""
    repository = project.repository
    if repository is None:
        return _latest(_files_in(root))
    folder = os.path.dirname(repository.relative(root / DOCUMENTS[0]))
    try:
        commit = git_calls.run(Call.LAST_COMMIT, repository.top, "--", git_calls.literally(folder)).split()
    except NoAnswerError:
        commit = []
    status = git.Questions(project).status() if commit else None
    if status is None:
        return _latest(_files_in(root))
    edited = (repository.top / path for path in status.changed | status.untracked if path.startswith(f"{folder}/"))
    return max(float(commit[0]), _latest(edited))


def _files_in(root: Path) -> Iterable[Path]:
    return (Path(folder, name) for folder, _, names in os.walk(root) for name in names if name.endswith(".md"))


def _latest(paths: Iterable[Path]) -> float:
    stamps = (files.stamp(path) for path in paths if not path.name.startswith((SNAPSHOT, ".")))  # Those are ours.
    return max((files.modified_at(stamp) / 1e9 for stamp in stamps if stamp), default=0.0)
