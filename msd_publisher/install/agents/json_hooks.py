"""Our hooks in an agent's JSON file. Each function raises ValueError for a file that the agent could not read."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from msd_publisher.install.agents import commands
from msd_publisher.install.agents.catalog import HookList
from msd_publisher.install.agents.commands import MarkerCall
from msd_publisher.sessions.dialects import Hook
from msd_publisher.system import jsonc, programs, traits
from msd_publisher.system.json_files import as_object

_ONLY_WHAT_WE_ADDED = ("{}", '{"version":1}')

_Entry = dict[str, object]


class _Found(Struct, frozen=True):
    event: str
    matcher: object
    hook: dict[str, Any]
    route: jsonc.Route  # to the hook, or to the largest thing that holds nothing else


def wire(text: str, call: MarkerCall) -> str:
    entries = _entries(call)
    if _our_entries(_read_hooks(text, call), call) == _our_entries(entries, call):
        return text  # Codex asks for trust again when a hook so much as moves.
    text = strip(text, call)
    if call.agent.shape is HookList.FLAT and "version" not in jsonc.load(text):
        text = jsonc.append(text, [], 1, key="version")
    for event, listed in entries.items():
        for entry in listed:
            text = _add(text, event, entry)
    return text


def strip(text: str, call: MarkerCall) -> str:
    """The text without our hooks and what only held them; empty when nothing else is left."""
    stripped = text
    while found := next(_ours(_read_hooks(stripped, call), call), None):
        stripped = jsonc.cut(stripped, found.route)
    if stripped != text and "".join(stripped.split()) in _ONLY_WHAT_WE_ADDED:
        return ""
    return stripped


def _entries(call: MarkerCall) -> dict[str, list[Any]]:
    entries: dict[str, list[Any]] = {}
    for hook in call.agent.hooks:
        entry: _Entry = {"matcher": hook.matcher} if hook.matcher else {}
        if call.agent.shape is HookList.FLAT:
            entry |= _marking(call, hook)
        else:
            entry["hooks"] = _group(call, hook)
        entries.setdefault(hook.event, []).append(entry)
    return entries


def _group(call: MarkerCall, hook: Hook) -> list[_Entry]:
    group = [_marking(call, hook)]
    if hook.event == "SessionStart" and (hooks := call.shipped_hooks()) and _has_bash():
        group.append(dict(call.agent.fields, command=commands.offering_gsd_run(call, hooks)))
    return group


def _has_bash() -> bool:
    """Only Bash reads Claude Code's file of variables, and on Windows Bash comes with git."""
    return traits.HAS_OWN_SH or programs.locate("git") is not None


def _marking(call: MarkerCall, hook: Hook) -> _Entry:
    agent = call.agent
    in_sh = commands.in_sh(call, hook.means)
    in_powershell = commands.in_powershell(call, hook.means)
    entry = dict(agent.fields)
    if hook.timeout:
        entry["timeout"] = hook.timeout
    if agent.powershell_key:
        entry[agent.sh_key] = in_sh
        entry[agent.powershell_key] = in_powershell
    else:
        entry["command"] = in_sh if traits.HAS_OWN_SH else in_powershell
    if agent.picks_shell and not traits.HAS_OWN_SH:
        entry["shell"] = "powershell"
    return entry


def _add(text: str, event: str, entry: object) -> str:
    hooks = jsonc.load(text).get("hooks")
    if hooks is None:
        return jsonc.append(text, [], {event: [entry]}, key="hooks")
    if event not in hooks:
        return jsonc.append(text, ["hooks"], [entry], key=event)
    return jsonc.append(text, ["hooks", event], entry)


def _read_hooks(text: str, call: MarkerCall) -> dict[str, Any]:
    try:
        top = jsonc.load(text)
    except ValueError as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    events = [hook.event for hook in call.agent.hooks]
    if isinstance(top, dict):
        hooks = top.get("hooks", {})
        if isinstance(hooks, dict) and all(isinstance(hooks.get(event, []), list) for event in events):
            return hooks
    raise ValueError('it is not an object whose "hooks" holds a list for each event')


def _our_entries(hooks: dict[str, Any], call: MarkerCall) -> list[str]:
    """Whole, and in whatever order the file has them or their keys."""
    return sorted(json.dumps([found.event, found.matcher, found.hook], sort_keys=True) for found in _ours(hooks, call))


def _ours(hooks: dict[str, Any], call: MarkerCall) -> Iterator[_Found]:
    for event, entries in hooks.items():
        for index, entry in enumerate(_as_list(entries)):
            group = _as_list(as_object(entry).get("hooks")) or [entry]
            for position, hook in enumerate(group):
                command = str(as_object(hook).get(call.agent.sh_key))
                if commands.is_ours(command, call.plan):
                    route: list[str | int] = ["hooks", event, index, "hooks", position]
                    yield _Found(
                        event, as_object(entry).get("matcher"), hook, route[: _depth_of_cut(hooks, entries, group)]
                    )


def _depth_of_cut(hooks: dict[str, Any], entries: list[Any], group: list[Any]) -> int:
    """A group goes with its last hook, an event with its last entry, and "hooks" with its last event."""
    for depth, holder in ((5, group), (3, entries), (2, hooks)):
        if len(holder) > 1:
            return depth
    return 1


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
