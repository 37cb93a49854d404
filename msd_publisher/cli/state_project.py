"""msd-state and msd-state next: the answer for one project."""

import shlex
from argparse import Namespace
from pathlib import Path

from msd_publisher.advice import decide
from msd_publisher.cli import console, publishing
from msd_publisher.errors import NoProjectError
from msd_publisher.overview import next_step
from msd_publisher.overview.model import Overview, Recommendation
from msd_publisher.overview.observer import Extent, Observer
from msd_publisher.quick.ledger import Ledger
from msd_publisher.workspace import installs, roots
from msd_publisher.workspace import project as projects
from msd_publisher.workspace.project import PLANNING, Project

PROGRAM = "msd-state"
_PLANS_NEARBY = (f"*/{PLANNING}", f"*/*/{PLANNING}")  # The whole search may take seconds in a home folder.


def answer(options: Namespace) -> Overview | Recommendation | None:
    if options.view == "next":
        return _next(options)
    project = find(options)
    return _observe(project, options, extent(options)) if project else None


def find(options: Namespace) -> Project | None:
    """Where there is none, the user has been told."""
    place = Path(options.place, *options.folders)
    try:
        return projects.find(place)
    except NoProjectError as error:
        console.warn(PROGRAM, str(error), _pointer_to_projects(place))
        return None


def extent(options: Namespace) -> Extent:
    if options.detail:
        return Extent.DETAIL
    return Extent.USUAL if options.as_json else Extent.PLANS_AT_HAND


def _pointer_to_projects(place: Path) -> str:
    if any(any(place.glob(pattern)) for pattern in _PLANS_NEARBY):
        return f"There are projects below it. To list them: msd-state projects {shlex.quote(str(place))}"
    return ""


def _next(options: Namespace) -> Overview | Recommendation | None:
    place = Path(options.place, *options.folders)
    try:
        project = projects.find(place)
        observer = Observer(project)
        advice = observer.advice(options.project, options.workstream)
    except NoProjectError:
        return _without_a_project(place)
    except roots.SeveralRootsError:
        # A person gets each workstream's step. The JSON has room for one answer, which is that of `state.json`.
        holder = _observe(project, options, Extent.USUAL)
        return holder.next if options.as_json else holder
    _warn(project, observer)
    return next_step.of(advice)


def _without_a_project(place: Path) -> Recommendation:
    prefix = installs.prefix(projects.real_folder(place), Ledger()) or "/gsd:"
    return next_step.of(decide.without_project(prefix))


def _observe(project: Project, options: Namespace, extent: Extent) -> Overview:
    observer = Observer(project, extent=extent)
    plan = observer.chosen_root(options.project, options.workstream)
    _warn(project, observer)
    return plan


def _warn(project: Project, observer: Observer) -> None:
    publishing.show_saved_failure(PROGRAM, project)
    console.warn_of(PROGRAM, observer.warnings)
