"""The host, as far as we meet it: its locks and, on request, its classifier."""

import json
import os
import time

from msd_publisher.advice.model import Action, Verdict
from msd_publisher.errors import FileError
from msd_publisher.system import files, json_files, processes, programs
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.system.text import decode
from msd_publisher.workspace import git, installs, roots
from msd_publisher.workspace.git_environment import safe_environment
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import Project
from msd_publisher.workspace.settings import Settings

TIMEOUT = 5.0
_LOCK_PATIENCE, _LOCK_AGE = 2.0, 60.0
# Not `milestone.lock`: that is a claim that lasts for days.
_LOCKS = (".lock", "STATE.md.lock")


def _json_in(path: str) -> object:
    try:
        return json_files.parse(decode(files.read(path, 1 << 20) or b"", path))
    except FileError:
        return None


def wait_until_written(project: Project, root: str) -> None:
    """Wait, briefly, while a live host is between writing the roadmap and writing STATE.md."""
    paths = {os.path.join(folder, name) for folder in (project.planning, root) for name in _LOCKS}
    deadline = time.monotonic() + _LOCK_PATIENCE
    while any(map(_names_live_process, paths)) and time.monotonic() < deadline:
        time.sleep(0.005)


def _names_live_process(lock: str) -> bool:
    stamp = files.stamp(lock)
    # An old lock was left by a crash, and its pid may be someone else's by now.
    holder = _json_in(lock) if stamp and time.time() - files.modified_at(stamp) / 1e9 < _LOCK_AGE else None
    pid = holder.get("pid") if isinstance(holder, dict) else holder
    return isinstance(pid, int) and processes.is_running(pid)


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
    return (script,)


def verdict(command: tuple[str, ...], questions: git.Questions, root: str, ledger: Ledger) -> Verdict:
    """The host's own recommendation for a planning root. Raises NoAnswerError."""
    project = questions.project
    parts = [] if root == project.planning else os.path.relpath(root, project.planning).split(os.sep)
    workstream = parts[-1] if len(parts) > 1 else ""
    if not workstream and roots.pointed(project, root, ledger):
        raise NoAnswerError("GSD answers only for the active workstream.")
    filters = questions.filters()
    if filters is None:
        raise NoAnswerError("git did not say which filters to switch off for GSD.")
    environment = safe_environment(filters)
    for brand in ("GSD", "MSD"):
        environment[f"{brand}_PROJECT"] = parts[0] if len(parts) in (1, 3) else ""
        environment[f"{brand}_WORKSTREAM"] = workstream
    words = ["node", *command] if command[0].endswith((".cjs", ".js")) else list(command)
    # From outside the project, so that no relative word of the command can name a file in it.
    printed = programs.output(
        [*words, "smart-entry", "--json", "--cwd", project.folder], os.path.abspath(os.sep), environment, TIMEOUT
    )
    try:
        reply = json.loads(printed)
        offered = sorted(reply["actions"], key=lambda action: action["id"] != reply["recommended"])
        actions = tuple(Action(action["command"], action["label"]) for action in offered)
        "".join([reply["situation"], reply["summary"], *(text for action in actions for text in action)]).encode()
        if offered[0]["id"] != reply["recommended"] or not actions[0].command:
            raise ValueError
    except (ValueError, LookupError, TypeError, RecursionError):
        raise NoAnswerError(f"{command[0]} printed no recommendation.", 'Check the "host" setting.') from None
    return Verdict(reply["situation"], reply["summary"], actions, "GSD's smart-entry says so")
