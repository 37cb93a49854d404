"""What msd-hooks does alike for a project and for the whole machine."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from msd_publisher.cli import console
from msd_publisher.cli.hooks.command import PROGRAM
from msd_publisher.cli.hooks.status import gaps, say_list
from msd_publisher.errors import Error, FileError
from msd_publisher.install import agents, receipts, upgrade
from msd_publisher.install.checks import Item
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import ProjectSite, Site
from msd_publisher.marker import liveness
from msd_publisher.system import streams
from msd_publisher.workspace import runtime


class Changes:
    """Makes edits, or shows them in a dry run. One piece's failure is reported, and spares the others."""

    def __init__(self, *, dry_run: bool) -> None:
        self.dry_run = dry_run
        self.failures = 0
        self.has_wired_an_agent = False
        self.count = 0

    def make(self, work_out: Callable[[], list[Edit]]) -> bool:
        """Whether there was anything to change, and it was done."""
        try:
            edits = work_out()
            for edit in edits:
                if not self.dry_run and not edit.is_permitted():
                    self._leave_to_user(edit)
                    return False
                self._carry_out(edit)
        except Error as error:
            self.fail(error)
            return False
        self.count += len(edits)
        return bool(edits)

    def fail(self, error: Error) -> None:
        console.report(PROGRAM, error)
        self.failures += 1

    @property
    def has_failed(self) -> bool:
        return self.failures > 0

    def exit_status(self) -> int:
        return int(self.has_failed)

    def _carry_out(self, edit: Edit) -> None:
        path = console.shown(edit.path)
        if self.dry_run:
            console.say(f"would {edit.verb()} {path}")
            for line in edit.our_lines():
                console.say(f"    {line}")
        else:
            edit.apply()
            console.say(f"{edit.verb()}d {path}")

    def _leave_to_user(self, edit: Edit) -> None:
        """Such a file is often made from another, as Nix's home-manager does it."""
        if edit.new is None:
            task, lines = "Remove it yourself, then run this again.", []
        elif appended := edit.appended_lines():
            task, lines = "Add these lines to it yourself, then run this again:", appended
        else:
            task, lines = "Make this change yourself, then run this again:", edit.our_lines()
        self.fail(FileError(f"cannot {edit.verb()} {edit.path}: it or its folder is read-only.", task))
        for line in lines:
            print(streams.inert(line), file=sys.stderr)


def install_agents(site: Site, options: Namespace, changes: Changes) -> None:
    chosen = _chosen_agents(site, options)
    changes.make(upgrade.renew_first_preload)
    for agent in agents.AGENTS.values():
        has_changed = False
        if agent in chosen:
            has_changed = changes.make(partial(agents.install, site, agent))
        if agent not in chosen or not agent.sets_path:
            has_changed |= changes.make(partial(agents.remove_node_options, site, agent))
        changes.has_wired_an_agent |= has_changed


def uninstall_agents(site: Site, changes: Changes) -> None:
    for agent in agents.AGENTS.values():
        if not agent.sets_path:  # First, so that a folder that we made is empty in the end.
            changes.make(partial(agents.remove_node_options, site, agent))
        changes.make(partial(agents.uninstall, site, agent))


def remove_runtime_folder(site: ProjectSite, changes: Changes) -> None:
    """Unless it is still in use: by a watcher, or for the receipts of a project that has no git."""
    project = site.project
    is_in_use = liveness.watcher_of(project.runtime) or (site.repository is None and receipts.has_any(site))
    if not is_in_use and not changes.dry_run and not changes.has_failed:
        runtime.remove(project)


def is_wanted(agent: str, options: Namespace) -> bool:
    """False for one that the user has left out."""
    return not options.no_agents and (not options.agent or agent in options.agent)


def finish_install(items: list[Item], options: Namespace, changes: Changes, *, to_try: str) -> int:
    """End with what works, and with what went wrong or else the one thing to do next."""
    items = [item for item in items if not item.is_detail and not _is_declined(item, options)]
    working = [item.text for item in items if item.covered]
    faults = gaps([item for item in items if not item.next_step])
    step = next((item.next_step for item in items if item.next_step), to_try)
    if changes.has_wired_an_agent:
        step = f"restart your coding agents, then {step}"

    console.say("")
    if working:
        say_list("Covered:", working)
    if faults:
        say_list("Not covered:", faults)
    console.say(f"More: {PROGRAM} status{' --global' if options.is_global else ''}")
    if not changes.has_failed and (working or not faults):
        console.say(f"Next: {step}")
    return changes.exit_status()


def _is_declined(item: Item, options: Namespace) -> bool:
    """Whether it is the gap of an agent that the user has left out."""
    return not item.covered and item.name in agents.AGENTS and not is_wanted(item.name, options)


def finish_uninstall(changes: Changes) -> int:
    if not changes.count and not changes.has_failed:
        console.say("Nothing of ours was installed.")
    return changes.exit_status()


def _chosen_agents(site: Site, options: Namespace) -> list[agents.Agent]:
    if options.no_agents:
        return []
    if options.agent:
        return [agent for name, agent in agents.AGENTS.items() if name in options.agent]
    return [agent for agent in agents.AGENTS.values() if agents.is_used(site, agent)]
