"""What earlier releases installed. It keeps working until `install` replaces it.

Release 0.1.0 took the hooks that Git LFS needs. A push then succeeded, and uploaded no large file.
"""

import re
import shlex
from contextlib import suppress
from dataclasses import replace
from functools import partial

from msd_publisher.install import git_client
from msd_publisher.install.checks import Item
from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import commands, hook_files
from msd_publisher.install.sites import ProjectSite
from msd_publisher.system import programs

_LFS_EVENTS = ("post-checkout", "post-commit", "post-merge", "pre-push")
RETIRED_EVENTS = (*_LFS_EVENTS, "post-rewrite")
# Until 0.2.0, a runner's entry had post-commit too.
RUNNER_STAGES = ("pre-commit", "post-commit", "post-checkout", "post-merge", "post-rewrite")

# What 0.1.0 told husky's users to add. At a script's end it hides the failure of the check above it.
_ADDED_BY_HAND = re.compile(r'PATH=.*:"\$PATH" msd-mark .* \|\| true\s*')
_FIRST_RUNNER_ENTRY = "sh -c 'PATH="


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


def survey(site: ProjectSite) -> list[Item]:
    if not _places_in(site, _LFS_EVENTS):
        return []
    fault = "hooks of an older msd-hooks are in its way, so a push may upload no large file; run msd-hooks install"
    return [Item(name="lfs", covered=False, text=f"Git LFS: {fault}")]


def is_dead_runner_entry(entry: str) -> bool:
    """0.1.0 named the folder of our commands in the entry itself."""
    if not entry.startswith(_FIRST_RUNNER_ENTRY):
        return False
    with suppress(ValueError):
        assignment = shlex.split(shlex.split(entry)[-1])[0]
        return not commands.can_publish(commands.expanded(assignment.removeprefix("PATH=").removesuffix(":$PATH")))
    return True


def _places_in(site: ProjectSite, events: tuple[str, ...]) -> set[str]:
    return {place for event in events for place in hook_files.places_in(site.hooks / event)}


def _uses_lfs(site: ProjectSite) -> bool:
    return (site.common / "lfs" / "objects").is_dir()


def _restore_lfs_hooks(site: ProjectSite, last_edit: Edit) -> None:
    """LFS would write them at its next use, but a push may come first."""
    if last_edit.after:
        last_edit.after()
    touched = [site.common / "config", site.common / "lfs", *(site.hooks / event for event in _LFS_EVENTS)]
    if programs.locate("git-lfs") and all(map(site.holds, touched)):
        git_client.restore_lfs_hooks(site.top, site.common)
