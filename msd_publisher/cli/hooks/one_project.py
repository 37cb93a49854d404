"""msd-hooks for one project."""

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.hooks import changing, sites
from msd_publisher.cli.hooks.changing import Changes
from msd_publisher.cli.hooks.command import PROGRAM
from msd_publisher.cli.publish import publishing
from msd_publisher.errors import NoProjectError
from msd_publisher.install import coverage, git_client, runners, upgrade
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import config_hooks, wiring
from msd_publisher.install.sites import ProjectSite
from msd_publisher.publisher.decide import Request
from msd_publisher.workspace import project, tracked
from msd_publisher.workspace.context import Context


def install(options: Namespace) -> int:
    site = sites.of_project(options)
    site.refuse_borrowed_git_folder()
    changes = Changes(dry_run=options.dry_run)
    if site.repository and options.pre_commit:
        changes.make(partial(runners.install, site))
    elif site.repository:
        install_git_hooks(site, changes)
    changing.install_agents(site, options, changes)
    for path in _tracked_snapshots(site):
        _offer_to_untrack(site, path, options)
    if options.dry_run:
        console.say("would publish .planning/state.json, and list it in git's info/exclude unless it is tracked")
        return changes.exit_status()
    if publishing.publish(PROGRAM, site.project, Request(spares_tracked=True)) != 0:
        changes.failures += 1
    return changing.finish_install(coverage.of_project(site), options, changes, to_try="run msd-state")


def uninstall(options: Namespace) -> int:
    try:
        site = sites.of_project(options)
    except NoProjectError:  # The hooks may outlive the plan.
        site = sites.at(project.Project(project.real_folder(sites.start(options))))
    site.refuse_borrowed_git_folder()
    changes = Changes(dry_run=options.dry_run)
    if site.repository:
        changes.make(partial(config_hooks.remove_from_repository, site))
        changes.make(partial(wiring.remove_from_files, site))
        changes.make(partial(upgrade.retire_hooks, site, {site.place}))
        changes.make(partial(runners.uninstall, site))
    changing.uninstall_agents(site, changes)
    changing.remove_runtime_folder(site, changes)
    return changing.finish_uninstall(changes)


def install_git_hooks(site: ProjectSite, changes: Changes) -> None:
    def work_out() -> list[Edit]:
        _say_lines_to_add(wiring.lines_to_add_by_hand(site))
        return wiring.install(site)

    failures = changes.failures
    changes.make(partial(upgrade.remove_lines_added_by_hand, site))
    changes.make(work_out)
    if changes.failures == failures:
        _retire_hooks(site, changes)


def _retire_hooks(site: ProjectSite, changes: Changes) -> None:
    has_missed_uploads = upgrade.has_kept_lfs_from_uploading(site)
    if changes.make(partial(upgrade.retire_hooks, site, upgrade.places_in_retired_hooks(site))) and has_missed_uploads:
        console.warn(
            PROGRAM,
            "an older msd-hooks had taken the hooks of Git LFS, so your pushes may have uploaded no large file.",
            "To upload them now: git lfs push --all origin",
        )


def _say_lines_to_add(lines: dict[Path, str]) -> None:
    if lines:
        console.say("Git's hooks folder is outside the project, so it was left alone. Add each line after the #! of:")
    for hook, line in lines.items():
        console.say(f"  {hook}:  {line}")


def _offer_to_untrack(site: ProjectSite, path: Path, options: Namespace) -> None:
    shown = console.shown(path)
    can_ask = not options.dry_run and sys.stdin.isatty() and sys.stdout.isatty()
    is_agreed = options.untrack or (can_ask and _ask_to_untrack(shown))
    if not is_agreed:
        console.say(f"{shown} stays tracked; msd-hooks install --untrack untracks it.")
    elif options.dry_run:
        console.say(f"would untrack {shown}")
    elif site.repository:
        site.refuse_outside(site.repository.index)
        git_client.untrack(site.top, site.repository.relative(path))
        console.say(f"untracked {shown}; commit that removal.")


def _ask_to_untrack(shown: str) -> bool:
    console.say(f"git tracks {shown}, so it cannot always be fresh: rewriting it would break rebases and pulls.")
    print("Untrack it? The file stays on disk. [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _tracked_snapshots(site: ProjectSite) -> list[Path]:
    return tracked.tracked_snapshots(Context(site.project))
