"""The host's own classifier, which the setting `classifier` can ask for."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from msd_publisher.advice.model import Alternative, Recommendation
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.system import programs, timing
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace import git, installs, roots
from msd_publisher.workspace.git_environment import safe_environment
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.settings import PREFIXES, Settings


def command(setting: tuple[str, ...], project: Project, ledger: Ledger) -> tuple[str, ...]:
    """The `host` setting. Left at its default it means the user's install, which is never on PATH."""
    if setting != Settings().host or programs.locate(setting[0]):
        return setting
    repository = project.repository
    script = installs.tool(ledger, outside=repository.top if repository else project.folder)
    if script is None:
        raise NoAnswerError(
            "GSD was not found in your home folder, and an install inside a repository is never run.",
            'Install GSD globally, or give the path of gsd-tools.cjs in the "host" setting.',
        )
    return (str(script),)


def recommendation(
    command: tuple[str, ...], questions: git.Questions, root: Path, prefix: str, ledger: Ledger
) -> Recommendation:
    """The host's own for a planning root, with the prefix of the user's install. Raises NoAnswerError."""
    project = questions.project
    sub_project, workstream = project.names_of(root)
    if not workstream and roots.pointed(project, root, ledger):
        raise NoAnswerError("GSD answers only for the active workstream.")
    filters_off = questions.filters_off()
    if filters_off is None:
        raise NoAnswerError("git did not say which filters to switch off for GSD.")
    environment = safe_environment(filters_off)
    for brand in ("GSD", "MSD"):
        environment[f"{brand}_PROJECT"] = sub_project or ""
        environment[f"{brand}_WORKSTREAM"] = workstream or ""
    words = ["node", *command] if command[0].endswith((".cjs", ".js")) else list(command)
    words += ["smart-entry", "--json", "--cwd", str(project.folder)]
    # From outside the project, so that no relative word of the command can name a file in it.
    printed = programs.output(words, project.folder.anchor, environment, timing.HOST_TIMEOUT)
    try:
        return _recommendation_in(orjson.loads(printed), prefix)
    except (ValueError, LookupError, TypeError):
        raise NoAnswerError(f"{command[0]} printed no recommendation.", 'Check the "host" setting.') from None


def _recommendation_in(reply: Any, prefix: str) -> Recommendation:
    """Raises ValueError, LookupError or TypeError for a reply of another shape."""
    offered = sorted(reply["actions"], key=lambda action: action["id"] != reply["recommended"])
    first, *others = (Alternative(command=_text(each["command"]), label=_text(each["label"])) for each in offered)
    if offered[0]["id"] != reply["recommended"] or not first.command:
        raise ValueError

    def respelled(action: Alternative) -> Alternative:
        has_a_prefix = action.command.startswith(PREFIXES)
        return replace(action, command=prefix + action.command[len(prefix) :]) if has_a_prefix else action

    return Recommendation(
        situation=_text(reply["situation"]),
        command=respelled(first).command,
        label=first.label,
        reason=_text(reply["summary"]),
        alternatives=tuple(map(respelled, others)),
    )


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
