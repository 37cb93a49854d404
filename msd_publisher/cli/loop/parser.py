"""msd-loop's commands, their arguments and their help."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from msd_publisher.cli import console
from msd_publisher.cli.loop import changes
from msd_publisher.cli.loop.views import PROGRAM

_EPILOG = """\
LOOP is a slug or a path. A text, value or item of "-" is read from stdin; there,
items are one on each line, or a JSON list.

example:
  msd-loop guide >> AGENTS.md
  msd-loop init csv-export --goal 'Tide tables download as CSV'

exit status: 0 when done, 1 for an invalid file or a refused change, 2 on wrong usage"""


def parse(words: list[str]) -> Namespace:
    return make_parser().parse_args(words, namespace=Namespace(json=False, dir=None))


def make_parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Keep a planning loop's state file, <slug>.state.json.", _EPILOG)
    _add_common_options(parser)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    _add_start_and_views(commands)
    _add_fields(commands)
    _add_progress(commands)
    _add_tasks(commands)
    _add_endings(commands)
    return parser


def _add_common_options(parser: ArgumentParser) -> None:
    """They may stand before or after the command, so a command's default must not replace them."""
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")
    parser.add_argument(
        "--dir", metavar="DIR", default=SUPPRESS, help="the folder of loops (default: $MSD_LOOP_DIR, or the usual ones)"
    )


def _command(commands: Any, name: str, summary: str, example: str) -> ArgumentParser:
    parser: ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.epilog = f"example:\n  {parser.prog} {example}".rstrip()
    _add_common_options(parser)
    return parser


def _loop_command(
    commands: Any, name: str, summary: str, example: str = "", *, changes: Callable[..., object] | None = None
) -> ArgumentParser:
    parser = _command(commands, name, summary, f"csv-export {example}")
    parser.add_argument("loop", metavar="LOOP", help="a slug or a path")
    parser.set_defaults(changes=changes, misuse=parser.error)
    return parser


def _add_start_and_views(commands: Any) -> None:
    _command(commands, "guide", "print a page of instructions for your agent", ">> AGENTS.md")

    init = _command(commands, "init", "start a loop; never overwrites one", "csv-export --goal 'Tables as CSV'")
    init.add_argument("slug", metavar="SLUG", help="kebab-case, 40 characters at most")
    init.add_argument("--goal", required=True)
    init.add_argument("--tier", default="standard", help="quick, standard (default) or high-risk")
    init.add_argument("--skill", default="loop-plan", help="loop-plan (default) or loop-debug")

    listing = _command(commands, "list", "list the loops", "--all")
    listing.add_argument("--all", action="store_true", help="other projects' too")

    _loop_command(commands, "show", "show a loop, and the next open item to resume from")
    _loop_command(commands, "validate", "check a loop's file")


def _add_fields(commands: Any) -> None:
    lists = "truths, artifacts, key_links, evidence, questions or hypotheses"

    setter = _loop_command(commands, "set", "set a plain field", "budget.rounds_used +1", changes=changes.set_field)
    setter.add_argument(
        "field",
        metavar="FIELD",
        help="goal, tier, tier_reason, closure.NAME, budget.NAME or evidence.ID.NAME; "
        "in a debug loop also bug_signature, red_evidence, hypotheses.ID.NAME or fix_attempts",
    )
    setter.add_argument("value", metavar="VALUE")
    setter.add_argument("--reason", help="why the tier changes")

    add = _loop_command(commands, "add", "add to a list", "truths 'March has 31 rows'", changes=changes.add_items)
    add.add_argument("list", metavar="LIST", help=lists)
    add.add_argument("items", metavar="ITEM", nargs="+")

    remove = _loop_command(commands, "remove", "remove from a list", "evidence E1", changes=changes.remove_item)
    remove.add_argument("list", metavar="LIST", help=lists)
    remove.add_argument("item", metavar="ITEM", help="an id, a text, or a position from 0")


def _add_progress(commands: Any) -> None:
    phase = _loop_command(
        commands, "phase", "move forward or back", "explore --reason 'goal agreed'", changes=changes.move
    )
    phase.add_argument(
        "phase",
        metavar="PHASE",
        help="seed, explore, clarify, research, plan, gate, execute or verify; "
        "a debug loop also calls the first two reproduce and investigate",
    )
    phase.add_argument("--reason", help="why the present phase has ended, or why you go back (required)")

    review = _loop_command(commands, "review", "record a review of the plan", "review.md", changes=changes.review)
    review.add_argument("file", metavar="FILE", nargs="?", help="its last line is current_high=N (default: stdin)")

    verify = _loop_command(
        commands,
        "verify",
        "record a verdict, or the user's sign-off",
        "gaps_found --gap 'No header row'",
        changes=changes.verify,
    )
    verify.add_argument("verdict", metavar="VERDICT", nargs="?", help="passed, gaps_found or human_needed")
    verify.add_argument("--gap", action="append", default=[], metavar="TEXT", help="may be repeated")
    verify.add_argument("--signoff", metavar="NAME", help="the user who has checked a human_needed verdict")
    verify.add_argument("--note", metavar="TEXT", help="with --signoff")


def _add_tasks(commands: Any) -> None:
    task = _command(commands, "task", "add, remove, from-gaps, start, result, done", "start csv-export T1")
    steps = task.add_subparsers(required=True, metavar="STEP")

    add = _loop_command(steps, "add", "add pending tasks", "T1 T2", changes=changes.add_tasks)
    add.add_argument("ids", metavar="ID", nargs="+")

    remove = _loop_command(steps, "remove", "drop tasks from a revised plan", "T2", changes=changes.remove_tasks)
    remove.add_argument("ids", metavar="ID", nargs="+")

    _loop_command(steps, "from-gaps", "add a task for each gap of the last verdict", changes=changes.add_gap_tasks)

    start = _loop_command(steps, "start", "start a task, or try it again", "T1", changes=changes.start_task)
    start.add_argument("id", metavar="ID")

    result = _loop_command(
        steps, "result", "record a worker's result", "T1 BLOCKED need a key", changes=changes.record_result
    )
    result.add_argument("id", metavar="ID")
    result.add_argument("result", metavar="RESULT", help="DONE, DONE_WITH_CONCERNS, NEEDS_CONTEXT or BLOCKED")
    result.add_argument("words", metavar="TEXT", nargs="*", default=[], help="the concern, question or reason")

    done = _loop_command(steps, "done", "close a task whose result says DONE", "T1", changes=changes.finish_task)
    done.add_argument("id", metavar="ID")


def _add_endings(commands: Any) -> None:
    ship = _loop_command(commands, "ship", "finish a verified loop", changes=changes.ship)
    ship.add_argument("--reason")

    abort = _loop_command(commands, "abort", "give a loop up", "--reason 'not needed'", changes=changes.abort)
    abort.add_argument("--reason", required=True)

    _loop_command(commands, "reopen", "take an aborted loop up again", changes=changes.reopen)
