"""Our hook as a section of a git config file. It runs beside the hook files, whoever owns those."""

import hashlib
import os
from pathlib import Path

from msd_publisher.install import git_client
from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import commands
from msd_publisher.install.sites import UserSite
from msd_publisher.system import files

EVENTS = ("post-index-change", "post-commit", "post-checkout", "post-merge", "pre-push")
FOR_ALL_PROJECTS = "msd-publisher-everywhere"


def name_for(place: str) -> str:
    if place == ".":
        return "msd-publisher"
    return "msd-publisher-" + hashlib.sha256(os.fsencode(place)).hexdigest()[:8]


def add_to_repository(common: Path, scripts: Path, places: set[str]) -> list[Edit]:
    sections = {name_for(place): commands.sourcing(scripts, place, "git") for place in sorted(places)}
    text = _read(common / "config")
    wired = text
    for name, command in sections.items():
        wired = _with_section(wired, name, command)
    return _change(common / "config", text, wired)


def remove_from_repository(common: Path, place: str) -> list[Edit]:
    text = _read(common / "config")
    return _change(common / "config", text, _without_section(text, name_for(place)))


def add_for_user(site: UserSite) -> list[Edit]:
    config = ConfigFile(site, _user_file(site))
    wired = _with_section(config.text, FOR_ALL_PROJECTS, commands.everywhere(site.scripts, site.home))
    return config.install(_bare(config), wired)


def remove_for_user(site: UserSite) -> list[Edit]:
    """From each of the user's files, since another one may have come to be the first."""
    configs = {config.path: config for config in (ConfigFile(site, path) for path in _user_files(site))}
    return [edit for config in configs.values() for edit in config.uninstall(_bare(config))]


def firing_events(folder: Path, name: str) -> set[str]:
    """The events at which git, in a folder, runs a hook of ours that works. Raises NoAnswerError."""
    command = git_client.ask_as_user(folder, "config", "--get", f"hook.{name}.command")
    if not commands.works(command) or not git_client.has_config_hooks():
        return set()
    return {event for event in EVENTS if name in git_client.ask_as_user(folder, "hook", "list", event).splitlines()}


def _user_files(site: UserSite) -> list[Path]:
    if chosen := os.environ.get("GIT_CONFIG_GLOBAL"):
        return [Path(chosen)]
    return [site.home / ".gitconfig", site.base_folder("XDG_CONFIG_HOME", ".config") / "git" / "config"]


def _user_file(site: UserSite) -> Path:
    """The one that `git config --global` writes to."""
    candidates = _user_files(site)
    return next((path for path in candidates if path.exists()), candidates[0])


def _bare(config: ConfigFile) -> str | None:
    text = _without_section(config.text, FOR_ALL_PROJECTS)
    if config.text and not text:
        return None
    return text


def _with_section(text: str, name: str, command: str) -> str:
    escaped = command.replace("\\", "\\\\").replace('"', '\\"')
    # Git appends the hook's arguments to the command. Each of ours ends in `:`, which ignores them.
    lines = [_heading(name), *(f"\tevent = {event}" for event in EVENTS), f'\tcommand = "{escaped}"']
    section = "".join(line + "\n" for line in lines)
    if section in text:
        return text
    text = _without_section(text, name)
    if text and not text.endswith("\n"):
        text += "\n"
    return text + section


def _without_section(text: str, name: str) -> str:
    """Comments and blank lines stay: they are the user's."""
    kept = []
    in_section = False
    for line in text.splitlines(keepends=True):
        content = line.strip()
        if content.startswith("["):
            in_section = content.startswith(_heading(name))
        if not in_section or not content or content.startswith(("#", ";")):
            kept.append(line)
    return "".join(kept)


def _heading(name: str) -> str:
    return f'[hook "{name}"]'


def _read(path: Path) -> str:
    return os.fsdecode(files.read(str(path)) or b"")


def _change(path: Path, old: str, new: str) -> list[Edit]:
    if new == old:
        return []
    return [Edit(path.resolve(), old=os.fsencode(old), new=os.fsencode(new))]
