"""msd-state projects: every plan under some folders."""

import os
import time
from argparse import Namespace
from functools import partial
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.views import many_projects, printing
from msd_publisher.cli.views.printing import View
from msd_publisher.cli.views.scan_bar import ScanBar
from msd_publisher.overview import listing
from msd_publisher.overview.model import Overview
from msd_publisher.overview.observer import Extent, Observer
from msd_publisher.workspace import search, watched
from msd_publisher.workspace.project import real_folder

PROGRAM = "msd-state"


def show(options: Namespace) -> None:
    folders = folders_meant(options)
    plans = _scan(folders, extent(options))
    if options.as_json:
        console.say_json(as_json(options, plans))
    elif plans:
        printing.show(view(options, plans))
    else:
        message = f"there is no GSD project in {', '.join(map(str, folders))}, down to {search.DEPTH} folders deep."
        console.warn(PROGRAM, message, "Name the folder that holds your projects: msd-state projects FOLDER")


def folders_meant(options: Namespace) -> list[Path]:
    """Those that were named; else the watched ones; else this one."""
    if options.folders or options.place != os.curdir:
        return [real_folder(Path(options.place, folder)) for folder in options.folders or [""]]
    remembered = watched.folders()
    for folder in remembered:
        if not folder.is_dir():
            console.warn(PROGRAM, f"the watched folder {folder} is not there.")
    return [folder for folder in remembered if folder.is_dir()] or [real_folder(Path())]


def extent(options: Namespace) -> Extent:
    if options.detail:
        return Extent.DETAIL
    return Extent.USUAL if options.as_json else Extent.ROW


def as_json(options: Namespace, plans: list[Overview]) -> object:
    rows = listing.rows(plans, time.time())
    if options.waiting:
        rows = listing.waiting(rows, idle_too=options.all)
    return [row.plan.to_dict() for row in rows]


def view(options: Namespace, plans: list[Overview]) -> View:
    return partial(many_projects.view, plans, unfold=options.all, only_waiting=options.waiting)


def _scan(folders: list[Path], extent: Extent) -> list[Overview]:
    plans = []
    bar = ScanBar()
    with bar:
        projects = search.projects_under(folders, on_folder=bar.count_folder)
        for done, project in enumerate(projects):
            bar.update(done, len(projects))
            plans += Observer(project, extent=extent).each_root()
    return plans
