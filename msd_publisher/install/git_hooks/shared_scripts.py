"""Our line in a hook script that a team shares through git, as husky's are.

The line comes first, because a script's exit status is that of its last command.
"""

import re
from pathlib import Path

from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import commands, hook_files
from msd_publisher.install.sites import ProjectSite

# What release 0.1.0 told people to add. At a script's end it hides the failure of the check above it.
_ADDED_BY_HAND = re.compile(r'PATH=.*:"\$PATH" msd-mark .* \|\| true\s*')


def has_line(site: ProjectSite, script: Path) -> bool:
    return _line(site) in hook_files.read(script.resolve()).text


def add(site: ProjectSite, script: Path, *, first_line: str = "") -> list[Edit]:
    """`first_line` is what a new script must start with."""
    config = ConfigFile(site, script)
    bare = _bare(site, config, first_line)
    text = first_line if bare is None else bare
    head = ""
    if text.startswith("#!"):
        shell = hook_files.SHELL_SCRIPT.match(text)
        if shell is None:
            raise config.refusal("it is not a shell script with Unix line ends")
        head = shell[0]
    edits = config.install(bare, head + _line(site) + text.removeprefix(head))
    if config.data is None:
        return [edit._replace(mode=hook_files.EXECUTABLE) for edit in edits]
    return edits


def remove(site: ProjectSite, script: Path, *, first_line: str = "") -> list[Edit]:
    if not has_line(site, script):
        return []
    config = ConfigFile(site, script)
    return config.uninstall(_bare(site, config, first_line))


def remove_line_added_by_hand(site: ProjectSite, script: Path) -> list[Edit]:
    lines = hook_files.read(script).text.split("\n")
    if not any(map(_ADDED_BY_HAND.fullmatch, lines)):
        return []
    config = ConfigFile(site, script)
    return config.uninstall(_bare(site, config, first_line=""))


def _line(site: ProjectSite) -> str:
    return commands.tagged(commands.THROUGH_RELAY, site.place)


def _bare(site: ProjectSite, config: ConfigFile, first_line: str) -> str | None:
    lines = [line for line in config.text.split("\n") if not _is_ours(site, line)]
    text = "\n".join(lines)
    held_only_ours = text != config.text and text in ("", first_line)
    if config.data is None or held_only_ours:
        return None
    return text


def _is_ours(site: ProjectSite, line: str) -> bool:
    return commands.place_of(line) == site.place or _ADDED_BY_HAND.fullmatch(line) is not None
