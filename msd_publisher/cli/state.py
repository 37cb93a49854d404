"""msd-state: where a project stands. It never writes."""

import os
from argparse import ArgumentParser, Namespace

from msd_publisher.cli import console, state_follow, state_line, state_project, state_projects
from msd_publisher.cli.views import one_project, printing
from msd_publisher.overview.model import as_json
from msd_publisher.quick import line as quick_line
from msd_publisher.system import streams

PROGRAM = "msd-state"
_VIEWS = ("projects", "next", "line")
_EPILOG = """\
views:
  (none)    what needs you, the command to type next, and the milestone's phases
  projects  a row for each project under the folders; the most recent need first
  next      the command to type next, and the alternatives
  line      one short line for a prompt or a status bar; nothing outside a project

fields of --format:
  {step} {stage} {attention} {phase} {name} {milestone} {version}
  {milestone_done} {milestone_total} {milestone_percent}   of this milestone
  {done} {total} {percent}                                 of all milestones
  {next} {label} {reason} {source}                         of state.json

examples:
  msd-state
  msd-state ~/code/ferry
  msd-state projects ~/code --waiting --follow
  msd-state --json --detail --follow
  msd-state line --format '{version} {step} {attention}'"""


class _ViewOrFolder(list[str]):
    """The choices for the first word. Help and completion offer the views, and any other word names a folder."""

    def __contains__(self, word: object) -> bool:
        return True


def main() -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args()
    if options.view and options.view not in _VIEWS:
        if not os.path.exists(os.path.join(options.place, options.view)):
            parser.error(f"{streams.inert(options.view)} is neither a folder nor one of: {', '.join(_VIEWS)}")
        options.view, options.folders = None, [options.view, *options.folders]
    if misuse := _misuse(options):
        parser.error(misuse)
    return console.run(PROGRAM, lambda: _show(options))


def make_parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Show what needs you in a GSD project, and what to type next.", _EPILOG)
    parser.add_argument("view", nargs="?", choices=_ViewOrFolder(_VIEWS))
    parser.add_argument(
        "folders",
        nargs="*",
        metavar="FOLDER",
        help="a folder in the project; for projects, those to search (default: the watched ones, else this one)",
    )
    parser.add_argument("-C", dest="place", default=os.curdir, metavar="DIR", help="as if started in that folder")
    parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON")
    parser.add_argument("--follow", action="store_true", help="stay, and show each change; with --json, a line each")
    parser.add_argument("--all", action="store_true", help="unfold finished milestones, every concern, and idle plans")
    parser.add_argument("--open", action="store_true", help="list what is still open, and needs nobody now")
    parser.add_argument(
        "--detail", action="store_true", help="add each phase's plans; in JSON also goals, documents and requirements"
    )
    parser.add_argument("--waiting", action="store_true", help="for projects: only the plans that wait for you")
    console.add_root_options(parser)
    line = parser.add_argument_group("for line")
    line.add_argument("--format", help="text with the fields below")
    line.add_argument("--width", type=int, metavar="N", help=f"at most N columns (default: {quick_line.WIDTH}; 0: any)")
    line.add_argument("--escape", choices=[*quick_line.ESCAPES], help="keep the plan's text inert in that program")
    line.add_argument("--agent", action="store_true", help="take the project from an agent's JSON on stdin")
    return parser


def _misuse(options: Namespace) -> str | None:
    has_options_of_line = options.format or options.width is not None or options.escape or options.agent
    if has_options_of_line and options.view != "line":
        return "--format, --width, --escape and --agent go with the view `line`"
    if options.folders and options.view == "line":
        return "`line` takes its folder as -C DIR"
    if len(options.folders) > 1 and options.view != "projects":
        return "several folders go with the view `projects`"
    if options.open and options.view:
        return "--open goes with `msd-state` alone"
    if options.detail and options.view and not (options.view == "projects" and options.as_json):
        return "--detail goes with `msd-state` and `msd-state projects --json`"
    if options.waiting and options.view != "projects":
        return "--waiting goes with the view `projects`"
    if options.view == "projects" and (options.workstream or options.project):
        return "`projects` shows every workstream, so it takes no --workstream or --project"
    if options.follow and options.view in ("next", "line"):
        return "--follow goes with `msd-state` and `msd-state projects`"
    if unknown := quick_line.unknown_fields(options.format or ""):
        return f"--format has no field {unknown[0]}; it has: {', '.join(quick_line.FIELDS)}"
    if (options.width or 0) < 0:
        return "--width cannot be negative"
    return None


def _show(options: Namespace) -> int:
    if options.view == "line":
        return state_line.show(options)
    if options.follow:
        state_follow.show(options)
    elif options.view == "projects":
        state_projects.show(options)
    elif answer := state_project.answer(options):
        if options.as_json:
            console.say_json(as_json(answer))
        else:
            printing.show(one_project.view_of(answer, unfold=options.all, list_open=options.open))
    return 0
