"""msd-hooks --global: for every project of the user, present and future."""

import os
import shlex
from argparse import Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.hooks import changing, renewing, sites
from msd_publisher.cli.hooks.changing import Changes
from msd_publisher.errors import Error, FileError
from msd_publisher.install import checks, coverage, git_client, receipts, service
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import config_hooks
from msd_publisher.install.service.job import ServiceCommand
from msd_publisher.install.sites import UserSite
from msd_publisher.system import paths, programs, timing
from msd_publisher.watcher import running
from msd_publisher.workspace import watched


def install(options: Namespace) -> int:
    site = sites.of_user()
    folders = list(dict.fromkeys([*watched.folders(), *map(_existing_folder, options.watch)]))
    if options.notify and not folders:
        raise Error("--notify needs a watched folder, so nothing was changed.", "Add --watch FOLDER.")
    changes = Changes(dry_run=options.dry_run)
    changes.make(partial(_git_edits, site))
    changing.install_agents(site, options, changes)
    renewing.renew_under(folders, options, changes)
    if folders:
        _install_service(
            site, folders, changes, notify=service.notifies(site) if options.notify is None else options.notify
        )
    elif service.is_installed(site):  # The user has dropped its last folder.
        _stop_service(site, changes)
        changes.make(partial(service.remove, site))
    if options.dry_run:
        return changes.exit_status()
    to_try = "run msd-state projects" if folders else "run msd-state in a project"
    return changing.finish_install(coverage.of_user(site), options, changes, to_try=to_try)


def uninstall(options: Namespace) -> int:
    site = sites.of_user()
    changes = Changes(dry_run=options.dry_run)
    known = []
    with suppress(Error):  # A damaged list of folders does not stand in the way.
        known = sites.under(watched.folders())
    if service.is_installed(site):
        _stop_service(site, changes)
    if not options.dry_run:  # First, so that a folder that we made is empty in the end.
        running.forget_sessions_and_notifications()
    changes.make(partial(service.uninstall, site))
    changes.make(partial(config_hooks.remove_for_user, site))
    changing.uninstall_agents(site, changes)
    for project in known:
        with suppress(Error):
            project.refuse_borrowed_git_folder()
            changing.remove_runtime_folder(project, changes)
    if not options.dry_run and not changes.has_failed:
        receipts.discard_all(site)
    return changing.finish_uninstall(changes)


def _existing_folder(name: str) -> Path:
    folder = paths.real(os.path.expanduser(name))
    if not folder.is_dir():
        raise FileError(f"{name} is not a folder, so nothing was changed.", "Name the folder that holds your projects.")
    return folder


def _git_edits(site: UserSite) -> list[Edit]:
    """An older git has only `core.hooksPath` for all projects, and that would turn off each one's own hooks."""
    if programs.locate("git") and git_client.has_config_hooks():
        return config_hooks.add_for_user(site)
    return []


def _install_service(site: UserSite, folders: list[Path], changes: Changes, *, notify: bool) -> None:
    job = service.job_for(site, folders, notify=notify)
    changes.make(partial(service.install, site, folders, job))
    if changes.dry_run:
        console.say("would start the watcher")
    elif service.is_installed(site):
        _start_service(site, folders, job, changes)


def _start_service(site: UserSite, folders: list[Path], job: ServiceCommand, changes: Changes) -> None:
    remedy = f"Run it yourself: {shlex.join(job.command)}"
    try:
        service.manager().start(site, job)
    except Error as error:
        changes.fail(Error(f"the watcher could not be started as a service: {error}", remedy))
        return
    present = [folder for folder in folders if os.path.isdir(folder)]
    if checks.comes_true(lambda: all(map(coverage.is_watched, present)), within=timing.WATCHER_START):
        console.say("started the watcher")
    else:
        changes.fail(Error("the watcher's service was started, but has not reported in.", remedy))


def _stop_service(site: UserSite, changes: Changes) -> None:
    if changes.dry_run:
        console.say("would stop the watcher")
    else:
        service.stop(site)
