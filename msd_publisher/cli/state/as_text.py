"""msd-state for a person."""

from argparse import Namespace
from functools import partial

from msd_publisher.answer.model import Overview
from msd_publisher.cli import console
from msd_publisher.cli.state import reading
from msd_publisher.cli.state.command import PROGRAM
from msd_publisher.cli.state.views import many_projects, one_project, printing
from msd_publisher.cli.state.views.printing import View
from msd_publisher.workspace import search


def show(options: Namespace) -> int:
    if options.view == "projects":
        _show_projects(options)
    elif options.view == "next":
        printing.show(partial(one_project.next_step, reading.next_step(options)))
    elif plan := reading.one_plan(options):
        printing.show(view_of_one(options, plan))
    return 0


def view_of_one(options: Namespace, plan: Overview) -> View:
    return partial(one_project.view, plan, unfold=options.all, list_open=options.open)


def view_of_many(options: Namespace, plans: list[Overview]) -> View:
    return partial(many_projects.view, plans, unfold=options.all, only_waiting=options.waiting)


def _show_projects(options: Namespace) -> None:
    folders = reading.folders_meant(options)
    if plans := reading.every_plan(folders, options):
        printing.show(view_of_many(options, plans))
    else:
        message = f"there is no GSD project in {', '.join(map(str, folders))}, down to {search.DEPTH} folders deep."
        console.warn(PROGRAM, message, "Name the folder that holds your projects: msd-state projects FOLDER")
