"""One agent at one site: which of its files we change, and the edits that do it.

A project's file that names a path of this machine is never tracked, and is kept out of `git status`.
A file that teammates get finds the marker through PATH, and cannot name the preload.
The user's own files go by the home folder and PATH, since people carry them to other machines.
"""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.install import local_files, preload
from msd_publisher.install.agents import commands
from msd_publisher.install.agents.catalog import Agent, Environment, HookList
from msd_publisher.install.agents.commands import Call
from msd_publisher.install.agents.formats import HOOK_FORMATS, VARIABLE_FORMATS, AgentFile, HookFormat, VariableFormat
from msd_publisher.install.edits import Edit, leftovers
from msd_publisher.install.sites import ProjectSite, Site, UserSite
from msd_publisher.quick.agent_events import ASKING
from msd_publisher.system import files, programs

_SHARED = "its {} is shared through git, and cannot name a file on this machine; run msd-hooks install --global"
_SYNCED = "its {} is linked or tracked, so the preload, which other machines lack, is left out; start it with msd-run"


class AgentWiring:
    """Making one, and each method, may raise an Error which says why a file was left alone."""

    def __init__(self, site: Site, agent: Agent) -> None:
        self._site = site
        self.call = _private_call(site, agent)
        self.call = replace(self.call, is_shared=_is_shared(site, self._hook_file(), self.call.file))
        self._hooks = self._hook_file()
        self._variables: AgentFile[VariableFormat] | None = None
        try:
            self._variables = self._variable_file()
            self._obstacle = self._obstacle_to_preload()
        except Error as error:  # The hooks do not depend on that file.
            self._obstacle = str(error)

    def install(self) -> list[Edit]:
        edits = self._hooks.install()
        private = [] if self.call.is_shared else [self._hooks.path]
        if self._variables and self._obstacle:
            edits += self._variables.uninstall()
        elif self._variables:
            edits += self._variables.install()
            private.append(self._variables.path)
        if isinstance(self._site, ProjectSite):
            edits = local_files.hide(self._site, *private) + edits
        if not self._obstacle:
            edits = _copy_preload() + edits
        return edits

    def uninstall(self) -> list[Edit]:
        edits = leftovers(preload.file()) + self._hooks.uninstall()
        serves_another_project = commands.has_label(self._hooks.bare() or "")
        if serves_another_project:
            return edits
        private = [self._hooks.path]
        if self._variables:
            edits = self._variables.uninstall() + edits  # First, so that a folder that we made is empty in the end.
            private.append(self._variables.path)
        if isinstance(self._site, ProjectSite):
            edits += local_files.reveal(self._site, *private)
        return edits

    def why_preload_is_left_out(self) -> str | None:
        """Only where the user's file is the cause. Some agents never take it, and `status` tells of those."""
        return self._obstacle if self.call.agent.environment is not Environment.NOWHERE else None

    def tool_command(self) -> str | None:
        """What our hook runs after a tool, if there is one."""
        return self._hooks.ask(self._hooks.format.tool_command)

    def is_current(self) -> bool:
        """Whether the hooks are as `install` would write them now."""
        return not self._hooks.install()

    def tells_state(self) -> bool:
        """Up to release 0.2.0 the hooks only marked."""
        return self._hooks.mentions(commands.event_words(self.call, ASKING))

    def why_the_host_waits(self, folder: Path, install_command: str) -> str | None:
        """For the agent as started in `folder`. None when the wait is gone."""
        if self._obstacle and self._variables and self._variables.uninstall():
            return f"{self._variables.path} names a preload that other machines lack; run {install_command}"
        if self._obstacle:
            return self._obstacle
        if not self._names_preload() or not preload.file().is_file():
            return f"run {install_command}"
        if self._variables:
            return self._variables.format.overruled(folder, self.call)
        return None

    def _names_preload(self) -> bool:
        if self._variables:
            return not self._variables.install()
        command = self.tool_command()
        return command is not None and commands.finds_marker(command) and self._hooks.mentions(preload.NAME)

    def _hook_file(self) -> AgentFile[HookFormat]:
        return AgentFile(self._site, self.call.file, HOOK_FORMATS[self.call.agent.shape], self.call)

    def _variable_file(self) -> AgentFile[VariableFormat] | None:
        format = VARIABLE_FORMATS.get(self.call.agent.environment)
        if format is None:
            return None
        return AgentFile(self._site, self.call.file.with_name(format.NAME), format, self.call)

    def _obstacle_to_preload(self) -> str | None:
        if self._variables:
            # These take only a fixed path, and node does not start where that leads nowhere.
            file = self.call.file.with_name(self._variables.format.NAME)
            if _travels(self._site, file):
                return self._cannot_name_preload(file)
            return self._variables.ask(self._variables.format.obstacle)
        if self._hooks.format.sets_environment(self.call):
            return None
        if self.call.is_shared and self.call.agent.environment is not Environment.NOWHERE:
            return self._cannot_name_preload(self.call.file)
        return "only msd-run can remove it"

    def _cannot_name_preload(self, file: Path) -> str:
        return (_SHARED if self.call.is_in_project else _SYNCED).format(file.name)


def working_folder(site: ProjectSite, agent: Agent) -> Path | None:
    """The folder that the agent works in: the project's, or one above it in the repository."""
    for folder in (site.folder, *site.folder.parents):
        if folder.is_relative_to(site.top) and any((folder / sign).exists() for sign in agent.signs):
            return folder
    return None


def _private_call(site: Site, agent: Agent) -> Call:
    if isinstance(site, UserSite):
        plan = "."
        file = agent.user_folder.path() / agent.user_file
    else:
        folder = working_folder(site, agent) or site.folder
        plan = site.seen_from(folder)
        file = folder / agent.project_file
    if agent.shape is HookList.PLUGIN and plan != ".":  # A plugin serves one project.
        file = file.with_stem(f"{file.stem}-{hashlib.sha256(os.fsencode(plan)).hexdigest()[:8]}")
    return Call(
        agent=agent,
        file=file,
        plan=plan,
        scripts=site.scripts,
        home=site.home if isinstance(site, UserSite) else None,
    )


def _travels(site: Site, file: Path) -> bool:
    """Whether other machines get a file."""
    if isinstance(site, UserSite):
        return local_files.is_synced(site, file)
    return local_files.is_tracked(site, file)


def _is_shared(site: Site, hooks: AgentFile[HookFormat], file: Path) -> bool:
    """Whether a file travels, or it is the user's own in a project and they may be about to commit it."""
    if _travels(site, file):
        return True
    if isinstance(site, UserSite) or site.repository is None:
        return False
    is_users_own = hooks.path.exists() and hooks.bare() is not None
    if not is_users_own or ".local." in hooks.path.name or local_files.is_ignored(site, hooks.path):
        return False
    return programs.locate("msd-publish") is not None  # Else a shared hook would do nothing here.


def _copy_preload() -> list[Edit]:
    old = files.read(preload.file())
    if old == preload.content():
        return []
    return [*leftovers(preload.file()), Edit(preload.file(), old=old, new=preload.content(), mode=0o644)]
