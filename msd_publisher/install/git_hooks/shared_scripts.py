"""Our line in a hook script that a team shares through git, as husky's are.

The line comes first, because a script's exit status is that of its last command.
"""

from pathlib import Path

from msgspec.structs import replace

from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit, leftovers
from msd_publisher.install.git_hooks import commands, hook_files
from msd_publisher.install.sites import ProjectSite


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
        return [replace(edit, mode=hook_files.EXECUTABLE) for edit in edits]
    return edits


def remove(site: ProjectSite, script: Path, *, first_line: str = "") -> list[Edit]:
    if not has_line(site, script) and not leftovers(script):
        return []
    config = ConfigFile(site, script)
    return config.uninstall(_bare(site, config, first_line), empty=first_line)


def _line(site: ProjectSite) -> str:
    return commands.tagged(commands.THROUGH_RELAY, site.place)


def _bare(site: ProjectSite, config: ConfigFile, first_line: str) -> str | None:
    lines = [line for line in config.text.split("\n") if commands.place_of(line) != site.place]
    text = "\n".join(lines)
    held_only_ours = text != config.text and text in ("", first_line)
    if config.data is None or held_only_ours:
        return None
    return text
