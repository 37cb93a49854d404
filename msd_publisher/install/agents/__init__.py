"""Coding agents: hooks that mark after each tool call, and tell what the session is doing.

An agent is an entry in `catalog`. Its hooks are JSON (`json_hooks`), or a module of ours (`opencode_plugin`).
"""

from msd_publisher.install import upgrade
from msd_publisher.install.agents.catalog import AGENTS, Agent
from msd_publisher.install.agents.status import is_used, survey
from msd_publisher.install.agents.wiring import AgentWiring, hook_file
from msd_publisher.install.edits import Edit
from msd_publisher.install.sites import Site

__all__ = ["AGENTS", "Agent", "install", "is_used", "remove_node_options", "survey", "uninstall"]


def install(site: Site, agent: Agent) -> list[Edit]:
    return AgentWiring(site, agent).install()


def uninstall(site: Site, agent: Agent) -> list[Edit]:
    if not is_used(site, agent):
        return []
    return AgentWiring(site, agent).uninstall()


def remove_node_options(site: Site, agent: Agent) -> list[Edit]:
    """Whichever agents the user has chosen this time, none keeps what an earlier release set."""
    if not is_used(site, agent):
        return []
    if not agent.sets_path:
        return upgrade.remove_node_options(site, agent.name, hook_file(site, agent).parent)
    wiring = AgentWiring(site, agent)
    return wiring.install() if wiring.sets_node_options() else []
