"""Coding agents: a hook that marks after each tool call, and the preload in the agent's commands.

An agent is an entry in `catalog`. A kind of file that only one agent has is a module beside it.
"""

from msd_publisher.install import preload
from msd_publisher.install.agents.catalog import AGENTS, Agent
from msd_publisher.install.agents.status import is_used, survey
from msd_publisher.install.agents.wiring import AgentWiring
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import Site

__all__ = [
    "AGENTS",
    "Agent",
    "install",
    "is_used",
    "leftover_notice",
    "preload_notice",
    "survey",
    "uninstall",
]


def install(site: Site, agent: Agent) -> list[Edit]:
    return AgentWiring(site, agent).install()


def uninstall(site: Site, agent: Agent) -> list[Edit]:
    if not is_used(site, agent):
        return []
    return AgentWiring(site, agent).uninstall()


def preload_notice(site: Site, agent: Agent) -> str | None:
    """What to say after an install that had to leave the preload out."""
    reason = AgentWiring(site, agent).why_preload_is_left_out()
    return f"GSD still waits for state.json under {agent.title}: {reason}" if reason else None


def leftover_notice() -> str | None:
    """What to say after an uninstall, which leaves the preload in place."""
    if not preload.file().exists():
        return None
    return (
        f"{preload.file()} stays: in an agent that is still running, node would not start without it. "
        "Delete it once no project is set up and those agents have ended."
    )
