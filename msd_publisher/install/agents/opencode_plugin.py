"""OpenCode has no hooks in JSON. It loads a module of our own, which marks and sets PATH."""

import json

from msd_publisher.install.agents import commands
from msd_publisher.install.agents.commands import MarkerCall
from msd_publisher.system import paths, traits

_HEADING = "// Written by msd-hooks install"
_WIRING = "const WIRING = {};"


def wire(text: str, call: MarkerCall) -> str:
    if strip(text, call).strip():
        raise ValueError("it is not the plugin that msd-hooks writes")
    wiring: dict[str, object] = {
        **_commands(call, ""),
        "meanings": {hook.means: _commands(call, hook.means) for hook in call.agent.hooks},
    }
    if (shipped := call.shipped_hooks()) and traits.HAS_OWN_SH:
        wiring["gsd"] = {
            "folder": f"{shipped}/bin",
            "check": commands.checking_gsd_at_home(call, shipped),
            "marker": commands.marker_for_preload(call),
        }
    template = paths.shipped("opencode-plugin.js").read_text(encoding="utf-8")
    plugin = template.replace(_WIRING, _WIRING.format(json.dumps(wiring, indent=2)))
    if text.splitlines() == plugin.splitlines():  # Git may have changed the line ends.
        return text
    return plugin


def strip(text: str, call: MarkerCall) -> str:
    return "" if text.startswith(_HEADING) else text


def _commands(call: MarkerCall, meaning: str) -> dict[str, str]:
    return {"sh": commands.in_sh(call, meaning), "powershell": commands.in_powershell(call, meaning)}
