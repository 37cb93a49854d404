"""What keeps `state.json` fresh now, and what does not. Only a hook that will fire counts."""

import os
import sys
from pathlib import Path

from msgspec.structs import replace

from msd_publisher.errors import Error
from msd_publisher.install import agents, checks, git_client, runners, service
from msd_publisher.install.checks import Item
from msd_publisher.install.git_hooks import config_hooks, wiring
from msd_publisher.install.sites import ProjectSite, UserSite
from msd_publisher.marker import liveness
from msd_publisher.system import json_files, programs
from msd_publisher.watcher import running
from msd_publisher.watcher.running import RunningWatcher
from msd_publisher.workspace import settings, watched
from msd_publisher.workspace.project import PLANNING, Project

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
    is_detail=True,
)
_NO_REPOSITORY = Item(
    name="git", covered=False, text="git commands: this project is not in a git repository", is_detail=True
)
_NO_WATCHER = Item(name="watcher", covered=False, text=f"hand edits: run {_INSTALL} --watch FOLDER", is_detail=True)


def of_project(site: ProjectSite) -> list[Item]:
    return [*_git_items(site), _watcher_item(site), *agents.survey(site)]


def of_user(site: UserSite) -> list[Item]:
    """Each piece is tried, and not only read."""
    watcher_items = _watcher_items(site)
    git_item = _user_git_item(site, has_watcher=bool(watcher_items))
    return [git_item, *(watcher_items or [_NO_WATCHER]), _notify_item(), *agents.survey(site)]


def is_watched(folder: Path) -> bool:
    return _watcher_over(folder, [watcher for watcher in running.watchers() if not watcher.is_outdated]) is not None


def _git_items(site: ProjectSite) -> list[Item]:
    """Git's hooks and a runner's entry are two ways to one end, so the gaps of the way not taken are details."""
    if site.repository is None:
        return [_NO_REPOSITORY]
    by_runner = _runner_items(site)
    wanted = list(_SEEN_AT)
    if _covers_any(by_runner):
        wanted = [command for command in _SEEN_AT if command not in _SEEN_BY_RUNNER]
    try:
        by_hooks = _hook_items(site, wanted)
    except Error as error:
        by_hooks = [Item(name="git", covered=False, text=f"git {_listed(wanted)}: {error}")]
    if _covers_any(by_hooks):
        by_runner = _with_gaps_as_details(by_runner)
    elif by_runner:
        by_hooks = _with_gaps_as_details(by_hooks)
    return by_runner + by_hooks


def _covers_any(items: list[Item]) -> bool:
    return any(item.covered for item in items)


def _with_gaps_as_details(items: list[Item]) -> list[Item]:
    return [replace(item, is_detail=not item.covered) for item in items]


def _listed(commands: list[str]) -> str:
    *others, last = commands
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def _hook_items(site: ProjectSite, wanted: list[str]) -> list[Item]:
    events = wiring.firing_events(site)
    if events and not wiring.is_current(site):
        return [checks.outdated("git", f"git {_listed(wanted)}", "msd-hooks install")]
    events |= _events_of_the_users_hook(site)
    seen = [command for command in wanted if _SEEN_AT[command] & events]
    unseen = [command for command in wanted if command not in (*seen, "push")]
    if unseen:
        return [Item(name="git", covered=False, text=f"git {_listed(unseen)}: {_remedy(site)}")]
    covered = Item(name="git", covered=True, text=f"git {_listed(seen)}")
    if "push" not in seen:
        return [covered, _PUSH_IS_UNSEEN]
    return [covered]


def _events_of_the_users_hook(site: ProjectSite) -> set[str]:
    user = UserSite(home=Path.home(), scripts=site.scripts)
    events = _events_for_all_projects(site.top)
    if events and not config_hooks.add_for_user(user) and not config_hooks.lacks_path_entry(user):
        return events
    return set()


def _events_for_all_projects(folder: Path) -> set[str]:
    return config_hooks.events_that_run(folder, {config_hooks.FOR_ALL_PROJECTS}, config_hooks.EVENTS)


def _remedy(site: ProjectSite) -> str:
    if wiring.lines_to_add_by_hand(site):
        return "the hooks folder is outside the project; msd-hooks install prints the lines to add"
    return "no working hook; run msd-hooks install"


def _runner_items(site: ProjectSite) -> list[Item]:
    try:
        return [_runner_item(site)] if runners.has_entry(site) else []
    except Error as error:
        return [Item(name="pre-commit", covered=False, text=str(error))]


def _runner_item(site: ProjectSite) -> Item:
    runner = runners.runner_of(site)
    what = f"{_listed(_SEEN_BY_RUNNER)}, through {runner}"
    if not runners.is_current(site):
        return checks.outdated("pre-commit", what, "msd-hooks install --pre-commit")
    if missing := runners.missing_stages(site):
        step = f"run {runner} install" + "".join(f" -t {stage}" for stage in missing)
        return Item(name="pre-commit", covered=False, text=f"{what}: {step}", next_step=step)
    return Item(name="pre-commit", covered=True, text=what)


def _watcher_item(site: ProjectSite) -> Item:
    if pid := liveness.watcher_of(site.project.runtime):
        return Item(name="watcher", covered=True, text=f"hand edits: a watcher (pid {pid}) has this project")
    text = "hand edits: only msd-watch sees one at once, and no watcher is running"
    return Item(name="watcher", covered=False, text=text, is_detail=True)


