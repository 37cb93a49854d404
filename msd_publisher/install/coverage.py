"""What keeps `state.json` fresh now, and what does not."""

from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.install import agents, git_client, git_coverage, service, trial
from msd_publisher.install.git_hooks import config_hooks
from msd_publisher.install.items import Item
from msd_publisher.install.sites import ProjectSite, UserSite
from msd_publisher.marker import liveness
from msd_publisher.workspace import watched

_INSTALL = "msd-hooks install --global"


def of_project(site: ProjectSite) -> list[Item]:
    return [*git_coverage.survey(site), _watcher_item(site), *agents.survey(site)]


def of_user(site: UserSite) -> list[Item]:
    """Each piece is tried, and not only read."""
    return [_user_git_item(site), *_service_items(site), *agents.survey(site)]


def _watcher_item(site: ProjectSite) -> Item:
    if pid := liveness.watcher_of(site.project):
        return Item(name="watcher", covered=True, text=f"hand edits: a watcher (pid {pid}) has this project")
    text = "hand edits: only msd-watch sees one at once, and no watcher is running"
    return Item(name="watcher", covered=False, text=text)


def _user_git_item(site: UserSite) -> Item:
    try:
        fault = _user_git_fault(site)
    except Error as error:
        fault = str(error)
    if fault:
        return Item(name="git", covered=False, text=f"git commands: {fault}")
    return Item(name="git", covered=True, text=f"git {git_coverage.listed(git_coverage.ALL_COMMANDS)}")


def _user_git_fault(site: UserSite) -> str | None:
    if not git_client.has_config_hooks():
        return (
            f"one hook for all projects needs git {git_client.FIRST_WITH_CONFIG_HOOKS}; "
            "run msd-hooks install in each project, or use --watch"
        )
    if config_hooks.firing_events(Path(site.home.anchor), config_hooks.FOR_ALL_PROJECTS) != set(config_hooks.EVENTS):
        return f"no working hook; run {_INSTALL}"
    if not trial.publishes(_stage_in_new_repository):
        return f"the hook was tried, and published nothing; run {_INSTALL}"
    return None


def _stage_in_new_repository(folder: Path) -> None:
    git_client.ask(folder, "init", "--template=")
    git_client.ask_as_user(folder, "add", "--force", ".planning")


def _service_items(site: UserSite) -> list[Item]:
    folders = watched.folders()
    if not folders or not service.is_installed(site):
        return [Item(name="watcher", covered=False, text=f"hand edits: run {_INSTALL} --watch FOLDER")]
    manager_fault = _service_fault(site)
    return [_watched_item(folder, manager_fault) for folder in folders]


def _watched_item(folder: Path, manager_fault: str | None) -> Item:
    what = f"every change under {folder}, hand edits too"
    if manager_fault:
        return Item(name="watcher", covered=False, text=f"{what}: {manager_fault}")
    if not folder.is_dir():
        return Item(name="watcher", covered=False, text=f"{what}: that folder is gone")
    return Item(name="watcher", covered=True, text=what)


def _service_fault(site: UserSite) -> str | None:
    try:
        if service.manager().is_running(site):
            return None
    except Error as error:
        return str(error)
    return f"the watcher's service is not running; run {_INSTALL}"
