"""msd-state: its views, and the options of each. It changes no project."""

import importlib
import os
from argparse import ArgumentParser, Namespace
from typing import Any, NamedTuple

from msd_publisher.cli import console
from msd_publisher.quick import line
from msd_publisher.system import streams

PROGRAM = "msd-state"
_PROJECT = ""  # the view that has no name


class _View(NamedTuple):
    summary: str
    folders: str  # the help of its folders; empty when it takes none
    epilog: str


_VIEWS = {
    _PROJECT: _View(
        "Show what needs you in a GSD project, and what to type next.",
        "a folder in the project (default: this one)",
        """\
other views, each with its own --help:
  projects  a row for each project under some folders; what needs you first
  next      the command to type next, and the alternatives
  line      one short line for a prompt or a status bar
  jump      go to the agent that has waited longest, in tmux

examples:
  msd-state ~/code/ferry
  msd-state --json --detail --follow""",
    ),
    "projects": _View(
        "List every plan under some folders. What needs you comes first.",
        "the folders to search (default: the watched ones, else this one)",
        "example:\n  msd-state projects ~/code --waiting --follow",
    ),
    "next": _View(
        "Show the command to type next, and the alternatives.",
        "a folder in the project (default: this one)",
        "example:\n  msd-state next --json",
    ),
    "line": _View(
        "Print one short line for a prompt or a status bar, and nothing outside a project.",
        "",
        """\
fields of --format:
  {step} {stage} {attention} {phase} {name} {milestone} {version}
  {milestone_done} {milestone_total} {milestone_percent}   of this milestone
  {done} {total} {percent}                                 of all milestones
  {next} {label} {reason} {source}                         of state.json

example:
  msd-state line --format '{version} {step} {attention}'""",
    ),
    "jump": _View(
        "Switch tmux to the agent that has waited longest, those that ask first. From there, go on to the next.",
        "",
        "example, for ~/.tmux.conf:\n  bind-key g run-shell -b 'msd-state jump >/dev/null'",
    ),
}


class _Option:
    """`helps` has its help in each view that takes it."""

    def __init__(self, *flags: str, helps: dict[str, str], **settings: Any) -> None:
        self.flags = flags
        self.helps = helps
        self.settings = settings or {"action": "store_true"}
        self.name = self.settings.get("dest") or flags[0].removeprefix("--")


def _in(*views: str, help: str) -> dict[str, str]:
    return dict.fromkeys(views, help)


_OF_ONE_PLAN = (_PROJECT, "next", "line")
_OF_PLANS = (*_OF_ONE_PLAN, "projects")
_OPTIONS = (
    _Option("-C", helps=_in(*_OF_PLANS, help="as if started in that folder"), dest="place", metavar="DIR"),
    _Option("--json", helps=_in(*_OF_PLANS, help="print JSON")),
    _Option(
        "--follow",
        helps={
            _PROJECT: "stay, and show each change; with --json, a line each",
            "projects": "stay, as a board to work from (? lists its keys); with --json, a line for each change",
        },
    ),
    _Option(
        "--all",
        helps={
            _PROJECT: "unfold finished milestones and every concern",
            "projects": "unfold idle plans and quiet worktrees",
            "line": "for a status bar: the agents that wait and work in all projects",
        },
    ),
    _Option("--open", helps={_PROJECT: "list what is still open, and needs nobody now"}),
    _Option(
        "--detail",
        helps={
            _PROJECT: "add each phase's plans; in JSON also goals, documents and requirements",
            "projects": "with --json: add goals, documents, plans and requirements",
        },
    ),
    _Option("--waiting", helps={"projects": "only the plans that wait for you"}),
    _Option("--workstream", "--ws", helps=_in(*_OF_ONE_PLAN, help="choose a workstream"), metavar="NAME"),
    _Option("--project", helps=_in(*_OF_ONE_PLAN, help="choose a sub-project of .planning/"), metavar="NAME"),
    _Option("--format", helps={"line": "text with the fields below"}, metavar="TEXT"),
    _Option("--width", helps={"line": f"at most N columns (default: {line.WIDTH}; 0: any)"}, type=int, metavar="N"),
    _Option("--escape", helps={"line": "keep the plan's text inert in that program"}, choices=[*line.ESCAPES]),
    _Option("--agent", helps={"line": "take the project from an agent's JSON on stdin"}),
)


