"""Where msd-hooks acts."""

from argparse import Namespace
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.install.sites import ProjectSite, UserSite
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import search
from msd_publisher.workspace.project import Project


def of_user() -> UserSite:
    return UserSite(home=Path.home(), scripts=console.scripts_folder())


def of_project(options: Namespace) -> ProjectSite:
    return at(projects.find(start(options)))


def under(folders: list[Path]) -> list[ProjectSite]:
    return [at(project) for project in search.projects_under(folder for folder in folders if folder.is_dir())]


def at(project: Project) -> ProjectSite:
    return ProjectSite(project=project, scripts=console.scripts_folder())


def start(options: Namespace) -> str:
    return str(options.dir or options.place or ".")
