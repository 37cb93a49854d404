"""The user's GSD installs: the prefix that their commands answer to, and where their tool is.

An install is a `gsd-core/` or `msd-core/` folder inside a coding agent's own, in the project or in the user's home.
"""

import os
from typing import NamedTuple

from msd_publisher.errors import FileError
from msd_publisher.system import user_folders
from msd_publisher.system.paths import is_inside
from msd_publisher.workspace.ledger import Ledger

_BRANDS = ("gsd", "msd")


class _AgentFolders(NamedTuple):
    runtime: str  # GSD's name for it
    in_project: str
    in_home: str
    variable: str = ""  # moves its folder out of the home


_AGENTS = (
    _AgentFolders(runtime="claude", in_project=".claude", in_home=".claude", variable="CLAUDE_CONFIG_DIR"),
    _AgentFolders(runtime="codex", in_project=".codex", in_home=".codex", variable="CODEX_HOME"),
    _AgentFolders(runtime="cursor", in_project=".cursor", in_home=".cursor", variable="CURSOR_CONFIG_DIR"),
    _AgentFolders(runtime="copilot", in_project=".github", in_home=".copilot", variable="COPILOT_CONFIG_DIR"),
    _AgentFolders(
        runtime="opencode", in_project=".opencode", in_home=".config/opencode", variable="OPENCODE_CONFIG_DIR"
    ),
    _AgentFolders(runtime="qwen", in_project=".qwen", in_home=".qwen", variable="QWEN_CONFIG_DIR"),
    _AgentFolders(runtime="antigravity", in_project=".agents", in_home=".gemini/antigravity"),
)


class _Install(NamedTuple):
    folder: str  # `…/gsd-core`
    brand: str
    agent: _AgentFolders


def prefix(folder: str, ledger: Ledger, *, runtime: str = "", last_seen: str | None = None) -> str | None:
    """The prefix for the project in `folder`; None when there is no sign of an install.

    `runtime` is that of `config.json`. Where installs for several agents disagree, `last_seen` settles it.
    """
    runtime = ledger.variable("MSD_RUNTIME") or ledger.variable("GSD_RUNTIME") or runtime
    installs = _in_project(folder, ledger) or _in_home(ledger)
    prefixes = [_spelling(install.brand, runtime or _runtime_of(install, ledger)) for install in installs]
    if last_seen in prefixes:
        return last_seen
    if prefixes:
        return prefixes[0]
    if runtime:
        return _spelling("msd" if "msd" in (last_seen or "") else "gsd", runtime)
    return None


def tool(ledger: Ledger, *, outside: str) -> str | None:
    """The script of an install in the user's home. Never one in the folder `outside`: a repository could plant it."""
    for install in _in_home(ledger):
        script = os.path.join(install.folder, "bin", f"{install.brand}-tools.cjs")
        if ledger.exists(script) and not _touches(script, outside):
            return script
    return None


def _touches(path: str, folder: str) -> bool:
    return is_inside(path, folder) or is_inside(os.path.realpath(path), folder)


def _spelling(brand: str, runtime: str) -> str:
    sign = "$" if runtime.strip().lower().startswith("codex") else "/"
    return f"{sign}{brand}-"


def _runtime_of(install: _Install, ledger: Ledger) -> str:
    try:
        named = ledger.read(os.path.join(install.folder, f".{install.brand}-runtime"), 4096)
    except FileError:
        named = None
    return (named or b"").decode("ascii", "ignore").strip() or install.agent.runtime


def _in_project(folder: str, ledger: Ledger) -> list[_Install]:
    return [found for agent in _AGENTS for found in _inside(os.path.join(folder, agent.in_project), agent, ledger)]


def _in_home(ledger: Ledger) -> list[_Install]:
    return [found for agent in _AGENTS for found in _inside(_users_folder(agent, ledger), agent, ledger)]


def _users_folder(agent: _AgentFolders, ledger: Ledger) -> str:
    if agent.variable and (moved := ledger.variable(agent.variable)):
        return os.path.expanduser(moved)
    if agent.in_home.startswith(".config/") and (config := ledger.variable("XDG_CONFIG_HOME")):
        return os.path.join(config, agent.in_home.removeprefix(".config/"))
    ledger.variable(user_folders.HOME_VARIABLE)
    return os.path.join(os.path.expanduser("~"), *agent.in_home.split("/"))


def _inside(folder: str, agent: _AgentFolders, ledger: Ledger) -> list[_Install]:
    if not os.path.isabs(folder) or not ledger.exists(folder):
        return []
    installs = [_Install(folder=os.path.join(folder, f"{brand}-core"), brand=brand, agent=agent) for brand in _BRANDS]
    return [install for install in installs if ledger.exists(install.folder)]
