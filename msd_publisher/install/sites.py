"""Where we install: in one project, or for every project of the user."""

import os
from pathlib import Path
from typing import NamedTuple

from msd_publisher.system import user_folders
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.repository import Repository


class ProjectSite(NamedTuple):
    project: Project
    scripts: Path  # the folder of our commands

    @property
    def repository(self) -> Repository | None:
        return self.project.repository

    @property
    def folder(self) -> Path:
        return Path(self.project.folder)

    @property
    def top(self) -> Path:
        """The top of the work tree. Without git, the project's folder."""
        if self.repository is None:
            return self.folder
        return Path(self.repository.top)

    @property
    def place(self) -> str:
        """The project's folder, for a git hook, which runs at the top of the work tree."""
        return self.seen_from(self.top)

    @property
    def receipts(self) -> Path:
        if self.repository is None:
            return Path(self.project.runtime)
        return Path(self.repository.folder)

    def seen_from(self, folder: Path) -> str:
        """The project's folder, for a command that runs in `folder`."""
        return Path(os.path.relpath(self.folder, folder)).as_posix()


class UserSite(NamedTuple):
    home: Path
    scripts: Path  # the folder of our commands

    @property
    def receipts(self) -> Path:
        """Not with the settings, which people share: a receipt holds a copy of a file that may hold secrets."""
        return Path(user_folders.state(), "msd-publisher")

    def base_folder(self, variable: str, default: str) -> Path:
        """The folder that a variable names. Where it is unset or relative, `default` in the home."""
        return Path(user_folders.named_by(variable) or self.home / default)


Site = ProjectSite | UserSite
