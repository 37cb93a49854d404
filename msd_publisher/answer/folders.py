"""What the advice gets from a planning root's files: the phase folders, the archive and the handoffs."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from msd_publisher.advice.facts import Facts
from msd_publisher.advice.milestones import ARCHIVED_ROADMAP, Milestones
from msd_publisher.answer.plan_files import RootFiles
from msd_publisher.errors import FileError
from msd_publisher.plan.folders import folder_names
from msd_publisher.plan.folders.folder_names import FolderName, FolderNames
from msd_publisher.plan.folders.handoffs import CONTINUE_HERE, HANDOFF, Handoff, read_continue_here, read_handoff
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.model import ROADMAP, Phase, Plan
from msd_publisher.plan.reader import read_roadmap
from msd_publisher.plan.status_line import read_status_line, says_milestone_complete
from msd_publisher.plan.text.ids import IdStyle, phase_key, version_key
from msd_publisher.plan.text.lines import scan
from msd_publisher.system import json_files, jsonc
from msd_publisher.workspace.config import HostConfig

_RENAME_FOLDER = "Rename the folder, or use a UTF-8 locale."
_ARCHIVE = "milestones"
_ABOVE_WORKSTREAMS = "../.."
_PHASE_FOLDER = re.compile(r"(?:^|\.planning/)(?!.*\.planning/)(?P<plan>(?:[^/]+/){0,3}?)phases/(?P<phase>[^/]+)")


def gather_facts(
    plan: Plan,
    files: RootFiles,
    config: HostConfig,
    pass_is_stale: Callable[[PhaseFolder], bool],
    *,
    roadmap_is_lost: bool,
) -> Facts:
    names = _folder_names(plan, files, config)
    milestones = Milestones(plan, files, _archive_folders(plan, files, config))
    assignment = folder_names.assign(plan.phases, names, milestones.current_phases)
    folders = {
        index: PhaseFolder(path=name.path, number=name.number, plans_due=plan.phases[index].plans_due(), files=files)
        for index, name in sorted(assignment.folders.items())
    }
    unlisted = [
        PhaseFolder(path=name.path, number=name.number, plans_due=0, files=files) for name in assignment.unlisted
    ]
    return Facts(
        plan=plan,
        milestones=milestones,
        written_status=read_status_line(plan),
        says_milestone_complete=says_milestone_complete(plan),
        roadmap_is_lost=roadmap_is_lost,
        folders=folders,
        unlisted=unlisted,
        id_style=config.id_style,
        workflow=config.workflow,
        files=files,
        pass_is_stale=pass_is_stale,
        handoffs=partial(_handoffs, files),
    )


def _archive_folders(plan: Plan, files: RootFiles, config: HostConfig) -> list[str]:
    """`workstream create` moves a plan into a workstream, and leaves its archive where the plan was."""
    if not _may_have_been_moved(files):
        return [_ARCHIVE]
    above = f"{_ABOVE_WORKSTREAMS}/{_ARCHIVE}"
    names = [name for name in files.names(above) if name.endswith(ARCHIVED_ROADMAP)]
    if any(_is_archive_of(plan, above, name, files, config) for name in reversed(names)):
        return [above, _ARCHIVE]
    return [_ARCHIVE]


def _is_archive_of(plan: Plan, folder: str, name: str, files: RootFiles, config: HostConfig) -> bool:
    """Another workstream may use the same versions, but it has not shipped them, and has other phases."""
    key = version_key(name.removesuffix(ARCHIVED_ROADMAP))
    if any(milestone.shipped and version_key(milestone.version) == key for milestone in plan.milestones):
        return True
    archived = files.parsed(f"{folder}/{name}", _phases_in, config.id_style)
    return not archived or not archived.isdisjoint(_ids_and_names(plan.phases))


def _phases_in(roadmap: str, id_style: IdStyle) -> set[tuple[str, str | None]]:
    return _ids_and_names(read_roadmap(scan(roadmap), id_style=id_style).phases)


def _ids_and_names(phases: Iterable[Phase]) -> set[tuple[str, str | None]]:
    return {(phase_key(phase.number), phase.name) for phase in phases}


def _folder_names(plan: Plan, files: RootFiles, config: HostConfig) -> list[FolderName]:
    names = FolderNames(plan.phases, config.id_style)
    found = []
    for parent in ("phases", *_current_milestones_folders(plan, files)):
        for name in files.names(parent):
            folder = names.read(f"{parent}/{name}")
            if folder is None or name.endswith(".md"):
                continue
            if name.isprintable():
                found.append(folder)
            else:
                shown = folder.path.encode("unicode_escape").decode()
                files.failures[shown] = FileError(f"the name of {shown} is not text.", _RENAME_FOLDER)
    return found


def _current_milestones_folders(plan: Plan, files: RootFiles) -> list[str]:
    """`milestones/v2.0-phases`, or `milestones/v2.0/phases`."""
    if plan.milestone is None:
        return []
    folders = []
    for name in files.names(_ARCHIVE):
        if version_key(name.removesuffix("-phases")) != version_key(plan.milestone.version):
            continue
        folder = f"{_ARCHIVE}/{name}"
        folders.append(f"{folder}/phases" if "phases" in files.names(folder) else folder)
    return folders


def _handoffs(files: RootFiles, folder: PhaseFolder | None) -> list[Handoff]:
    """GSD writes each plan's JSON into `.planning/` itself."""
    in_json = (handoff for place in dict.fromkeys(("", files.way_to_planning())) for handoff in _in_json(files, place))
    notes = [CONTINUE_HERE] if CONTINUE_HERE in files.names("") else []
    if folder and CONTINUE_HERE in folder.names:
        notes.append(f"{folder.path}/{CONTINUE_HERE}")
    return [
        *(handoff for handoff in in_json if _is_for_this_plan(handoff, files)),
        *(read_continue_here(path, text) for path in notes if (text := files.text(path))),
    ]


def _in_json(files: RootFiles, place: str) -> list[Handoff]:
    objects = {place + name: _object_in(files, place + name) for name in files.names(place) if HANDOFF.fullmatch(name)}
    return [read_handoff(path, values) for path, values in objects.items() if values]


def _is_for_this_plan(handoff: Handoff, files: RootFiles) -> bool:
    """Its `phase_dir` names the plan, unless it was written before `workstream create` moved that plan."""
    is_in_own_folder = "/" not in handoff.file
    named = _PHASE_FOLDER.search(handoff.phase_folder)
    if named and named["plan"]:
        return tuple(named["plan"].split("/")[:-1]) == files.folder or (is_in_own_folder and bool(files.folder))
    if is_in_own_folder:
        return True
    return named is not None and _may_have_been_moved(files) and named["phase"] in files.names("phases")


def _may_have_been_moved(files: RootFiles) -> bool:
    return files.is_workstream and not files.exists(f"{_ABOVE_WORKSTREAMS}/{ROADMAP}")


def _object_in(files: RootFiles, path: str) -> dict[str, Any]:
    """An agent writes this JSON by hand, and another reads it as prose."""
    text = files.text(path)
    try:
        return {} if text is None else json_files.as_object(jsonc.load(text))
    except ValueError as error:
        files.failures[path] = FileError(f"{path} is not valid JSON: {error}.", "Correct the file, or delete it.")
        return {}
