"""The kinds of file that agents have, and one such file as it is now.

A format is a module of functions over a file's text. They raise ValueError for a text that they cannot change.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from msd_publisher.install.agents import codex_config, gemini_env, json_hooks, opencode_plugin
from msd_publisher.install.agents.catalog import Environment, HookList
from msd_publisher.install.agents.commands import Call
from msd_publisher.install.config import ConfigFile
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import Site


class Format(Protocol):
    def wire(self, text: str, call: Call) -> str: ...
    def strip(self, text: str, call: Call) -> str: ...


class HookFormat(Format, Protocol):
    def tool_command(self, text: str, call: Call) -> str | None: ...
    def sets_environment(self, call: Call) -> bool: ...


class VariableFormat(Format, Protocol):
    NAME: str

    def obstacle(self, text: str, call: Call) -> str | None: ...
    def overruled(self, folder: Path, call: Call) -> str | None: ...


HOOK_FORMATS: dict[HookList, HookFormat] = {
    HookList.GROUPED: json_hooks,
    HookList.FLAT: json_hooks,
    HookList.PLUGIN: opencode_plugin,
}
# These stand in a file of their own, beside the hooks.
VARIABLE_FORMATS: dict[Environment, VariableFormat] = {
    Environment.CONFIG_TOML: codex_config,
    Environment.DOTENV: gemini_env,
}

_Format = TypeVar("_Format", bound=Format)
_Answer = TypeVar("_Answer")


class AgentFile(Generic[_Format]):
    """Making one, and each method, may raise an Error which says why the file was left alone."""

    def __init__(self, site: Site, path: Path, format: _Format, call: Call) -> None:
        self._config = ConfigFile(site, path)
        self._call = call
        self.path = self._config.path
        self.format = format

    def ask(self, question: Callable[[str, Call], _Answer]) -> _Answer:
        try:
            return question(self._config.text, self._call)
        except ValueError as error:
            raise self._config.refusal(str(error)) from None

    def mentions(self, word: str) -> bool:
        return word in self._config.text

    def bare(self) -> str | None:
        """The text without what is ours; None when that was all. A text that never names us may be broken."""
        text = self._config.text
        if not self.mentions("msd-mark") and not self.mentions("msd-publish"):
            return text
        stripped = self.ask(self.format.strip)
        return stripped if stripped.strip() else None

    def install(self) -> list[Edit]:
        return self._config.install(self.bare(), self.ask(self.format.wire))

    def uninstall(self) -> list[Edit]:
        return self._config.uninstall(self.bare())
