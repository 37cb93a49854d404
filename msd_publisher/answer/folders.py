"""What the advice gets from a planning root's files: the phase folders and the handoffs."""

from functools import partial
from typing import Any

from msd_publisher.advice.facts import Facts
from msd_publisher.answer.plan_files import RootFiles
from msd_publisher.errors import FileError
from msd_publisher.plan.folders import folder_names
from msd_publisher.plan.folders.folder_names import FolderName, FolderNames
from msd_publisher.plan.folders.handoffs import CONTINUE_HERE, HANDOFF, Handoff, read_continue_here, read_handoff
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import Plan
from msd_publisher.plan.roadmap.milestones import read_scope
from msd_publisher.plan.status_line import read_status_line, says_milestone_complete
from msd_publisher.plan.text.ids import version_key
from msd_publisher.system import json_files, jsonc
from msd_publisher.workspace.config import HostConfig


def gather_facts(plan: Plan, files: RootFiles, config: HostConfig, *, roadmap_is_lost: bool) -> Facts:
    names = _folder_names(plan, files, config)
    scope = read_scope(plan)
    assignment = folder_names.assign(plan.phases, names, scope)
    folders = {
        index: PhaseFolder(path=name.path, number=name.number, plans_due=plan.phases[index].plans_due(), files=files)
        for index, name in sorted(assignment.folders.items())
    }
    unlisted = [
        PhaseFolder(path=name.path, number=name.number, plans_due=0, files=files) for name in assignment.unlisted
    ]
    return Facts(
        plan=plan,
        scope=scope,
        status=read_status_line(plan),
        says_milestone_complete=says_milestone_complete(plan),
        roadmap_is_lost=roadmap_is_lost,
        folders=folders,
        unlisted=unlisted,
        id_style=config.id_style,
        workflow=config.workflow,
        files=files,
        handoffs=partial(_handoffs, files),
    )


def _folder_names(plan: Plan, files: RootFiles, config: HostConfig) -> list[FolderName]:
    names = FolderNames(plan.phases, config.id_style)
    found = []
    for parent in ("phases", *_current_milestones_folders(plan, files)):
        for name in files.names(parent):
            folder = names.read(f"{parent}/{name}")
            if folder and not name.endswith(".md") and name.isprintable():
                found.append(folder)
    return found


def _current_milestones_folders(plan: Plan, files: RootFiles) -> list[str]:
    """`milestones/v2.0-phases`, or `milestones/v2.0/phases`."""
    if plan.milestone is None:
        return []
    folders = []
    for name in files.names("milestones"):
        if version_key(name.removesuffix("-phases")) != version_key(plan.milestone.version):
            continue
        folder = f"milestones/{name}"
        folders.append(f"{folder}/phases" if "phases" in files.names(folder) else folder)
    return folders


def _handoffs(files: RootFiles, folder: PhaseFolder | None) -> list[Handoff]:
    in_root = files.names("")
    objects = {name: _object_in(files, name) for name in in_root if HANDOFF.fullmatch(name)}
    notes = [CONTINUE_HERE] if CONTINUE_HERE in in_root else []
    if folder and CONTINUE_HERE in folder.names:
        notes.append(f"{folder.path}/{CONTINUE_HERE}")
    return [
        *(read_handoff(name, values) for name, values in objects.items() if values),
        *(read_continue_here(path, text) for path in notes if (text := files.text(path))),
    ]


def _object_in(files: RootFiles, path: str) -> dict[str, Any]:
    """An agent writes this JSON by hand, and another reads it as prose."""
    text = files.text(path)
    try:
        return {} if text is None else json_files.as_object(jsonc.load(text))
    except ValueError as error:
        files.failures[path] = FileError(f"{path} is not valid JSON: {error}.", "Correct the file, or delete it.")
        return {}
