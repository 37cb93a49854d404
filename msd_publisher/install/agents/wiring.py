"""One agent's hooks at one site: which file holds them, and the edits that put them in and take them out.

A project's file that names a path of this machine is never tracked, and is kept out of `git status`.
A file that teammates get finds the marker through PATH alone.
"""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from msd_publisher.install import local_files, upgrade
from msd_publisher.install.agents import commands, json_hooks, opencode_plugin
from msd_publisher.install.agents.catalog import Agent, HookList
from msd_publisher.install.agents.commands import MarkerCall
from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import ProjectSite, Site, UserSite
from msd_publisher.system import programs


class AgentWiring:
    """Making one, and each method, may raise an Error which says why a file was left alone."""

    def __init__(self, site: Site, agent: Agent) -> None:
        self._site = site
        self._format = opencode_plugin if agent.shape is HookList.PLUGIN else json_hooks
        self.call = _private_call(site, agent)
        self._config = ConfigFile(site, self.call.file)
        self.call = replace(self.call, is_shared=self._is_shared())

    def install(self) -> list[Edit]:
        self._config.require_utf8()
        edits = self._config.install(self._bare(), self._changed_by(self._format.wire))
        if isinstance(self._site, ProjectSite) and not self.call.is_shared:
            return local_files.hide(self._site, self._config.path) + edits
        return edits

    def uninstall(self) -> list[Edit]:
        bare = self._bare()
        edits = self._config.uninstall(bare)
        serves_another_project = commands.has_label(bare or "")
        if isinstance(self._site, ProjectSite) and not serves_another_project and not self._config.has_gained(bare):
            edits += local_files.reveal(self._site, self._config.path)
        return edits

    def is_installed(self) -> bool:
        """By this release or an earlier one."""
        return self._bare() != self._config.text

    def is_current(self) -> bool:
        """Whether the hooks are as `install` would write them now."""
        return self._changed_by(self._format.wire) == self._config.text

    def sets_node_options(self) -> bool:
        return self.is_installed() and upgrade.sets_node_options(self._config.text)

    def _changed_by(self, change: Callable[[str, MarkerCall], str]) -> str:
        try:
            return change(self._config.text, self.call)
        except ValueError as error:
            raise self._config.refusal(str(error)) from None

    def _bare(self) -> str | None:
        """The text without what is ours; None when that was all. A text that never names us may be broken."""
        text = self._config.text
        if "msd-mark" not in text and "msd-publish" not in text:
            return text
        stripped = self._changed_by(self._format.strip)
        return stripped if stripped.strip() else None

    def _is_shared(self) -> bool:
        """Whether other machines get the file, or may, since the user could commit their own file in a project."""
        site, path = self._site, self._config.path
        if isinstance(site, UserSite):
            return local_files.is_synced(site, self.call.file)
        if local_files.is_tracked(site, self.call.file):
            return True
        if site.repository is None or not path.exists() or self._bare() is None:
            return False
        may_be_committed = ".local." not in path.name and not local_files.is_ignored(site, path)
        return may_be_committed and programs.locate("msd-publish") is not None  # Else a shared hook would do nothing.


def working_folder(site: ProjectSite, agent: Agent) -> Path | None:
    """The folder that the agent works in: the project's, or one above it in the repository."""
    for folder in (site.folder, *site.folder.parents):
        if folder.is_relative_to(site.top) and any((folder / sign).exists() for sign in agent.signs):
            return folder
    return None


def hook_file(site: Site, agent: Agent) -> Path:
    return _private_call(site, agent).file


def _private_call(site: Site, agent: Agent) -> MarkerCall:
    if isinstance(site, UserSite):
        plan = "."
        file = agent.user_folder.path() / agent.user_file
    else:
        folder = working_folder(site, agent) or site.folder
        plan = site.seen_from(folder)
        file = folder / agent.project_file
    if agent.shape is HookList.PLUGIN and plan != ".":  # A plugin serves one project.
        file = file.with_stem(f"{file.stem}-{hashlib.sha256(os.fsencode(plan)).hexdigest()[:8]}")
    return MarkerCall(
        agent=agent, file=file, plan=plan, scripts=site.scripts, is_in_project=isinstance(site, ProjectSite)
    )
