"""msd-hooks install --global, for projects that were set up one by one. It renews what is there, and adds nothing."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.hooks import changing, one_project, sites
from msd_publisher.cli.hooks.changing import Changes
from msd_publisher.errors import Error
from msd_publisher.install import agents, local_files, runners
from msd_publisher.install.agents.wiring import AgentWiring
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import wiring
from msd_publisher.install.receipts import Receipt
from msd_publisher.install.sites import ProjectSite


def renew_under(folders: list[Path], options: Namespace, changes: Changes) -> None:
    for site in sites.under(folders):
        before = changes.count
        with suppress(Error):  # What cannot be looked into shows no sign of an install.
            site.refuse_borrowed_git_folder()
            _renew(site, options, changes)
        if changes.count > before:
            console.say(f"{'would renew' if changes.dry_run else 'renewed'} the hooks of {site.folder}")


def _renew(site: ProjectSite, options: Namespace, changes: Changes) -> None:
    def make(work_out: Callable[[], list[Edit]]) -> bool:
        return _is_the_users_to_change(site, work_out()) and changes.make(work_out)

    for agent in agents.AGENTS.values():
        with suppress(Error):
            if changing.is_wanted(agent.name, options) and AgentWiring(site, agent).is_installed():
                changes.has_wired_an_agent |= make(partial(agents.install, site, agent))
            changes.has_wired_an_agent |= make(partial(agents.remove_node_options, site, agent))
    if site.repository is None:
        return
    is_outdated = wiring.firing_events(site) and not wiring.is_current(site)
    if is_outdated and _is_the_users_to_change(site, wiring.install(site)):
        one_project.install_git_hooks(site, changes)
    if runners.has_entry(site) and not runners.is_current(site):
        make(partial(runners.install, site))


def _is_the_users_to_change(site: ProjectSite, edits: list[Edit]) -> bool:
    """A tracked file may have our hooks from a teammate's install, and this one was not asked to change the team's."""
    paths = [edit.path for edit in edits if not Receipt(site, edit.path).path.exists()]
    shared = [path for path in paths if local_files.is_tracked(site, path)]
    for path in shared:
        console.say(f"{path} has older hooks, but git tracks it. To renew them, run msd-hooks install there.")
    return not shared
