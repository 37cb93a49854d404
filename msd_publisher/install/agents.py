"""Coding agents' post-command hooks. The formats are from each agent's documentation."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from msd_publisher.install.config import Config
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import ProjectSite as Site
from msd_publisher.system import jsonc
from msd_publisher.system.json_files import as_object

Entries = dict[str, dict[str, object]]  # by event


class Agent(NamedTuple):
    title: str
    signs: tuple[str, ...]  # A project that has one of these uses the agent.
    file: str
    entries: Callable[[str], Entries]
    versioned: bool = False
    advice: str = ""


def _grouped(matcher: str, timeout: int, tool_event: str, *other_events: str) -> Callable[[str], Entries]:
    def entries(command: str) -> Entries:
        hooks: dict[str, object] = {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}
        return {tool_event: {"matcher": matcher} | hooks} | dict.fromkeys(other_events, hooks)

    return entries


def _cursor(command: str) -> Entries:
    return {event: {"command": command, "timeout": 10} for event in ("afterShellExecution", "afterFileEdit")}


def _copilot(command: str) -> Entries:
    powershell = "try { msd-publish --marker --agent *> $null } catch {}; exit 0"
    return {"postToolUse": {"type": "command", "bash": command, "powershell": powershell, "timeoutSec": 10}}


AGENTS = {
    "claude": Agent(
        "Claude Code",
        (".claude",),
        ".claude/settings.local.json",
        _grouped("Bash|Edit|Write|MultiEdit", 10, "PostToolUse", "Stop", "SessionStart"),
    ),
    "codex": Agent(
        "Codex",
        (".codex",),
        ".codex/hooks.json",
        _grouped("Bash|apply_patch", 10, "PostToolUse", "Stop", "SessionStart"),
        advice="Codex skips a new or changed hook until you trust it there.",
    ),
    "gemini": Agent(
        "Gemini CLI",
        (".gemini",),
        ".gemini/settings.json",
        _grouped("run_shell_command|write_file|replace", 10_000, "AfterTool"),
    ),
    "cursor": Agent("Cursor", (".cursor",), ".cursor/hooks.json", _cursor, versioned=True),
    # Nearly every repository has `.github/`, so that alone is no sign of Copilot.
    "copilot": Agent(
        "Copilot CLI",
        (".github/hooks", ".github/copilot", ".github/copilot-instructions.md", ".copilot"),
        ".github/hooks/msd-publisher.json",
        _copilot,
        versioned=True,
    ),
}
_OURS = re.compile(
    r'(?:PATH=.*:"\$PATH" msd-mark|".*msd-publish" --marker) (.*--agent)(?: >/dev/null 2>&1 \|\| true)?', re.S
)


def home(site: Site, agent: Agent) -> str | None:
    """The folder that the agent works in: the project's, or one above it in the repository."""
    folder = site.project.folder
    while not any(os.path.exists(os.path.join(folder, sign)) for sign in agent.signs):
        if folder == str(site.top):
            return None
        folder = os.path.dirname(folder)
    return folder


class Wiring:
    """One agent's config file, and our entries in it for one project."""

    def __init__(self, site: Site, agent: Agent) -> None:
        folder = home(site, agent) or site.project.folder
        self._agent = agent
        self._command = site.mark_command(Path(folder), "--agent")
        self.config = Config(site, Path(folder, agent.file))
        self._text = self.config.text if self.config.text.strip() else "{}\n"
        try:
            root = jsonc.load(self._text)
        except ValueError as error:
            raise self.config.refusal(f"it is not valid JSON: {error}") from None
        hooks = root.get("hooks", {}) if isinstance(root, dict) else None
        if not isinstance(hooks, dict) or not all(isinstance(hooks.get(e, []), list) for e in agent.entries("")):
            raise self.config.refusal('it is not an object whose "hooks" holds a list for each event')

    def is_installed(self) -> bool:
        return {route[1] for route, _ in self._ours(self._text)} >= set(self._agent.entries(""))

    def install(self) -> list[Edit]:
        if self.is_installed() and all(command == self._command for _, command in self._ours(self._text)):
            return []
        bare = self._bare()
        text = bare if bare and bare.strip() else "{}\n"
        if self._agent.versioned and "version" not in jsonc.load(text):
            text = jsonc.append(text, [], 1, key="version")
        for event, entry in self._agent.entries(self._command).items():
            hooks = jsonc.load(text).get("hooks")
            if hooks is None:
                text = jsonc.append(text, [], {event: [entry]}, key="hooks")
            elif event in hooks:
                text = jsonc.append(text, ["hooks", event], entry)
            else:
                text = jsonc.append(text, ["hooks"], [entry], key=event)
        return self.config.install(bare, text)

    def uninstall(self) -> list[Edit]:
        return self.config.uninstall(self._bare())

    def _bare(self) -> str | None:
        """The text without our entries and what only held them; None when nothing else is left."""
        text = self._text
        if not any(self._ours(text)):
            return self.config.text
        while found := next(self._ours(text), None):
            route = found[0]
            # A group of hooks goes with its last hook, though it has a matcher too.
            while len(route) > 1 and (len(_at(text, route[:-1])) == 1 or route[3:] == ["hooks"]):
                route.pop()
            text = jsonc.cut(text, route)
        return None if "".join(text.split()) in ("{}", '{"version":1}') else text

    def _ours(self, text: str) -> Iterator[tuple[list[str | int], str]]:
        """The route to each of our hooks, and its command."""
        for event, entries in jsonc.load(text).get("hooks", {}).items():
            for index, entry in enumerate(entries if isinstance(entries, list) else ()):
                group = as_object(entry).get("hooks")
                inner = [(["hooks", n], hook) for n, hook in enumerate(group)] if isinstance(group, list) else []
                for tail, hook in inner or [([], entry)]:
                    command = str(as_object(hook).get("command") or as_object(hook).get("bash"))
                    found, own = _OURS.fullmatch(command), _OURS.fullmatch(self._command)
                    if found and own and found[1] == own[1]:
                        yield ["hooks", event, index, *tail], command  # type: ignore[list-item]


def _at(text: str, route: jsonc.Route) -> Any:
    value = jsonc.load(text)
    for name in route:
        value = value[name]
    return value


def install(site: Site, agent: Agent) -> list[Edit]:
    return Wiring(site, agent).install()


def uninstall(site: Site, agent: Agent) -> list[Edit]:
    return Wiring(site, agent).uninstall()
