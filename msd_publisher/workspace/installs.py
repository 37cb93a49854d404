"""The user's GSD installs: the prefix that their commands answer to, and where their tool is.

An install is a `gsd-core/` or `msd-core/` folder inside a coding agent's own, in the project or in the user's home.
"""

import os
from pathlib import Path

from msgspec import Struct

from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import paths, variables

_BRANDS = ("gsd", "msd")


class _AgentFolders(Struct, frozen=True, kw_only=True):
    runtime: str  # GSD's name for it
    in_project: str
    in_home: str
    variables: tuple[str, ...] = ()  # The first that is set moves its folder out of the home.


_AGENTS = (
    _AgentFolders(runtime="claude", in_project=".claude", in_home=".claude", variables=("CLAUDE_CONFIG_DIR",)),
    _AgentFolders(runtime="codex", in_project=".codex", in_home=".codex", variables=("CODEX_HOME",)),
    _AgentFolders(runtime="cursor", in_project=".cursor", in_home=".cursor", variables=("CURSOR_CONFIG_DIR",)),
    _AgentFolders(
        runtime="copilot", in_project=".github", in_home=".copilot", variables=("COPILOT_CONFIG_DIR", "COPILOT_HOME")
    ),
    _AgentFolders(
        runtime="opencode", in_project=".opencode", in_home=".config/opencode", variables=("OPENCODE_CONFIG_DIR",)
    ),
    _AgentFolders(runtime="qwen", in_project=".qwen", in_home=".qwen", variables=("QWEN_CONFIG_DIR",)),
    _AgentFolders(runtime="antigravity", in_project=".agents", in_home=".gemini/antigravity"),
)


class _Install(Struct, frozen=True, kw_only=True):
    folder: Path  # `…/gsd-core`
    brand: str
    agent: _AgentFolders


def prefix(folder: Path, ledger: Ledger, *, runtime: str = "", last_seen: str | None = None) -> str | None:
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


def tool(ledger: Ledger, *, outside: Path) -> Path | None:
    """The script of an install in the user's home. Never one in the folder `outside`: a repository could plant it."""
    for install in _in_home(ledger):
        script = install.folder / "bin" / f"{install.brand}-tools.cjs"
        if ledger.exists(script) and not _touches(script, outside):
            return script
    return None


def _touches(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder) or not paths.leads_out(path, folder)


def _spelling(brand: str, runtime: str) -> str:
    sign = "$" if runtime.strip().lower().startswith("codex") else "/"
    return f"{sign}{brand}-"


def _runtime_of(install: _Install, ledger: Ledger) -> str:
    try:
        named = ledger.read(install.folder / f".{install.brand}-runtime", 4096)
    except FileError:
        named = None
    return (named or b"").decode("ascii", "ignore").strip() or install.agent.runtime


def _in_project(folder: Path, ledger: Ledger) -> list[_Install]:
    return [found for agent in _AGENTS for found in _inside(folder / agent.in_project, agent, ledger)]


def _in_home(ledger: Ledger) -> list[_Install]:
    return [found for agent in _AGENTS for found in _inside(_users_folder(agent, ledger), agent, ledger)]


def _users_folder(agent: _AgentFolders, ledger: Ledger) -> Path:
    for variable in agent.variables:
        if moved := ledger.variable(variable):
            return Path(os.path.expanduser(moved))
    if agent.in_home.startswith(".config/") and (config := ledger.variable("XDG_CONFIG_HOME")):
        return Path(config, agent.in_home.removeprefix(".config/"))
    ledger.variable(variables.HOME)
    return Path(os.path.expanduser("~"), agent.in_home)


def _inside(folder: Path, agent: _AgentFolders, ledger: Ledger) -> list[_Install]:
    if not folder.is_absolute() or not ledger.exists(folder):
        return []
    installs = [_Install(folder=folder / f"{brand}-core", brand=brand, agent=agent) for brand in _BRANDS]
    return [install for install in installs if ledger.exists(install.folder)]
