"""msd-state projects: every plan under some folders."""

import os
import time

from msd_publisher.cli import console
from msd_publisher.cli.state_options import StateOptions
from msd_publisher.cli.views import many_projects, printing
from msd_publisher.overview.observer import Observer, in_order_of_need
from msd_publisher.workspace import search, watched
from msd_publisher.workspace.project import real_folder

PROGRAM = "msd-state"


def show(options: StateOptions) -> int:
    folders = _folders(options)
    if options.follow:
        from msd_publisher.cli import follow

        return follow.many(folders, options)
    observers = (Observer(project, detailed=options.as_json) for project in search.projects_under(folders))
    overviews = in_order_of_need([overview for observer in observers for overview in observer.each_root()])
    if options.as_json:
        console.say_json(overviews)
    elif overviews:
        printing.show(many_projects.lines(overviews, printing.room(), time.time()))
    else:
        message = f"there is no GSD project in {', '.join(folders)}, down to {search.DEPTH} folders deep."
        console.warn(PROGRAM, message, "Name the folder that holds your projects: msd-state projects FOLDER")
    return 0


def _folders(options: StateOptions) -> list[str]:
    """Those that were named; else the watched ones; else this one."""
    if options.folders or options.place != os.curdir:
        return [real_folder(os.path.join(options.place, folder)) for folder in options.folders or [""]]
    remembered = watched.folders()
    for folder in remembered:
        if not folder.is_dir():
            console.warn(PROGRAM, f"the watched folder {folder} is not there.")
    return [str(folder) for folder in remembered if folder.is_dir()] or [real_folder(os.curdir)]
