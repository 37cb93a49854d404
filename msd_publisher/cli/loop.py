"""msd-loop: keep a planning loop's state file. It never prompts."""

import argparse
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import reduce
from typing import Any

from msd_publisher import loops
from msd_publisher.cli import console, loop_views
from msd_publisher.errors import Error
from msd_publisher.loops import LoopError, State, Store, codec
from msd_publisher.system import files
from msd_publisher.system.text import decode

PROGRAM = "msd-loop"
_EPILOG = """\
LOOP is a slug or a path. A text, value or item of "-" is read from stdin; there, items
are one on each line, or a JSON list.

exit status: 0 when done, 1 for an invalid file or a refused change, 2 on wrong usage"""

Change = Callable[[State], State]


def main() -> int:
    console.short_lived()
    options = _parser().parse_args(namespace=Namespace(json=False, dir=None, loop="LOOP"))
    return console.run(PROGRAM, lambda: _run(options))


def _parser() -> ArgumentParser:
    parser = console.parser(PROGRAM, "Keep a planning loop's state file, <slug>.state.json.", _EPILOG)
    shared = type(parser)(add_help=False, argument_default=argparse.SUPPRESS)
    for each in (parser, shared):
        each.add_argument("--json", action="store_true", help="print JSON")
        each.add_argument(
            "--dir", metavar="DIR", help="the folder of loops (default: $MSD_LOOP_DIR, or the usual three)"
        )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str, *words: str, to: Any = commands) -> ArgumentParser:
        made: ArgumentParser = to.add_parser(name, help=summary, description=summary, parents=[shared])
        for word in words:
            made.add_argument(
                word.rstrip("+?"), metavar=word.rstrip("+?").upper(), nargs=word[-1] if word[-1] in "+?" else None
            )
        return made

    init = add("init", "start a loop; never overwrites one", "slug")
    init.add_argument("--goal", required=True)
    init.add_argument("--tier", default="standard", help="quick, standard (default) or high-risk")
    init.add_argument("--skill", default="loop-plan", help="loop-plan (default) or loop-debug")
    add("list", "list the loops").add_argument("--all", action="store_true", help="other projects' too")
    add("show", "show a loop, and the next open item to resume from", "loop")
    add("validate", "check a loop's file", "loop")
    setter = add(
        "set", "set a plain field: goal, tier, budget.rounds_used +1, evidence.E1.status", "loop", "field", "value"
    )
    setter.add_argument("--reason", help="why the tier changes")
    add("add", "add to truths, artifacts, key_links, evidence, questions or hypotheses", "loop", "list", "item+")
    add("remove", "remove from such a list, by id, text or position from 0", "loop", "list", "item")
    add("phase", "move forward or back", "loop", "phase").add_argument("--reason", required=True)
    tasks = commands.add_parser("task", help="add, start, result, done").add_subparsers(dest="step", required=True)
    add("add", "add pending tasks", "loop", "id+", to=tasks)
    add("start", "start a task, or try it again", "loop", "id", to=tasks)
    add("result", "record DONE, DONE_WITH_CONCERNS, NEEDS_CONTEXT or BLOCKED", "loop", "id", "result", to=tasks)
    add("done", "close a task whose result says DONE", "loop", "id", to=tasks)
    add("review", "record a review from FILE or stdin; its last line is current_high=N", "loop", "file?")
    verify = add("verify", "record passed, gaps_found or human_needed, or the user's sign-off", "loop", "verdict?")
    verify.add_argument("--gap", action="append", default=[], metavar="TEXT", help="may be repeated")
    verify.add_argument("--signoff", metavar="NAME", help="the user who has checked a human_needed verdict")
    verify.add_argument("--note", metavar="TEXT", help="with --signoff")
    verify.set_defaults(misuse=verify.error)
    add("ship", "finish a verified loop", "loop").add_argument("--reason")
    add("abort", "give a loop up", "loop").add_argument("--reason", required=True)
    add("reopen", "take an aborted loop up again", "loop")
    return parser


def _run(options: Namespace) -> int:
    store = Store(options.dir)
    try:
        if options.command == "list":
            return loop_views.list_loops(store, everyones=options.all or bool(options.dir), as_json=options.json)
        if options.command in ("show", "validate"):
            view = loop_views.show if options.command == "show" else loop_views.show_valid
            return view(store.load(options.loop), as_json=options.json)
        if options.command == "init":
            loop = store.create(options.slug, _text(options.goal), tier=options.tier, skill=options.skill)
        else:
            changes = _changes(options)  # Stdin is read before the lock is taken.
            loop = store.update(options.loop, lambda state: reduce(lambda now, change: change(now), changes, state))
        return loop_views.confirm(loop, as_json=options.json, created=options.command == "init")
    except Error as error:
        error.remedy = _filled_in(error.remedy, options)
        return loop_views.refuse(error, as_json=options.json, validating=options.command == "validate")


