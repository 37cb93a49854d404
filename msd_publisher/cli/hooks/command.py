"""msd-hooks: set up a project or the whole machine, undo it, and say what is covered."""

import importlib
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from functools import partial

from msd_publisher.cli import console
from msd_publisher.install import agents

PROGRAM = "msd-hooks"
_EXAMPLES = """\
examples:
  msd-hooks install --global --watch ~/code --notify   set up every project, future ones too
  msd-hooks install                                    set up only this project
  msd-hooks status                                     see what is covered"""


def main(words: list[str]) -> int:
    parser = make_parser()
    options = parser.parse_args(words)
    if options.command == "completion":
        return console.run(PROGRAM, partial(_print_completion, options.shell))
    _refuse_mixed_levels(parser, options)
    module = importlib.import_module(f"{__package__}.{_module_for(options)}")
    return console.run(PROGRAM, partial(getattr(module, options.command), options))


def _module_for(options: Namespace) -> str:
    """Only that one is loaded: `status` reads no plan."""
    if options.command == "status":
        return "status"
    return "machine" if options.is_global else "one_project"


def make_parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Keep .planning/state.json fresh through git's and agents' hooks.", _EXAMPLES)
    parser.add_argument("-C", dest="place", metavar="DIR", help="a folder in the project")
    parser.set_defaults(watch=[], notify=None, pre_commit=False, untrack=False)
    commands = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, summary: str, example: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, epilog=f"example:\n  {example}")
        command.add_argument("dir", nargs="?", metavar="DIR", help="a folder in the project (default: this one)")
        command.add_argument("--global", dest="is_global", action="store_true", help="for all your projects")
        return command

    install = add_command("install", "add hooks to git and to your agents", "msd-hooks install --global --watch ~/code")
    _add_install_options(install)
    uninstall = add_command("uninstall", "take out all that install added", "msd-hooks uninstall --global")
    for command in (install, uninstall):
        command.add_argument("--dry-run", action="store_true", help="show each change, and make none")
    status = add_command("status", "say what is covered and what is not", "msd-hooks status --json")
    status.add_argument("--json", action="store_true", help="print JSON")
    _add_completion(commands.add_parser("completion", help="print tab completion for all our commands"))
    return parser


def _add_completion(completion: ArgumentParser) -> None:
    completion.description = "Print a script that gives your shell tab completion for all our commands."
    completion.epilog = 'example, for ~/.bashrc:\n  eval "$(msd-hooks completion bash)"'
    completion.add_argument("shell", choices=("bash", "zsh", "fish"))


def _print_completion(shell: str) -> int:
    from msd_publisher.cli import completion

    print(completion.script(shell))
    return 0


def _add_install_options(install: ArgumentParser) -> None:
    install.add_argument(
        "--watch",
        action="append",
        default=[],
        metavar="FOLDER",
        help="with --global: also watch all projects under FOLDER, from each log-in on; may be repeated",
    )
    install.add_argument(
        "--notify",
        action=BooleanOptionalAction,
        help="with --global: have that watcher tell you when something needs you",
    )
    which = install.add_mutually_exclusive_group()
    which.add_argument(
        "--agent", action="append", choices=list(agents.AGENTS), help="set up only this agent; may be repeated"
    )
    which.add_argument("--no-agents", action="store_true", help="set up no agent")
    install.add_argument(
        "--pre-commit", action="store_true", help="add an entry for pre-commit or prek, in place of git hooks"
    )
    install.add_argument("--untrack", action="store_true", help="untrack a state.json that git tracks, without asking")


def _refuse_mixed_levels(parser: ArgumentParser, options: Namespace) -> None:
    if options.watch and not options.is_global:
        parser.error("--watch needs --global")
    if options.notify is not None and not options.is_global:
        parser.error("--notify needs --global")
    is_about_one_project = options.dir or options.place or options.pre_commit or options.untrack
    if options.is_global and is_about_one_project:
        parser.error("--global is for all projects, so it takes no DIR, --pre-commit or --untrack")
