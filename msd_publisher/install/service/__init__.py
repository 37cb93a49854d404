"""`msd-watch --under` as a service of the user, which starts at each log-in."""

import os
import re
from pathlib import Path
from typing import Protocol

from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.service import launchd, startup_folder, systemd
from msd_publisher.install.service.job import ServiceCommand
from msd_publisher.install.sites import UserSite
from msd_publisher.system import files, traits, writes
from msd_publisher.watcher import running
from msd_publisher.workspace import watched

# A service gets none of these from the shell, but must find the same git and the same folders as the hooks do.
_PASSED_ON = ("PATH", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "CLAUDE_CONFIG_DIR")


class Manager(Protocol):
    """What starts the service on one system. Each of the last three raises an Error that says why it cannot."""

    def file(self, site: UserSite) -> Path: ...
    def describe(self, site: UserSite, job: ServiceCommand) -> str: ...
    def start(self, site: UserSite, job: ServiceCommand) -> None: ...
    def stop(self, site: UserSite) -> None: ...
    def is_running(self, site: UserSite) -> bool: ...


_MANAGERS: dict[str, Manager] = {"launchd": launchd, "startup folder": startup_folder, "systemd": systemd}


def manager() -> Manager:
    return _MANAGERS[traits.SERVICE_MANAGER]


def is_installed(site: UserSite) -> bool:
    return manager().file(site).exists()


def notifies(site: UserSite) -> bool:
    """Whether the installed service was set up with `--notify`. Each manager's file quotes that word in its own way."""
    return re.search(rb'[">]--notify["<]', files.read(manager().file(site)) or b"") is not None


def job_for(site: UserSite, folders: list[Path], *, notify: bool = False) -> ServiceCommand:
    command = [str(site.scripts / "msd-watch"), *["--notify"] * notify]
    for folder in folders:
        command += ["--under", str(folder)]
    variables = {}
    for name in _PASSED_ON:
        if entries := [entry for entry in os.environ.get(name, "").split(os.pathsep) if os.path.isabs(entry)]:
            variables[name] = os.pathsep.join(entries)
    return ServiceCommand(command=command, variables=variables)


def install(site: UserSite, folders: list[Path], job: ServiceCommand) -> list[Edit]:
    description = manager().describe(site, job)
    edits = ConfigFile(site, watched.file()).install(None, watched.as_text(folders))
    return edits + ConfigFile(site, manager().file(site)).install(None, description)


def stop(site: UserSite) -> None:
    """Stop the service for good, and remove what it has left."""
    manager().stop(site)
    running.forget_the_dead()
    writes.remove(launchd.log(site))


def remove(site: UserSite) -> list[Edit]:
    """The service alone. The list of folders stays."""
    return ConfigFile(site, manager().file(site)).uninstall(None)


def uninstall(site: UserSite) -> list[Edit]:
    return remove(site) + ConfigFile(site, watched.file()).uninstall(None)
