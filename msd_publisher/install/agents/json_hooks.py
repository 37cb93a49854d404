"""Our hooks in an agent's JSON file. Each function raises ValueError for a file that the agent could not read."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msd_publisher.install.agents import commands
from msd_publisher.install.agents.catalog import Agent, Environment, HookList
from msd_publisher.install.agents.commands import Call
from msd_publisher.system import jsonc, programs, traits
from msd_publisher.system.json_files import as_object

_ONLY_WHAT_WE_ADDED = ("{}", '{"version":1}')

_Hook = dict[str, object]


class _Found(NamedTuple):
    event: str
    hook: dict[str, Any]
    route: jsonc.Route  # to the hook, or to the largest thing that holds nothing else


def wire(text: str, call: Call) -> str:
    entries = _entries(call)
    if _events_and_commands(_read_hooks(text, call), call) == _events_and_commands(entries, call):
        return text  # Codex asks for trust again when a hook so much as moves.
    text = strip(text, call)
    if call.agent.shape is HookList.FLAT and "version" not in jsonc.load(text):
        text = jsonc.append(text, [], 1, key="version")
    for event, (entry,) in entries.items():
        text = _add(text, event, entry)
    return text


def strip(text: str, call: Call) -> str:
    """The text without our hooks and what only held them; empty when nothing else is left."""
    stripped = text
    while found := next(_ours(_read_hooks(stripped, call), call), None):
        stripped = jsonc.cut(stripped, found.route)
    if stripped != text and "".join(stripped.split()) in _ONLY_WHAT_WE_ADDED:
        return ""
    return stripped


def tool_command(text: str, call: Call) -> str | None:
    """What our hook runs after a tool, if there is one."""
    for found in _ours(_read_hooks(text, call), call):
        if found.event == call.agent.tool_events[0]:
            return str(found.hook.get(_key_for_this_system(call.agent)))
    return None


def sets_environment(call: Call) -> bool:
    """Only Bash reads Claude Code's file of variables, and on Windows Bash comes with git."""
    has_bash = traits.HAS_OWN_SH or programs.locate("git") is not None
    return call.agent.environment is Environment.SESSION_HOOK and has_bash and not call.is_shared


def _key_for_this_system(agent: Agent) -> str:
    if agent.powershell_key and not traits.HAS_OWN_SH:
        return agent.powershell_key
    return agent.sh_key


def _entries(call: Call) -> dict[str, list[Any]]:
    agent = call.agent
    if agent.shape is HookList.FLAT:
        return {event: [_hook(call)] for event in agent.tool_events}
    entries: dict[str, list[Any]] = {}
    for event in agent.tool_events:
        entries[event] = [{"matcher": agent.matcher, "hooks": [_hook(call)]}]
    for event in agent.other_events:
        entries[event] = [{"hooks": _other_hooks(call, event)}]
    return entries


def _other_hooks(call: Call, event: str) -> list[_Hook]:
    if event != "SessionStart" or not call.agent.has_sandbox:
        return [_hook(call)]
    hooks = [_hook(call, function="msd_session")]
    if sets_environment(call):
        hooks.append(dict(call.agent.fields, command=commands.exporting_preload(call)))
    return hooks


def _hook(call: Call, function: str = "msd_agent") -> _Hook:
    agent = call.agent
    hook = dict(agent.fields)
    if agent.powershell_key:
        hook[agent.sh_key] = commands.in_sh(call, function)
        hook[agent.powershell_key] = commands.in_powershell(call)
    elif traits.HAS_OWN_SH:
        hook["command"] = commands.in_sh(call, function)
    else:
        hook["command"] = commands.in_powershell(call)
    if agent.picks_shell and not traits.HAS_OWN_SH:
        hook["shell"] = "powershell"
    return hook


def _add(text: str, event: str, entry: object) -> str:
    hooks = jsonc.load(text).get("hooks")
    if hooks is None:
        return jsonc.append(text, [], {event: [entry]}, key="hooks")
    if event not in hooks:
        return jsonc.append(text, ["hooks"], [entry], key=event)
    return jsonc.append(text, ["hooks", event], entry)


def _read_hooks(text: str, call: Call) -> dict[str, Any]:
    try:
        top = jsonc.load(text)
    except ValueError as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
    events = call.agent.tool_events + call.agent.other_events
    if isinstance(top, dict):
        hooks = top.get("hooks", {})
        if isinstance(hooks, dict) and all(isinstance(hooks.get(event, []), list) for event in events):
            return hooks
    raise ValueError('it is not an object whose "hooks" holds a list for each event')


def _events_and_commands(hooks: dict[str, Any], call: Call) -> list[tuple[str, str]]:
    return sorted((found.event, found.hook[call.agent.sh_key]) for found in _ours(hooks, call))


def _ours(hooks: dict[str, Any], call: Call) -> Iterator[_Found]:
    for event, entries in hooks.items():
        for index, entry in enumerate(_as_list(entries)):
            group = _as_list(as_object(entry).get("hooks")) or [entry]
            for position, hook in enumerate(group):
                command = str(as_object(hook).get(call.agent.sh_key))
                if commands.is_ours(command, call.plan):
                    route: list[str | int] = ["hooks", event, index, "hooks", position]
                    yield _Found(event, hook, route=route[: _depth_of_cut(hooks, entries, group)])


def _depth_of_cut(hooks: dict[str, Any], entries: list[Any], group: list[Any]) -> int:
    """A group goes with its last hook, an event with its last entry, and "hooks" with its last event."""
    for depth, holder in ((5, group), (3, entries), (2, hooks)):
        if len(holder) > 1:
            return depth
    return 1


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