def _changes(options: Namespace) -> list[Change]:
    now = loops.now()
    reason = _text(options.reason) if getattr(options, "reason", None) else ""

    def rule(function: Callable[..., State], *arguments: object, **named: object) -> Change:
        return lambda state: function(state, *arguments, **named)

    match options.command, getattr(options, "step", None):
        case "set", _:
            return [rule(loops.set_field, options.field, _text(options.value), reason=reason)]
        case "add", _:
            return [rule(loops.add_item, options.list, item) for item in _items(options.item)]
        case "remove", _:
            return [rule(loops.remove_item, options.list, _text(options.item))]
        case "phase", _:
            return [rule(loops.move, options.phase, reason, now=now)]
        case "task", "add":
            return [rule(loops.add_task, _as_text(id)) for id in _items(options.id)]
        case "task", "start":
            return [rule(loops.start_task, options.id, now=now)]
        case "task", "result":
            return [rule(loops.record_result, options.id, options.result)]
        case "task", "done":
            return [rule(loops.finish_task, options.id)]
        case "review", _:
            return [rule(loops.record_review, _review(options.file or "-"))]
        case "verify", _:
            if (options.gap or options.signoff is None) and not options.verdict:
                options.misuse("give a VERDICT, or only --signoff NAME")
            if options.note and options.signoff is None:
                options.misuse("--note goes with --signoff")
            gaps = tuple(map(_as_text, _items(options.gap)))
            signature = rule(loops.sign_off, options.signoff, options.note and _text(options.note), now=now)
            return [rule(loops.record_verdict, options.verdict, gaps)] * bool(options.verdict) + [signature] * (
                options.signoff is not None
            )
        case "ship", _:
            return [rule(loops.ship, reason)]
        case "abort", _:
            return [rule(loops.abort, reason, now=now)]
    return [loops.reopen]


def _text(word: str) -> str:
    if word != "-":
        return decode(word.encode(errors="surrogateescape"), "an argument") if not word.isprintable() else word
    if sys.stdin is None or sys.stdin.isatty():
        raise LoopError("this needs text on stdin, but nothing is piped in.", "Pipe it in, or redirect a file with <.")
    data = sys.stdin.buffer.read(files.LIMIT + 1)
    if len(data) > files.LIMIT:
        raise LoopError("stdin holds more than 16 MiB.", "Keep long output in a file, and store its name.")
    return decode(data, "stdin").replace("\r\n", "\n").rstrip("\n")


def _items(words: list[str]) -> list[object]:
    if words != ["-"]:
        return list(map(_text, words))
    text = _text("-")
    try:
        value = codec.parse(text)
    except LoopError as error:
        if text.lstrip().startswith(('["', "[{", "[\n")):
            raise LoopError(f"stdin starts like a JSON list, but {error}.", "Correct it, and try again.") from None
        value = None
    lines: list[object] = [line.strip() for line in text.splitlines() if line.strip()]
    items: list[object] = value if isinstance(value, list) else [value] if isinstance(value, dict) else lines
    if not items:
        raise LoopError("stdin holds no items.", "Give one on each line, or a JSON list.")
    return items


def _as_text(item: object) -> str:
    if not isinstance(item, str):
        raise LoopError("stdin holds an item that is not text.", "Give one on each line, or a JSON list of strings.")
    return item


def _review(name: str) -> str:
    if name == "-":
        return _text(name)
    data = files.read(name)
    if data is None:
        raise LoopError(f"there is no file {name}.", "Try: msd-loop review LOOP < REVIEW")
    return decode(data, "the review")


def _filled_in(remedy: str, options: Namespace) -> str:
    """The remedy as a command that can be pasted."""
    loop = shlex.quote(options.loop) + (f" --dir {shlex.quote(options.dir)}" if options.dir else "")
    task = getattr(options, "id", None)
    named = f"{loop} {shlex.quote(task)}" if isinstance(task, str) else f"{loop} ID"
    return named.join(part.replace(" LOOP", f" {loop}") for part in remedy.split("LOOP ID"))
