"""What `msd-hooks status` says of each agent: whether its hooks run and tell its state, and whether GSD waits.

An agent is covered when `install` would change nothing, and its hook runs.
"""

import json
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from msd_publisher.errors import Error
from msd_publisher.install import checks
from msd_publisher.install.agents import commands
from msd_publisher.install.agents.catalog import AGENTS, Agent
from msd_publisher.install.agents.commands import MarkerCall
from msd_publisher.install.agents.wiring import AgentWiring, working_folder
from msd_publisher.install.checks import Item
from msd_publisher.install.sites import ProjectSite, Site, UserSite
from msd_publisher.system import programs, timing, traits

_WAIT = "GSD's wait for state.json"
_USE_MSD_RUN = "only msd-run can remove it"
_ELSEWHERE = Item(
    name="host", covered=False, text=f"{_WAIT} elsewhere, as in a terminal: {_USE_MSD_RUN}", is_detail=True
)

_Check = Callable[[Site, Agent], str | None]  # gives the fault, if there is one


def is_used(site: Site, agent: Agent) -> bool:
    if isinstance(site, UserSite):
        return agent.user_folder.path().is_dir()
    return working_folder(site, agent) is not None


def survey(site: Site) -> list[Item]:
    items = []
    for agent in AGENTS.values():
        if sites := _sites_that_matter(site, agent):
            items += _items_of(agent, sites, asked_about=site)
    return [*items, _ELSEWHERE]


def _sites_that_matter(site: Site, agent: Agent) -> list[Site]:
    """A project is also served by the user's own hooks."""
    sites: list[Site] = [site] if is_used(site, agent) else []
    if isinstance(site, ProjectSite):
        user = UserSite(home=Path.home(), scripts=site.scripts)
        with suppress(Error):
            if AgentWiring(user, agent).is_installed():
                sites.append(user)
    return sites


def _items_of(agent: Agent, sites: list[Site], *, asked_about: Site) -> list[Item]:
    # A trial takes a publish for each agent, so it is kept for the check of the whole machine.
    check = _trial_fault if isinstance(asked_about, UserSite) else _hooks_fault
    faults = [_fault(check, site, agent) for site in sites]
    working = [site for site, fault in zip(sites, faults, strict=True) if fault is None]
    hooks = f"{agent.title}'s commands and edits"
    state = f"whether {agent.title} is working, asking or stopped"
    if not working:
        gap = Item(name=agent.name, covered=False, text=f"{hooks}: {faults[0]}")
        if older := next((site for site in sites if _has_older_hooks(site, agent)), None):
            gap = checks.outdated(agent.name, hooks, "msd-hooks install" + " --global" * isinstance(older, UserSite))
        return [
            gap,
            Item(name=f"{agent.name}-state", covered=False, text=f"{state}: {faults[0]}", is_detail=True, is_moot=True),
            replace(_wait_item(agent, faults[:1]), is_moot=True),
        ]
    advice = agent.user_advice if isinstance(working[0], UserSite) else agent.project_advice
    return [
        Item(name=agent.name, covered=True, text=f"{hooks}. {advice}" if advice else hooks),
        Item(name=f"{agent.name}-state", covered=True, text=state, is_detail=True),
        _wait_item(agent, [_fault(partial(_wait_fault, asked_about), site, agent) for site in working]),
    ]


def _has_older_hooks(site: Site, agent: Agent) -> bool:
    with suppress(Error):
        wiring = AgentWiring(site, agent)
        return wiring.is_installed() and not wiring.is_current()
    return False


def _wait_item(agent: Agent, faults: list[str | None]) -> Item:
    name = f"{agent.name}-wait"
    if None in faults:
        return Item(name=name, covered=True, text=f"{_WAIT} is gone under {agent.title}", is_detail=True)
    return Item(name=name, covered=False, text=f"{_WAIT} remains under {agent.title}: {faults[0]}", is_detail=True)


def _wait_fault(asked_about: Site, site: Site, agent: Agent) -> str | None:
    """Asks the very sh that the agent's hook asks."""
    call = AgentWiring(site, agent).call
    if not agent.sets_path or not traits.HAS_OWN_SH:
        return _USE_MSD_RUN
    hooks = call.shipped_hooks()
    if hooks is None:
        remedy = "run msd-hooks install --global" if call.is_in_project else _USE_MSD_RUN
        return f"other machines share its {call.file.name}, so that cannot name our package; {remedy}"
    folder = asked_about.folder if isinstance(asked_about, ProjectSite) else asked_about.home
    check = ["/bin/sh", "-c", commands.checking_gsd_at_home(call, hooks), "sh", str(agent.user_folder.path())]
    obstacle = programs.output(check, folder, dict(os.environ), timing.HOOK_TRIAL, fine=(0, 1))
    return f"{os.fsdecode(obstacle)}; {_USE_MSD_RUN}" if obstacle else None


def _hooks_fault(site: Site, agent: Agent) -> str | None:
    wiring = AgentWiring(site, agent)
    if not wiring.is_current():
        return f"run {_install_command(site, agent)}"
    if wiring.call.spelled(site.scripts) is None and programs.locate("msd-publish") is None:
        return f"its hook is shared with other machines, and needs {site.scripts} on PATH"
    return None


def _trial_fault(site: Site, agent: Agent) -> str | None:
    if fault := _hooks_fault(site, agent):
        return fault
    with suppress(OSError, subprocess.SubprocessError):
        if checks.publishes(partial(run_hook, AgentWiring(site, agent).call)):
            return None
    return f"its hook was tried, and published nothing; run {_install_command(site, agent)}"


def run_hook(call: MarkerCall, folder: Path) -> None:
    """As the agent would. Raises OSError and SubprocessError."""
    command = commands.in_sh(call) if traits.HAS_OWN_SH else commands.in_powershell(call)
    payload = json.dumps({"cwd": str(folder)})
    if call.agent.wraps_command:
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
