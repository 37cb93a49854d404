"""OpenCode has no hooks in JSON. It loads a module of our own, which marks and sets the variables."""

import json
import re

from msd_publisher.install.agents import commands
from msd_publisher.install.agents.commands import Call
from msd_publisher.system import json_files, paths, traits

_HEADING = "// Written by msd-hooks install"
_WIRING = "const WIRING = {};"


def wire(text: str, call: Call) -> str:
    if strip(text, call).strip():
        raise ValueError("it is not the plugin that msd-hooks writes")
    hooks = call.agent.hooks
    wiring: dict[str, object] = {
        **_commands(call, ""),
        "events": {hook.event: {"means": hook.means, "status": hook.matcher} for hook in hooks[1:]},
        "meanings": {hook.means: _commands(call, hook.means) for hook in hooks if hook.means},
    }
    if sets_environment(call):
        wiring["preload"] = {"file": call.preload_file(), "variables": commands.preload_variables(call)}
    template = paths.shipped("opencode-plugin.js").read_text(encoding="utf-8")
    plugin = template.replace(_WIRING, _WIRING.format(json.dumps(wiring, indent=2)))
    if text.splitlines() == plugin.splitlines():  # Git may have changed the line ends.
        return text
    return plugin


def strip(text: str, call: Call) -> str:
    return "" if text.startswith(_HEADING) else text


def tool_command(text: str, call: Call) -> str | None:
    found = re.search(r"^const WIRING = (\{.*?^\});", text, re.DOTALL | re.MULTILINE)
    if not found or not text.startswith(_HEADING):
        return None
    wiring = json_files.as_object(json_files.parse(found[1]))
    return str(wiring.get("sh" if traits.HAS_OWN_SH else "powershell"))


def sets_environment(call: Call) -> bool:
    return call.preload_file() is not None


def _commands(call: Call, meaning: str) -> dict[str, str]:
    return {"sh": commands.in_sh(call, meaning), "powershell": commands.in_powershell(call, meaning)}
