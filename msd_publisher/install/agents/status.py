"""What `msd-hooks status` says of each agent: whether its hooks run and tell its state, and of the host's wait."""

import json
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msd_publisher.errors import Error
from msd_publisher.install import checks
from msd_publisher.install.agents import commands
from msd_publisher.install.agents.catalog import AGENTS, Agent
from msd_publisher.install.agents.wiring import AgentWiring, working_folder
from msd_publisher.install.checks import Item
from msd_publisher.install.sites import ProjectSite, Site, UserSite
from msd_publisher.system import programs, timing, traits

_WAIT = "GSD's wait for state.json"
_ELSEWHERE = Item(
    name="host", covered=False, text=f"{_WAIT} elsewhere, as in a terminal: only msd-run can remove it", is_detail=True
)

_Check = Callable[[Site, Agent], str | None]  # gives the fault, if there is one


def is_used(site: Site, agent: Agent) -> bool:
    if isinstance(site, UserSite):
        return agent.user_folder.path().is_dir()
    return working_folder(site, agent) is not None


def advice(site: Site, agent: Agent) -> str:
    """What the user must still do before new hooks run."""
    if isinstance(site, UserSite):
        return agent.user_advice
    return agent.project_advice


def survey(site: Site) -> list[Item]:
    # Only the user's own commands are tried. One in a repository could be anybody's.
    check = _trial_fault if isinstance(site, UserSite) else _hooks_fault
    items = []
    for agent in AGENTS.values():
        if sites := _sites_that_matter(site, agent):
            items.append(_hooks_item(sites, agent, check))
            items.append(_state_item(sites, agent))
            items.append(_wait_item(sites, agent, _starting_folder(site, agent)))
    return [*items, _ELSEWHERE]


def _sites_that_matter(site: Site, agent: Agent) -> list[Site]:
    """A project is also served by the user's own hooks."""
    sites: list[Site] = []
    if is_used(site, agent):
        sites.append(site)
    if isinstance(site, ProjectSite):
        user = UserSite(home=Path.home(), scripts=site.scripts)
        if _fault(_hooks_fault, user, agent) is None:
            sites.append(user)
    return sites


def _starting_folder(site: Site, agent: Agent) -> Path:
    if isinstance(site, UserSite):
        return agent.user_folder.path().parent
    return working_folder(site, agent) or site.folder


def _hooks_item(sites: list[Site], agent: Agent, check: _Check) -> Item:
    what = f"{agent.title}'s commands and edits"
    faults = [_fault(check, site, agent) for site in sites]
    if None not in faults:
        return Item(name=agent.name, covered=False, text=f"{what}: {faults[0]}")
    site = sites[faults.index(None)]
    if not AgentWiring(site, agent).is_current():
        what += f", by older hooks: run {_install_command(site, agent)}"
    elif condition := advice(site, agent):
        what += f". {condition}"
    return Item(name=agent.name, covered=True, text=what)


def _state_item(sites: list[Site], agent: Agent) -> Item:
    name = f"{agent.name}-state"
    what = f"whether {agent.title} is working, asking or stopped"
    if not agent.tells_state:
        return Item(name=name, covered=False, text=f"{what}: it reports no state to us", is_detail=True)
    faults = [_fault(_state_fault, site, agent) for site in sites]
    if None in faults:
        return Item(name=name, covered=True, text=what, is_detail=True)
    return Item(name=name, covered=False, text=f"{what}: {faults[0]}", is_detail=True)


def _state_fault(site: Site, agent: Agent) -> str | None:
    if fault := _hooks_fault(site, agent):
        return fault
    if AgentWiring(site, agent).tells_state():
        return None
    remedy = f"{_install_command(site, agent)} would add that"
    return f"{remedy}, and {agent.title} will then ask for trust again" if agent.asks_for_trust else remedy


def _wait_item(sites: list[Site], agent: Agent, folder: Path) -> Item:
    def wait_fault(site: Site, agent: Agent) -> str | None:
        return AgentWiring(site, agent).why_the_host_waits(folder, _install_command(site, agent))

    name = f"{agent.name}-wait"
    faults = [_fault(wait_fault, site, agent) for site in sites]
    if None in faults:
        return Item(name=name, covered=True, text=f"{_WAIT} is gone under {agent.title}", is_detail=True)
    return Item(name=name, covered=False, text=f"{_WAIT} remains under {agent.title}: {faults[0]}", is_detail=True)


def _hooks_fault(site: Site, agent: Agent) -> str | None:
    wiring = AgentWiring(site, agent)
    command = wiring.tool_command()
    remedy = f"run {_install_command(site, agent)}"
    if command is None:
        return remedy
    if not commands.finds_marker(command):
        if wiring.call.is_shared and wiring.is_current():
            return f"its hook is shared with other machines, and needs {site.scripts} on PATH"
        return f"its hook names a program that is gone; {remedy}"
    return None


def _trial_fault(site: Site, agent: Agent) -> str | None:
    if fault := _hooks_fault(site, agent):
        return fault
    with suppress(OSError, subprocess.SubprocessError):
        if checks.publishes(partial(run_hook, agent, AgentWiring(site, agent).tool_command() or "")):
            return None
    return f"its hook was tried, and published nothing; run {_install_command(site, agent)}"


def run_hook(agent: Agent, command: str, folder: Path) -> None:
    """As the agent would. Raises OSError and SubprocessError."""
    payload = json.dumps({"cwd": str(folder)})
    if agent.wraps_command:
        command, payload = commands.wrapped_as_by_cursor(command, payload), ""
    subprocess.run(
        [*_shell(), command],
        cwd=folder,
        env=os.environ | {"MSD_SKIP": "0"},
        input=payload.encode(),
        capture_output=True,
        timeout=timing.HOOK_TRIAL,
        check=True,
    )


def _shell() -> list[str]:
    if traits.HAS_OWN_SH:
        return ["/bin/sh", "-c"]
    powershell = programs.locate("powershell") or programs.locate("pwsh")
    if powershell is None:
        raise FileNotFoundError("PowerShell")
    return [str(powershell), "-NoProfile", "-NonInteractive", "-Command"]


def _fault(check: _Check, site: Site, agent: Agent) -> str | None:
    try:
        return check(site, agent)
    except Error as error:
        return str(error)


def _install_command(site: Site, agent: Agent) -> str:
    if isinstance(site, UserSite):
        return f"msd-hooks install --global --agent {agent.name}"
    return f"msd-hooks install --agent {agent.name}"
