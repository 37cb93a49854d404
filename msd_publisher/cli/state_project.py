"""msd-state and msd-state next, for one project."""

import shlex
from argparse import Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path

from msd_publisher.advice import decide
from msd_publisher.cli import console, publishing, state_follow
from msd_publisher.cli.views import next_action, one_project, printing
from msd_publisher.cli.views.printing import View
from msd_publisher.errors import NoProjectError
from msd_publisher.overview import next_step
from msd_publisher.overview.model import Overview, Recommendation, as_json
from msd_publisher.overview.observer import Extent, Observer
from msd_publisher.quick.ledger import Ledger
from msd_publisher.workspace import installs, roots
from msd_publisher.workspace import project as projects
from msd_publisher.workspace.project import PLANNING, Project

PROGRAM = "msd-state"
_PLANS_NEARBY = (f"*/{PLANNING}", f"*/*/{PLANNING}")  # The whole search may take seconds in a home folder.


def show(options: Namespace) -> int:
    place = Path(options.place, *options.folders)
    try:
        project = projects.find(place)
    except NoProjectError as error:
        console.warn(PROGRAM, str(error), _pointer_to_projects(place))
        return 0
    if options.follow:
        _follow(project, options)
        return 0
    plan = _observe(project, options, _extent(options))
    if options.as_json:
        console.say_json(plan.to_dict())
    else:
        printing.show(_view(plan, options))
    return 0


def show_next(options: Namespace) -> int:
    place = Path(options.place, *options.folders)
    try:
        project = projects.find(place)
        observer = Observer(project)
        recommended = next_step.of(observer.advice(options.project, options.workstream))
    except NoProjectError:
        _print_next(_without_a_project(place), options)
    except roots.SeveralRootsError:
        _show_next_of_several(_observe(project, options, Extent.USUAL), options)
    else:
        _warn(project, observer)
        _print_next(recommended, options)
    return 0


def _show_next_of_several(holder: Overview, options: Namespace) -> None:
    """A person gets each workstream's step. The JSON has room for one answer, which is that of `state.json`."""
    if options.as_json and holder.next:
        _print_next(holder.next, options)
    else:
        printing.show(_view(holder, options))


def _pointer_to_projects(place: Path) -> str:
    if any(any(place.glob(pattern)) for pattern in _PLANS_NEARBY):
        return f"There are projects below it. To list them: msd-state projects {shlex.quote(str(place))}"
    return ""


def _extent(options: Namespace) -> Extent:
    if options.detail:
        return Extent.DETAIL
    return Extent.USUAL if options.as_json else Extent.PLANS_AT_HAND


def _observe(project: Project, options: Namespace, extent: Extent) -> Overview:
    observer = Observer(project, extent=extent)
    plan = observer.chosen_root(options.project, options.workstream)
    _warn(project, observer)
    return plan


def _warn(project: Project, observer: Observer) -> None:
    publishing.show_saved_failure(PROGRAM, project)
    console.warn_of(PROGRAM, observer.warnings)


def _follow(project: Project, options: Namespace) -> None:
    def ask(observer: Observer) -> list[Overview]:
        return [observer.chosen_root_or_broken(options.project, options.workstream)]

    _refuse_a_wrong_name(project, options)
    with state_follow.following(ask, _extent(options), projects=[project]) as followed:
        if options.as_json:
            state_follow.print_json(followed, lambda plans: plans[0].to_dict())
        else:
            state_follow.show(followed, lambda plans: _view(plans[0], options))


def _refuse_a_wrong_name(project: Project, options: Namespace) -> None:
    with suppress(roots.SeveralRootsError):
        roots.chosen(project, options.project, options.workstream)


def _view(plan: Overview, options: Namespace) -> View:
    return partial(one_project.view, plan, unfold=options.all, list_open=options.open)


def _print_next(recommended: Recommendation, options: Namespace) -> None:
    if options.as_json:
        console.say_json(as_json(recommended))
    else:
        printing.show(partial(next_action.view, recommended))


def _without_a_project(place: Path) -> Recommendation:
    prefix = installs.prefix(projects.real_folder(place), Ledger()) or "/gsd:"
    return next_step.of(decide.without_project(prefix))
