"""msd-loop: keep a planning loop's state file. It never prompts."""

import re
import shlex
from argparse import Namespace
from pathlib import Path

from msd_publisher.cli import console
from msd_publisher.cli.loop import inputs, parser, views
from msd_publisher.cli.loop.views import PROGRAM
from msd_publisher.errors import Error
from msd_publisher.loops import Loop, State, Store

_GUIDE = Path(__file__).with_name("guide.md")


def main(words: list[str]) -> int:
    options = parser.parse(words)
    return console.run(PROGRAM, lambda: _run(options))


def _run(options: Namespace) -> int:
    try:
        _carry_out(options)
    except Error as error:
        error.remedy = _ready_to_paste(error.remedy, options)
        if options.command == "validate":
            views.show_invalid(error, as_json=options.json)
        else:
            views.show_refusal(error, as_json=options.json)
        return 1
    return 0


def _carry_out(options: Namespace) -> None:
    store = Store(options.dir)
    match options.command:
        case "guide":
            views.show_guide(_GUIDE.read_text(encoding="utf-8"), as_json=options.json)
        case "list":
            views.list_loops(store, of_all_projects=options.all or bool(options.dir), as_json=options.json)
        case "show":
            views.show(store.load(options.loop), as_json=options.json)
        case "validate":
            views.show_valid(store.load(options.loop), as_json=options.json)
        case "init":
            loop = store.create(options.slug, inputs.text(options.goal), tier=options.tier, skill=options.skill)
            views.show_created(loop, as_json=options.json)
        case _:
            views.show_changed(_change(store, options), as_json=options.json)


def _change(store: Store, options: Namespace) -> Loop:
    changes = options.changes(options)  # Stdin is read before the lock is taken.

    def all_of_them(state: State) -> State:
        for change in changes:
            state = change(state)
        return state

    return store.update(options.loop, all_of_them)


def _ready_to_paste(remedy: str, options: Namespace) -> str:
    """With the loop's name in place of LOOP, and the folder that was given."""

    def filled_in(command: re.Match[str]) -> str:
        words = [PROGRAM]
        if options.dir:
            words.append(f"--dir={shlex.quote(options.dir)}")
        words.append(command["name"])
        if command["loop"]:
            words.append(shlex.quote(options.loop))
        return " ".join(words)

    return re.sub(r"(?:(?<=^Try: )|(?<=, then ))msd-loop (?P<name>(?:task )?[\w-]+)(?P<loop> LOOP)?", filled_in, remedy)
