"""msd-state and msd-state next, for one project."""

import time

from msd_publisher.cli import console, saved_failure
from msd_publisher.cli.state_options import StateOptions
from msd_publisher.cli.views import next_action, one_project, printing
from msd_publisher.errors import NoProjectError
from msd_publisher.overview.observer import Observer
from msd_publisher.snapshot.digest import Json
from msd_publisher.workspace import project as projects

PROGRAM = "msd-state"


def show(options: StateOptions) -> int:
    project = projects.find(options.place)
    if options.follow:
        from msd_publisher.cli import follow

        return follow.one(project, options)
    overview = _observe(project, options)
    if options.as_json:
        console.say_json(overview)
    else:
        printing.show(one_project.lines(overview, printing.room(), time.time(), unfold=options.all))
    return 0


def show_next(options: StateOptions) -> int:
    try:
        overview = _observe(projects.find(options.place), options)
    except NoProjectError:
        overview = {"next": _without_a_project(options.place), "workstreams": []}
    if options.as_json:
        console.say_json(overview["next"])
    elif overview["workstreams"]:
        printing.show(one_project.lines(overview, printing.room(), time.time(), unfold=False))
    else:
        printing.show(next_action.lines(overview["next"], printing.room()))
    return 0


def _observe(project: projects.Project, options: StateOptions) -> Json:
    observer = Observer(project)
    overview = observer.chosen_root(options.project, options.workstream)
    saved_failure.show(PROGRAM, project)
    console.warn_of(PROGRAM, observer.warnings)
    return overview


def _without_a_project(place: str) -> Json:
    from msd_publisher.advice import decide
    from msd_publisher.snapshot import describe
    from msd_publisher.workspace import installs
    from msd_publisher.workspace.ledger import Ledger

    prefix = installs.prefix(projects.real_folder(place), Ledger()) or "/gsd:"
    return describe.of_verdict(decide.without_project(prefix).verdict)
