"""msd-state: where a project stands. It never writes.

`line` runs in shell prompts, so each view imports only what it needs.
"""

from __future__ import annotations

import sys

from msd_publisher.cli import console, state_line
from msd_publisher.cli.state_options import StateOptions
from msd_publisher.system import streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser

PROGRAM = "msd-state"
_EPILOG = """\
views:
  (none)    what needs you, the command to type next, and the milestone's phases
  projects  a row for each project under the folders; those that need you first
  next      the action that state.json recommends, and the alternatives
  line      one short line for a prompt or a status bar; nothing outside a project

fields of --format:
  {step} {stage} {attention} {phase} {name} {milestone} {version}
  {milestone_done} {milestone_total} {milestone_percent}   of this milestone
  {done} {total} {percent}                                 of all milestones
  {next} {label} {reason} {source}                         of state.json

examples:
  msd-state
  msd-state projects ~/code --follow
  msd-state --json --follow
  msd-state line --format '{version} {step} {attention}'"""


def script() -> None:
    streams.exit_at_once(main())


def main() -> int:
    options = _without_argparse(sys.argv[1:])
    if options is None or _misuse(options):
        parser = make_parser()
        options = parser.parse_intermixed_args(namespace=StateOptions())
        if misuse := _misuse(options):
            parser.error(misuse)
    if not options.follow:
        console.short_lived()
    return console.run(PROGRAM, lambda: _show(options))


def _without_argparse(words: list[str]) -> StateOptions | None:
    """The calls that must be quick: no word at all, and `line` with plain pairs of a flag and its value."""
    if not words:
        return StateOptions()
    if words[:1] != ["line"] or len(words) % 2 == 0:
        return None
    options = StateOptions()
    options.view = "line"
    for flag, value in zip(words[1::2], words[2::2], strict=True):
        if flag == "-C" and not value.startswith("-"):
            options.place = value
        elif flag == "--format" and not value.startswith("-"):
            options.format = value
        elif flag == "--width" and value.isdecimal():
            options.width = int(value)
        elif flag == "--escape" and value in state_line.ESCAPES:
            options.escape = value
        else:
            return None
    return options


def make_parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Show what needs you in a GSD project, and what to type next.", _EPILOG)
    parser.add_argument("view", nargs="?", choices=("projects", "next", "line"))
    parser.add_argument(
        "folders", nargs="*", metavar="FOLDER", help="for projects (default: the watched folders, else this one)"
    )
    parser.add_argument("-C", dest="place", metavar="DIR", help="a folder in the project")
    parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON")
    parser.add_argument("--follow", action="store_true", help="stay, and show each change; with --json, a line each")
    parser.add_argument("--all", action="store_true", help="also show finished milestones and every concern")
    console.add_root_options(parser)
    line = parser.add_argument_group("for line")
    line.add_argument("--format", help="text with the fields below")
    line.add_argument("--width", type=int, metavar="N", help=f"at most N columns (default: {state_line.WIDTH}; 0: any)")
    line.add_argument("--escape", choices=[*state_line.ESCAPES], help="keep the plan's text inert in that program")
    line.add_argument("--agent", action="store_true", help="take the project from an agent's JSON on stdin")
    return parser


def _misuse(options: StateOptions) -> str | None:
    has_options_of_line = options.format or options.width is not None or options.escape or options.agent
    if has_options_of_line and options.view != "line":
        return "--format, --width, --escape and --agent go with the view `line`"
    if options.folders and options.view != "projects":
        return "folders go with the view `projects`; to name one project, use -C DIR"
    if options.view == "projects" and (options.workstream or options.project):
        return "`projects` shows every workstream, so it takes no --workstream or --project"
    if options.follow and options.view in ("next", "line"):
        return "--follow goes with `msd-state` and `msd-state projects`"
    if unknown := state_line.unknown_fields(options.format or ""):
        return f"--format has no field {unknown[0]}; it has: {', '.join(state_line.FIELDS)}"
    if (options.width or 0) < 0:
        return "--width cannot be negative"
    return None


def _show(options: StateOptions) -> int:
    if options.view == "line":
        return state_line.show(options)
    if options.view == "projects":
        from msd_publisher.cli import state_projects

        return state_projects.show(options)

    from msd_publisher.cli import state_project

    if options.view == "next":
        return state_project.show_next(options)
    return state_project.show(options)