class _ViewOrFolder(list[str]):
    """The choices for the first word. Completion offers the views, and any other word names a folder."""

    def __contains__(self, word: object) -> bool:
        return True


def main(words: list[str]) -> int:
    options = parse(words)
    view = importlib.import_module(f"{__package__}.{_module_for(options)}")
    return console.run(PROGRAM, lambda: view.show(options))


def _module_for(options: Namespace) -> str:
    """Only that one is loaded. JSON needs no tables, and a single answer no file events."""
    if options.view in ("line", "jump"):
        return str(options.view)
    if options.follow:
        return "follow"
    return "as_json" if options.json else "as_text"


def make_parser() -> ArgumentParser:
    """It takes the options of all views, in any order."""
    parser = console.parser(PROGRAM, _VIEWS[_PROJECT].summary, add_help=False)
    parser.usage = f"{PROGRAM} [VIEW] [FOLDER ...] [OPTION ...]; see --help"
    parser.add_argument("-h", "--help", action="store_true", help="show the options of this view")
    parser.add_argument("view", nargs="?", choices=_ViewOrFolder(filter(None, _VIEWS)))
    parser.add_argument("folders", nargs="*", metavar="FOLDER")
    for option in _OPTIONS:
        parser.add_argument(*option.flags, help=next(iter(option.helps.values())), **option.settings)
    return parser


def _help_of(name: str) -> str:
    view = _VIEWS[name]
    parser = console.parser(f"{PROGRAM} {name}".rstrip(), view.summary, view.epilog)
    if view.folders:
        parser.add_argument("folders", nargs="*" if name == "projects" else "?", metavar="FOLDER", help=view.folders)
    for option in _OPTIONS:
        if name in option.helps:
            parser.add_argument(*option.flags, help=option.helps[name], **option.settings)
    return parser.format_help()


def parse(words: list[str]) -> Namespace:
    parser = make_parser()
    options = parser.parse_intermixed_args(words)
    if options.view and options.view not in _VIEWS:
        if not os.path.exists(os.path.join(options.place or os.curdir, options.view)):
            views = ", ".join(filter(None, _VIEWS))
            parser.error(f"{streams.inert(options.view)} is neither a folder nor one of: {views}")
        options.view, options.folders = None, [options.view, *options.folders]
    options.view = options.view or _PROJECT
    if options.help:
        print(_help_of(options.view), end="")
        parser.exit()
    if misuse := _misuse(options):
        parser.error(misuse)
    options.place = options.place or os.curdir
    return options


def _misuse(options: Namespace) -> str | None:
    for option in _OPTIONS:
        is_given = getattr(options, option.name) is not None and getattr(options, option.name) is not False
        if is_given and options.view not in option.helps:
            views = " and ".join(f"`{PROGRAM} {name}".rstrip() + "`" for name in option.helps)
            return f"{option.flags[0]} goes with {views}"
    if options.folders and not _VIEWS[options.view].folders:
        return "`line` takes its folder as -C DIR" if options.view == "line" else f"`{options.view}` takes no folder"
    is_of_one_plan = options.format or options.agent or options.workstream or options.project
    if options.all and options.view == "line" and is_of_one_plan:
        return "`line --all` is about all projects, so it takes no --format, --agent, --workstream or --project"
    if len(options.folders) > 1 and options.view != "projects":
        return "several folders go with the view `projects`"
    if options.detail and options.view == "projects" and not options.json:
        return "--detail goes with `msd-state` and `msd-state projects --json`"
    if unknown := line.unknown_fields(options.format or ""):
        return f"--format has no field {unknown[0]}; it has: {', '.join(line.FIELDS)}"
    if (options.width or 0) < 0:
        return "--width cannot be negative"
    return None
