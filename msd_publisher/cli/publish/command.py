"""msd-publish in the foreground: its arguments. `entry` starts it."""

import importlib
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.errors import Error
from msd_publisher.workspace import project as projects
from msd_publisher.workspace import roots as planning_roots
from msd_publisher.workspace.project import Project

PROGRAM = "msd-publish"
_EPILOG = """\
examples:
  msd-publish             refresh the file of this project
  msd-publish --explain   see which line of the plan each value comes from

exit status: 0 when done or there is no project, 1 on a failure or (--check) a
stale file, 2 on wrong usage"""


def main(words: list[str]) -> int:
    options = _parse(words)
    return console.run(PROGRAM, lambda: max(_run_in(place, options) for place in options.dirs or [os.curdir]))


def make_parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Write .planning/state.json from the plan, now.", _EPILOG)
    parser.add_argument("dirs", nargs="*", metavar="DIR", help="a folder in the project (default: this one)")
    parser.add_argument("--once", action="store_true", help="write it once and exit (the default)")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--print", action="store_true", help="print what the file would hold; write nothing")
    modes.add_argument("--check", action="store_true", help="exit 1 if the file is stale; write nothing")
    modes.add_argument("--explain", action="store_true", help="say where each value comes from; write nothing")
    modes.add_argument("--force", action="store_true", help="write over another tool's file, keeping a backup")
    modes.add_argument("--pre-commit", action="store_true", help="like a formatter: refresh, and exit 1 if stale")
    parser.add_argument("--json", action="store_true", help="with --explain: print JSON")
    parser.add_argument("--contract", metavar="VERSION", choices=("1.0", "1.1", "1.0.0", "1.1.0"), help="1.0 or 1.1")
    parser.add_argument("--workstream", "--ws", metavar="NAME", help="choose a workstream")
    parser.add_argument("--project", metavar="NAME", help="choose a sub-project of .planning/")
    return parser


def _parse(words: list[str]) -> Namespace:
    parser = make_parser()
    options = parser.parse_intermixed_args(words)
    if options.json and not (options.explain or options.print):
        parser.error("--json goes with --explain")
    return options


def _run_in(place: str, options: Namespace) -> int:
    try:
        return _run(projects.find(place), options)
    except Error as error:
        return console.report(PROGRAM, error)


def _run(project: Project, options: Namespace) -> int:
    """Only the chosen mode is loaded: reading needs no lock, and no look at other processes."""
    mode = "publishing"
    if options.explain:
        mode = "explain"
    elif options.print or options.check:
        mode = "printing"
    status: int = importlib.import_module(f"{__package__}.{mode}").run(project, options)
    return status


def chosen_root(project: Project, options: Namespace) -> Path:
    return planning_roots.chosen(project, options.project, options.workstream)
