"""Where we install: in one project, or for every project of the user.

An install in a project writes only in its work tree and its git folders. An unpacked archive brings
its own links and settings, so one that leads elsewhere is never taken for the user's wish.
"""

import os
from pathlib import Path

from msgspec import Struct

from msd_publisher.errors import FileError
from msd_publisher.install import git_client
from msd_publisher.system import files, paths, variables
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.repository import Repository


class ProjectSite(Struct, frozen=True):
    project: Project
    scripts: Path  # the folder of our commands

    @property
    def repository(self) -> Repository | None:
        return self.project.repository

    @property
    def folder(self) -> Path:
        return self.project.folder

    @property
    def top(self) -> Path:
        """The top of the work tree. Without git, the project's folder."""
        if self.repository is None:
            return self.folder
        return self.repository.top

    @property
    def place(self) -> str:
        """The project's folder, for a git hook, which runs at the top of the work tree."""
        return self.seen_from(self.top)

    @property
    def receipts(self) -> Path:
        if self.repository is None:
            return self.project.runtime
        return self.repository.folder

    @property
    def common(self) -> Path:
        """The git folder that the work trees share. Only for a project in a repository."""
        assert self.repository is not None
        return self.repository.common

    @property
    def hooks(self) -> Path:
        """The repository's own hooks folder, whatever `core.hooksPath` says."""
        return self.common / "hooks"

    def contains(self, path: Path) -> bool:
        """Whether a path stays inside the project once its links are followed."""
        own = [self.top]
        if self.repository:
            own += [self.repository.folder, self.common]
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(folder.resolve()) for folder in own)

    def refuse_outside(self, path: Path) -> None:
        if not self.contains(path):
            remedy = "Change it by hand, or use msd-hooks install --global, which needs no file of the project."
            raise FileError(f"{path} leads outside the project, so it was left alone.", remedy)

    def refuse_borrowed_git_folder(self) -> None:
        """Git would follow such a pointer, and so would each of our writes."""
        if self.repository and (pointer := _pointer_to_another(self.repository)):
            raise FileError(
                f"{pointer} leads to the git folder of another work tree, so nothing was changed.",
                "If you have moved this work tree, run git worktree repair. Or use msd-hooks install --global.",
            )

    def seen_from(self, folder: Path) -> str:
        """The project's folder, for a command that runs in `folder`."""
        return Path(os.path.relpath(self.folder, folder)).as_posix()


class UserSite(Struct, frozen=True):
    home: Path
    scripts: Path  # the folder of our commands

    @property
    def receipts(self) -> Path:
        """Not with the settings, which people share: a receipt holds a copy of a file that may hold secrets."""
        return Path(variables.our_state_folder())

    def base_folder(self, variable: str, default: str) -> Path:
        """The folder that a variable names. Where it is unset or relative, `default` in the home."""
        return Path(variables.folder_in(variable) or self.home / default)


Site = ProjectSite | UserSite


def _pointer_to_another(repository: Repository) -> Path | None:
    has_forged_common = (repository.folder / "commondir").exists() and repository.common == repository.folder
    if has_forged_common:
        return repository.folder / "commondir"
    top, git_folder = paths.real(repository.top), paths.real(repository.folder)
    if git_folder.is_relative_to(top):
        return None
    owner = _work_tree_of(git_folder)
    if owner and paths.real(owner) != top:
        return repository.top / ".git"
    return None


def _work_tree_of(git_folder: Path) -> Path | None:
    """None when it shows none, as after `git init --separate-git-dir`."""
    if entry := paths.pointed_to(git_folder / "gitdir"):  # of a linked work tree
        return entry.parent
    if git_folder.name == ".git":
        return git_folder.parent if files.names_in(git_folder.parent) != [".git"] else None
    named = dict(git_client.settings_in(git_folder / "config", r"^core\.worktree$"))  # of a submodule
    return git_folder / named["core.worktree"] if named else None


def below_home(path: Path, home: Path) -> str | None:
    """What follows `$HOME/` in a path. None for a path outside the home."""
    for spelling in (home, home.resolve()):
        if path.is_relative_to(spelling):
            return path.relative_to(spelling).as_posix()
    return None
