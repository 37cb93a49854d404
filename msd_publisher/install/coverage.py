"""What keeps `state.json` fresh now, and what does not. Only a hook that will fire counts."""

from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.install import agents, checks, git_client, legacy, runners, service
from msd_publisher.install.checks import Item
from msd_publisher.install.git_hooks import config_hooks, wiring
from msd_publisher.install.sites import ProjectSite, UserSite
from msd_publisher.marker import liveness
from msd_publisher.workspace import watched

_INSTALL = "msd-hooks install --global"
# Each command, and the events of which one is enough to see it.
_SEEN_AT = {
    "commit": {"post-commit", "prepare-commit-msg"},
    "checkout": {"post-index-change", "post-checkout"},
    "merge": {"post-index-change", "post-merge"},
    "rebase": {"post-index-change", "post-rewrite"},
    "pull": {"post-index-change"},
    "stash": {"post-index-change"},
    "reset": {"post-index-change"},
    "push": {"pre-push"},
}
_SEEN_BY_RUNNER = ["commit", "checkout", "merge", "rebase", "pull"]
_PUSH_IS_UNSEEN = Item(
    name="push",
    covered=False,
    text=f"git push, which only ends the advice to ship: needs git {git_client.FIRST_WITH_CONFIG_HOOKS} or msd-watch",
)


def of_project(site: ProjectSite) -> list[Item]:
    return [*_git_items(site), _watcher_item(site), *agents.survey(site)]


def of_user(site: UserSite) -> list[Item]:
    """Each piece is tried, and not only read."""
    return [_user_git_item(site), *_service_items(site), *agents.survey(site)]


def _git_items(site: ProjectSite) -> list[Item]:
    if site.repository is None:
        return [Item(name="git", covered=False, text="git commands: this project is not in a git repository")]
    items = _runner_items(site)
    wanted = list(_SEEN_AT)
    if any(item.covered for item in items):
        wanted = [command for command in _SEEN_AT if command not in _SEEN_BY_RUNNER]
    try:
        items += _hook_items(site, wanted)
    except Error as error:
        items.append(Item(name="git", covered=False, text=f"git {_listed(wanted)}: {error}"))
    return items + legacy.survey(site)


def _listed(commands: list[str]) -> str:
    *others, last = commands
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def _hook_items(site: ProjectSite, wanted: list[str]) -> list[Item]:
    events = wiring.firing_events(site)
    seen = [command for command in wanted if _SEEN_AT[command] & events]
    unseen = [command for command in wanted if command not in (*seen, "push")]
    if unseen:
        return [Item(name="git", covered=False, text=f"git {_listed(unseen)}: {_remedy(site)}")]
    covered = Item(name="git", covered=True, text=f"git {_listed(seen)}")
    if "push" not in seen:
        return [covered, _PUSH_IS_UNSEEN]
    return [covered]


def _remedy(site: ProjectSite) -> str:
    if wiring.lines_to_add_by_hand(site):
        return "the hooks folder is outside the project; msd-hooks install prints the lines to add"
    return "no working hook; run msd-hooks install"


def _runner_items(site: ProjectSite) -> list[Item]:
    try:
        if not runners.has_entry(site):
            return []
        fault = _runner_fault(site)
    except Error as error:
        return [Item(name="pre-commit", covered=False, text=str(error))]
    what = f"{_listed(_SEEN_BY_RUNNER)}, through {runners.runner_of(site)}"
    if fault:
        return [Item(name="pre-commit", covered=False, text=f"{what}: {fault}")]
    return [Item(name="pre-commit", covered=True, text=what)]


def _runner_fault(site: ProjectSite) -> str | None:
    if not runners.entry_works(site):
        return "its entry finds no msd-mark; run msd-hooks install --pre-commit"
    if missing := runners.missing_stages(site):
        return f"run {runners.runner_of(site)} install" + "".join(f" -t {stage}" for stage in missing)
    return None


def _watcher_item(site: ProjectSite) -> Item:
    if pid := liveness.watcher_of(site.project.runtime):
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
    return Item(name="git", covered=True, text=f"git {_listed(list(_SEEN_AT))}")


def _user_git_fault(site: UserSite) -> str | None:
    if not git_client.has_config_hooks():
        return (
            f"one hook for all projects needs git {git_client.FIRST_WITH_CONFIG_HOOKS}; "
            "run msd-hooks install in each project, or use --watch"
        )
    if config_hooks.our_events(git_client.outside_any_repository(), config_hooks.FOR_ALL_PROJECTS) != set(
        config_hooks.EVENTS
    ):
        if config_hooks.lacks_path_entry(site):
            return f"your git config is linked or tracked, so its hook needs {site.scripts} on PATH"
        return f"no working hook; run {_INSTALL}"
    if not checks.publishes(lambda folder: git_client.stage_in_new_repository(folder, ".planning/ROADMAP.md")):
        return f"the hook was tried, and published nothing; run {_INSTALL}"
    return None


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
