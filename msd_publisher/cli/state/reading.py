"""What a view is about, read once: one plan, the next step, or every plan under some folders."""

import os
import shlex
from argparse import Namespace
from pathlib import Path

from msd_publisher.advice import decide
from msd_publisher.answer import agents
from msd_publisher.answer.model import Overview
from msd_publisher.answer.observer import Extent, Observer
from msd_publisher.cli import console
from msd_publisher.cli.state.command import PROGRAM
from msd_publisher.cli.state.scan_bar import ScanBar
from msd_publisher.cli.words import show_saved_failure
from msd_publisher.errors import NoProjectError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.sessions import listing
from msd_publisher.workspace import installs, search, watched
from msd_publisher.workspace import project as projects
from msd_publisher.workspace.project import PLANNING, Project, real_folder

_PLANS_NEARBY = (f"*/{PLANNING}", f"*/*/{PLANNING}")  # The whole search may take seconds in a home folder.


def extent(options: Namespace) -> Extent:
    if options.detail:
        return Extent.DETAIL
    if options.json:
        return Extent.USUAL
    return Extent.ROW if options.view == "projects" else Extent.PLANS_AT_HAND


def find(options: Namespace) -> Project | None:
    """Where there is none, the user has been told."""
    place = Path(options.place, *options.folders)
    try:
        return projects.find(place)
    except NoProjectError as error:
        console.warn(PROGRAM, str(error), _pointer_to_projects(place))
        return None


def one_plan(options: Namespace) -> Overview | None:
    project = find(options)
    return _observe(project, options, extent(options)) if project else None


def next_step(options: Namespace) -> Overview:
    """Outside a project there is a step too, which is to start one."""
    place = Path(options.place, *options.folders)
    try:
        return _observe(projects.find(place), options, Extent.NEXT)
    except NoProjectError:
        step, recommended = decide.without_project(installs.prefix(real_folder(place), Ledger()) or "/gsd:")
        return Overview(path="", root="", sub_project=None, workstream=None, branch=None, step=step, next=recommended)


def folders_meant(options: Namespace) -> list[Path]:
    """Those that were named; else the watched ones; else this one."""
    if options.folders or options.place != os.curdir:
        return [real_folder(Path(options.place, folder)) for folder in options.folders or [""]]
    remembered = watched.folders()
    for folder in remembered:
        if not folder.is_dir():
            console.warn(PROGRAM, f"the watched folder {folder} is not there.")
    return [folder for folder in remembered if folder.is_dir()] or [real_folder(Path())]


def every_plan(folders: list[Path], options: Namespace) -> list[Overview]:
    plans = []
    sessions = listing.sessions()
    with ScanBar() as bar:
        found = search.projects_under(folders, on_folder=bar.count_folder, sessions=sessions)
        for done, project in enumerate(found):
            bar.update(done, len(found))
            plans += Observer(project, extent=extent(options)).each_root()
    return [agents.joined(plan, sessions) for plan in plans]


def _observe(project: Project, options: Namespace, extent: Extent) -> Overview:
    observer = Observer(project, extent=extent)
    plan = observer.chosen_root(options.project, options.workstream)
    show_saved_failure(PROGRAM, project)
    console.warn_of(PROGRAM, observer.warnings)
    return agents.with_its_sessions(plan)


def _pointer_to_projects(place: Path) -> str:
    if any(any(place.glob(pattern)) for pattern in _PLANS_NEARBY):
        return f"There are projects below it. To list them: msd-state projects {shlex.quote(str(place))}"
    return ""
