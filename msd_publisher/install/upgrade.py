"""Upgrading what earlier releases installed. Their hooks keep working until `install` replaces them.

Release 0.1.0 took the hooks that Git LFS needs. A push then succeeded, and uploaded no large file.
Releases 0.2.0 and 0.3.0 set NODE_OPTIONS for agents' commands, which broke Deno, test coverage and bundlers.
"""

import re
import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from msd_publisher.install import git_client, local_files, preload
from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import hook_files
from msd_publisher.install.sites import ProjectSite, Site
from msd_publisher.system import files, programs, user_folders, variables

_LFS_EVENTS = ("post-checkout", "post-commit", "post-merge", "pre-push")
RETIRED_EVENTS = (*_LFS_EVENTS, "post-rewrite")
# Until 0.2.0, a runner's entry had post-commit too.
RUNNER_STAGES = ("pre-commit", "post-commit", "post-checkout", "post-merge", "post-rewrite")

# What 0.1.0 told husky's users to add. At a script's end it hides the failure of the check above it.
_ADDED_BY_HAND = re.compile(r'PATH=.*:"\$PATH" msd-mark .* \|\| true\s*')
# The agents' hooks of 0.1.0 have no label.
_UNLABELLED_AGENT_HOOK = re.compile(
    r'(?:PATH=.*:"\$PATH" msd-mark|".*msd-publish" --marker) (?P<arguments>.*--agent)(?: >/dev/null 2>&1 \|\| true)?',
    re.DOTALL,
)

_PRELOAD_OPTION = re.compile(rf' ?--require "(?:[^"\\]|\\.)*{re.escape(preload.NAME)}"')
_BLOCK_IN_DOTENV = re.compile(r"^# msd-publisher: begin.*?^# msd-publisher: end[ \t]*\r?\n?", re.DOTALL | re.MULTILINE)
_CODEX_POLICY = "shell_environment_policy"
_COPIED_FROM_SHELL = "MSD_COPIED_NODE_OPTIONS"


def places_in_retired_hooks(site: ProjectSite) -> set[str]:
    return _places_in(site, RETIRED_EVENTS)


def retire_hooks(site: ProjectSite, places: set[str]) -> list[Edit]:
    edits = hook_files.remove(site, [site.hooks / event for event in RETIRED_EVENTS], places)
    if edits and _uses_lfs(site):
        edits[-1] = replace(edits[-1], after=partial(_restore_lfs_hooks, site, edits[-1]))
    return edits


def remove_lines_added_by_hand(site: ProjectSite) -> list[Edit]:
    edits = []
    for event in (*RETIRED_EVENTS, "post-index-change"):
        script = hook_files.read(site.top / ".husky" / event)
        if any(map(_ADDED_BY_HAND.fullmatch, script.text.split("\n"))):
            config = ConfigFile(site, script.path)
            rest = "\n".join(line for line in config.text.split("\n") if not _ADDED_BY_HAND.fullmatch(line))
            edits += config.uninstall(rest or None)
    return edits


def has_kept_lfs_from_uploading(site: ProjectSite) -> bool:
    pre_push = hook_files.read(site.hooks / "pre-push")
    return bool(pre_push.places()) and "lfs pre-push" not in pre_push.text and _uses_lfs(site)


def _places_in(site: ProjectSite, events: tuple[str, ...]) -> set[str]:
    return {place for event in events for place in hook_files.places_in(site.hooks / event)}


def _uses_lfs(site: ProjectSite) -> bool:
    return (site.common / "lfs" / "objects").is_dir()


def _restore_lfs_hooks(site: ProjectSite, last_edit: Edit) -> None:
    """LFS would write them at its next use, but a push may come first."""
    if last_edit.after:
        last_edit.after()
    touched = [site.common / "config", site.common / "lfs", *(site.hooks / event for event in _LFS_EVENTS)]
    if programs.locate("git-lfs") and all(map(site.contains, touched)):
        git_client.restore_lfs_hooks(site.top, site.common)


def is_unlabelled_agent_hook(command: str, plan: str) -> bool:
    found = _UNLABELLED_AGENT_HOOK.fullmatch(command)
    arguments = "--agent" if plan == "." else shlex.join(["-C", plan, "--agent"])
    return found is not None and found["arguments"] == arguments


def sets_node_options(hooks: str) -> bool:
    """For the text of Claude Code's or OpenCode's hooks."""
    return "NODE_OPTIONS" in hooks and preload.NAME in hooks


def renew_first_preload() -> list[Edit]:
    """Running agents and other projects' files still name this copy, so it is never deleted. Today's does no harm."""
    folder = user_folders.data()
    if sys.platform == "darwin" and not variables.folder_in("XDG_DATA_HOME"):  # It was where it is on Linux.
        folder = Path.home() / ".local" / "share" / folder.name
    path = folder / preload.NAME
    old = files.read(path)
    if old in (None, preload.content()):
        return []
    return [Edit(path, old=old, new=preload.content())]


def remove_node_options(site: Site, agent: str, folder: Path) -> list[Edit]:
    """From the file in the agent's `folder` that held our variables. The user's own value stays."""
    if agent not in _FILES_OF_VARIABLES:
        return []
    name, without_ours = _FILES_OF_VARIABLES[agent]
    if preload.MARKER_VARIABLE.encode() not in (files.read(folder / name) or b""):
        return []
    config = ConfigFile(site, folder / name)
    try:
        rest = without_ours(config.text)
    except ValueError as error:
        raise config.refusal(str(error)) from None
    bare = rest if rest.strip() else None
    edits = config.uninstall(bare)
    may_hold_keys = config.has_gained(bare) or (bare is not None and name == ".env")
    if isinstance(site, ProjectSite) and not may_hold_keys:
        edits += local_files.reveal(site, config.path)
    return edits


def _dotenv_without_ours(text: str) -> str:
    return _BLOCK_IN_DOTENV.sub("", text)


def _codex_config_without_ours(text: str) -> str:
    """Raises ValueError."""
    import tomlkit  # Only this upgrade needs it, and it is slow to load.

    document: Any = tomlkit.parse(text)
    values = document.get(_CODEX_POLICY, {}).get("set", {})
    if preload.MARKER_VARIABLE not in values:
        return text
    options = _PRELOAD_OPTION.sub("", values.get("NODE_OPTIONS", ""))
    own_options = options.replace(values.get(_COPIED_FROM_SHELL, ""), "", 1).strip()
    if own_options:
        values["NODE_OPTIONS"] = own_options
    ours = [preload.MARKER_VARIABLE, "MSD_AGENT_HOOK", _COPIED_FROM_SHELL, *["NODE_OPTIONS"] * (not own_options)]
    if set(values) - set(ours):
        for name in set(values) & set(ours):
            del document[_CODEX_POLICY]["set"][name]
    elif list(document[_CODEX_POLICY]) == ["set"]:
        del document[_CODEX_POLICY]
    else:
        del document[_CODEX_POLICY]["set"]
    return tomlkit.dumps(document)


_FILES_OF_VARIABLES = {"codex": ("config.toml", _codex_config_without_ours), "gemini": (".env", _dotenv_without_ours)}
