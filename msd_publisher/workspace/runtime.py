"""The runtime folder: where a project's marker, lock, log and memory live.

It is in the work tree's own git folder. Files of ours in the work tree would make `git worktree
remove`, `git stash --all` and `rm -rf` fail. Only a project without git has it in `.planning/`.
No write follows a link on the way down from those two folders.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.freshness import finder
from msd_publisher.freshness.finder import RUNTIME, has_plan_or_leftovers
from msd_publisher.system import files, paths, writes
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.repository import Repository

FAILURE = "failure.json"  # of the last publish. While it is there, the preload leaves the write to GSD.


_SUBFOLDERS = "subfolders"


def prepare(project: Project) -> None:
    """Make the runtime folder. Never makes `.planning/` or the git folder."""
    refuse_links(project)
    if project.repository:
        _make(project.repository.folder, project.runtime)
        _list_subfolder(project.repository, project.folder)
    else:
        _make(project.planning, project.runtime)
        _add_line(project.runtime / ".gitignore", b"*")  # for the day when the project gets a repository


def remove(project: Project) -> None:
    """Delete the runtime folder, but for what plans in subfolders still need. It is a cache, so errors are ignored."""
    folder = project.runtime
    if finder.is_behind_a_link(folder):
        return
    names = files.names_in(folder)
    has_plans_below = any(name.startswith("@") for name in names)
    for name in names:
        if not name.startswith("@") and not (has_plans_below and name == _SUBFOLDERS):
            shutil.rmtree(folder / name, ignore_errors=True)
            writes.remove(folder / name)
    base = project.repository.folder if project.repository else project.planning
    for step in reversed(list(paths.steps_down(base, folder))):
        if files.names_in(step) == [_SUBFOLDERS]:
            writes.remove(step / _SUBFOLDERS)
        with suppress(OSError):
            step.rmdir()


def refuse_links(project: Project) -> None:
    """Raises FileError where a write would leave the project."""
    if paths.leads_out(project.planning, project.folder):
        raise FileError(
            f"{project.planning} is a symbolic link to a folder outside the project, so nothing was written.",
            "msd-state and msd-publish --print still read it. To get the file, move the plan into the project.",
        )
    base = project.repository.folder if project.repository else project.planning
    refuse_links_between(base, project.runtime)


def refuse_links_between(base: Path, path: Path) -> None:
    for step in paths.steps_down(base, path):
        if os.path.islink(step):
            raise FileError(f"{step} is a symbolic link, so nothing was written.", "Remove the link.")


def store(project: Project, name: str, data: bytes) -> bool:
    """Replace one of its files, for the owner's eyes only. Any of them may be lost, so a failure is only False."""
    if project.is_gone():
        return False
    try:
        writes.atomic(project.runtime / name, data, mode=writes.PRIVATE, via=project.temporary)
    except FileError:
        return False
    return True


def _make(base: Path, folder: Path) -> None:
    """Make the folders from `base` down. Never makes `base`, which may have just been deleted."""
    refuse_links_between(base, folder)
    for step in paths.steps_down(base, folder):
        try:
            with suppress(FileExistsError):
                step.mkdir()
        except OSError as error:
            raise files.failure("create", step, error) from error
        writes.give_folder_back(step)


def _list_subfolder(repository: Repository, folder: Path) -> None:
    """A user-level git hook runs at the top of any work tree. This list tells where else plans are."""
    name = folder.relative_to(repository.top).as_posix()
    if folder != repository.top and "\n" not in name:
        _make(repository.common, _list_of_subfolders(repository).parent)
        _add_line(_list_of_subfolders(repository), os.fsencode(name))


def lists_subfolders(repository: Repository) -> bool:
    return os.path.isfile(_list_of_subfolders(repository))


def prepare_for_subfolders(repository: Repository) -> Path:
    """Make the folder of the markers that are meant for all plans in subfolders, and give it."""
    folder = repository.folder / RUNTIME / "everywhere"
    _make(repository.folder, folder)
    return folder


def projects_in_subfolders(repository: Repository) -> list[Project]:
    """Those of the list that this work tree has. Raises FileError."""
    lines = (files.read(_list_of_subfolders(repository), follow=False) or b"").splitlines()
    folders = {paths.real(repository.top / os.fsdecode(line)) for line in set(lines) if b"\0" not in line}
    projects = (Project(folder) for folder in sorted(folders) if repository.top in folder.parents)
    return [project for project in projects if has_plan_or_leftovers(project.folder)]


def _list_of_subfolders(repository: Repository) -> Path:
    return repository.common / RUNTIME / _SUBFOLDERS


def _add_line(path: Path, line: bytes) -> None:
    writes.make_plain(path)
    if line not in (files.read(path, follow=False) or b"").splitlines():
        try:
            writes.append(path, line + b"\n")
        except OSError as error:
            raise files.failure("create", path, error) from error
