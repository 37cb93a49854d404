"""One project's entry in whichever config its runner reads."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import commands, hook_files
from msd_publisher.install.runners import entry, toml_config, yaml_config
from msd_publisher.install.sites import ProjectSite
from msd_publisher.system.json_files import as_object


class RunnerFormat(Protocol):
    def load(self, text: str) -> Any: ...
    def with_entry(self, text: str, place: str) -> str: ...
    def without_entry(self, text: str, place: str) -> str | None: ...


_PREK_FILE = "prek.toml"
_USUAL_FILE = ".pre-commit-config.yaml"
_FORMATS: dict[str, RunnerFormat] = {_PREK_FILE: toml_config, _USUAL_FILE: yaml_config}


def runner_of(site: ProjectSite) -> str:
    return "prek" if _file_in_use(site) == _PREK_FILE else "pre-commit"


def install(site: ProjectSite) -> list[Edit]:
    name = _file_in_use(site)
    config = ConfigFile(site, site.top / name)
    try:
        return _add_entry(config, _FORMATS[name], site.place)
    except ValueError as error:
        raise config.refusal(str(error)) from None


def uninstall(site: ProjectSite) -> list[Edit]:
    edits = []
    for name, file_format in _FORMATS.items():
        config = ConfigFile(site, site.top / name)
        try:
            edits += config.uninstall(file_format.without_entry(config.text, site.place))
        except ValueError as error:
            raise config.refusal(str(error)) from None
    return edits


def has_entry(site: ProjectSite) -> bool:
    """Whether the config has an `msd-mark` hook: ours, or the one that installs this package by itself."""
    return bool(_marking_hooks_of(site))


def entry_works(site: ProjectSite, *, relay_works: bool) -> bool:
    return any(_works(hook, relay_works) for hook in _marking_hooks_of(site))


def missing_stages(hooks_folder: Path) -> list[str]:
    """The stages for which neither pre-commit nor prek has a hook in place."""
    return [stage for stage in entry.STAGES if "hook-impl" not in hook_files.read(hooks_folder / stage).text]


def _file_in_use(site: ProjectSite) -> str:
    """prek reads its own file in place of the usual one."""
    return _PREK_FILE if (site.top / _PREK_FILE).exists() else _USUAL_FILE


def _add_entry(config: ConfigFile, file_format: RunnerFormat, place: str) -> list[Edit]:
    bare = file_format.without_entry(config.text, place)
    has_our_entry = bare != config.text
    if has_our_entry and entry.QUOTED_COMMAND in config.text:
        return []
    before = file_format.load(bare or "")
    if not isinstance(before, dict) or not isinstance(_repos(before), list):
        raise ValueError('it is not a mapping with a list under "repos"')
    if _marking_hooks(before) and entry.BEGIN not in config.text:  # The user has added one.
        return []
    wired = file_format.with_entry(bare or "", place)
    if not _gained_only_our_entry(before, file_format.load(wired)):
        raise ValueError("its layout has no place for another entry")
    return config.install(bare, wired)


def _gained_only_our_entry(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """An odd layout could put our lines where they mean something else."""
    repos = _repos(after)
    return bool(repos) and repos[:-1] == _repos(before) and set(before) <= set(after)


def _works(hook: dict[str, Any], relay_works: bool) -> bool:
    command = str(hook.get("entry", ""))
    if commands.RELAY in command:
        return relay_works
    if command.startswith("sh -c 'PATH="):  # as release 0.1.0 wrote it
        with suppress(ValueError):
            return commands.works(shlex.split(command)[-1])
    return True  # The runner installs this package by itself.


def _marking_hooks_of(site: ProjectSite) -> list[dict[str, Any]]:
    name = _file_in_use(site)
    config = ConfigFile(site, site.top / name)
    if entry.HOOK_ID not in config.text:
        return []
    try:
        return _marking_hooks(as_object(_FORMATS[name].load(config.text)))
    except ValueError as error:
        raise config.refusal(str(error)) from None


def _marking_hooks(settings: dict[str, Any]) -> list[dict[str, Any]]:
    hooks = [hook for repo in _objects(_repos(settings)) for hook in _objects(repo.get("hooks"))]
    return [hook for hook in hooks if hook.get("id") == entry.HOOK_ID]


def _repos(settings: dict[str, Any]) -> Any:
    return settings.get("repos") or []


def _objects(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        return []
    return [as_object(item) for item in value]