def _user_git_item(site: UserSite, *, has_watcher: bool) -> Item:
    try:
        if not git_client.has_config_hooks():
            return _old_git_item(has_watcher=has_watcher)
        events = _events_for_all_projects(git_client.outside_any_repository())
        if events and config_hooks.add_for_user(site):
            return checks.outdated("git", "git commands", _INSTALL)
        fault = _user_git_fault(site, events)
    except Error as error:
        fault = str(error)
    if fault:
        return Item(name="git", covered=False, text=f"git commands: {fault}")
    return Item(name="git", covered=True, text=f"git {_listed(list(_SEEN_AT))}")


def _old_git_item(*, has_watcher: bool) -> Item:
    reason = f"one hook for all projects needs git {git_client.FIRST_WITH_CONFIG_HOOKS}"
    if has_watcher:
        text = f"git commands where no watcher is: {reason}; run msd-hooks install in each such project"
        return Item(name="git", covered=False, text=text, is_detail=True)
    return Item(
        name="git",
        covered=False,
        text=f"git commands: {reason}; run msd-hooks install in each project, or use --watch",
        next_step=f"run {_INSTALL} --watch FOLDER to cover git commands, since {reason}",
    )


def _user_git_fault(site: UserSite, events: set[str]) -> str | None:
    if events != set(config_hooks.EVENTS):
        return f"no working hook; run {_INSTALL}"
    if config_hooks.lacks_path_entry(site):
        return f"your git config is linked or tracked, so its hook needs {site.scripts} on PATH"
    if not checks.publishes(lambda folder: git_client.stage_in_new_repository(folder, ".planning/ROADMAP.md")):
        return f"the hook was tried, and published nothing; run {_INSTALL}"
    return None


def _watcher_items(site: UserSite) -> list[Item]:
    """What the running watchers say that they see, whoever started them, and what the service should see."""
    watchers = running.watchers()
    given = [folder for watcher in watchers for folder in (*watcher.under, *filter(_is_a_project, watcher.named))]
    folders = dict.fromkeys([*watched.folders(), *given])
    refused = _refused_to_all(watchers)
    return [
        *(_folder_item(site, folder, watchers) for folder in folders if not _is_closed(folder, refused)),
        *map(_refusal_item, refused),
        *(_outdated_item(watcher) for watcher in watchers if watcher.is_outdated),
    ]


def _notify_item() -> Item:
    what = "notifications when something needs you"
    if failure := json_files.as_object(json_files.load(running.notify_failure_file())):
        text = f"{what}: the last was lost, at {failure.get('at')}: {failure.get('message')}"
        return Item(name="notify", covered=False, text=text)
    if any(watcher.notifies for watcher in running.watchers()):
        has_no_desktop = sys.platform == "linux" and not programs.locate("notify-send")
        if has_no_desktop and not settings.of_user().notify_command:
            what += ", but only in tmux; for the desktop, install notify-send"
        return Item(name="notify", covered=True, text=what)
    return Item(name="notify", covered=False, text=f"{what}: run {_INSTALL} --watch FOLDER --notify", is_detail=True)


def _watcher_over(folder: Path, watchers: list[RunningWatcher]) -> RunningWatcher | None:
    for watcher in watchers:
        if any(map(folder.is_relative_to, watcher.under)) or (folder in watcher.named and _is_a_project(folder)):
            return watcher
    return None


def _is_a_project(folder: Path) -> bool:
    """Without `--under`, a watcher sees nothing of the projects inside a folder."""
    return Project(folder).has_plan()


def _refused_to_all(watchers: list[RunningWatcher]) -> list[Path]:
    """A watcher in a terminal may read what the service may not."""
    refused = []
    for folder in dict.fromkeys(folder for watcher in watchers for folder in watcher.unreadable):
        not_refused = [watcher for watcher in watchers if not any(map(folder.is_relative_to, watcher.unreadable))]
        if _watcher_over(folder, not_refused) is None:
            refused.append(folder)
    return refused


def _is_closed(folder: Path, refused: list[Path]) -> bool:
    return folder in refused or folder / PLANNING in refused


def _folder_item(site: UserSite, folder: Path, watchers: list[RunningWatcher]) -> Item:
    what = f"every change under {folder}, hand edits too"
    if not os.path.isdir(folder):
        return Item(name="watcher", covered=False, text=f"{what}: that folder is gone")
    if watcher := _watcher_over(folder, watchers):
        return Item(name="watcher", covered=True, text=f"{what} (watcher {watcher.pid})")
    return Item(name="watcher", covered=False, text=f"{what}: {_service_fault(site)}")


def _service_fault(site: UserSite) -> str:
    try:
        if service.is_installed(site) and service.manager().is_running(site):
            return f"the watcher's service runs, but does not report this folder; run {_INSTALL}"
    except Error as error:
        return str(error)
    return f"the watcher's service is not running; run {_INSTALL}"


def _refusal_item(folder: Path) -> Item:
    notice = running.unreadable_notice(folder)
    return Item(name="watcher", covered=False, text=f"{notice} {notice.remedy}")


def _outdated_item(watcher: RunningWatcher) -> Item:
    folders = ", ".join(map(str, (*watcher.under, *watcher.named)))
    remedy = f"if you started it by hand, stop it and start it again; else run {_INSTALL}"
    text = f"the watcher of {folders} (pid {watcher.pid}) still runs {watcher.version}: {remedy}"
    return Item(name="watcher", covered=False, text=text)
