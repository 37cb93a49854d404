"""msd-state: where a project stands. It never writes.

`line` runs in shell prompts, so each view imports only what it needs.
"""

from __future__ import annotations

import sys

from msd_publisher.cli import console, state_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser

PROGRAM = "msd-state"
_EPILOG = f"""\
views:
  (none)  the milestone, its phases, the position, blockers, loops and the next command
  next    the recommended action, and the alternatives
  line    one short line for a prompt or a status bar; nothing outside a project

fields of --format: {" ".join("{" + name + "}" for name in state_line.FIELDS)}"""


def main() -> int:
    console.short_lived()
    if sys.argv[1:] == ["line"]:
        return console.run(PROGRAM, state_line.show)
    parser = _parser()
    options = parser.parse_args()
    if options.view != "line":
        if options.format or options.width is not None or options.escape or options.agent:
            parser.error("--format, --width, --escape and --agent go with the view `line`")
        from msd_publisher.cli import state_views

        return console.run(PROGRAM, lambda: state_views.show(options))
    if unknown := state_line.unknown_fields(options.format or ""):
        parser.error(f"--format has no field {unknown[0]}; it has: {', '.join(state_line.FIELDS)}")
    if (options.width or 0) < 0:
        parser.error("--width cannot be negative")
    del options.view, options.all
    return console.run(PROGRAM, lambda: state_line.show(**vars(options)))


def _parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Show where a project stands.", _EPILOG)
    parser.add_argument("view", nargs="?", choices=("next", "line"))
    parser.add_argument("-C", dest="place", default=".", metavar="DIR", help="a folder in the project")
    parser.add_argument("--json", dest="as_json", action="store_true", help="print JSON")
    parser.add_argument("--all", action="store_true", help="do not fold finished milestones")
    console.add_root_options(parser)
    line = parser.add_argument_group("for line")
    line.add_argument("--format", help="like '{version} {done}/{total} {next}'")
    line.add_argument("--width", type=int, metavar="N", help=f"at most N columns (default: {state_line.WIDTH}; 0: any)")
    line.add_argument("--escape", choices=[*state_line.ESCAPES], help="keep the plan's text inert in that program")
    line.add_argument("--agent", action="store_true", help="take the project from an agent's JSON on stdin")
    return parser
