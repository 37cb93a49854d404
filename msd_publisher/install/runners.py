"""One project's entry in the config of pre-commit or prek.

Git tracks that file, so the entry goes through the relay and holds no path of this machine.
"""

from typing import Any

from msd_publisher.install import git_client
from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.git_hooks import config_hooks, hook_files, wiring
from msd_publisher.install.runner_formats import BEGIN, HOOK_ID, QUOTED_COMMAND, STAGES, TOML, YAML, Format
from msd_publisher.install.sites import ProjectSite
from msd_publisher.system.json_files import as_object

_NO_HOOKS = "repos: []\n"  # We never make a prek.toml, so only YAML can be left with nothing.
_STARTS_A_RUNNER = "hook-impl"  # the subcommand that git's hooks call, in both runners


def runner_of(site: ProjectSite) -> str:
    return _format_in_use(site).runner


def install(site: ProjectSite) -> list[Edit]:
    file_format = _format_in_use(site)
    config = ConfigFile(site, site.top / file_format.file_name)
    config.require_utf8()
    try:
        return _add_entry(config, file_format, site.place) + wiring.add_relay(site)
    except ValueError as error:
        raise config.refusal(str(error)) from None


def uninstall(site: ProjectSite) -> list[Edit]:
    edits = []
    for file_format in (TOML, YAML):
        config = ConfigFile(site, site.top / file_format.file_name)
        try:
            edits += config.uninstall(file_format.without_entry(config.text, site.place), empty=_NO_HOOKS)
        except ValueError as error:
            raise config.refusal(str(error)) from None
    return edits


def has_entry(site: ProjectSite) -> bool:
    """Whether the config has an `msd-mark` hook: ours, or the one that installs this package by itself."""
    return bool(_marking_hooks_of(site))


def is_current(site: ProjectSite) -> bool:
    """Whether `install` would change nothing. An entry that the user wrote has the runner install this package."""
    config = ConfigFile(site, site.top / _format_in_use(site).file_name)
    return BEGIN not in config.text or not install(site)


def missing_stages(site: ProjectSite) -> list[str]:
    """The stages at which git starts no runner: neither from a hook file, nor from its config, as prek has it."""
    folder = git_client.hooks_folder(site.top)
    in_files = {stage for stage in STAGES if _STARTS_A_RUNNER in hook_files.read(folder / stage).text}
    names = {name for name, command in git_client.hook_commands(site.top).items() if _STARTS_A_RUNNER in command}
    in_config = config_hooks.events_that_run(site.top, names, STAGES)
    return [stage for stage in STAGES if stage not in in_files | in_config]


def _format_in_use(site: ProjectSite) -> Format:
    """prek reads its own file in place of the usual one."""
    return TOML if (site.top / TOML.file_name).exists() else YAML


def _add_entry(config: ConfigFile, file_format: Format, place: str) -> list[Edit]:
    bare = file_format.without_entry(config.text, place)
    has_our_entry = bare != config.text
    if has_our_entry and QUOTED_COMMAND in config.text:
        return []
    before = file_format.load(bare or "")
    if not isinstance(before, dict) or not isinstance(_repos(before), list):
        raise ValueError('it is not a mapping with a list under "repos"')
    if _marking_hooks(before) and BEGIN not in config.text:  # The user has added one.
        return []
    wired = file_format.with_entry(bare or "", place)
    if not _gained_only_our_entry(before, file_format.load(wired)):
        raise ValueError("its layout has no place for another entry")
    return config.install(bare, wired)


def _gained_only_our_entry(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """An odd layout could put our lines where they mean something else."""
    repos = _repos(after)
    return bool(repos) and repos[:-1] == _repos(before) and set(before) <= set(after)


def _marking_hooks_of(site: ProjectSite) -> list[dict[str, Any]]:
    file_format = _format_in_use(site)
    config = ConfigFile(site, site.top / file_format.file_name)
    if HOOK_ID not in config.text:
        return []
    try:
        return _marking_hooks(as_object(file_format.load(config.text)))
    except ValueError as error:
        raise config.refusal(str(error)) from None


def _marking_hooks(settings: dict[str, Any]) -> list[dict[str, Any]]:
    hooks = [hook for repo in _objects(_repos(settings)) for hook in _objects(repo.get("hooks"))]
    return [hook for hook in hooks if hook.get("id") == HOOK_ID]


def _repos(settings: dict[str, Any]) -> Any:
    return settings.get("repos") or []


def _objects(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        return []
    return [as_object(item) for item in value]
