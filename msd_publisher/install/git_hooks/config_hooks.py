"""Our hook as a section of a git config file. It runs beside the hook files, whoever owns those.

`git config` edits a scratch copy, and the result replaces the file under git's lock. So a dry run
can show the change, and git never meets half a section.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from msd_publisher.install import git_client, local_files
from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit, abandoned_git_lock
from msd_publisher.install.git_hooks import commands
from msd_publisher.install.sites import ProjectSite, UserSite, below_home
from msd_publisher.system import programs, variables
from msd_publisher.system.programs import NoAnswerError

EVENTS = ("post-index-change", "post-commit", "post-checkout", "post-merge", "pre-push")
FOR_ALL_PROJECTS = "msd-publisher-everywhere"


def name_for(place: str) -> str:
    if place == ".":
        return "msd-publisher"
    return "msd-publisher-" + hashlib.sha256(os.fsencode(place)).hexdigest()[:8]


def add_to_repository(site: ProjectSite, places: set[str]) -> list[Edit]:
    config = ConfigFile(site, site.common / "config")
    sections = {name_for(place): commands.sourcing(site.scripts, place, "git") for place in places}
    return _add(config, sections, own=name_for(site.place))


def remove_from_repository(site: ProjectSite) -> list[Edit]:
    return _remove(ConfigFile(site, site.common / "config"), name_for(site.place))


def add_for_user(site: UserSite) -> list[Edit]:
    home = git_client.home()
    path = _chosen_file(site, home)
    command = commands.everywhere(site.scripts, home, is_synced=local_files.is_synced(site, path))
    config = ConfigFile(site, path)
    edits = _add(config, {FOR_ALL_PROJECTS: command}, own=FOR_ALL_PROJECTS)
    return edits + remove_for_user(site, but=config.path)


def remove_for_user(site: UserSite, *, but: Path | None = None) -> list[Edit]:
    """From each file that is the user's config, or has been."""
    homes = [site.home, git_client.home()] if programs.locate("git") else [site.home]
    paths = {path.resolve() for home in homes for path in _user_files(home)}
    return [edit for path in sorted(paths) if path != but for edit in _remove(ConfigFile(site, path), FOR_ALL_PROJECTS)]


def lacks_path_entry(site: UserSite) -> bool:
    """Whether the user's hook may not name our folder, and does not find it on PATH either."""
    home = git_client.home()
    is_named = below_home(site.scripts, home) is not None or not local_files.is_synced(site, _chosen_file(site, home))
    return not is_named and programs.locate("msd-publish") is None


def events_that_run(folder: Path, names: set[str], events: Iterable[str]) -> set[str]:
    """The events at which git, in a folder, runs a hook of one of these names. Raises NoAnswerError."""
    if names.isdisjoint(git_client.hook_commands(folder)) or not git_client.has_config_hooks():
        return set()
    return {event for event in events if names.intersection(git_client.hooks_at(folder, event))}


def _user_files(home: Path) -> list[Path]:
    if chosen := os.environ.get("GIT_CONFIG_GLOBAL"):
        return [Path(chosen).absolute()]
    settings_folder = Path(variables.folder_in("XDG_CONFIG_HOME") or home / ".config")
    return [home / ".gitconfig", settings_folder / "git" / "config"]


def _chosen_file(site: UserSite, home: Path) -> Path:
    """The one that has our section, else the one that `git config --global` writes to."""
    candidates = _user_files(home)
    existing = [path for path in candidates if path.exists()]
    wired = [path for path in existing if FOR_ALL_PROJECTS in ConfigFile(site, path).text]
    return (wired or existing or candidates)[0]


def _add(config: ConfigFile, sections: dict[str, str], *, own: str) -> list[Edit]:
    """`sections` has a command for each name. An uninstall will remove only the one called `own`."""
    with _scratch_copy(config) as copy:
        for name in sorted(sections.keys() - {own}):
            _set_section(copy, name, sections[name])
        bare = _without_section(config, _read(copy), own)
        _set_section(copy, own, sections[own])
        return _under_git_lock(config, config.install(bare, _read(copy)))


def _remove(config: ConfigFile, name: str) -> list[Edit]:
    return _under_git_lock(config, config.uninstall(_without_section(config, config.text, name)))


def _under_git_lock(config: ConfigFile, edits: list[Edit]) -> list[Edit]:
    locked = [replace(edit, needs_git_lock=edit.path == config.path) for edit in edits]
    return abandoned_git_lock(config.path) + locked


def _without_section(config: ConfigFile, text: str, name: str) -> str | None:
    """None when the section was all."""
    if name not in text:
        return text
    with _scratch_copy(config) as copy:
        _write(copy, text)
        _unset_section(copy, name)
        return _read(copy) or None


def _set_section(copy: Path, name: str, command: str) -> None:
    # Git appends the hook's arguments to the command. Each of ours ends in `:`, which ignores them.
    wanted = [*((f"hook.{name}.event", event) for event in EVENTS), (f"hook.{name}.command", command)]
    wanted.append((f"hook.{name}.parallel", "true"))  # Else git runs all hooks of these events one after another.
    if set(wanted) <= set(_settings_of(copy, name)):
        return
    _unset_section(copy, name)
    for key, value in wanted:
        git_client.add_setting(copy, key, value)


def _unset_section(copy: Path, name: str) -> None:
    """`--remove-section` would take the user's comments along. Beside a comment, git leaves the bare heading."""
    for key in dict(_settings_of(copy, name)):
        git_client.remove_setting(copy, key)
    _write(copy, re.sub(rf'(?m)^\[hook "{name}"\]\r?\n', "", _read(copy)))


def _settings_of(copy: Path, name: str) -> list[tuple[str, str]]:
    return git_client.settings_in(copy, rf"^hook\.{name}\.[^.]*$")


@contextmanager
def _scratch_copy(config: ConfigFile) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="msd-config-") as folder:
        copy = Path(folder, "config")
        _write(copy, config.text)
        try:
            yield copy
        except NoAnswerError as error:
            raise NoAnswerError(str(error).replace(str(copy), str(config.path)), error.remedy) from error


def _read(copy: Path) -> str:
    return copy.read_bytes().decode("utf-8", "surrogateescape")


def _write(copy: Path, text: str) -> None:
    copy.write_bytes(text.encode("utf-8", "surrogateescape"))
