"""Coding agents' post-command hooks. The formats are from each agent's documentation."""

import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msd_publisher.install.edits import Config, Edit, Site
from msd_publisher.system import jsonc
from msd_publisher.system.jsonc import Node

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
        if folder == site.top:
            return None
        folder = os.path.dirname(folder)
    return folder


class Wiring:
    """One agent's config file, and our entries in it for one project."""

    def __init__(self, site: Site, agent: Agent) -> None:
        folder = home(site, agent) or site.project.folder
        self._agent = agent
        self._command = site.mark_command(folder, "--agent")
        self.config = Config(site, os.path.join(folder, *agent.file.split("/")))
        self._text = self.config.text if self.config.text.strip() else "{}\n"
        try:
            root = jsonc.parse(self._text)
        except ValueError as error:
            raise self.config.refusal(str(error)) from None
        hooks = root.child("hooks")
        events = [hooks.child(event) for event in agent.entries("")] if hooks else []
        if root.kind != "{" or (hooks and hooks.kind != "{") or any(event and event.kind != "[" for event in events):
            raise self.config.refusal('it is not an object whose "hooks" holds a list for each event')

    def is_installed(self) -> bool:
        return {path[2].key for path in self._ours(self._text)} >= set(self._agent.entries(""))

    def install(self) -> list[Edit]:
        if self.is_installed() and all(_command_in(path[-1]) == self._command for path in self._ours(self._text)):
            return []
        bare = self._bare()
        text = bare if bare and bare.strip() else "{}\n"
        if self._agent.versioned and not jsonc.parse(text).child("version"):
            text = jsonc.append(text, jsonc.parse(text), "version", 1)
        for event, entry in self._agent.entries(self._command).items():
            root = jsonc.parse(text)
            hooks = root.child("hooks")
            listed = hooks and hooks.child(event)
            if listed:
                text = jsonc.append(text, listed, None, entry)
            else:
                text = (
                    jsonc.append(text, hooks, event, [entry])
                    if hooks
                    else jsonc.append(text, root, "hooks", {event: [entry]})
                )
        return self.config.install(bare, text)

    def uninstall(self) -> list[Edit]:
        return self.config.uninstall(self._bare())

    def _bare(self) -> str | None:
        """The text without our entries and what only held them; None when nothing else is left."""
        text = self._text
        if not any(self._ours(text)):
            return self.config.text
        while path := next(self._ours(text), None):
            # A group of hooks goes with its last hook, though it has a matcher too.
            while len(path) > 2 and (len(path[-2].children) == 1 or (len(path), path[-1].key) == (5, "hooks")):
                path.pop()
            text = jsonc.cut(text, path[-2], path[-1])
        return None if "".join(text.split()) in ("{}", '{"version":1}') else text

    def _ours(self, text: str) -> Iterator[list[Node]]:
        """The way from the root to each of our hooks."""
        root = jsonc.parse(text)
        hooks = root.child("hooks")
        for event in hooks.children if hooks else ():
            for entry in event.children:
                group = entry.child("hooks")
                for tail in [[group, hook] for hook in group.children] if group else [[]]:
                    path = [root, hooks or root, event, entry, *tail]
                    found, own = _OURS.fullmatch(_command_in(path[-1])), _OURS.fullmatch(self._command)
                    if found and own and found[1] == own[1]:
                        yield path


def _command_in(hook: Node) -> str:
    command = hook.child("command") or hook.child("bash")
    return str(command.value) if command else ""


def install(site: Site, agent: Agent) -> list[Edit]:
    return Wiring(site, agent).install()


def uninstall(site: Site, agent: Agent) -> list[Edit]:
    return Wiring(site, agent).uninstall()
